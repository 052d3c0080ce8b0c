"""The tables of the health checks and the alerts."""

from django.db import models

from outbox.fields import ArrayField
from outbox.health.incidents import Problem
from outbox.models import Table


class Heartbeat(Table):
    """When a process was last at work: "beat" (through a worker), "relay", or the project's own."""

    name = models.TextField(primary_key=True)
    time = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class Unanswered(Table):
    """The broker, or a pool, has given no answer since the watch asked it for one."""

    # "broker" or "pool:NAME".
    name = models.TextField(primary_key=True, db_collation="C")
    since = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class Sample(Table):
    """One consumer's depth at a moment, and its work since the sample before."""

    consumer = models.TextField(db_collation="C")
    time = models.DateTimeField()
    depth = models.BigIntegerField()
    handled = models.BigIntegerField()
    failed = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        constraints = (
            models.UniqueConstraint(fields=["time", "consumer"], name="outbox_sample_once"),
        )

    def __str__(self) -> str:
        return f"{self.consumer} at {self.time}"


class Alert(Table):
    """An incident that has started, and whose end has not been told."""

    key = models.TextField(primary_key=True)
    summary = models.TextField()
    # The same by language, as it was announced.
    summaries = models.JSONField(default=dict, db_default={})
    # The keys of all that has been listed under it.
    symptoms = ArrayField(models.TextField(), default=list, db_default=[])
    since = models.DateTimeField()
    seen_at = models.DateTimeField()
    # The channels that have been told of its start, and those that could not be.
    told = ArrayField(models.TextField(), default=list)
    missed = ArrayField(models.TextField(), default=list, db_default=[])

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.summary

    @property
    def was_due(self) -> bool:
        return bool(self.told or self.missed)

    def explains(self, problem: Problem) -> bool:
        return not {self.key, *self.symptoms}.isdisjoint([problem.key, *problem.caused_by])
