"""A transactional outbox for Django: PostgreSQL holds the messages, Celery runs the consumers."""

from outbox.broker import attach
from outbox.circuits import Circuit
from outbox.messages import FOREVER, Command, Event
from outbox.outcomes import Later, Never, ProviderDown, Retry
from outbox.publishing import publish
from outbox.registry import consumer

__all__ = [
    "FOREVER",
    "Circuit",
    "Command",
    "Event",
    "Later",
    "Never",
    "ProviderDown",
    "Retry",
    "attach",
    "consumer",
    "publish",
]
