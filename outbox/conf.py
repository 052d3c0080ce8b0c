"""The OUTBOX setting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.conf import settings


@dataclass(frozen=True)
class Options:
    # The `source` of every envelope.
    SOURCE: str = "django"
    # Seconds that a silent worker keeps its lease. Too low: a short stall repeats an external
    # call. Too high: a dead worker's messages wait that long.
    LEASE: float = 10
    # Seconds between the relay's sweeps. Too low: an idle site does needless work. Too high:
    # retries and delayed messages are late, and so is everything when beat runs alone.
    TICK: float = 1
    # Seconds after which a quiet beat, relay or worker is a problem, and for which a problem must
    # last to be announced. Too low: a restart raises an alarm. Too high: the alert comes late.
    SILENCE: float = 30
    # Seconds after which an open transaction is a problem, since it stops vacuum. Too low: a
    # backup raises an alarm. Too high: the queue's tables bloat unnoticed.
    LONG_TRANSACTION: float = 120
    # Database connections for the threads of one external consumer in one process. Too low: its
    # queries wait for each other. Too high: PostgreSQL runs out of connections.
    CONNECTIONS: int = 8
    # Days for which the inbox remembers an id, on top of its message's own `keep`. Too low: a late
    # redelivery takes effect again. Too high: a row for each message received stays that long.
    INBOX_DAYS: float = 30
    # The dotted path of a context manager that is given the envelope, and wraps every handler.
    WRAP: str = ""
    # Dotted paths of functions that yield the project's own `outbox.health.Problem`s.
    HEALTH_CHECKS: Sequence[str] = ()
    # The bearer token of the metrics and status endpoints. Without one, they refuse everybody.
    METRICS_TOKEN: str = ""
    # Who is told when a problem starts and ends: addresses, and a Slack-style webhook's URL.
    ALERT_EMAILS: Sequence[str] = ()
    ALERT_WEBHOOK: str = ""
    # The dotted path of a function from an email address to its reader's language. Without one,
    # and for the webhook, alerts are in LANGUAGE_CODE.
    ALERT_LANGUAGE: str = ""
    # Where events go and where they come from, by name. See `outbox.bridges.settings`.
    FORWARD: Mapping[str, Any] = field(default_factory=dict, repr=False)
    RECEIVE: Mapping[str, Any] = field(default_factory=dict, repr=False)
    # Where `outbox_schemas` keeps its snapshot.
    SCHEMAS: str | Path = "outbox-schemas.json"
    # The page that `outbox_catalogue` writes. The AsyncAPI document goes beside it.
    CATALOGUE: str | Path = "docs/events.md"

    @property
    def longest_wait(self) -> float:
        """Seconds that a tick or a health check waits for a PostgreSQL that says nothing."""
        return max(self.SILENCE, 10)


def options() -> Options:
    return Options(**getattr(settings, "OUTBOX", {}))
