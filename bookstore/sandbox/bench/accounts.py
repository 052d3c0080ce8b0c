"""A shop with a long history, over HTTP. Only the exports may take longer at the larger size."""

import time
from collections.abc import Callable, Iterable
from datetime import timedelta
from uuid import uuid4

import httpx
from django.utils import timezone

from bookstore.sandbox.bench import history
from bookstore.sandbox.bench.history import CODE, REGULAR, REGULARS_ADDRESS, SKU
from bookstore.sandbox.bench.measuring import (
    admin_client,
    peak_megabytes,
    post_form,
    private_shop,
    report,
    report_rate,
    report_times,
    seconds,
    time_gets,
)
from bookstore.sandbox.bench.shop import buy, settle
from bookstore.sandbox.processes import HOST
from bookstore.sandbox.stack import Stack
from ordering.catalog import stock
from ordering.catalog.models import Book
from ordering.fulfilment import preorders
from ordering.invoicing.consumers import ISSUE
from ordering.invoicing.models import Document
from ordering.orders.models import Order
from ordering.pricing.models import DiscountCode
from outbox import operations

CARD = "pm_card_visa"
ORDER_LISTS = (
    *("", "status=collected", "paid=no", "payment_method__exact=bank_transfer", "q=B-50000"),
    *("q=reader", "q=nobody", "q=smith", "q=smith&status=shipped", "q=reader&status=cancelled"),
)


def run(scale: int) -> None:
    with private_shop(TRUSTED_PROXIES=HOST) as stack:
        history.make(100_000 * scale)
        with stack.web.client() as buyer, admin_client(stack) as owner:
            _ordering(buyer)
            _invoices_and_refunds(buyer, owner)
            _preorders(buyer)
            _pages(owner)
            _finding_a_buyer(buyer, owner)
            _exports(stack, owner)


def _in_turn(what: str, steps: Iterable[Callable[[], float]]) -> None:
    """Each step finds the shop quiet, and says how long it took."""
    times = []
    for step in steps:
        settle()
        times.append(step())
    report_times(what, times)


def _posting(client: httpx.Client, path: str, **fields: object) -> Callable[[], float]:
    return lambda: post_form(client, path, fields).elapsed.total_seconds()


def _ordering(client: httpx.Client) -> None:
    regular = REGULAR, REGULARS_ADDRESS
    _in_turn("API order", [lambda: buy(client, SKU)] * 30)
    _in_turn("API order with a code", [lambda: buy(client, SKU, discount_code=CODE)] * 30)
    # Ten is the day's limit on unpaid orders, and the history began with one.
    _in_turn("API order by the regular buyer", [lambda: buy(client, SKU, who=regular)] * 9)
    _in_turn("the same by card", [lambda: buy(client, SKU, CARD, who=regular)] * 9)


def _invoices_and_refunds(buyer: httpx.Client, owner: httpx.Client, count: int = 50) -> None:
    operations.pause(ISSUE)
    for _ in range(count):
        buy(buyer, SKU, CARD)
    settle(but=ISSUE)
    operations.resume(ISSUE)
    report_rate(f"a backlog of {count} invoices, made and emailed", count, seconds(settle))
    issued = list(Document.objects.order_by("-pk").values_list("pk", "order")[:count])
    time_gets("downloading an invoice", owner, [f"/admin/documents/{pk}/" for pk, _ in issued])
    paths = [f"/admin/orders/order/{order}/do/refund/" for _, order in issued[:20]]
    time_gets("the refund form", owner, paths)
    _in_turn("asking for a refund", [_posting(owner, p, amount=1, key=uuid4()) for p in paths])


def _preorders(client: httpx.Client, count: int = 50) -> None:
    release = timezone.localdate() + timedelta(days=30)
    book = Book.objects.create(
        sku="SOON", title="Soon", price=1250, release_date=release, preorder_quota=count
    )
    _in_turn("API pre-order", [lambda: buy(client, book.sku)] * count)
    stock.correct(book.pk, change=count, reason="New copies arrived", by="admin")
    report_rate(
        f"handing out copies to {count} pre-orders", count, seconds(preorders.hand_out_copies)
    )
    if book.order_lines.filter(awaited__gt=0).exists():
        raise RuntimeError("Some pre-orders are still waiting.")


def _pages(owner: httpx.Client) -> None:
    book, code = Book.objects.get(sku=SKU).pk, DiscountCode.objects.get().pk
    pages = {
        "Needs attention": "",
        "the pack list": "pack-list/",
        "an order": f"orders/order/{Order.objects.earliest('pk').pk}/change/",
        "Sales, 12 months": "sales/?by=month",
        "the book that every order has": f"catalog/book/{book}/change/",
        "its delete page": f"catalog/book/{book}/delete/",
        "its stock": f"catalog/book/{book}/stock/",
        "the stock history": "catalog/stockchange/",
        "the code that every order has": f"pricing/discountcode/{code}/change/",
        **{f"Orders {query}": f"orders/order/?{query}" for query in ORDER_LISTS},
    }
    settle()
    for what, path in pages.items():
        time_gets(what, owner, [f"/admin/{path}"] * 10)


def _finding_a_buyer(buyer: httpx.Client, owner: httpx.Client) -> None:
    buyer.get("/orders/")
    _in_turn("lost links of the regular buyer", [_posting(buyer, "/orders/", email=REGULAR)] * 3)
    emails = [f"reader{n}@example.com" for n in range(11, 20)]
    erasing = [_posting(owner, "/admin/erase-buyer/", email=each, confirm="") for each in emails]
    _in_turn("erasing a buyer", erasing)


def _exports(stack: Stack, owner: httpx.Client) -> None:
    def peak() -> int:
        return max(peak_megabytes(process.pid) for process in stack.web.family())

    report("the largest web process", f"{peak():7} MB")
    for name in ("orders", "lines", "taxes"):
        began = time.perf_counter()
        with owner.stream("GET", f"/admin/export-{name}/", timeout=120) as answer:
            rows = sum(chunk.count(b"\n") for chunk in answer.iter_bytes()) - 1
        report(f"{name}, {rows:,} rows", f"{time.perf_counter() - began:7.1f} s, {peak()} MB")
