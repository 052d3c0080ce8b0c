"""The log of messages."""

import json

from django.db import models
from django.utils.translation import gettext_lazy as _

from outbox.messages import Envelope
from outbox.models.tables import Table


class Message(Table):
    """One entry in the log."""

    uuid = models.UUIDField()
    # The id that its sender gave it, if it was received.
    foreign_id = models.TextField(blank=True, db_default="")
    type = models.TextField(db_collation="C")
    version = models.IntegerField(_("version"))
    source = models.TextField(_("source"))
    time = models.DateTimeField(_("time"))
    key = models.TextField(_("key"), db_collation="C")
    correlation_id = models.TextField(_("correlation id"), db_collation="C")
    causation_id = models.TextField(_("causation id"), blank=True)
    traceparent = models.TextField(_("traceparent"), blank=True)
    # The consumer, the user of the admin or the request's route that published it.
    origin = models.TextField(_("origin"), blank=True, db_default="")
    topic = models.TextField(_("topic"))
    # JSON kept as text, because jsonb refuses a NUL in a string.
    data = models.TextField()
    # A JSON object, or empty.
    headers = models.TextField(_("headers"), blank=True, db_default="")
    due_at = models.DateTimeField(_("due at"))
    cancelled = models.BooleanField(db_default=False)

    class Meta:
        verbose_name = _("message")
        verbose_name_plural = _("messages")
        default_permissions = ("view",)
        indexes = (
            models.Index(fields=["uuid"], name="outbox_message_uuid"),  # cancelling, and search
            models.Index(fields=["key"], name="outbox_message_key"),  # one key's history
            # The timeline.
            models.Index(fields=["correlation_id"], name="outbox_message_correlation"),
            models.Index(fields=["type", "due_at"], name="outbox_message_age"),  # pruning
        )

    def __str__(self) -> str:
        return f"{self.type} {self.key}"

    @property
    def envelope_id(self) -> str:
        return self.foreign_id or str(self.uuid)

    @property
    def envelope(self) -> Envelope:
        return Envelope(
            self.envelope_id,
            self.type,
            self.version,
            self.source,
            self.time,
            self.key,
            self.correlation_id,
            self.causation_id,
            self.traceparent,
            json.loads(self.headers or "{}"),
        )


class PrunedType(Table):
    """A message type of which the log no longer holds every message."""

    type = models.TextField(primary_key=True)
    # When the newest pruned message fell due, if that is known.
    until = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.type
