"""Working through one leased batch."""

import logging
import time
from itertools import groupby

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from psycopg.pq import TransactionStatus

from outbox import context, db, failures
from outbox.handlers import Caller
from outbox.leases import Hold, Job, LeaseLost
from outbox.outcomes import CircuitOpen, Retry, TimeLimit
from outbox.registry import Consumer
from outbox.relay import Send, relay

logger = logging.getLogger("outbox")

# Seconds after which a batch starts no more handlers and gives the rest back. It holds their row
# locks until it commits, and other workers may be idle.
SLICE = 0.5
# Past 64 savepoints in one transaction, PostgreSQL slows down for everybody.
MAX_SAVEPOINTS = 48
# A handler that calls sys.exit() has failed like any other.
HANDLER_ERRORS = (Exception, TimeLimit, SystemExit)

# A frozen worker loses its transaction, and its successor does not wait on it for ever.
BOUND_TRANSACTION = """
SELECT set_config('idle_in_transaction_session_timeout', %(idle)s, true),
       set_config('statement_timeout', %(limit)s, true), set_config('lock_timeout', %(lock)s, true)
"""


def work(send: Send, consumer: Consumer, lease: str) -> None:
    """Handle a batch, then relay the next, so that a backlog never waits for a tick."""
    hold, jobs = Hold.start(consumer, lease)
    if not jobs:
        return
    batch = _Batch(consumer, hold)
    try:
        with hold.renewed(consumer.longest_batch), batch.caller.alarm():
            batch.run(jobs)
    except LeaseLost:
        logger.warning("%s: a lease lapsed, so its work here was dropped", consumer.name)
        return
    relay(send, [consumer.name], finished=(hold.lease, hold.holder))


class _Batch:
    def __init__(self, consumer: Consumer, hold: Hold) -> None:
        self.consumer, self.hold, self.caller = consumer, hold, Caller(consumer)
        self.connection = connections[DEFAULT_DB_ALIAS]
        self.deadline = time.monotonic() + SLICE
        # Keys on which a job is unfinished, so that those behind it must wait.
        self.held: set[str] = set()

    def run(self, jobs: list[Job]) -> None:
        for alone, group in groupby(jobs, lambda job: job.suspect or self.consumer.external):
            for part in ([job] for job in group) if alone else [list(group)]:
                if time.monotonic() > self.deadline or not self._run_part(part, len(jobs) > 1):
                    return

    def _run_part(self, jobs: list[Job], has_neighbours: bool) -> bool:
        """Returns whether the rate limit lets the batch go on."""
        wanted = self._unheld(jobs)
        rate = self.consumer.rate
        jobs = wanted[: rate.take(len(wanted))] if rate and wanted else wanted
        if len(jobs) == 1 and (has_neighbours or self.consumer.external):
            self.hold.mark(jobs[0].delivery)
        if jobs and self.consumer.external:
            self._call_out(jobs[0])
        else:
            self._transact(jobs, self.deadline)
        return len(jobs) == len(wanted)

    def _call_out(self, job: Job) -> None:
        began = time.monotonic()
        try:
            self.caller.call([job])
        except HANDLER_ERRORS as error:
            self._fail([job], error)
            if isinstance(error, CircuitOpen):
                self.deadline = 0
        else:
            self.hold.settle_patiently(job, time.monotonic() - began)

    def _transact(self, jobs: list[Job], deadline: float) -> None:
        """Handle jobs in as few transactions as their failures allow."""
        while jobs:
            seconds: list[float] = []
            handling: list[Job] = []
            try:
                with transaction.atomic():
                    self._handle(jobs, deadline, seconds, handling)
                    self.hold.settle(jobs[: len(seconds)], seconds)
                rest = jobs[len(seconds) :]
            except LeaseLost:
                raise
            except HANDLER_ERRORS as error:
                db.drop_broken_connection()
                done, rest = jobs[: len(seconds)], jobs[len(seconds) + len(handling) :]
                if handling:
                    # Those before the culprit were rolled back with it. They go first.
                    self._transact(done, float("inf"))
                    self._fail(self._unheld(handling), error)
                else:  # It failed at or after the commit, where nobody can tell who is at fault.
                    self._fail(done or jobs, error)
            jobs = self._unheld(rest) if time.monotonic() <= deadline else []

    def _handle(
        self, jobs: list[Job], deadline: float, seconds: list[float], handling: list[Job]
    ) -> None:
        """Call the handler, adding to `seconds` per job done. A failure leaves `handling` set."""
        limit = int(self.consumer.time_limit.total_seconds() * 1000)
        db.execute(
            BOUND_TRANSACTION,
            idle=str(limit + 1000),
            limit=str(limit + 100),
            lock=str(min(limit // 2 + 1, 5000)),
        )
        connection = self.connection
        savepoints = connection.savepoint_state + MAX_SAVEPOINTS
        began = time.monotonic()
        for part in [jobs] if self.consumer.takes_list else ([job] for job in jobs):
            handling[:] = part
            self.caller.call(part)
            status = connection.connection.pgconn.transaction_status
            if connection.needs_rollback or status != TransactionStatus.INTRANS:
                raise Retry("The handler caught a database error, which undid its transaction.")
            handling.clear()
            now = time.monotonic()
            seconds += [(now - began) / len(part)] * len(part)
            began = now
            if now > deadline or connection.savepoint_state >= savepoints:
                return

    def _fail(self, jobs: list[Job], error: BaseException) -> None:
        self.held.update(job.envelope.key for job in jobs)
        if len(jobs) > 1:
            logger.warning("%s: a batch failed with %s", self.consumer.name, type(error).__name__)
            with self.hold.checked():
                failures.suspect([job.delivery for job in jobs])
        elif jobs:
            with context.correlated(jobs[0].envelope.correlationid), self.hold.checked():
                failures.record(self.consumer, jobs[0].delivery, error)

    def _unheld(self, jobs: list[Job]) -> list[Job]:
        return [job for job in jobs if job.envelope.key not in self.held] if self.held else jobs
