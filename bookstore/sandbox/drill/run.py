"""Carries out a drill on a running shop."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from functools import partial

from bookstore.sandbox.drill.audit import Evidence, is_finished
from bookstore.sandbox.drill.buyers import Buyer, plain_buyer
from bookstore.sandbox.drill.crowd import Crowd
from bookstore.sandbox.drill.faults import FAIL_OVER, LASTS, Fault, Round
from bookstore.sandbox.drill.shop import DrilledShop
from bookstore.sandbox.drill.staff import Staff
from bookstore.sandbox.drill.wares import UPCOMING
from bookstore.sandbox.drill.witness import Witness
from bookstore.sandbox.waiting import wait_until

BUYER_TIMEOUT = 10
# The least time over which the buyers of a round of short faults come, and the most buyers that a
# fault which lasts is given.
ROUND_SECONDS, BUYERS_WHILE_IT_LASTS = 8, 40
# How long the shop is given to alert, resume or calm down, and at the end to finish its work.
# What is undone by then is a violation.
PATIENCE, FINISH_SECONDS = 60, 180
# These looks inside say when to go on, and play no part in the verdict.
NO_WORK_DUE = "SELECT WHERE NOT EXISTS (SELECT FROM outbox_delivery WHERE due_at <= now())"
NO_NEWS_DUE = """
SELECT FROM recovery_copy WHERE identity = recovery_identity()
AND NOT EXISTS (SELECT FROM outbox_alert WHERE key <> 'stuck_refunds')
"""


class Drill:
    def __init__(self, shop: DrilledShop, plan: Evidence, say: Callable[[str], None]) -> None:
        """`plan` has the buyers, the rounds and the wares. The drill fills in the rest."""
        self.shop, self.seen, self.say = shop, plan, say
        self.planned, self.rounds, self.wares = list(plan.buyers), plan.rounds, plan.wares
        self._adding = threading.Lock()
        self._started = time.monotonic()
        # By upcoming book, the last buyer who wants it.
        self._awaited = {
            sku: buyer.number
            for buyer in self.planned
            for sku in buyer.lines
            if sku.startswith(UPCOMING)
        }

    def run(self) -> None:
        with ExitStack() as running:
            clients = {
                provider: running.enter_context(node.client(BUYER_TIMEOUT))
                for provider, node in self.shop.nodes.items()
            }
            self.staff = Staff(-1, running.enter_context(self.shop.web.client(BUYER_TIMEOUT)))
            self.witness = Witness(self.shop, self.staff, self.seen)
            self.crowd = Crowd(self.shop, clients, self.staff)
            running.callback(self.crowd.close)
            self._open_the_shop()
            self._started = time.monotonic()
            for round, buyers in self._buyers_of_each_round():
                self._play(round, buyers)
            self._finish()

    def _open_the_shop(self) -> None:
        books_csv = self.shop.folder / "books.csv"
        books_csv.write_text(self.wares.as_csv())
        self.shop.manage("import_books", books_csv)
        self.staff.log_in(self.shop.admin)
        for code, uses in self.wares.codes.items():
            self.staff.add_code(code, uses)
        # Also waits for the processes that have no port to answer on.
        self._time_new_orders()

    def _buyers_of_each_round(self) -> Iterator[tuple[Round, list[Buyer]]]:
        left = self.planned
        for place, round in enumerate(self.rounds):
            weights = [self._weight(one) for one in self.rounds[place:]]
            share = math.ceil(len(left) * weights[0] / sum(weights))
            yield round, left[:share]
            left = left[share:]

    def _weight(self, round: Round) -> int:
        even = math.ceil(len(self.planned) / len(self.rounds))
        return min(even, BUYERS_WHILE_IT_LASTS) if round.cause else even

    def _play(self, round: Round, buyers: list[Buyer]) -> None:
        if round.cause:
            self._wait_for_calm()
        if any(fault.kind == FAIL_OVER for fault in round.faults):
            self.shop.failover.start_standby()
        self._report(str(round))
        threads = ThreadPoolExecutor(1 + len(round.faults))
        try:
            sent = threads.submit(self.crowd.send, buyers, LASTS if round.cause else ROUND_SECONDS)
            list(threads.map(partial(self._inflict, round), round.faults))
            ended = max(fault.ended for fault in round.faults)
            self._revive()
            round.recovery = self._time_new_orders() - ended
            self._report(f"    recovered in {round.recovery:.1f} s")
            sent.result()
        finally:
            threads.shutdown(wait=False)
        if round.cause:
            self._wait_for_calm()
            round.calm_at = time.time()
        self._deliver_upcoming_books(buyers)

    def _inflict(self, round: Round, fault: Fault) -> None:
        time.sleep(fault.at)
        fault.began, told = time.time(), len(self.shop.chat.calls)
        with fault.on(self.shop, partial(self._send_a_buyer, "iyzico")):
            if round.cause:  # A provider is missed only when there is work for it.
                self._send_a_buyer_to_each_node()
            time.sleep(fault.seconds)
            if round.cause:
                with suppress(TimeoutError):
                    wait_until(lambda: self.shop.chat.calls[told:], PATIENCE)
        fault.ended = time.time()

    def _send_a_buyer(self, provider: str) -> Buyer:
        with self._adding:
            buyer = plain_buyer(len(self.seen.buyers), provider)
            self.seen.buyers.append(buyer)
        self.crowd.send_now(buyer)
        return buyer

    def _send_a_buyer_to_each_node(self) -> list[Buyer]:
        return [self._send_a_buyer(provider) for provider in self.shop.nodes]

    def _time_new_orders(self) -> float:
        with self.crowd.at_a_sustainable_pace():
            return self.witness.time_of_last_news(self._send_a_buyer_to_each_node(), PATIENCE)

    def _revive(self) -> None:
        for process in self.shop.processes:
            if process.died:
                self.seen.deaths.append(f"{process.name} exited by itself; see {process.log}")
                process.start()

    def _deliver_upcoming_books(self, gone: list[Buyer]) -> None:
        for sku, last in list(self._awaited.items()):
            if gone and last <= gone[-1].number:
                self.seen.arrivals[sku] = time.time()
                self.shop.report_arrival(sku, self.wares.copies[sku])
                del self._awaited[sku]

    def _wait_for_calm(self) -> None:
        def calm() -> bool:
            no_news = self.shop.sql(NO_NEWS_DUE)
            kinds = {incident["kind"] for incident in self.shop.incidents()}
            if "database_restored" in kinds:
                self.staff.acknowledge_failovers()
            return bool(no_news) and kinds <= {"stuck_refunds"}

        with suppress(TimeoutError):
            wait_until(calm, PATIENCE, interval=0.5)

    def _finish(self) -> None:
        while wait(self.crowd.visits, 5).not_done:
            self._report("buyers are still ordering")
        for visit in self.crowd.visits:
            visit.result()
        self._report("reading every order")
        self.witness.read_orders()
        self._report("waiting for the shop to finish its work")
        self._wait_for_calm()
        # Work that is put off, such as watching for late payments, can go on for hours.
        deadline = time.monotonic() + FINISH_SECONDS
        while True:
            self._revive()
            with suppress(TimeoutError):
                left = deadline - time.monotonic()
                wait_until(lambda: self.shop.sql(NO_WORK_DUE), left, interval=0.5)
            self.witness.gather()
            if is_finished(self.seen) or time.monotonic() > deadline:
                return
            time.sleep(2)

    def _report(self, message: str) -> None:
        answered = sum(bool(buyer.answers) for buyer in self.planned)
        seconds = time.monotonic() - self._started
        self.say(f"{seconds:5.0f} s  {answered:5} of {len(self.planned)} answered  {message}")
