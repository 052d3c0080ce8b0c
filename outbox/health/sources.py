"""Where each source of OUTBOX["RECEIVE"] stands now."""

from dataclasses import dataclass, field
from datetime import timedelta

from django.db.models import Count

from outbox import sql
from outbox.bridges import settings
from outbox.bridges.receiving import dead_letters, label
from outbox.conf import options
from outbox.inbox.models import ReceiverState, SourceState

NO_TIME = timedelta(0)
# How long a source may go without catching up before that is a problem.
MAX_LAG = timedelta(minutes=10)


@dataclass
class SourceStatus:
    name: str
    # Nothing, for one that has left the setting and still has dead letters.
    source: settings.Source | None
    counts: SourceState = field(
        default_factory=lambda: SourceState(received=0, repeats=0, undeclared=0)
    )
    dead: int = 0
    # Receivers that are running, and how long ago any was last heard of.
    receivers: int = 0
    silent: timedelta | None = None
    # Messages in the broker, and the time since it last had none. Only a receiver can tell.
    waiting: int = 0
    lag: timedelta = NO_TIME
    error: str = ""
    failing: timedelta = NO_TIME

    @property
    def label(self) -> str:
        return label(self.name)

    @property
    def is_broker(self) -> bool:
        return self.source is not None and self.source.transport != "http"

    @property
    def forwarders(self) -> list[str]:
        """The consumers that send to the broker which it reads."""
        address = self.source and self.source.address
        return [to.consumer for to in settings.targets().values() if to.address == address]

    @property
    def down_for(self) -> timedelta:
        """For how long its failing has been a problem."""
        return max(self.failing - timedelta(seconds=options().SILENCE), NO_TIME)

    @property
    def has_no_receiver(self) -> bool:
        limit = max(timedelta(seconds=options().SILENCE), _alive_for())
        return self.is_broker and (self.silent is None or self.silent > limit)


def sources() -> dict[str, SourceStatus]:
    found = {name: SourceStatus(name, source) for name, source in settings.sources().items()}
    for name, dead in dead_letters.unreadable().values_list("via").annotate(Count("id")):
        found.setdefault(name, SourceStatus(name, None)).dead = dead
    if not found:
        return found
    for counts in SourceState.objects.filter(name__in=found):
        found[counts.name].counts = counts
    [clock] = sql.query("session.now")
    receivers = ReceiverState.objects.filter(source__in=found)
    for receiver in sorted(receivers, key=lambda one: -abs(clock.now - one.seen_at)):
        status = found[receiver.source]
        status.silent = abs(clock.now - receiver.seen_at)  # The clock may have been set back.
        if status.silent <= _alive_for():
            status.receivers += 1
            status.waiting += receiver.waiting
            if receiver.waiting or receiver.error:
                status.lag = max(status.lag, receiver.seen_at - receiver.caught_up_at)
            if receiver.failing_since and clock.now - receiver.failing_since >= status.failing:
                status.error, status.failing = receiver.error, clock.now - receiver.failing_since
    for status in found.values():
        if not status.receivers and status.silent:
            status.lag = status.silent
    return dict(sorted(found.items()))


def _alive_for() -> timedelta:
    """A receiver reports at every tick."""
    return timedelta(seconds=max(5 * options().TICK, 5))
