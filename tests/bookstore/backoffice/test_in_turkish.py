"""A member of staff who has chosen Turkish reads nothing else, and stores nothing in it."""

import re
from contextlib import suppress
from datetime import date, timedelta
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit
from uuid import uuid4

import pytest
from babel import Locale
from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.test import Client
from django.urls import NoReverseMatch, resolve
from django.utils import timezone
from django.utils.translation import trans_real

import outbox
from bookstore.operations.models import HousekeepingRun
from notifications.models import Notification
from ordering.catalog.importing import jobs
from ordering.catalog.models import Book, StockChange
from ordering.events import OrderConfirmed
from ordering.fulfilment import returns, steps
from ordering.orders.models import Order
from ordering.payments.models import Difference, Dispute
from ordering.pricing.models import DiscountCode
from ordering.shop.models import CountryTax, Zone
from outbox import testing
from tests.support.catalog import as_file
from tests.support.shop import make_book, make_shop, place_order
from tests.support.staff import admin_url, in_turkish, logged_in, make_staff, named, step

ADDRESS = {"line1": "Bağdat Caddesi 12", "city": "İzmir", "postcode": "35000", "country": "TR"}
# What the shop below has typed in, and names that are the same in any language.
DATA = """
Ayşe Yılmaz Işık Sahaf Kürk Mantolu Madonna Sabahattin Ali Bağdat Caddesi İzmir Yurtiçi Avrupa
zeynep bozuk KIS Never SUCCESS bookstore database external English TR DE FR GB JSON UTF
"""
# These show English that cannot be marked: stored names of groups and permissions, django-axes's
# descriptions of its rows, a help text that Django words on import, and the messages' docstrings.
LEFT_OUT = ("auth_group_", "auth_user_password_change", "axes_", "outbox_catalogue")


class Page(HTMLParser):
    """What a person sees or hears of a page, but for code, and where its links lead."""

    CODE = ("script", "style", "pre", "code", "textarea")

    def __init__(self, html):
        super().__init__()
        self.texts, self.links, self.code = [], [], 0
        # Django gives hidden fields a hidden label, and its search icon a name in English.
        self.feed(
            re.sub(r'<label[^>]*>[^<]*</label>\s*(?=<input type="hidden")|alt="Search"', "", html)
        )

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.code += tag in self.CODE
        spoken = ["aria-label", "alt", "placeholder", "title"]
        spoken += ["value"] if tag == "input" and given.get("type") == "submit" else []
        self.texts += filter(None, map(given.get, spoken))
        self.links += [given["href"]] if tag == "a" and "href" in given else []

    def handle_endtag(self, tag):
        self.code -= tag in self.CODE

    def handle_data(self, text):
        self.texts += [] if self.code else [text]


def words(text):
    """Lowered as Turkish is, so that Django's "Indirim" is not taken for "İndirim"."""
    prose = re.sub(r"`[^`]*`|%\(\w+\)\w|\{\w+\}|<[^>]*>|\S*([\d*]|\w[._@/]\w)\S*", " ", text)
    return set(re.findall(r"[^\W\d_]{2,}", prose.translate(str.maketrans("İI", "iı")).lower()))


def turkish_words():
    messages = trans_real.translation("tr")._catalog.items()
    locale = Locale("tr")
    texts = [text for english, text in messages if english]
    texts += [*locale.territories.values(), *locale.languages.values(), DATA]
    return words(" ".join(texts))


def foreign_words(staff, paths):
    """Opens one page of each kind that these lead to. Returns what is not Turkish on each."""
    known, found = turkish_words(), {}
    while paths:
        path = paths.pop(0)
        match = resolve(urlsplit(path).path)
        own = match.url_name in ("order_action", "orders_order_change")
        kind = f"{match.url_name} {match.kwargs.get('name', path)}" if own else match.url_name
        if kind in found or kind.startswith(LEFT_OUT):
            continue
        response = staff.get(path, follow=True)
        assert response.status_code in (200, 403, 404, 405), path
        page = Page(response.text if "html" in response["Content-Type"] else "")
        found[kind] = words(" ".join(page.texts)) - known
        links = (urljoin(path, link) for link in page.links)
        paths += [link for link in links if link.startswith("/admin/")]
    return found


@pytest.fixture
def zeynep(db):
    return in_turkish(logged_in(make_staff("zeynep", "Owner")))


@pytest.fixture
def order(db, settings):
    """Places orders in a Turkish shop."""
    settings.CHECKOUT_RATE_LIMIT = 0
    make_shop(name="Işık Sahaf", address="İzmir", bank_details="TR33 0006", pay_on_delivery=True)
    book = make_book(sku="K-1", title="Kürk Mantolu Madonna", authors="Sabahattin Ali", stock=99)

    def place(**fields):
        by_post = {"method": "bank_transfer", "delivery": "standard", "address": ADDRESS}
        buyer = {"name": "Ayşe Yılmaz", "language": "tr", "phone": "+905321234567"}
        return place_order(book, **{"quantity": 3, **by_post, **buyer, **fields})

    return place


def work_on(staff, order):
    """Takes each kind of step whose record has a value in it."""
    copies = f"copies_{order.lines.get().pk}"
    step(staff, order, "mark_paid")
    step(staff, order, "drop", out_of=3, restock="on", **{copies: 1})
    step(staff, order, "correct", **ADDRESS, name="Ayşe Işık", email=order.email)
    step(staff, order, "ship", carrier="Yurtiçi")
    restock = f"restock_{order.lines.get().pk}"
    return step(staff, order, "refund", key=uuid4(), **{copies: 1, restock: 1})


def fill_every_page(staff, order, consumer):
    @consumer("bozuk")
    def fail(event: OrderConfirmed):
        raise outbox.Never("bozuk")

    work_on(staff, shipped := order())
    shipped.refresh_from_db()
    returns.declare(shipped, {"K-1": 1}, key=uuid4())
    Dispute.objects.create(
        order=steps.mark_paid(order()), amount=100, state="open", reason="bozuk", refundable=False
    )
    Difference.objects.create(provider="iyzico", number="B-1", amount=100, currency="EUR")
    order(quantity=30, method="on_pickup", delivery="pickup", address=None)
    steps.ship(order(method="cash_on_delivery"))
    steps.cancel(steps.mark_paid(order()))
    order()
    testing.deliver(only=["bozuk", "shipping.standard", "review.flags"], raise_errors=False)
    staff.post(admin_url("outbox_retry") + f"?q={shipped.number}")
    staff.post(admin_url("outbox_pause", "bozuk"))
    refusal = {"channel": "email", "kind": "shipped", "state": "refused", "detail": "550"}
    Notification.objects.create(order_number=shipped.number, **refusal)
    HousekeepingRun.objects.create(task_id="1", task_name="payments.sweep", status="SUCCESS")
    DiscountCode.objects.create(
        code="KIS", percent=10, last_day=timezone.localdate() + timedelta(9)
    )
    Zone.objects.create(name="Avrupa", countries="FR", standard_price=900)
    CountryTax.objects.create(countries="FR")
    jobs.upload(name="1.csv", file=as_file("Stok kodu;Kitap adı;Fiyat\nK-2;Madonna;1"), by="zeynep")


def test_no_page_has_a_word_that_is_not_turkish(zeynep, order, consumer):
    fill_every_page(zeynep, order, consumer)
    paths = ["/admin/"]
    for pattern in named(admin.site.get_urls()):
        with suppress(NoReverseMatch):
            paths.append(admin_url(pattern.name))

    found = foreign_words(zeynep, [path for path in paths if "export" not in path])
    stranger = Client(headers={"Accept-Language": "tr"})
    found |= foreign_words(stranger, ["/admin/login/", "/admin/reset/a/b/"])

    left = "\n".join(f"{page}: {' '.join(sorted(each))}" for page, each in found.items() if each)
    assert not left, left
    assert found.keys() >= {"order_action refund", "outbox_timeline", "admin_password_reset"}


def test_the_walk_notices_english_and_a_capital_i_without_its_dot(client, db):
    assert "password" in foreign_words(client, ["/admin/reset/"])["admin_password_reset"]
    assert words("İndirim Indirim") - turkish_words() == {"ındirim"}


def test_steps_are_stored_in_english_and_read_in_turkish(zeynep, order):
    def stored():
        log = LogEntry.objects.order_by("pk").values_list("change_message", flat=True)
        return [*log, *StockChange.objects.values_list("reason", flat=True)]

    page = work_on(zeynep, placed := order())

    assert stored() == [
        "Marked as paid",
        "Dropped 1 × Kürk Mantolu Madonna",
        "Corrected the name or address, phone number",
        "Shipped",
        f"Made refund {placed.refunds.latest('pk').pk} of €12.50",
        f"Returned from order {placed.number}",
    ]
    assert "€12,50 tutarında" in page and "Düzeltildi: ad veya adres, telefon numarası" in page


def test_nothing_that_is_stored_of_an_english_order_is_in_turkish(zeynep, order, invoices):
    Book.objects.update(condition="good")
    form = {"key": uuid4(), "language": "en", "delivery": "pickup", "method": "on_pickup"}
    form |= {"name": "Ada", f"copies_{Book.objects.get().pk}": 1, "total": 1250}
    zeynep.post(admin_url("take_order"), form)
    step(zeynep, Order.objects.get(), "collect")
    work_on(zeynep, order(language="en"))
    testing.deliver(only=["sales.journal"])

    models = [model for model in apps.get_models() if model._meta.managed]
    stored = str([list(model._default_manager.values_list()) for model in models])
    assert "Used, good" in stored and "Took the order" in stored
    assert re.findall("İkinci el|[kK]argo|[iİ]ade|[tT]eslim|[sS]ipariş", stored) == []


def test_a_form_takes_back_the_numbers_and_dates_that_it_showed(zeynep):
    terms = {"amount": 123450, "max_uses": 2000, "last_day": date(2030, 2, 1)}
    url = admin_url("pricing_discountcode_change", DiscountCode.objects.create(id=1234, **terms).pk)
    shown = re.findall(r'<input [^>]*name="(\w+)" value="([^"]*)"', zeynep.get(url).text)
    assert zeynep.post(url, dict(shown)).status_code == 302
    assert DiscountCode.objects.values(*terms).get() == terms


def test_what_programs_read_is_the_same_for_everybody(zeynep, owner, order, settings):
    work_on(owner, order())
    testing.deliver(only=["sales.journal"])
    for name in "books", "orders", "refunds", "lines", "taxes":
        ours, theirs = (
            staff.get(admin_url(f"export_{name}")).getvalue() for staff in (zeynep, owner)
        )
        assert ours == theirs and ours.count(b"\n") > 1

    settings.OUTBOX = settings.OUTBOX | {"METRICS_TOKEN": "t"}
    headers = {"Authorization": "Bearer t", "Accept-Language": "tr"}
    assert "No tick from beat" in zeynep.get("/status", headers=headers).text


def test_a_password_reset_comes_in_the_users_language(zeynep, client, inbox):
    User.objects.update(email="zeynep@example.com")
    client.post("/admin/reset/", {"email": "Zeynep@example.com"})
    testing.deliver()
    (email,) = inbox.emails(to="zeynep@example.com")
    assert email.subject == "Yeni bir parola seçin"
    assert words(email.text) <= turkish_words()
