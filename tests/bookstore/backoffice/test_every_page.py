"""Rules that hold for all pages of the back office."""

from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ordering.catalog import stock
from ordering.catalog.importing import jobs
from ordering.fulfilment import steps
from ordering.orders.models import Order
from ordering.payments import refunds
from outbox import testing
from tests.support.catalog import as_file
from tests.support.shop import ADDRESS, make_book, make_shop, place_order
from tests.support.staff import admin_url, make_staff, order_url

MARKUP = "<i x=\"'>{{7}}{0}%s"


def busy_shop(rows):
    """Adds so many rows to every list, with markup in every text. Returns the pages."""
    make_shop(name=MARKUP, address=MARKUP, phone=MARKUP, flag_above=1)
    texts = dict.fromkeys(("title", "authors", "publisher", "description"), MARKUP)
    texts["categories"] = [MARKUP]
    books = [make_book(sku=f"{MARKUP}{uuid4()}", stock=100, **texts) for _ in range(rows)]
    book = books[0]
    details = {
        "name": MARKUP,
        "lines": [{"sku": each.sku, "quantity": 1} for each in books],
        "method": "bank_transfer",
        "delivery": "express",
        "address": {**ADDRESS, "line1": MARKUP, "line2": MARKUP, "city": MARKUP},
    }

    def paid():
        return steps.mark_paid(place_order(**details))

    shipped = steps.ship(paid(), carrier=MARKUP, tracking_number=MARKUP)
    for _ in range(rows):
        to_pack = paid()
        steps.cancel(paid())
        refunds.refund(shipped, key=uuid4(), amount=1)
        stock.correct(book.pk, change=1, reason=MARKUP, by=MARKUP)
        make_staff(uuid4().hex, "Packer")
        lines = [f"{n}{MARKUP};{MARKUP};{price}" for n in range(rows) for price in (1, MARKUP)]
        file = "\n".join([f"sku;title;price;{MARKUP}", *lines])
        job = jobs.upload(name=MARKUP, file=as_file(file), by=MARKUP)
    testing.deliver()
    slips = "&".join(f"order={order.number}" for order in Order.objects.all())
    lists = ("orders_order", "catalog_book", "catalog_stockchange", "catalog_import", "auth_user")
    return [
        *map(admin_url, ("index", "pack_list", "sales", "more")),
        *map(admin_url, ("export_books", "export_orders", "export_refunds")),
        *(admin_url(f"{model}_changelist") for model in lists),
        f"{admin_url('packing_slips')}?{slips}",
        *(order_url(order) for order in (shipped, to_pack)),
        admin_url("order_action", shipped.pk, "refund"),
        *(admin_url("order_action", to_pack.pk, name) for name in ("ship", "cancel")),
        *(admin_url(name, book.pk) for name in ("catalog_book_change", "correct_stock")),
        admin_url("add_used_copy", book.pk),
        f"{admin_url('catalog_stockchange_changelist')}?book__id__exact={book.pk}",
        admin_url("catalog_import_change", job.pk),
        admin_url("shop_shop_change", 1),
    ]


@pytest.fixture(autouse=True)
def no_limits(settings):
    settings.CHECKOUT_RATE_LIMIT = 0


def test_markup_stays_text(owner):
    pages = [owner.get(url) for url in busy_shop(1) if "export" not in url]
    assert [page.request["PATH_INFO"] for page in pages if "<i x" in page.text] == []
    assert sum("&lt;i x=" in page.text for page in pages) == len(pages) - 3


def test_no_pages_query_count_grows_with_its_rows(owner):
    def queries(url):
        owner.get(url)  # fills Django's cache of content types
        with CaptureQueriesContext(connection) as captured:
            response = owner.get(url)
            assert response.status_code == 200 and response.getvalue(), url
        return len(captured)

    few = [queries(url) for url in busy_shop(1)]
    urls = busy_shop(4)
    assert {url: queries(url) for url in urls} == dict(zip(urls, few, strict=True))


@pytest.mark.parametrize(
    "path",
    [
        "orders/order/?status=%00",
        "orders/order/?placed_at__gte=never",
        "orders/order/99999999999999999999/change/",
        "orders/order/1/do/nothing/",
        "catalog/book/?category=%00&p=x",
        "catalog/book/?availability=x&q=%ED%A0%80",
        "catalog/import/x/change/",
        "pack-list/?page=x",
        "packing-slips/",
    ],
)
def test_a_mangled_address_is_no_server_error(owner, path):
    assert owner.get(f"/admin/{path}", follow=True).status_code in (200, 400, 404)
