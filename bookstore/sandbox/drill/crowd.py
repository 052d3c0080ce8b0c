"""Sends buyers to the shop, no faster than it works their orders off."""

import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psycopg

from bookstore.sandbox.drill.buyers import Buyer
from bookstore.sandbox.drill.staff import Staff
from bookstore.sandbox.stack import DATABASE, Stack

BUYERS_AT_ONCE = 40
# While a consumer has more deliveries waiting than this, buyers come TRICKLE seconds apart.
BACKLOG, TRICKLE = 50, 0.5
# The least seconds between buyers: as a rule, which loads the shop fully, and while it is timed.
FASTEST, SUSTAINABLE = 1 / 50, 1 / 10
LONGEST_QUEUE = """
SELECT count(*) FROM outbox_delivery WHERE due_at <= now() GROUP BY consumer ORDER BY 1 DESC LIMIT 1
"""


class Crowd:
    def __init__(self, stack: Stack, clients: Mapping[str, httpx.Client], staff: Staff) -> None:
        self._stack, self._clients, self._staff = stack, clients, staff
        self.visits: list[Future[None]] = []
        # With room for those who skip the queue.
        self._threads = ThreadPoolExecutor(2 * BUYERS_AT_ONCE)
        self._room = threading.Semaphore(BUYERS_AT_ONCE)
        self._gap = FASTEST
        self._keeps_up, self._over = threading.Event(), threading.Event()
        threading.Thread(target=self._watch_the_backlog, daemon=True).start()

    def send(self, buyers: Sequence[Buyer], seconds: float) -> None:
        """Returns when the last has set out, which is after `seconds` if the shop keeps up."""
        for buyer in buyers:
            due = time.monotonic() + max(seconds / len(buyers), self._gap)
            self._keeps_up.wait(TRICKLE)
            if self._over.wait(due - time.monotonic()):
                return
            self._room.acquire()
            self.send_now(buyer).add_done_callback(lambda _: self._room.release())

    def send_now(self, buyer: Buyer) -> Future[None]:
        visit = self._threads.submit(buyer.shop, self._clients[buyer.provider], self._staff)
        self.visits.append(visit)
        return visit

    @contextmanager
    def at_a_sustainable_pace(self) -> Iterator[None]:
        self._gap = SUSTAINABLE
        yield
        self._gap = FASTEST

    def close(self) -> None:
        self._over.set()
        self._room.release()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _watch_the_backlog(self) -> None:
        while not self._over.wait(0.2):
            try:
                with self._stack.postgres.connect(DATABASE) as session:
                    while not self._over.wait(0.2):
                        [(waiting,)] = session.execute(LONGEST_QUEUE).fetchall() or [(0,)]
                        (self._keeps_up.set if waiting <= BACKLOG else self._keeps_up.clear)()
            except psycopg.OperationalError:
                self._keeps_up.clear()
