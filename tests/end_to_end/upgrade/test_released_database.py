"""A database made by the released version loses nothing in an upgrade."""

import io
from datetime import timedelta
from uuid import uuid4

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Sum
from PIL import Image

from bookstore.sandbox.waiting import wait_until
from notifications.models import Notification
from ordering.accounting import journal, parts
from ordering.accounting.models import Entry
from ordering.catalog.models import Book, StockChange
from ordering.events import CheckRefunds
from ordering.invoicing.consumers import ISSUE
from ordering.invoicing.models import Document
from ordering.legal.pages import accepted_by
from ordering.orders.models import Order
from ordering.payments import refunds
from ordering.payments.models import Refund
from ordering.pricing import options
from ordering.pricing.quotes import Line, quote, tariff_for
from ordering.shop.models import Currency, Shop
from outbox import operations, receive, testing
from outbox.models import Delivery, Failure, Lease, Message
from tests.support.accounts import exported, sales
from tests.support.staff import PASSWORD, admin_url, logged_in, order_url

pytestmark = pytest.mark.usefixtures("upgraded")

# The number, status, total and way of paying of each buyer's order.
ORDERS = {
    "shipped": ("B-1001", "shipped", 3890, "card"),
    "collected": ("B-1002", "collected", 1250, "on_pickup"),
    "packed": ("B-1004", "packed", 3090, "bank_transfer"),
    "awaiting": ("B-1005", "awaiting_transfer", 30000, "bank_transfer"),
    "cleared": ("B-1006", "confirmed", 30000, "card"),
    "owed": ("B-1007", "cancelled", 1250, "bank_transfer"),
    "failed": ("B-1008", "confirmed", 1250, "card"),
    "pending": ("B-1009", "confirmed", 1250, "card"),
    "unsent": ("B-1010", "confirmed", 1250, "card"),
    "approving": ("B-1011", "action_required", 1250, "card"),
    "declined1": ("B-1012", "cancelled", 1250, "card"),
    "declined2": ("B-1013", "cancelled", 1250, "card"),
    "declined3": ("B-1014", "cancelled", 1250, "card"),
    "flagged": ("B-1015", "confirmed", 1250, "on_pickup"),
    "dead": ("B-1016", "packed", 1250, "on_pickup"),
    "retrying": ("B-1017", "confirmed", 1250, "on_pickup"),
    "crashed": ("B-1018", "confirmed", 1250, "on_pickup"),
    "leased": ("B-1019", "confirmed", 2540, "card"),
    "waiting": ("B-1020", "confirmed", 1740, "card"),
    "unanswered": ("B-1021", "payment_pending", 1250, "card"),
    "uncharged": ("B-1022", "payment_pending", 1250, "card"),
}


@pytest.fixture
def olive(upgraded):
    return logged_in(User.objects.get(username="olive"))


def rows(model, *fields, **where):
    return list(model.objects.filter(**where).order_by("pk").values_list(*fields))


def test_books_keep_their_details_stock_history_and_covers(client):
    assert rows(Book, "sku", "title", "price", "stock", "held", "listed") == [
        ("EMMA", "Emma", 1250, 23, 12, True),
        ("KURK", "Kürk Mantolu Madonna", 900, 18, 2, True),
        ("ATLAS", "Atlas Maior", 30000, 10, 2, True),
        ("PROOF", "An Unlisted Proof", None, 1, 0, False),
    ]
    assert rows(StockChange, "book__sku", "change", "reason", "by") == [
        ("EMMA", 40, "From the publisher", "olive"),
        ("EMMA", -1, "Water damage", "olive"),
        ("KURK", 20, "Stocktaking", "olive"),
        ("KURK", 1, "Returned from order B-1001", "olive"),
    ]
    for query, sku in {"j. austen": "EMMA", "9780141439587": "EMMA", "kurk madona": "KURK"}.items():
        found = client.get("/api/books", {"q": query}).json()["items"]
        assert [book["sku"] for book in found] == [sku]
    page, cover = client.get("/books/1/emma/").text, "/covers/1/f94f46f10407fdf6"
    assert "Paper Lane Books" in page and cover in page
    for size in cover, f"{cover}/small":
        assert Image.open(io.BytesIO(client.get(size).getvalue())).size == (20, 30)


def test_the_shop_offers_what_it_did_and_holds_run_to_the_end_of_their_day(settings):
    settings.CARD_PROVIDER = "stripe"
    shop = Shop.current()
    assert {kind: options.payment_methods(shop, kind) for kind in options.deliveries(shop)} == {
        "pickup": ["card", "on_pickup", "bank_transfer"],
        "standard": ["card", "bank_transfer"],
        "express": ["card", "bank_transfer"],
    }
    [(until,)] = rows(Order, "hold_until__time", status="awaiting_transfer")
    assert f"{until:%H:%M}" == "23:59"


def test_the_shop_charges_what_it_did_and_in_the_currency_that_it_did():
    shop = Shop.current()
    asked = [("standard", 4999), ("standard", 5000), ("express", 5000)]
    for country in shop.countries.split(", "):
        quoted = [quote(tariff_for(shop, kind, country), [Line(n, 1, 9000)]) for kind, n in asked]
        assert [(q.total, q.tax) for q in quoted] == [(5489, 405), (5000, 327), (6290, 533)]
    assert rows(Currency, "code", "decimals") == [("EUR", 2)]


def test_staff_keep_their_passwords_and_roles(client, olive):
    assert rows(User, "username", "groups__name", "is_superuser") == [
        ("admin", None, True),
        ("olive", "Owner", False),
        ("pat", "Packer", False),
    ]
    client.post(admin_url("login"), {"username": "pat", "password": PASSWORD})
    assert "B-1015" in client.get(admin_url("pack_list")).text
    assert client.get(admin_url("sales")).status_code == 403
    assert olive.get(admin_url("sales")).status_code == 200


def test_old_links_show_each_order_and_an_erased_buyers_stay_revoked(client, checkouts, olive):
    for buyer, (number, status, total, method) in ORDERS.items():
        shown = client.get(checkouts[buyer]["url"]).json()
        assert (shown["number"], shown["status"], shown["total"]) == (number, status, total)
        assert number in client.get(checkouts[buyer]["page"]).text
        order = Order.objects.get(number=number, payment_method=method)
        assert f"{buyer}@example.com" in olive.get(order_url(order)).text
        found = olive.get(admin_url("orders_order_changelist"), {"q": f"{buyer}@example.com"})
        assert order in found.context["cl"].result_list
    page = client.get(checkouts["shipped"]["page"]).text
    for fact in "Emma", "Kürk Mantolu Madonna", "12 Paper Lane", "DHL", "JJD0001":
        assert fact in page
    assert rows(Order, "language", "phone", number="B-1004") == [("tr", "+493012345678")]
    assert rows(Order, "name", "email", "total", number="B-1003") == [("", "", 1250)]
    assert client.get(checkouts["erased"]["page"]).status_code == 404


def test_old_idempotency_keys_give_their_orders_again_and_no_other(client, checkouts):
    def repeat(buyer, **changes):
        sent = checkouts[buyer]
        headers = {"Idempotency-Key": sent["key"]}
        return client.post(
            "/api/orders", sent["body"] | changes, "application/json", headers=headers
        )

    for buyer, (number, status, _, _) in ORDERS.items():
        answer = repeat(buyer).json()
        if buyer.startswith("declined"):
            assert answer["code"] == "declined"
        else:
            assert (answer.get("number"), answer["status"]) == (number, status), answer
    assert repeat("collected", name="Somebody Else").json()["code"] == "key_reused"
    assert Order.objects.count() == 22


def test_the_accounts_keep_every_sale_and_refund(olive):
    orders = exported(olive, "orders", "number", "total", "total_tax", "refunded")
    assert orders[0] == ("B-1001", "38.90", "3.00", "9.00")
    assert len(orders) == 15
    assert exported(olive, "refunds", "number", "amount", "tax") == [("B-1001", "9.00", "0.69")]
    assert rows(Refund, "order__number", "amount", "state") == [
        ("B-1007", 1250, "due"),
        ("B-1001", 900, "succeeded"),
        ("B-1008", 300, "failed"),
        ("B-1009", 400, "pending"),
        ("B-1010", 500, "pending"),
    ]
    assert sales("orders", "sold", "refunded") == (15, 53760, 900)
    for entry in Entry.objects.all():
        sums = entry.lines.aggregate(Sum("amount"), Sum("tax"), Sum("quantity"))
        assert (entry.amount, entry.tax, entry.copies) == tuple(sums.values())
    for order in Order.objects.filter(refunded=0):
        assert sum(line.tax for line in order.lines.all()) == order.book_tax
        assert journal.left(order) == (parts.of_order(order) if order.confirmed_at else [])


def test_flags_and_the_log_of_emails_are_kept():
    assert rows(apps.get_model("review", "Flag"), "order__number", "reason", "cleared_by") == [
        ("B-1005", "high_value", ""),
        ("B-1006", "high_value", "olive"),
        ("B-1015", "repeated_declines", ""),
    ]
    assert Notification.objects.count() == 17
    assert rows(Notification, "kind", "state", order_number__in=["B-1001", "B-1017"]) == [
        ("confirmed", "sent"),
        ("shipped", "sent"),
        ("refunded", "sent"),
        ("confirmed", "deferred"),
    ]


def test_messages_are_kept_in_every_state(olive):
    assert Message.objects.filter(id__lte=120).count() == 100
    assert rows(Delivery, "key", "state", consumer="mail.buyers") == [
        ("B-1016", "dead"),
        ("B-1016", "parked"),
        ("B-1017", "retrying"),
        ("B-1018", "ready"),
        ("B-1019", "ready"),
        ("B-1020", "ready"),
    ]
    assert Delivery.objects.filter(consumer="payments.reconcile", state="delayed").count() == 5
    assert Lease.objects.count() == 3
    assert "The template is missing." in olive.get(admin_url("outbox_dead_letters")).text


def test_a_webhook_that_was_stored_is_still_a_repeat(upgraded):
    ids = [id for (id,) in upgraded.sql("SELECT id FROM payments_providernotice")]
    with transaction.atomic():
        new = [id for id in [*ids, "evt_new"] if receive(CheckRefunds(), id=id, source="stripe")]
    assert ids and new == ["evt_new"]


def test_the_waiting_work_finishes_once(upgraded):
    def finish():
        # The payment that waits for 3-D Secure is asked about for as long as the test runs.
        waiting = Delivery.objects.exclude(key="B-1011").exclude(state__in=["dead", "parked"])
        wait_until(lambda: not waiting.exists(), 120, what="the waiting work")

    def emailed():
        return sorted(email.to.partition("@")[0] for email in upgraded.mailpit.emails())

    def charges():
        with upgraded.payments.start().client() as client:
            ledger = client.get("/ledger").json()
        return sorted((row["order"], (row["amount"], row["refunded"])) for row in ledger)

    charged = {
        "B-1001": (3890, 900),
        "B-1006": (30000, 0),
        "B-1008": (1250, 0),
        "B-1009": (1250, 0),
        "B-1010": (1250, 0),
        "B-1019": (2540, 0),
        "B-1020": (1740, 0),
        "B-1021": (1250, 0),
    }

    assert charges() == sorted(charged.items())
    testing.advance(timedelta(seconds=20))  # past the old leases and delays
    upgraded.heal()
    finish()

    assert charges() == sorted((charged | {"B-1010": (1250, 500), "B-1022": (1250, 0)}).items())
    assert rows(Order, "status", number__in=["B-1021", "B-1022"]) == [("confirmed",)] * 2
    assert rows(Refund, "amount", "state", order__number="B-1010") == [(500, "succeeded")]
    assert sales("orders", "sold", "refunded") == (17, 56260, 1400)
    assert rows(Book, "stock", "held", sku="EMMA") == [(23, 12)]
    told = ["crashed", "leased", "retrying", "unanswered", "uncharged", "unsent", "waiting"]
    told = sorted([*told, "unanswered", "uncharged"])  # paid since the upgrade, and so invoiced
    assert emailed() == told
    attempts_used = rows(Failure, "message__key", attempt__isnull=False)
    assert attempts_used == [("B-1016",), ("B-1017",)], "only those from before the upgrade"

    assert operations.retry(Delivery.objects.all()) == 1
    wait_until(lambda: not Delivery.objects.filter(key="B-1016").exists(), 60)
    assert emailed() == sorted([*told, "dead", "dead"])
    assert rows(Notification, "kind", order_number="B-1016") == [("confirmed",), ("packed",)]


def test_the_terms_become_the_first_version_which_earlier_orders_find(client):
    (terms,) = accepted_by(Order.objects.get(number="B-1001")).texts
    assert terms.body.startswith("This is a demonstration shop.")
    assert "This is a demonstration shop." in client.get("/terms/").text


def test_an_earlier_sale_gets_no_invoice_and_its_refund_no_credit_note():
    order = Order.objects.get(number="B-1002")
    refunds.refund(order, key=uuid4(), amount=100)
    testing.deliver(only=[ISSUE])
    assert order.entries.last().kind == "refund" and not Document.objects.exists()
