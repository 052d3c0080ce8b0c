from django.db import connection
from django.utils import timezone

from bookstore.backoffice.admin.read_only import LookAheadPaginator
from bookstore.sandbox.bench import history
from notifications.email.buyers import CONSUMER as MAIL
from ordering.catalog import stock
from ordering.fulfilment import steps
from ordering.invoicing.consumers import ISSUE
from outbox import testing
from tests.support.shop import make_book, place_order, rows_read
from tests.support.staff import admin_url, order_url

ORDERS = 4000


def test_no_page_reads_the_history(owner, shop_settings, invoices, monkeypatch):
    monkeypatch.setattr(LookAheadPaginator, "most", 60)
    book = make_book()
    stock.correct(book.pk, change=1, reason="Delivery", by="olive")
    order = steps.collect(place_order(book))
    testing.deliver(only=[ISSUE, MAIL])
    history.repeat(order, ORDERS)
    connection.cursor().execute("ANALYZE")
    today = timezone.localtime().replace(hour=0, minute=0)
    filters = [
        {"paid": "no"},
        {"delivery__exact": "express"},
        {"payment_method__exact": "bank_transfer"},
        {"status": "cancelled"},
        {"placed_at__gte": today},
    ]
    pages = [
        (order_url(order), {}),
        (admin_url("index"), {}),
        (admin_url("pack_list"), {}),
        (admin_url("catalog_book_delete", book.pk), {}),
        (admin_url("correct_stock", book.pk), {}),
        (admin_url("catalog_stockchange_changelist"), {}),
        *((admin_url("orders_order_changelist"), query) for query in filters),
    ]
    long_tables = "orders_order", "orders_orderline", "django_admin_log", "catalog_stockchange"

    too_many = {}
    for url, query in pages:
        before = sum(map(rows_read, long_tables))
        assert owner.get(url, query).status_code == 200
        if (read := sum(map(rows_read, long_tables)) - before) > 300:
            too_many[url, *query] = read

    assert too_many == {}
