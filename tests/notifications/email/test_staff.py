from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

import outbox
from ordering import events
from ordering.accounting.models import LowStockNotice
from ordering.catalog import stock
from outbox import testing
from outbox.models import Delivery, Subscription
from tests.support.shop import make_book, make_shop, place_order
from tests.support.staff import admin_url, in_turkish


def deliver_after(days):
    testing.deliver()
    testing.advance(timedelta(days=1))
    with time_machine.travel(timedelta(days=days)):
        testing.deliver(raise_errors=False)


def test_the_shop_gets_one_list_a_day_of_what_sales_left_low(owner, inbox):
    make_shop(email="owner@example.com", low_stock_at=2)
    online, counter, restocked = (
        make_book(title=t, stock=3) for t in ("Emma <i>", "Kim", "Ulysses")
    )
    day = timezone.localdate() + timedelta(days=9)
    upcoming = make_book(title="Sequel", stock=0, release_date=day, preorder_quota=9)
    for book in (online, online, restocked, upcoming):
        place_order(book)
    owner.post(admin_url("correct_stock", counter.pk), {"kind": "sold", "copies": 3, "seen": 0})
    testing.deliver()
    stock.correct(restocked.pk, change=5, reason="Delivery", by="olive")
    assert len(testing.published(events.StockLow)) == 3
    assert inbox.emails(to="owner@example.com") == []
    assert set(Delivery.objects.values_list("state", flat=True)) == {"delayed"}

    deliver_after(days=1)

    (email,) = inbox.emails(to="owner@example.com")
    assert email.subject == "Low stock: 2 books"
    assert f"0 · Kim · {counter.sku}" in email.text and "1 · Emma <i>" in email.text
    assert "<i>" not in email.html
    assert not Delivery.objects.exists()


def test_a_notice_that_was_waiting_at_the_upgrade_reaches_the_next_list(db, inbox):
    make_shop(email="owner@example.com", low_stock_at=2)
    waiting, mailed = make_book(title="Emma", stock=1), make_book(title="Kim", stock=1)
    for book in waiting, mailed:
        LowStockNotice.objects.create(book=book, sent_at=timezone.now())
    Subscription.objects.filter(name="mail.low_stock").update(regex="^[.]stock[.]")
    with transaction.atomic():
        outbox.publish(events.StockLow(sku=waiting.sku, title="Emma", available=1))
    deliver_after(days=1)
    (email,) = inbox.emails(to="owner@example.com")
    assert "Emma" in email.text and "Kim" not in email.text


def test_a_list_that_the_server_refuses_is_shown_to_the_operator(db, mail_server):
    make_shop(email="owner@example.com")
    mail_server.replies["owner@example.com"] = "550 No such user"
    place_order(make_book(stock=3))
    deliver_after(days=1)
    assert list(Delivery.objects.values_list("consumer", "state")) == [("mail.low_stock", "dead")]


@pytest.mark.parametrize(
    ("address", "subject"),
    [("Owner@example.com", "Stok azaldı: 1 kitap"), ("olive@example.com", "Low stock: 1 book")],
)
def test_the_list_is_in_its_readers_language_or_else_the_shops(owner, inbox, address, subject):
    in_turkish(owner)
    User.objects.update(email=address)
    make_shop(email="owner@example.com")
    place_order(make_book(stock=3))
    deliver_after(days=1)
    assert [email.subject for email in inbox.emails(to="owner@example.com")] == [subject]
