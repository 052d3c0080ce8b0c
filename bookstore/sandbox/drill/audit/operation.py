"""Checks of how the shop bore the faults, and what it told its operator."""

from collections.abc import Iterator

from bookstore.sandbox.drill.audit.evidence import Evidence

RECOVERY_LIMIT = 15
# Refunds that are left to staff become an incident after some minutes, whatever else goes on.
LEFT_TO_STAFF = "should have been made by now"


def processes_that_gave_up(seen: Evidence) -> Iterator[str]:
    yield from seen.deaths


def slow_recovery(seen: Evidence) -> Iterator[str]:
    for round in seen.rounds:
        if round.recovery > RECOVERY_LIMIT:
            yield f"{round.recovery:.1f} s after: {round}"


def wrong_alerts(seen: Evidence) -> Iterator[str]:
    """A fault that lasts is announced once while it does, and gets one all-clear afterwards."""
    for round in (round for round in seen.rounds if round.cause):
        [fault] = round.faults
        alerts = [
            alert
            for alert in seen.alerts
            if fault.began < alert.received < round.calm_at and _is_news(seen, alert.summary)
        ]
        told = [
            (one.resolved, one.received > fault.ended, round.cause in one.summary) for one in alerts
        ]
        if told != [(False, False, True), (True, True, True)]:
            said = [f"{'Resolved' if one.resolved else 'Problem'}: {one.summary}" for one in alerts]
            yield f"{fault}: the operator was told {said}"


def incidents_left_open(seen: Evidence) -> Iterator[str]:
    yield from (summary for summary in seen.incidents if _is_news(seen, summary))


def _is_news(seen: Evidence, summary: str) -> bool:
    return not (seen.unconfirmed and LEFT_TO_STAFF in summary)


CHECKS = [processes_that_gave_up, slow_recovery, wrong_alerts, incidents_left_open]
