"""Ways to break a running shop, for the drill and the tests. Each `with` mends it as it ends."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from bookstore.sandbox.processes import HOST, Process, free_port, start_all, stop_all
from bookstore.sandbox.servers import Postgres
from bookstore.sandbox.stack import DATABASE, Server, Stack
from bookstore.sandbox.waiting import wait_until

IN_SYNC = "SELECT FROM pg_stat_replication WHERE sync_state = 'sync'"
WAITING_FOR_A_BOOK = """
SELECT application_name FROM pg_stat_activity
WHERE wait_event_type = 'Lock' AND query ~ 'catalog_book'
"""
# Those who hold a book's lock and are not running a statement.
SILENT_HOLDERS = """
SELECT application_name FROM catalog_book JOIN pg_stat_activity ON backend_xid = catalog_book.xmax
WHERE sku = %s AND state = 'idle in transaction'
"""


@contextmanager
def killed(*processes: Process) -> Iterator[None]:
    for process in processes:
        process.kill()
    yield
    start_all(processes)


@contextmanager
def stopped(*processes: Process) -> Iterator[None]:
    stop_all(processes)
    yield
    start_all(processes)


@contextmanager
def frozen(*processes: Process) -> Iterator[None]:
    with ExitStack() as thawing:
        for process in processes:
            thawing.enter_context(process.frozen())
        yield


@contextmanager
def with_setting(postgres: Postgres, name: str, value: str) -> Iterator[None]:
    postgres.configure(**{name: value})
    try:
        yield
    finally:
        with postgres.connect() as server:
            server.execute(f"ALTER SYSTEM RESET {name}")
            server.execute("SELECT pg_reload_conf()")


@contextmanager
def book_locked(stack: Stack, sku: str) -> Iterator[None]:
    with stack.postgres.connect(DATABASE) as session, session.transaction():
        session.execute("SELECT FROM catalog_book WHERE sku = %s FOR UPDATE", [sku])
        yield


@contextmanager
def frozen_in_checkout(
    stack: Stack, node: Server, sku: str, send_buyer: Callable[[], object] = tuple, waiting: int = 1
) -> Iterator[None]:
    """Freeze a `Stack.web_node` when `waiting` of its threads want a book, and let one have it."""

    def caught() -> bool:
        node.thaw()
        with suppress(TimeoutError):
            with book_locked(stack, sku):
                send_buyer()
                wait_until(lambda: stack.sql(WAITING_FOR_A_BOOK).count((node.name,)) >= waiting, 5)
                node.freeze()
            # If not, its wait ran out at the last moment.
            return wait_until(lambda: (node.name,) in stack.sql(SILENT_HOLDERS, sku), 3)
        return False

    try:
        wait_until(caught, 60, what=f"{node.name} to be inside checkout")
        yield
    finally:
        node.thaw()


class Failover:
    """The synchronous standby of docs/failover.md. Make it before the stack's services start.

    Two ports take turns, so after one failover there can be a new standby and another.
    """

    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.standby: Postgres | None = None
        self._spare_port = free_port()
        first = f"{HOST}:{stack.postgres.port}"
        for service in stack.services:
            both = service.env["DATABASE_URL"].replace(first, f"{first},{HOST}:{self._spare_port}")
            service.env["DATABASE_URL"] = f"{both}?target_session_attrs=read-write"

    def start_standby(self) -> Postgres:
        folder = self.stack.folder / f"standby-{time.time_ns()}"
        self.standby = self.stack.postgres.standby(folder, port=self._spare_port)
        self.stack.servers.append(self.standby)
        self.standby.start()
        self.stack.postgres.configure(synchronous_standby_names="standby")
        wait_until(lambda: self.stack.sql(IN_SYNC), 120, what="the standby to catch up")
        return self.standby

    @contextmanager
    def primary_lost(self) -> Iterator[None]:
        """The primary is killed for good, and the standby is promoted as the `with` ends."""
        assert self.standby, "Start the standby first."
        primary = self.stack.postgres
        primary.kill()
        yield
        self.stack.servers.remove(primary)
        self.stack.postgres, self.standby, self._spare_port = self.standby, None, primary.port
        self.stack.sql("SELECT pg_promote()")
        shutil.rmtree(primary.data, ignore_errors=True)
