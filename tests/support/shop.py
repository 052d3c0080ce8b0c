"""Books, shop settings and orders for tests, made through the same functions as real ones."""

import itertools
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection, transaction
from django.db.models import F
from django.db.models.functions import Now

from bookstore.sandbox import buying
from bookstore.sandbox.waiting import wait_until
from ordering.accounting.models import EntryLine
from ordering.catalog.models import Book
from ordering.checkout.checkout import checkout
from ordering.checkout.request import parse_request
from ordering.fulfilment import erasure
from ordering.invoicing.models import InvoiceSettings
from ordering.orders.models import Order
from ordering.payments.providers.interface import Provider
from ordering.shop.models import Shop
from outbox import testing
from outbox.consumers import consumers
from outbox.models import Delivery

ADDRESS = {"line1": "12 Paper Lane", "city": "Leipzig", "postcode": "04109", "country": "DE"}

VISA = "pm_card_visa"
PAYMENT_CONSUMERS = [name for name in consumers if name.startswith("payments.")]

_skus = itertools.count(1)


def make_shop(**fields):
    """A shop that delivers to DE, GB and TR and takes bank transfers. See also `invoices`."""
    InvoiceSettings.objects.get_or_create(defaults={"enabled": False})
    defaults = {
        "email": "shop@example.com",
        "countries": "DE, GB, TR",
        "bank_details": "Bookstore, IBAN DE00 0000 0000 0000 0000 00",
        "book_tax_rate": Decimal(7),
        "delivery_tax_rate": Decimal(19),
    }
    return Shop.objects.update_or_create(pk=1, defaults={**defaults, **fields})[0]


def make_book(**fields):
    sku = f"BOOK-{next(_skus)}"
    defaults = {"sku": sku, "title": f"Title of {sku}", "price": 1250, "stock": 10}
    return Book.objects.create(**{**defaults, **fields})


def order_body(book=None, *, quantity=1, method="on_pickup", token=None, **fields):
    """The JSON of an order. A `token` means paying by card."""
    copies = {} if "lines" in fields else {(book or make_book()).sku: quantity}
    body = buying.order_body(copies, method="card" if token else method, token=token or None)
    body |= fields
    if body["delivery"] != "pickup":
        body.setdefault("address", ADDRESS)
    return body


def place_order(book=None, *, key=None, remote_addr="127.0.0.1", **fields):
    """Check out. Delivery and transfers need the `shop_settings` fixture, and cards `provider`."""
    request = parse_request(order_body(book, **fields))
    return checkout(request=request, key=key or str(uuid.uuid4()), remote_addr=remote_addr)


def lose(order):
    """Remove the order, as restoring an older backup would. Only that can touch the journal."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")
        EntryLine.objects.filter(entry__order=order).delete()
        order.entries.all().delete()
        cursor.execute("SET LOCAL session_replication_role = DEFAULT")
        Order.objects.filter(pk=order.pk).delete()


def counts(book):
    """The copies that are free to sell, and those held for orders."""
    book.refresh_from_db()
    return book.stock, book.held


def status(order):
    order.refresh_from_db()
    return order.status


def rows_read(table):
    """How many rows this transaction has read from the table so far."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = %s",
            [table],
        )
        return cursor.fetchone()[0]


def settle_payments(*, raise_errors=True):
    """Let the payment consumers do what is due, or falls due within a few minutes.

    While the provider is still busy with a call that checkout gave up, the reconciler asks again.
    """
    asking_again = Delivery.objects.filter(
        consumer__regex=r"^payments\.(.+\.)?reconcile$",
        state=Delivery.State.RETRYING,
        since=F("due_at"),  # as after `outbox.Later`, and not after a failure
        due_at__lte=Now() + Provider.ask_every,
    )

    def settled_after(time):
        testing.advance(time)
        testing.deliver(only=PAYMENT_CONSUMERS, raise_errors=raise_errors)
        return not asking_again.exists()

    if not settled_after(timedelta(minutes=3)):
        wait_until(lambda: settled_after(Provider.ask_every), what="the banks")


def finish_erasures():
    """Tell the buyers whose erasure waits for that, and erase them."""
    testing.deliver(only=["mail.buyers"], raise_errors=False)
    erasure.finish_erasures()


def at_once(calls):
    """Start the calls together, each on its own connection. Returns their results or errors."""
    barrier = threading.Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            barrier.wait(30)
            return call()
        except Exception as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


@pytest.fixture
def shop_settings(db):
    return make_shop()


@pytest.fixture
def invoices(db):
    """Switches them on, as they are in a new shop. Each is one more email, and takes time."""
    InvoiceSettings.objects.update_or_create(defaults={"enabled": True})
