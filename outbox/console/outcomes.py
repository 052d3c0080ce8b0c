"""What became of a message at one consumer, or why nothing has yet, in a sentence."""

from dataclasses import dataclass, field
from datetime import datetime

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from outbox.console.links import group_url
from outbox.health.queues import Queue
from outbox.health.wording import span
from outbox.models import Delivery, Failure, Lease, Message, ProcessedMessage
from outbox.operations.models import GivenUp


@dataclass
class Outcome:
    message: Message
    consumer: str
    label: str
    # good, warn, bad or plain
    tone: str
    why: str = ""
    # Where the operator can do something about it: the words and the address of a link.
    remedy: tuple[str, str] | None = None
    # Nothing while it is unfinished.
    ended: datetime | None = None
    failures: list[Failure] = field(default_factory=list)
    # Who changed its payload for this consumer.
    editors: list[str] = field(default_factory=list)
    # While it is waiting, the query string that selects it.
    waiting: str = ""

    @property
    def headline(self) -> str:
        names = {"type": self.message.type, "consumer": self.consumer}
        if self.ended:
            return _("%(type)s was never handled by %(consumer)s.") % names
        return _("%(consumer)s has not handled %(type)s.") % names


def of_processed(message: Message, processed: ProcessedMessage) -> Outcome:
    label, tone, why = {
        "handled": (_("Handled"), "good", _("Took %(time)s.") % {"time": span(processed.seconds)}),
        "expired": (_("Expired"), "warn", _("It was too old to be of use, so it was not handled.")),
        "dropped": (
            _("Dropped"),
            "warn",
            _("The backlog was past its bound, so it was not handled."),
        ),
        "skipped": (
            _("Skipped"),
            "warn",
            _("Skipped by %(author)s: %(reason)s")
            % {"author": processed.author, "reason": processed.reason},
        ),
        "refused": (_("Refused"), "warn", processed.reason),
        "ignored": (_("Ignored"), "plain", processed.reason),
        "cancelled": (_("Cancelled"), "plain", _("It was called off before it fell due.")),
        "suppressed": (
            _("Not sent"),
            "plain",
            _("A replay led to it, without --external-effects."),
        ),
    }[processed.outcome]
    return Outcome(message, processed.consumer, label, tone, why, ended=processed.time)


def of_given_up(left: GivenUp) -> Outcome:
    kept = {
        name: getattr(left, name) for name in ("consumer", "outcome", "time", "author", "reason")
    }
    return of_processed(Message(type=left.type, key=left.key), ProcessedMessage(**kept, seconds=0))


class Explainer:
    """Says why deliveries are unfinished, with the same few queries however many there are."""

    def __init__(self, deliveries: list[Delivery], queues: dict[str, Queue], now: datetime) -> None:
        self.queues, self.now = queues, now
        started = Lease.objects.exclude(holder=None).filter(expires_at__gt=now)
        self.running = {id for ids in started.values_list("deliveries", flat=True) for id in ids}
        queued = Delivery.objects.filter(key__in={d.key for d in deliveries}).exclude(
            state="delayed"
        )
        heads = queued.order_by("key", "consumer", "position").distinct("key", "consumer")
        self.heads = {(head.key, head.consumer): head for head in heads.prefetch_related("message")}

    def explain(self, message: Message, delivery: Delivery) -> Outcome:
        name, queue = delivery.consumer, self.queues.get(delivery.consumer)
        head = self.heads.get((delivery.key, name), delivery)
        page = (_("Open the consumer"), reverse("admin:outbox_subscription_change", args=[name]))
        wait = span(delivery.due_at - self.now)

        def outcome(label: str, tone: str, why: str, to: tuple[str, str] | None = page) -> Outcome:
            return Outcome(message, name, label, tone, why, to)

        if delivery.state == "dead":
            why = ngettext(
                "Given up after %(count)s attempt.",
                "Given up after %(count)s attempts.",
                delivery.attempts,
            ) % {"count": delivery.attempts}
            return outcome(_("Dead letter"), "bad", why, (_("Retry or skip"), group_url(delivery)))
        if not queue or not queue.consumer:
            return outcome(_("No consumer"), "bad", _("This consumer is no longer in the code."))
        if delivery.since > self.now:
            return outcome(_("Scheduled"), "plain", _("Due in %(wait)s.") % {"wait": wait}, None)
        # A trial call to a provider that is down is no progress, nor is a frozen worker's.
        if delivery.id in self.running and not (queue.provider_down or queue.pool_silent):
            if delivery.cause in ("", "Later"):
                return outcome(_("Running"), "plain", _("A worker has it now."), None)
            return outcome(
                _("Retrying"), "warn", _("It has failed before, and a worker has it now.")
            )
        if head.id != delivery.id and head.state == "dead":
            why = _("It waits behind %(message)s, which is a dead letter.") % {
                "message": head.message
            }
            return outcome(_("Held back"), "warn", why, (_("Retry or skip"), group_url(head)))
        if queue.paused:
            return outcome(_("Paused"), "warn", _("The consumer is paused."))
        if queue.has_no_worker:
            why = _("No worker of the %(pool)s pool is taking work.") % {
                "pool": queue.consumer.pool
            }
            return outcome(_("No worker"), "bad", why)
        if queue.provider_down:
            circuit = queue.consumer.circuit.name
            why = _(
                "The provider (%(circuit)s) is down. It goes out by itself when that is back."
            ) % {"circuit": circuit}
            return outcome(_("Provider down"), "bad", why)
        if delivery.state == "retrying":
            when = _("in %(time)s") % {"time": wait} if delivery.due_at > self.now else _("now")
            used, allowed = delivery.attempts, queue.consumer.attempts
            why = _("The next try is due %(when)s; %(used)s of %(allowed)s attempts used.") % {
                "when": when,
                "used": used,
                "allowed": allowed,
            }
            return outcome(_("Retrying"), "warn", why)
        if head.id != delivery.id:
            return outcome(
                _("Held back"),
                "warn",
                _("It waits behind %(message)s.") % {"message": head.message},
            )
        waited = span(self.now - delivery.since)
        return outcome(
            _("Queued"), "warn", _("It has waited %(waited)s for a worker.") % {"waited": waited}
        )
