"""A long history, made quickly: one real sale, and copies of its rows."""

from uuid import uuid4

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import User
from django.db.models import Model

from bookstore.sandbox.bench.measuring import execute
from bookstore.sandbox.bench.shop import settle
from bookstore.sandbox.buying import order_body
from notifications.models import Notification
from ordering.accounting import figures
from ordering.catalog import stock
from ordering.catalog.models import Book, StockChange
from ordering.checkout.checkout import checkout
from ordering.checkout.request import parse_request
from ordering.fraud.models import Flag
from ordering.fulfilment import steps
from ordering.orders.models import Order
from ordering.payments.models import Refund
from ordering.pricing.models import DiscountCode

SKU, CODE = "EMMA", "TEN"
# A tenth of the orders come from this buyer, at this network address.
REGULAR, REGULARS_ADDRESS = "ada@example.com", "127.0.0.1"

# A thousand orders a day, up to yesterday.
AGO = "(%(last)s - n + 1000) * interval '86.4 s'"
# One order in 111 is by a Smith, and the rest by one of 50,000 other families.
NAME = """CASE WHEN n %% 10 = 0 THEN name WHEN n %% 100 = 1 AND n %% 1000 > 1 THEN 'Jo Smith'
    ELSE 'Jo ' || translate(left(md5((n %% 50000)::text), 8), '0123456789', 'ghiklmnopu') END"""
STATUS = "CASE WHEN n %% 47 = 0 THEN 'cancelled' WHEN n %% 3 = 0 THEN 'shipped' ELSE status END"


def make(orders: int) -> None:
    """Every order is for one book, with one discount code, and has an invoice and an email."""
    book = Book.objects.create(sku=SKU, title="Emma", price=1250)
    stock.correct(book.pk, change=100_000, reason="New copies arrived", by="admin")
    DiscountCode.objects.create(code=CODE, percent=10, uses=orders - 1)
    request = parse_request(order_body({SKU: 1}, REGULAR, discount_code=CODE))
    order = steps.collect(checkout(request=request, key=uuid4().hex, remote_addr=REGULARS_ADDRESS))
    settle()
    repeat(order, orders - 1)
    execute("VACUUM ANALYZE")
    figures.close_days()


def repeat(order: Order, times: int) -> None:
    """Copy the shop's only order, which is finished, and the rows that came with it."""
    logged = LogEntry.objects.log_actions(
        User.objects.earliest("pk").pk, [order], CHANGE, "Handed over", single_object=True
    )
    sale = order.entries.get()

    def copy(row: Model, every: int = 1, /, **changed: str) -> None:
        _copy(row, times, every, changed)

    def unless_regular(column: str, value: str) -> str:
        return f"CASE WHEN n %% 10 = 0 THEN {column} ELSE {value} END"

    of_order, email = {"order_id": "order_id + n"}, "'reader' || n || '@example.com'"
    copy(
        order,
        key="n",
        token="n",
        name=NAME,
        status=STATUS,
        placed_at=f"placed_at - {AGO}",
        email=unless_regular("email", email),
        mailbox=unless_regular("mailbox", email),
        client=unless_regular("client", "md5(n::text)"),
    )
    copy(order.lines.get(), **of_order)
    copy(sale, **of_order, at=f"at - {AGO}", day=f"at - {AGO}")
    copy(sale.lines.get(), entry_id="entry_id + n")
    copy(order.documents.get(), **of_order, entry_id="entry_id + n", serial="serial + n", pdf="''")
    copy(Notification.objects.earliest("pk"), order_number=f"'B-' || 1000 + {order.pk} + n")
    copy(logged, object_id="object_id::bigint + n")
    copy(StockChange.objects.get(), 10)
    copy(Flag.objects.create(order=order, reason=Flag.Reason.HIGH_VALUE), 50, **of_order)
    refund = Refund.objects.create(order=order, amount=1, state=Refund.State.SUCCEEDED)
    copy(refund, 20, **of_order, key="gen_random_uuid()")


def _copy(row: Model, last: int, every: int, changed: dict[str, str]) -> None:
    """`changed` gives SQL for some columns, in which `n` is the copy's number."""
    table = row._meta.db_table
    columns = [str(field.column) for field in row._meta.fields if not field.generated]
    newest = f"(SELECT max(id) FROM {table})"
    values = [(changed | {"id": f"{newest} + n"}).get(column, f'"{column}"') for column in columns]
    execute(
        f"""INSERT INTO {table} ("{'", "'.join(columns)}") SELECT {", ".join(values)}
        FROM {table}, generate_series(%(every)s::int, %(last)s, %(every)s) n WHERE id = %(id)s""",
        last=last,
        every=every,
        id=row.pk,
    )
    execute(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), {newest})")
