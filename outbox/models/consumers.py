"""What is stored about a consumer itself."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from outbox.fields import ArrayField
from outbox.models.tables import Table


class Subscription(Table):
    """A consumer as publishers see it. `migrate` keeps these in step with the code."""

    name = models.TextField(primary_key=True, db_collation="C")
    regex = models.TextField()
    paused = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("consumer")
        verbose_name_plural = _("consumers")
        default_permissions = ("view",)
        permissions = (("pause_subscription", "Can pause and resume a consumer"),)

    def __str__(self) -> str:
        return self.name


class PauseReason(Table):
    """Why a consumer was last paused, or empty if a person did it.

    It is no column of Subscription, which data migrations use on the first schema.
    """

    consumer = models.TextField(primary_key=True, db_collation="C")
    reason = models.TextField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.reason


class CircuitState(Table):
    """A circuit that has failed at least once. It is open while it has a next trial."""

    name = models.TextField(primary_key=True)
    failures = models.IntegerField()
    # What the latest of them was.
    reason = models.TextField(db_default="", blank=True)
    # How often a call that began after a failure has succeeded, and the first failure since.
    recoveries = models.BigIntegerField()
    failed_at = models.DateTimeField(null=True)
    next_trial_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class RateState(Table):
    """How much of its rate limit a consumer has spent."""

    consumer = models.TextField(primary_key=True)
    spent_until = models.DateTimeField()

    class Meta:
        db_table = "outbox_allowance"
        default_permissions = ()

    def __str__(self) -> str:
        return self.consumer


class Replay(Table):
    """A replay being queued. Its consumer is given nothing until this row is gone."""

    class Mode(models.TextChoices):
        MISSED = "missed"
        AGAIN = "again"
        REBUILD = "rebuild"
        # Like MISSED, but it does not begin on a pruned log.
        FROM_START = "from_start"
        # It queues nothing, and moves the rows of the consumer's former name.
        RENAME = "rename"

    consumer = models.TextField(primary_key=True, db_collation="C")
    mode = models.TextField(choices=Mode)
    since = models.DateTimeField(null=True)
    external_effects = models.BooleanField(db_default=False)
    # The transactions that were publishing when the replay began.
    publishers = ArrayField(models.TextField(), null=True)
    # Message ids: the last one queued, and the last one to queue.
    cursor = models.BigIntegerField(default=0)
    until = models.BigIntegerField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.consumer


class Rename(Table):
    """Lets `migrate` undo a rename when the code goes back to the old name."""

    old = models.TextField(primary_key=True)
    new = models.TextField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.old} to {self.new}"
