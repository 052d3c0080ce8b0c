"""Which processes are at work.

Beat and the relay leave heartbeats. A worker may have nothing to do for hours, so the watch pings
each pool through the broker, and keeps a row in PostgreSQL until the answer comes.
"""

import logging
from collections.abc import Iterator
from datetime import timedelta

from celery import Celery
from django.utils.translation import gettext as _

from outbox import sql
from outbox.conf import options
from outbox.consumers import pools
from outbox.delivery import broker
from outbox.health.incidents import Problem
from outbox.health.models import Unanswered
from outbox.health.wording import listed, span

logger = logging.getLogger("outbox")

# What no worker can do without, the deepest cause first.
WORKERS_NEED = ("database", "functions", "broker")


def leave_heartbeat(name: str) -> None:
    sql.execute("relay.heartbeat", name=name, tick=timedelta(seconds=options().TICK))


def heartbeats() -> dict[str, timedelta]:
    """How long ago each process left its heartbeat. One that never has is left out."""
    return {row.name: row.age for row in sql.query("health.heartbeats")}


def is_silent(age: timedelta) -> bool:
    return age > _longest_silence()


def _longest_silence() -> timedelta:
    # A heartbeat is written at most every third tick.
    return timedelta(seconds=max(options().SILENCE, 5 * options().TICK))


def follow_the_clock() -> None:
    """After the clock was set back, a dead process would seem alive when it caught up again."""
    sql.execute("health.backdate", silence=_longest_silence())


def ping(app: Celery) -> bool:
    """Ask each pool for a sign of life. Returns whether the broker answered."""
    sql.execute("health.await", names=[f"pool:{pool}" for pool in pools()])
    try:
        for pool in pools():
            broker.ping(app, pool)
    except Exception as error:  # Each transport has error classes of its own.
        logger.warning("The health check could not reach the broker: %r", error)
        sql.execute("health.await", names=["broker"])
        return False
    Unanswered.objects.filter(name="broker").delete()
    return True


def answer(pool: str) -> None:
    Unanswered.objects.filter(name=f"pool:{pool}").delete()


def silent_pools() -> list[str]:
    # Its last answer came up to a third of this before the ping. So the database pool is missed
    # before the ticks that it runs are, and beat is not blamed for it meanwhile.
    limit = timedelta(seconds=options().SILENCE * 2 / 3)
    late = {row.name for row in sql.query("health.unanswered", limit=limit)}
    return [pool for pool in pools() if f"pool:{pool}" in late]


def problems() -> Iterator[Problem]:
    if Unanswered.objects.filter(name="broker").exists():
        yield Problem(
            "broker",
            _("The broker does not answer."),
            _(
                "Start it. Messages wait in PostgreSQL meanwhile, and none is lost if it comes "
                "back empty."
            ),
        )
    yield from _of_pools(silent_pools())
    ages = heartbeats()
    # A site on which no relay has ever run has chosen beat alone.
    if "relay" in ages and is_silent(ages["relay"]):
        yield Problem(
            "relay",
            _("The relay has been silent for %(time)s.") % {"time": span(ages["relay"])},
            _(
                "Start `manage.py outbox_relay`. Until then messages wait for beat's tick, and "
                "nothing can report dead workers. To do without it: `manage.py outbox_status "
                "--forget-relay`."
            ),
            caused_by=WORKERS_NEED,
        )
    if "beat" not in ages or is_silent(ages["beat"]):
        yield Problem(
            "beat",
            _("No tick from beat has reached a worker for %(time)s.") % {"time": span(ages["beat"])}
            if "beat" in ages
            else _("No tick from beat has reached a worker yet."),
            _("Start Celery beat. Until then no housekeeping runs.")
            if relay_runs(ages)
            else _(
                "Check that Celery beat, the broker and the worker of the database pool are "
                "running. Only a relay could tell which has stopped."
            ),
            caused_by=(*WORKERS_NEED, "pool:database"),
        )


def relay_runs(ages: dict[str, timedelta]) -> bool:
    return "relay" in ages and not is_silent(ages["relay"])


def _of_pools(silent: list[str]) -> Iterator[Problem]:
    if len(silent) > 1:
        yield Problem(
            "workers",
            _("The workers of the %(pools)s pools do not answer.") % {"pools": listed(silent)},
            _(
                "Start or restart `manage.py outbox_worker POOL` for each. Their work waits, and "
                "none is lost."
            ),
            caused_by=WORKERS_NEED,
        )
    for pool in silent:
        yield Problem(
            "pool",
            _("No worker of the %(pool)s pool answers.") % {"pool": pool},
            _(
                "Start or restart `manage.py outbox_worker %(pool)s`. Its work waits, and none is "
                "lost."
            )
            % {"pool": pool},
            pool,
            caused_by=(*WORKERS_NEED, "workers"),
        )
