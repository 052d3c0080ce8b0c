"""The OUTBOX setting."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings


@dataclass(frozen=True)
class Options:
    # The `source` of every envelope.
    SOURCE: str = "django"
    # Seconds that a silent worker keeps its batch. Too low: a short stall repeats an external
    # call. Too high: the batch of a dead worker waits that long.
    LEASE: float = 15
    # Seconds between the relay's sweeps. Too low: an idle site does needless work. Too high:
    # retries and delayed messages are late, and so is everything when beat runs alone.
    TICK: float = 1
    # Seconds after which a quiet beat, relay or worker is a problem, and for which a problem must
    # last to be announced. Too low: a restart raises an alarm. Too high: the news comes late.
    SILENCE: float = 30
    # Seconds after which an open transaction is a problem, since it stops vacuum. Too low: a
    # backup raises an alarm. Too high: the queue's tables bloat unnoticed.
    LONG_TRANSACTION: float = 120
    # Dotted paths of functions that yield the project's own `outbox.health.Problem`s.
    HEALTH_CHECKS: Sequence[str] = ()
    # The bearer token of the metrics and status endpoints. Without one, they refuse everybody.
    METRICS_TOKEN: str = ""
    # Who is told when a problem starts and ends: addresses, and a Slack-style webhook's URL.
    ALERT_EMAILS: Sequence[str] = ()
    ALERT_WEBHOOK: str = ""
    # Where `outbox_schemas` keeps its snapshot.
    SCHEMAS: str | Path = "outbox-schemas.json"
    # The page that `outbox_catalogue` writes. The AsyncAPI document goes beside it.
    CATALOGUE: str | Path = "docs/events.md"


def options() -> Options:
    return Options(**getattr(settings, "OUTBOX", {}))
