"""Sales, the list of orders and the exports of a shop with a long history, over HTTP."""

import time
from uuid import uuid4

from django.db.models import Model

from bookstore.sandbox.bench.measuring import (
    admin_client,
    execute,
    peak_megabytes,
    private_shop,
    report,
    time_gets,
)
from bookstore.sandbox.buying import order_body
from bookstore.sandbox.stack import Stack
from ordering.accounting import figures
from ordering.accounting.models import Entry, EntryLine
from ordering.catalog.models import Book
from ordering.checkout.checkout import checkout
from ordering.checkout.request import parse_request
from ordering.fulfilment import steps
from ordering.orders.models import Order

# A thousand orders a day, up to today.
AGO = "(%(last)s - n) * interval '86.4 s'"


def run(scale: int) -> None:
    with private_shop() as stack:
        sell(100_000 * scale)
        measure(stack)


def sell(count: int) -> None:
    """One real sale, and copies of its rows."""
    book = Book.objects.create(sku="EMMA", title="Emma", price=1250, stock=1)
    body = order_body({book.sku: 1})
    steps.collect(checkout(request=parse_request(body), key=uuid4().hex, remote_addr="127.0.0.1"))
    _copy(Order, count, key="n", token="n")
    _copy(Entry, count, order_id="order_id + n", at=f"at - {AGO}", day=f"at - {AGO}")
    _copy(EntryLine, count, entry_id="entry_id + n")
    execute("ANALYZE")
    figures.close_days()


def _copy(model: type[Model], count: int, **changed: str) -> None:
    columns = [str(field.column) for field in model._meta.fields if not field.generated]
    values = [(changed | {"id": "id + n"}).get(column, f'"{column}"') for column in columns]
    execute(
        f"""INSERT INTO {model._meta.db_table} ("{'", "'.join(columns)}")
        SELECT {", ".join(values)} FROM {model._meta.db_table}, generate_series(1, %(last)s) n""",
        last=count - 1,
    )


def measure(stack: Stack) -> None:
    def peak() -> int:
        return max(peak_megabytes(process.pid) for process in stack.web.family())

    with admin_client(stack) as client:
        time_gets("Sales, 12 months", client, ["/admin/sales/?by=month"] * 10)
        for query in ("", "status=collected", "q=reader", "q=nobody", "q=B-50000"):
            time_gets(f"Orders {query}", client, [f"/admin/orders/order/?{query}"] * 10)
        report("the largest web process", f"{peak():7} MB")
        for name in ("orders", "lines", "taxes"):
            began = time.perf_counter()
            with client.stream("GET", f"/admin/export-{name}/", timeout=120) as answer:
                rows = sum(chunk.count(b"\n") for chunk in answer.iter_bytes()) - 1
            report(f"{name}, {rows:,} rows", f"{time.perf_counter() - began:7.1f} s, {peak()} MB")
