"""Working through one batch of a database consumer, in as few transactions as will do."""

import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from psycopg.pq import TransactionStatus

from outbox import sql
from outbox.consumers import Consumer
from outbox.delivery import failures, reports
from outbox.delivery.handlers import Handling, alarm, require_finished
from outbox.delivery.leases import HeldLease, Job, LeaseLost, spend_rate
from outbox.delivery.relay import Send, relay
from outbox.outcomes import Retry
from outbox.sql import django_internals
from outbox.sql.sessions import SessionWatch, drop_broken_connection, reset_session

logger = logging.getLogger("outbox")

# Seconds after which a batch starts no more handlers and gives the rest back. It holds their row
# locks until it commits, and other workers may be idle.
SLICE = 0.5
# Past 64 savepoints in one transaction, PostgreSQL slows down for everybody.
MAX_SAVEPOINTS = 48
# Milliseconds to wait for a lock. A batch holds the locks of its earlier messages, so it can
# deadlock with a request. It gives way before PostgreSQL, after a second, picks either to fail.
LOCK_WAIT, BATCH_LOCK_WAIT = 5000, 400


def work(send: Send, consumer: Consumer, lease: str) -> None:
    """Handle a batch, then relay the next, so that a backlog never waits for a tick."""
    held = HeldLease(lease)
    if not (jobs := held.start_batch(consumer)):
        return
    try:
        with held.renewed(consumer.stuck_after), alarm(consumer) as handler:
            (batch := _Batch(consumer, handler, held, jobs)).handle()
    except LeaseLost:
        logger.warning("%s: a lease lapsed, so its work here was dropped", consumer.name)
        return
    backlog = len(jobs) == consumer.batch_size or batch.is_over()
    relay(send, [consumer.name], finished=held, fill=backlog or not consumer.linger)


@dataclass
class _Progress:
    """How far one transaction has come."""

    # The time taken by each job that is done.
    seconds: list[float] = field(default_factory=list)
    # The jobs that the handler has now.
    handling: list[Job] = field(default_factory=list)
    # Where each call's on_commit hooks are in the connection's list.
    hooks: list[tuple[range, list[Job]]] = field(default_factory=list)


class _Batch:
    def __init__(
        self, consumer: Consumer, handler: Callable[[Any], Any], lease: HeldLease, jobs: list[Job]
    ) -> None:
        self.consumer, self.handler, self.lease, self.jobs = consumer, handler, lease, jobs
        self.handling = Handling(consumer)
        self.connection = connections[DEFAULT_DB_ALIAS]
        self.deadline = time.monotonic() + SLICE
        # Keys on which a job has failed, so that those behind it must wait.
        self.blocked: set[str] = set()

    def handle(self) -> None:
        for alone, group in groupby(self.jobs, lambda job: job.suspect):
            for part in ([job] for job in group) if alone else [list(group)]:
                if self.is_over():
                    return
                wanted = self._unblocked(part)
                allowed = spend_rate(self.consumer, wanted)
                self._transact(allowed)
                if len(allowed) < len(wanted):
                    return

    def _transact(self, jobs: list[Job]) -> None:
        """Handle jobs in one transaction if they all succeed, and one by one after a failure."""
        while jobs:
            if len(jobs) == 1 and len(self.jobs) > 1:
                self.lease.mark(jobs[0].delivery)
            progress = _Progress()
            try:
                with transaction.atomic():
                    self._call_each(jobs, progress)
                    self.lease.settle(jobs[: len(progress.seconds)], progress.seconds)
                    # A hook that raises must not cancel its neighbours'.
                    for places, part in progress.hooks:
                        in_context = partial(self.handling.hook, part[0], len(part) == 1)
                        django_internals.wrap_commit_hooks(self.connection, places, in_context)
            except (LeaseLost, KeyboardInterrupt):
                raise
            except BaseException as error:  # sys.exit() and CancelledError are failures too.
                self._recover(jobs, progress, error)
                return
            jobs = [] if self.is_over() else jobs[len(progress.seconds) :]

    def _call_each(self, jobs: list[Job], progress: _Progress) -> None:
        connection = self.connection
        self._bound_transaction(jobs)
        savepoints = django_internals.savepoints_made(connection) + MAX_SAVEPOINTS
        hooks = django_internals.count_commit_hooks(connection)
        began = time.monotonic()
        with connection.execute_wrapper(session := SessionWatch()):
            for part in self._calls(jobs):
                progress.handling = part
                self._call(part)
                status = connection.connection.pgconn.transaction_status
                if connection.get_rollback() or status != TransactionStatus.INTRANS:
                    raise Retry("The handler caught a database error, which undid its transaction.")
                if session.changed:
                    reset_session(connection)
                    self._bound_transaction(jobs)
                    session.changed = False
                progress.handling = []
                if (count := django_internals.count_commit_hooks(connection)) > hooks:
                    progress.hooks.append((range(hooks, count), part))
                    hooks = count
                now = time.monotonic()
                progress.seconds += [(now - began) / len(part)] * len(part)
                began = now
                if (
                    now > self.deadline
                    or django_internals.savepoints_made(connection) >= savepoints
                ):
                    return

    def _calls(self, jobs: list[Job]) -> Iterator[list[Job]]:
        """The jobs for each call. Those in one list share a context, such as a tenant."""
        if not self.consumer.takes_list:
            return ([job] for job in jobs)
        alike = groupby(jobs, lambda job: (job.envelope.headers, job.replay))
        return (list(group) for _, group in alike)

    def _call(self, jobs: list[Job]) -> None:
        if decoded := [self.handling.decode(job) for job in jobs if not job.outcome]:
            with self.handling.context(jobs[0], sole=len(jobs) == 1):
                require_finished(self.handler(decoded if self.consumer.takes_list else decoded[0]))

    def _bound_transaction(self, jobs: list[Job]) -> None:
        limit = int(self.consumer.time_limit.total_seconds() * 1000)
        sql.execute(
            "leases.bound_transaction",
            idle=str(limit + 1000),
            limit=str(limit + 100),
            lock=str(min(limit // 2 + 1, BATCH_LOCK_WAIT if len(jobs) > 1 else LOCK_WAIT)),
        )

    def _recover(self, jobs: list[Job], progress: _Progress, error: BaseException) -> None:
        drop_broken_connection()
        if not progress.handling:  # At or after the commit, nobody can tell who is at fault.
            self._fail(jobs, error)
            return
        # Those before the culprit were rolled back with it, and still come first.
        done = len(progress.seconds)
        for job in jobs[:done]:
            self._transact(self._unblocked([job]))
        self._fail(self._unblocked(progress.handling), error)
        for job in jobs[done + len(progress.handling) :]:
            if not self.is_over():
                self._transact(self._unblocked([job]))

    def _fail(self, jobs: list[Job], error: BaseException) -> None:
        self.blocked.update(job.envelope.key for job in jobs)
        if len(jobs) > 1:
            logger.warning("%s: a batch failed with %s", self.consumer.name, type(error).__name__)
            with self.lease.locked():
                deliveries = sql.array(job.delivery for job in jobs)
                sql.execute("failures.suspect_batch", deliveries=deliveries)
        elif jobs:
            with self.lease.locked():
                recorded = failures.record(self.consumer, jobs[0], error)
            reports.log(recorded)

    def _unblocked(self, jobs: list[Job]) -> list[Job]:
        return [job for job in jobs if job.envelope.key not in self.blocked]

    def is_over(self) -> bool:
        return time.monotonic() > self.deadline
