"""What each consumer has yet to do with a message, and what became of it.

The links to Message have no database constraint: checking one would cost a row lock for every
delivery. Pruning alone deletes messages, and it leaves any that a delivery still names.
"""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from outbox.fields import ArrayField
from outbox.models.log import Message
from outbox.models.tables import Table


class Delivery(Table):
    """A message that one consumer has yet to finish with. In flight while a Lease lists it."""

    class State(models.TextChoices):
        DELAYED = "delayed", _("Delayed")
        READY = "ready", _("Ready")
        PARKED = "parked", _("Waiting behind its key")
        RETRYING = "retrying", _("Waiting to retry")
        DEAD = "dead", _("Dead letter")

    consumer = models.TextField(_("consumer"), db_collation="C")
    message = models.ForeignKey(
        Message,
        models.DO_NOTHING,
        db_constraint=False,
        db_index=False,
        verbose_name=_("message"),
        related_name="deliveries",
    )
    key = models.TextField(db_collation="C")
    position = models.BigIntegerField()
    # Set by a replay: see ProcessedMessage.due_position.
    due_position = models.BigIntegerField(null=True, blank=True)
    state = models.TextField(_("state"), choices=State)
    # From when it counts as waiting, and when a delay or a backoff ends.
    since = models.DateTimeField(_("since"))
    due_at = models.DateTimeField(_("due at"))
    attempts = models.IntegerField(_("attempts"), db_default=0)
    # It has failed, or was in a batch that failed as a whole, so it now runs alone.
    suspect = models.BooleanField(db_default=False)
    # It was an external call in a process that died, so only this many such calls run at once.
    suspect_limit = models.IntegerField(null=True, blank=True)
    # Set if a replay led to it that may have no outside effect: "again" if the message had been
    # handled before, else "missed".
    replay = models.TextField(db_default="", blank=True)
    # The latest failure's cause, and the circuit's recoveries at the latest provider failure.
    cause = models.TextField(_("cause"), db_default="", blank=True)
    recoveries = models.BigIntegerField(null=True, blank=True)

    class Meta:
        verbose_name = pgettext_lazy("of a message", "delivery")
        verbose_name_plural = _("deliveries")
        default_permissions = ("view",)
        permissions = (
            ("retry_delivery", "Can retry a dead letter"),
            ("skip_delivery", "Can skip a dead letter"),
            ("edit_delivery", "Can edit a dead letter's payload"),
        )
        constraints = (
            models.UniqueConstraint(fields=["message", "consumer"], name="outbox_delivery_once"),
        )
        indexes = (
            # A consumer's oldest deliveries.
            models.Index(
                fields=["consumer", "position"],
                condition=Q(state="ready"),
                name="outbox_delivery_ready",
            ),
            # With the one above, a backlog that has a bound.
            models.Index(
                fields=["consumer", "position"],
                condition=Q(state="parked"),
                name="outbox_delivery_parked",
            ),
            # The head of a key, and what follows it.
            models.Index(
                fields=["key", "consumer", "position"],
                condition=~Q(state="delayed"),
                name="outbox_delivery_key_order",
            ),
            # Delays and backoffs that have ended, and the dead letters.
            models.Index(
                fields=["state", "consumer", "due_at"],
                condition=Q(state__in=["delayed", "retrying", "dead"]),
                name="outbox_delivery_due",
            ),
        )

    def __str__(self) -> str:
        return f"{self.key} → {self.consumer}"


class Lease(Table):
    """The deliveries that one worker has. Whoever deletes the row takes them back."""

    id = models.UUIDField(primary_key=True)
    consumer = models.TextField(db_collation="C")
    deliveries = ArrayField(models.BigIntegerField())
    keys = ArrayField(models.TextField())
    # How much of the consumer's concurrency it takes: 1 for a batch, else its calls in flight.
    slots = models.IntegerField(db_default=1)
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    # Set by the one worker that starts it.
    holder = models.UUIDField(null=True)
    started_at = models.DateTimeField(null=True)
    # The delivery that is running alone, and is to blame if the worker dies.
    running = models.BigIntegerField(null=True)

    class Meta:
        default_permissions = ()
        indexes = (models.Index(fields=["consumer"], name="outbox_lease_consumer"),)  # the relay

    def __str__(self) -> str:
        return f"{len(self.deliveries)} to {self.consumer}"


class ProcessedMessage(Table):
    """A consumer has finished with a message, and is not given it again."""

    class Outcome(models.TextChoices):
        HANDLED = "handled", _("Handled")
        EXPIRED = "expired", _("Expired")
        SKIPPED = "skipped", _("Skipped")
        CANCELLED = "cancelled", _("Cancelled")
        # A replay led to it, and the consumer is external.
        SUPPRESSED = "suppressed", _("Suppressed")
        # It was among the oldest of a backlog that passed its bound.
        DROPPED = "dropped", _("Dropped")
        # Its handler raised `Refused` or `Ignored`.
        REFUSED = "refused", _("Refused")
        IGNORED = "ignored", _("Ignored")

    consumer = models.TextField(_("consumer"), db_collation="C")
    message = models.ForeignKey(
        Message,
        models.DO_NOTHING,
        db_constraint=False,
        db_index=False,
        verbose_name=_("message"),
        related_name="processed",
    )
    outcome = models.TextField(_("outcome"), choices=Outcome)
    time = models.DateTimeField(_("time"))
    seconds = models.FloatField(db_default=0)
    # If it was delayed, where among the messages' ids it joined its key's order.
    due_position = models.BigIntegerField(null=True, blank=True)
    # Who skipped it, and why it was skipped, refused or ignored.
    author = models.TextField(pgettext_lazy("of a skip", "author"), db_default="", blank=True)
    reason = models.TextField(_("reason"), db_default="", blank=True)

    class Meta:
        verbose_name = _("processed message")
        verbose_name_plural = _("processed messages")
        default_permissions = ("view",)
        constraints = (
            models.UniqueConstraint(fields=["message", "consumer"], name="outbox_processed_once"),
        )
        indexes = (models.Index(fields=["time"], name="outbox_processed_time"),)  # recent rates

    def __str__(self) -> str:
        return f"#{self.message_id}: {self.get_outcome_display()} ({self.author or self.consumer})"


class Failure(Table):
    """One failed try at a delivery."""

    consumer = models.TextField(_("consumer"), db_collation="C")
    message = models.ForeignKey(
        Message,
        models.DO_NOTHING,
        db_constraint=False,
        verbose_name=_("message"),
        related_name="failures",
    )
    time = models.DateTimeField(_("time"))
    # Which attempt it used up. Empty if it cost none.
    attempt = models.IntegerField(_("attempt"), null=True, blank=True)
    # The exception's class and where it was raised. Unlike the texts below, it names no person.
    cause = models.TextField(_("cause"))
    error = models.TextField(_("error"), blank=True)
    traceback = models.TextField(blank=True)

    class Meta:
        verbose_name = _("failure")
        verbose_name_plural = _("failures")
        default_permissions = ("view",)
        indexes = (models.Index(fields=["time"], name="outbox_failure_time"),)  # recent failures

    def __str__(self) -> str:
        return self.cause


class Discarded(Table):
    """How many of a consumer's messages have expired, or been dropped. It outlasts pruning."""

    consumer = models.TextField(db_collation="C")
    outcome = models.TextField()
    total = models.BigIntegerField()
    # How many since the last ten minutes in which there was none.
    recent = models.BigIntegerField()
    last_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = (
            models.UniqueConstraint(fields=["consumer", "outcome"], name="outbox_discarded_once"),
        )

    def __str__(self) -> str:
        return f"{self.total} {self.outcome} by {self.consumer}"
