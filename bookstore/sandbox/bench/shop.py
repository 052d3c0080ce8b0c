"""Checkout, pages, email, payments and memory."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import httpx
from django.db.models import F
from django.urls import reverse

from bookstore.sandbox.bench import memory
from bookstore.sandbox.bench.browsing import Buyer, OverHttp, stranger
from bookstore.sandbox.bench.measuring import (
    admin_client,
    private_shop,
    report,
    report_rate,
    report_times,
    seconds,
    time_gets,
)
from bookstore.sandbox.bench.slow_mail import slow_mail_server
from bookstore.sandbox.buying import order_body
from bookstore.sandbox.processes import HOST
from bookstore.sandbox.stack import Stack
from bookstore.sandbox.waiting import wait_until
from notifications.models import Notification, State
from ordering.catalog.models import Book
from ordering.orders.models import CARD_UNSETTLED, Order
from outbox import operations
from outbox.models import Delivery

BUYERS_AT_ONCE = 8


def run(scale: int) -> None:
    # Every buyer has an address of their own, so the limits are on and none is reached.
    with private_shop(demo=True, TRUSTED_PROXIES=HOST) as stack:
        books = _well_stocked_books()
        _idle(stack)
        _one_by_one(stack, books, 50 * scale)
        _at_once(stack, "orders", books, 200 * scale)
        _at_once(stack, "orders for one book", books[:1], 200 * scale)
        _at_once(stack, "card orders", books, 50 * scale, token="pm_card_visa")
        _emails(stack, books, 200 * scale)
        _pages(stack, books)
        _slow_bank(stack, books, 200)
    _slow_mail_server(200)
    _memory()


def _well_stocked_books() -> list[Book]:
    Book.objects.update(stock=F("stock") + 1_000_000)
    return list(Book.objects.all())


def buy(
    client: httpx.Client, sku: str, token: str = "", who: tuple[str, str] | None = None, **more: str
) -> float:
    """Order one copy through the API, and return how long the answer took."""
    email, address = who or stranger()
    body = order_body({sku: 1}, email, token=token) | more
    headers = {"Idempotency-Key": uuid4().hex, "X-Forwarded-For": address}
    answer = client.post("/api/orders", json=body, headers=headers)
    return answer.raise_for_status().elapsed.total_seconds()


def _url(book: Book) -> str:
    return reverse("storefront:book", args=[book.pk, book.slug])


def settle(but: str = "") -> None:
    waiting = Delivery.objects.exclude(state="delayed").exclude(consumer=but)
    wait_until(lambda: not waiting.exists(), 600, what="the consumers")


def _idle(stack: Stack) -> None:
    def cpu() -> float:
        members = [member for process in stack.processes for member in process.family()]
        return sum(sum(member.cpu_times()[:4]) for member in members)

    time.sleep(15)  # Start-up is over.
    before = cpu()
    took = seconds(lambda: time.sleep(30))
    report("an idle shop, servers included", f"{(cpu() - before) / took:7.1%} of a core")


def _one_by_one(stack: Stack, books: list[Book], orders: int) -> None:
    """Each buyer finds the shop quiet, and the workers then compete with the answer."""

    def through_the_form(book: Book) -> float:
        buyer = Buyer(OverHttp(stack.web.port), book.pk, _url(book))
        buyer.fill_in()
        return seconds(buyer.order)

    with stack.web.client() as client:
        for what, order in {
            "API order": lambda book: buy(client, book.sku),
            "API order by card": lambda book: buy(client, book.sku, "pm_card_visa"),
            "checkout form": through_the_form,
        }.items():
            times = []
            for n in range(orders):
                times.append(order(books[n % len(books)]))
                settle()
            report_times(f"{what}, {orders} in turn", times)


def _rush(
    stack: Stack, books: list[Book], orders: int, token: str = "", at_once: int = BUYERS_AT_ONCE
) -> float:
    with stack.web.client() as client, ThreadPoolExecutor(at_once) as buyers:
        skus = [books[n % len(books)].sku for n in range(orders)]
        return seconds(lambda: list(buyers.map(lambda sku: buy(client, sku, token), skus)))


def _at_once(stack: Stack, what: str, books: list[Book], orders: int, token: str = "") -> None:
    took = _rush(stack, books, orders, token)
    report_rate(f"{orders:,} {what}, {BUYERS_AT_ONCE} at a time", orders, took)
    settle()


def _emails(stack: Stack, books: list[Book], orders: int) -> None:
    # Earlier payments are checked after a delay and at a limited rate, which `settle` would time.
    wait_until(lambda: not Delivery.objects.exists(), 120, what="earlier work")
    operations.pause("mail.buyers")
    _rush(stack, books, orders)
    stack.mailpit.clear()
    operations.resume("mail.buyers")
    took = seconds(settle)
    report_rate(f"a backlog of {orders:,} emails, over SMTP", len(stack.mailpit.emails()), took)


def _slow_mail_server(orders: int) -> None:
    with (
        slow_mail_server() as url,
        private_shop(demo=True, TRUSTED_PROXIES=HOST, EMAIL_URL=url) as stack,
    ):
        operations.pause("mail.buyers")
        _rush(stack, _well_stocked_books(), orders)
        operations.resume("mail.buyers")
        took = seconds(settle)
        sent = Notification.objects.filter(state=State.SENT).count()
        report_rate(f"a backlog of {orders:,} emails, to a 100 ms server", sent, took)


def _slow_bank(stack: Stack, books: list[Book], orders: int) -> None:
    """From the first order until the last is paid. Each payment makes two calls of 2 s."""
    unsettled = Order.objects.filter(status__in=CARD_UNSETTLED)

    def pay() -> None:
        # Eight buyers who each wait for the bank would take 100 s just to place the orders.
        _rush(stack, books, orders, "pm_card_visa", at_once=50)
        wait_until(lambda: not unsettled.exists(), 600, what="the payments")

    wait_until(lambda: not unsettled.exists(), 60, what="earlier payments")
    with stack.payments.client() as provider:
        before = len(provider.get("/ledger").json())
        provider.post("/mood", data={"delay": 2}).raise_for_status()
        took = seconds(pay)
        charged = [charge["order"] for charge in provider.get("/ledger").json()[before:]]
    if not len(charged) == len(set(charged)) == orders:
        raise RuntimeError(f"{len(charged)} charges for {len(set(charged))} of {orders} orders.")
    report(f"{orders} payments behind a 2 s bank, all settled", f"{took:7.1f} s")


def _memory() -> None:
    if sys.platform != "linux":  # Only Linux knows a process's PSS.
        return
    with memory.local_shop() as (up, client):
        books = [book for book in client.get("/api/books").json()["items"] if book["available"]]
        for book in books[:20]:
            buy(client, book["sku"], "pm_card_visa")
        # Long enough for the webhooks, the emails and the reconciler.
        peak = memory.peak_megabytes(up, seconds=15)
        figure = f"{peak:7.0f} MB in {len(up.family())} processes"
        report(f"`up` after {len(books[:20])} card orders, servers included", figure)


def _pages(stack: Stack, books: list[Book]) -> None:
    orders = Order.objects.count()
    with stack.web.client() as client:
        time_gets("book list", client, ["/"] * 100)
        time_gets("book page", client, map(_url, books))
        some = Order.objects.all()[:100]
        time_gets(f"order page, of {orders:,}", client, [order.page_url for order in some])
    with admin_client(stack) as client:
        for what, path in {"home page": "/admin/", "orders": "/admin/orders/order/"}.items():
            time_gets(f"admin: {what}, with {orders:,} orders", client, [path] * 20)
