"""The outbox's tables."""

from outbox.models.consumers import (
    CircuitState,
    PauseReason,
    RateState,
    Rename,
    Replay,
    Subscription,
)
from outbox.models.deliveries import Delivery, Discarded, Failure, Lease, ProcessedMessage
from outbox.models.log import Message, PrunedType
from outbox.models.tables import Table

__all__ = [
    "CircuitState",
    "Delivery",
    "Discarded",
    "Failure",
    "Lease",
    "Message",
    "PauseReason",
    "ProcessedMessage",
    "PrunedType",
    "RateState",
    "Rename",
    "Replay",
    "Subscription",
    "Table",
]
