"""Where each consumer stands now. All of it is read from PostgreSQL, so every process agrees."""

from dataclasses import dataclass, field
from datetime import timedelta

from django.utils.translation import gettext as _

from outbox import sql
from outbox.conf import options
from outbox.consumers import Consumer, consumers
from outbox.delivery.replays import pruned_types
from outbox.health.processes import silent_pools
from outbox.models import PauseReason, Replay, Subscription

NO_TIME = timedelta(0)


@dataclass(frozen=True)
class Discards:
    total: int = 0
    # How many since the last ten minutes in which there was none.
    recent: int = 0


@dataclass
class Queue:
    name: str
    # Nothing, for a consumer that has left the code.
    consumer: Consumer | None
    subscribed: bool = False
    paused: bool = False
    # Why it paused itself. Empty if a person did.
    pause_reason: str = ""
    replaying: bool = False
    renaming: bool = False
    # The pruned message types that keep it from reading from the start.
    lacks: list[str] = field(default_factory=list)
    circuit_open: bool = False
    # Its circuit is open, or its calls have kept failing but are too few to open it. The error,
    # and for how long.
    provider_down: bool = False
    provider_error: str = ""
    provider_down_for: timedelta = NO_TIME
    pool_silent: bool = False
    # Deliveries that are due, of which some wait to retry or behind their key.
    depth: int = 0
    retrying: int = 0
    parked: int = 0
    # Whether any of them has failed. Such a one is not `retrying` while it is being tried.
    failing: bool = False
    oldest: timedelta = NO_TIME
    scheduled: int = 0
    dead: int = 0
    running: int = 0
    expired: Discards = Discards()
    dropped: Discards = Discards()
    # How long its oldest lease has waited for a worker to start it.
    unstarted: timedelta = NO_TIME

    @property
    def is_unstarted(self) -> bool:
        return not self.running and self.unstarted.total_seconds() > options().SILENCE

    @property
    def has_no_worker(self) -> bool:
        return self.pool_silent or self.is_unstarted

    @property
    def hindrance(self) -> str:
        """What keeps it from working as usual, without being a problem yet."""
        states = {
            _("%(name)s is paused"): self.paused,
            _("%(name)s failed at its last calls"): self.provider_down,
            _("%(name)s is trying failed work again"): self.failing,
        }
        return next((words for words, applies in states.items() if applies), "") % {
            "name": self.name
        }


def queues(*, depths: bool = True) -> dict[str, Queue]:
    """Every consumer that the code, the subscriptions or a delivery names, by name."""
    found: dict[str, Queue] = {}

    def named(name: str) -> Queue:
        return found.setdefault(name, Queue(name, consumers.get(name)))

    silence, silent = timedelta(seconds=options().SILENCE), silent_pools()
    failing = {row.name: row for row in sql.query("health.failing_circuits", silence=silence)}
    for name, consumer in consumers.items():
        queue = named(name)
        queue.pool_silent = consumer.pool in silent
        if circuit := failing.get(consumer.circuit.name):
            queue.provider_down, queue.provider_error = True, circuit.reason.rstrip(".")
            queue.circuit_open, queue.provider_down_for = circuit.open, circuit.lasted
    reasons = dict(PauseReason.objects.values_list("consumer", "reason"))
    for name, paused in Subscription.objects.values_list("name", "paused"):
        queue = named(name)
        queue.subscribed, queue.paused = True, paused
        queue.pause_reason = reasons.get(name, "") if paused else ""
    for name, mode in Replay.objects.values_list("consumer", "mode"):
        queue = named(name)
        queue.renaming, queue.replaying = mode == Replay.Mode.RENAME, mode != Replay.Mode.RENAME
        if mode == Replay.Mode.FROM_START and queue.consumer:
            queue.lacks = pruned_types(queue.consumer)
    for row in sql.query("health.discarded"):
        if row.consumer in found:
            setattr(found[row.consumer], row.outcome, Discards(row.total, row.recent))
    external = [name for name, consumer in consumers.items() if consumer.external]
    for row in sql.query("health.leases", external=external):
        named(row.consumer).running, named(row.consumer).unstarted = row.running, row.unstarted
    for row in sql.query("health.depths") if depths else ():
        queue = named(row.consumer)
        if row.state == "dead":
            queue.dead += row.deliveries
        elif not row.due:
            queue.scheduled += row.deliveries
        else:
            queue.depth += row.deliveries
            queue.retrying += row.deliveries if row.state == "retrying" else 0
            queue.parked += row.deliveries if row.state == "parked" else 0
            queue.failing |= row.failing
            queue.oldest = max(queue.oldest, row.age)
    return dict(sorted(found.items()))
