"""The relay: makes leases for the deliveries that are due, and sends one task for each lease.

Beat's tick, the listener and every worker that finishes a batch all call `relay`. Any number of
them may run at once, and any may die.
"""

import logging
import time
from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial

from django.db import OperationalError, transaction

from outbox import sql
from outbox.conf import options
from outbox.consumers import Consumer, consumers
from outbox.delivery import backlogs, failures, replays, reports
from outbox.delivery.leases import HeldLease, load_jobs
from outbox.sql.transactions import DEADLOCK, LOCK_TIMEOUT, consumer_lock, sqlstate

logger = logging.getLogger("outbox")

# Given a consumer, a lease's id and whether that lease has been sent before.
Send = Callable[[Consumer, str, bool], None]

# Seconds that one call may spend on a consumer that has a great deal to park, wake or replay.
TIME_PER_CONSUMER = 0.25
# How long to wait for the consumer's lock. A worker that gave up would leave its lease to lapse.
LOCK_WAIT, WORKER_LOCK_WAIT = "200ms", "2s"


def sweep(send: Send, *, name: str) -> None:
    """Relay for every consumer that has work, and note that `name` is alive."""
    sql.execute("relay.heartbeat", name=name, tick=timedelta(seconds=options().TICK))
    backlogs.trim()
    relay(send, with_work(), sweeping=True)


def with_work() -> list[str]:
    return [row.consumer for row in sql.query("relay.with_work")]


def relay(
    send: Send,
    names: Iterable[str],
    *,
    finished: HeldLease | None = None,
    sweeping: bool = False,
    fill: bool = True,
) -> bool:
    """Fill the named consumers' free slots. Returns whether there may be more to do at once.

    `finished` is a lease to close first. Without `fill`, no other takes its place.
    """
    more = False
    # A name that this code does not know was dropped, or comes with the next deploy. It waits.
    for consumer in filter(None, map(consumers.get, names)):
        deadline, again = time.monotonic() + TIME_PER_CONSUMER, True
        try:
            while again and time.monotonic() < deadline:
                again = _pass(send, consumer, finished, sweeping, fill)
                finished = None
        except OperationalError as error:
            if sqlstate(error) not in (LOCK_TIMEOUT, DEADLOCK):
                raise
        else:
            more |= again
    return more


def advance_replay(consumer: Consumer) -> bool:
    """Take a step of a replay and lease nothing, for a process that has no broker."""
    with consumer_lock(consumer.name):
        _take_back_lapsed(consumer)
        return replays.advance(consumer)


def _pass(
    send: Send, consumer: Consumer, finished: HeldLease | None, sweeping: bool, fill: bool
) -> bool:
    """The broker may hang, so it is only ever called with no lock held."""
    [result] = sql.query(
        "relay.pass",
        consumer=consumer.name,
        circuit=consumer.circuit.name,
        external=consumer.external,
        concurrency=consumer.concurrency if fill else 0,
        batch_size=consumer.batch_size,
        invitations=consumer.most_tasks,
        rate_interval=consumer.rate and consumer.rate.interval,
        rate_burst=consumer.rate and consumer.rate.burst,
        resend_after=_resend_after(),
        sweeping=sweeping,
        finished=finished and finished.lease,
        holder=finished and finished.holder,
        lock_wait=WORKER_LOCK_WAIT if finished else LOCK_WAIT,
    )
    for lease in result.leases:
        send(consumer, lease, False)
    more: bool = result.more
    if result.expired:
        with consumer_lock(consumer.name, wait=LOCK_WAIT):
            more |= _take_back_lapsed(consumer)
            unstarted = sql.query("relay.resend", consumer=consumer.name, wait=_resend_after())
        for row in unstarted:
            send(consumer, row.lease, True)
    if result.replaying:
        with consumer_lock(consumer.name, wait=LOCK_WAIT):
            more |= _try_replay(consumer)
    return more


def _try_replay(consumer: Consumer) -> bool:
    try:
        with transaction.atomic():
            return replays.advance(consumer)
    except Exception:  # The project's reset function must not take the relay down with it.
        logger.exception("%s: the replay cannot go on", consumer.name)
        return False


def _take_back_lapsed(consumer: Consumer) -> bool:
    lapsed = sql.query("relay.take_back", consumer=consumer.name)
    for lease in lapsed:
        logger.warning("%s: a worker fell silent, so its work is sent again", consumer.name)
        if not lease.blameless:
            _blame(consumer, lease.deliveries, lease.running)
        sql.execute("key_order.wake", consumer=consumer.name, keys=lease.keys)
    return bool(lapsed)


def _blame(consumer: Consumer, deliveries: list[int], running: int | None) -> None:
    """Charge the delivery that ran alone. Suspect the others, to find the culprit next time."""
    for job in load_jobs(consumer, [running] if running else []):
        error = failures.WorkerLost("The worker died or froze while it handled this message.")
        transaction.on_commit(partial(reports.log, failures.record(consumer, job, error)))
    if consumer.external:
        sql.execute("failures.suspect_calls", deliveries=sql.array(deliveries))
    elif not running:
        sql.execute("failures.suspect_batch", deliveries=sql.array(deliveries))


def _resend_after() -> timedelta:
    """How long a lease waits to be started before the relay suspects the broker of losing it."""
    return timedelta(seconds=options().LEASE / 5)
