"""Hand-written SQL, and the locks that it relies on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DatabaseError, connection, transaction

LOCK_TIMEOUT = "55P03"
DEADLOCK = "40P01"
SERIALIZATION_FAILURE = "40001"

# Seeds of the hash that turns a name into an advisory lock, so that a key, a consumer and the
# log never share one.
KEY_LOCKS, CONSUMER_LOCKS, LOG_LOCK = 1, 2, 3

# A queue swings between empty and huge faster than its statistics follow, so the planner is left
# no choice but the indexes. The timeouts free the lock of a frozen process.
LOCK_CONSUMER = f"""
SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
       set_config('enable_sort', 'off', true), set_config('jit', 'off', true),
       set_config('idle_in_transaction_session_timeout', '5s', true),
       set_config('synchronous_commit', %(durable)s, true),
       set_config('lock_timeout', %(wait)s, true),
       pg_advisory_xact_lock(hashtextextended(%(consumer)s, {CONSUMER_LOCKS}))
"""


def query(sql: str, **params: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall()


def execute(sql: str, **params: Any) -> int:
    """Run a statement and return the number of rows that it touched."""
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return int(cursor.rowcount)


def sqlstate(error: BaseException) -> str | None:
    return getattr(error.__cause__, "sqlstate", None) if isinstance(error, DatabaseError) else None


@contextmanager
def consumer_lock(consumer: str, *, wait: str = "10s", durable: bool = True) -> Iterator[None]:
    """A transaction in which nobody else leases, parks or wakes this consumer's deliveries."""
    with transaction.atomic():
        execute(LOCK_CONSUMER, consumer=consumer, wait=wait, durable="on" if durable else "off")
        yield


def drop_broken_connection() -> None:
    """Let the next query reconnect if the database has gone away under this connection."""
    if connection.connection is not None and connection.connection.closed:
        connection.close()


def array(numbers: Iterable[float]) -> str:
    """An array literal. The driver's own adapter takes several times as long over a batch."""
    return "{" + ",".join(map(str, numbers)) + "}"
