"""Each limit, met through the API as a script would meet it."""

from datetime import timedelta
from functools import partial
from uuid import uuid4

import pytest
import time_machine
from django.db import connection
from django.db.models import F

from ordering.catalog.models import Book
from ordering.checkout import limits, tasks
from ordering.checkout.errors import TooMany
from ordering.checkout.request import parse_request
from ordering.fulfilment import steps
from ordering.orders.models import Order, RateLimitCounter
from ordering.payments import charging
from outbox import testing
from tests.support.shop import (
    ADDRESS,
    VISA,
    at_once,
    counts,
    make_book,
    make_shop,
    order_body,
    place_order,
    rows_read,
    settle_payments,
    status,
)

DECLINED, SECURE = "pm_card_visa_chargeDeclined", "pm_card_threeDSecure2Required"
VICTIM = "victim@example.com"


@pytest.fixture
def book(shop_settings):
    return make_book(stock=1000)


@pytest.fixture
def post(client, book):
    def post(addr="192.0.2.1", key=None, **fields):
        body = order_body(book, **{"email": f"{uuid4().hex}@example.com", **fields})
        headers = {"Idempotency-Key": key or uuid4().hex}
        return client.post(
            "/api/orders", body, "application/json", headers=headers, REMOTE_ADDR=addr
        )

    return post


def lines(copies):
    """So many copies, of new books."""
    return [{"sku": make_book(stock=50).sku, "quantity": 10} for _ in range(copies // 10)]


def held():
    return sum(Book.objects.values_list("held", flat=True))


# Holding the stock


@pytest.mark.parametrize("method", ["on_pickup", "bank_transfer", "cash_on_delivery"])
def test_a_client_holds_fifty_unpaid_copies_by_whatever_way_of_paying(post, method):
    make_shop(pay_on_delivery=True)
    way = {"method": method, "delivery": "pickup" if method == "on_pickup" else "standard"}

    assert post(lines=lines(60), **way).status_code == 429
    assert [post(quantity=n, **way).status_code for n in (30, 21, 20, 1)] == [201, 429, 201, 429]
    assert held() == 50


def test_free_books_are_unpaid_even_by_card(post, provider):
    Book.objects.update(price=0)
    assert [post(quantity=50, token=VISA).status_code for _ in range(2)] == [201, 429]


def test_one_ipv6_allocation_is_one_client(post):
    networks = ["2001:db8::1", "2001:db8:0:1::1", "2001:db8:0:ff00::1", "2001:db8:1::1"]
    addresses = [*networks, "192.0.2.9", "::ffff:192.0.2.9"]
    answers = [post(addr, quantity=50).status_code for addr in addresses]
    assert answers == [201, 429, 429, 201, 201, 429]


def test_an_inbox_holds_fifty_copies_from_any_client_but_its_owner_can_still_order_a_few(post):
    assert post(email="victim+x@example.com", quantity=50).status_code == 201
    assert post("192.0.2.2", email="Victim+y@example.com", quantity=6).status_code == 429
    assert post("192.0.2.3", email=VICTIM, quantity=5).status_code == 201


def test_copies_stop_counting_once_they_are_paid_or_cancelled(post):
    for step in steps.mark_paid, steps.cancel:
        assert post(quantity=50, method="bank_transfer").status_code == 201
        assert post().status_code == 429
        step(Order.objects.latest("pk"))
    assert post().status_code == 201


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("same", ["client", "inbox"])
def test_simultaneous_orders_cannot_slip_under_the_limit(book, provider, same):
    def order(n):
        who = {"email": f"{n}@example.com"} if same == "client" else {"remote_addr": f"192.0.2.{n}"}
        return partial(place_order, book, quantity=25, token=SECURE if n % 2 else None, **who)

    answers = at_once([order(n) for n in range(8)])

    assert all(isinstance(answer, Order) for answer in answers[1::2]), "no card is refused"
    assert all(isinstance(answer, Order | TooMany) for answer in answers)
    assert counts(book) == (950, 50)


def test_the_limits_read_none_of_a_clients_history(book):
    request = parse_request(order_body(book, quantity=10))
    old = steps.collect(place_order(book))
    fields = {f.attname: getattr(old, f.attname) for f in Order._meta.fields if not f.generated}
    fields |= {"id": None, "placed_at": old.placed_at - timedelta(hours=2)}
    Order.objects.bulk_create(Order(**fields | {"key": n, "token": n}) for n in range(500))
    connection.cursor().execute("ANALYZE orders_order")
    before = rows_read("orders_order")

    assert limits.admit(request, old.client, by_card=True)

    assert rows_read("orders_order") - before < 10


# Paying by card


def test_nobody_is_kept_from_paying_by_card_through_their_address_or_network(post, provider):
    assert post(email="victim+x@example.com", lines=lines(200)).status_code == 429
    for _ in range(10):
        assert post(email="victim+x@example.com", quantity=5).status_code == 201
    for _ in range(20):
        assert post("192.0.2.66", email=VICTIM, token=DECLINED).status_code == 402

    assert "pay by card" in post(email=VICTIM).json()["detail"]
    assert post(email=VICTIM, token=VISA).json()["status"] == "confirmed"


def test_a_large_card_order_holds_its_books_only_once_it_is_paid(book, provider, client):
    paid = place_order(lines=lines(200), token=VISA)
    assert (paid.status, held()) == ("confirmed", 200)

    late, left = (place_order(lines=lines(60), token=SECURE) for _ in range(2))
    assert held() == 200
    assert "reserved only once the payment" in client.get(late.page_url).text

    steps.cancel(left, by_buyer=True)
    provider.answer_3ds(charging.check_payment(late))
    settle_payments()
    assert (status(left), status(late), held()) == ("cancelled", "confirmed", 260)

    steps.cancel(late)
    assert held() == 200
    assert not Book.objects.exclude(pk=book.pk).exclude(stock=50 - F("held")).exists()


def test_a_card_order_past_the_limit_is_refused_what_is_not_in_stock(post, provider):
    post(quantity=50)
    assert (
        post(lines=[{"sku": make_book(stock=0).sku, "quantity": 1}], token=VISA).status_code == 409
    )
    assert provider.ledger() == []


def test_a_card_order_whose_books_sold_while_it_held_none_is_refunded(book, provider, inbox):
    last = make_book(stock=1)
    place_order(book, quantity=50)
    slow = place_order(last, token=SECURE, email="slow@example.com")
    place_order(last, token=VISA, remote_addr="192.0.2.2")

    provider.answer_3ds(charging.check_payment(slow))
    settle_payments()
    testing.deliver()

    assert (status(slow), slow.refunded, counts(last)) == ("cancelled", 1250, (0, 1))
    assert "sold out while you were paying" in inbox.emails(to=slow.email)[0].text


def test_a_card_tester_is_slowed_to_one_card_a_minute(post, provider):
    assert {post(token=DECLINED).status_code for _ in range(20)} == {402}

    assert (post(token=VISA).status_code, provider.ledger()) == (429, [])
    assert post().status_code == 201, "paying on pickup tests no card"
    with time_machine.travel(timedelta(seconds=61)):
        assert [post(token=DECLINED).status_code for _ in range(2)] == [402, 429]
    with time_machine.travel(timedelta(minutes=3)):
        assert post(token=VISA).status_code == 201


def test_so_is_a_client_who_leaves_card_payments_unfinished(post, provider, monkeypatch):
    monkeypatch.setattr(limits, "UNFINISHED_PER_HOUR", 3)
    provider.set(down=True)
    assert {post(token=VISA).status_code for _ in range(4)} == {202}, "an outage is not their doing"
    provider.calm()
    assert {post(token=SECURE).json()["status"] for _ in range(3)} == {"action_required"}
    steps.cancel(Order.objects.latest("pk"), by_buyer=True)

    assert post(token=SECURE).status_code == 429
    assert post("192.0.2.2", token=VISA).status_code == 201
    with time_machine.travel(timedelta(seconds=61)):
        assert [post(token=SECURE).status_code for _ in range(2)] == [202, 429]


# Mail


def test_a_client_causes_little_mail_and_gets_no_words_into_it(post, inbox):
    typed = dict.fromkeys(["line1", "line2", "city"], "Prize at evil.example")
    parcel = {"delivery": "standard", "method": "bank_transfer", "address": ADDRESS | typed}
    answers = []
    for n in range(12):
        answers.append(post(name="Prize at https://evil.example", **parcel if n % 2 else {}))
        testing.deliver()
        for order in Order.objects.exclude(status="cancelled"):
            steps.cancel(order, by_buyer=True)
    testing.deliver()

    assert [answer.status_code for answer in answers] == [201] * 10 + [429] * 2
    assert len(inbox.emails()) == 20
    assert not any("Prize" in email.text + email.html for email in inbox.emails())
    with time_machine.travel(timedelta(hours=25)):
        assert post().status_code == 201


def test_once_an_order_is_paid_its_emails_have_the_name_and_address(book, inbox):
    steps.mark_paid(place_order(book, delivery="standard", method="bank_transfer"))
    testing.deliver()
    (email,) = inbox.emails()
    assert "Hello Ada Reader," in email.text and "12 Paper Lane" in email.text


def test_card_orders_that_are_never_paid_cause_little_mail(book, provider, inbox, client):
    provider.set(down=True)
    orders = [place_order(book, token=DECLINED, email=f"{n}@example.com") for n in range(12)]
    orders.append(place_order(book, token=VISA, email="payer@example.com"))
    promised = ["email you either way" in client.get(order.page_url).text for order in orders]
    provider.set(down=False)
    settle_payments()
    testing.deliver()

    assert promised == [True] * 10 + [False] * 3
    told = [order.email for order in (*orders[:10], orders[-1])]
    assert sorted(email.to for email in inbox.emails()) == sorted(told)


def test_an_inbox_cannot_be_flooded_from_many_clients_or_under_many_spellings(post):
    answers = [post(f"192.0.2.{n}", email=f"Ada+{n}@example.com").status_code for n in range(21)]
    assert answers == [201] * 20 + [429]


# The rate, and the settings


def test_a_client_gets_so_many_checkouts_a_minute(post, book, settings):
    settings.CHECKOUT_RATE_LIMIT = 3
    assert {post().status_code for _ in range(3)} == {201}

    refused = post()

    assert (refused.status_code, counts(book)) == (429, (997, 3))
    assert 0 < int(refused["Retry-After"]) <= 60
    assert post("192.0.2.2").status_code == 201
    with time_machine.travel(timedelta(seconds=61)):
        assert post().status_code == 201


def test_a_repeat_is_answered_past_the_limit(post, settings):
    settings.CHECKOUT_RATE_LIMIT = 1
    answers = [post(key="same", email="ada@example.com").status_code for _ in range(3)]
    assert (answers, post().status_code) == ([201] * 3, 429)


def test_the_operator_can_allow_more_unpaid_copies(post, settings):
    settings.CHECKOUT_UNPAID_COPIES = 200
    assert [post(lines=lines(200)).status_code, post().status_code] == [201, 429]


def test_a_rate_limit_of_zero_turns_the_limits_off(post, settings):
    settings.CHECKOUT_RATE_LIMIT = 0
    assert {post(quantity=50, email="ada@example.com").status_code for _ in range(11)} == {201}
    assert not RateLimitCounter.objects.exists()


def test_counters_are_pruned_once_their_window_has_passed(db):
    limits.spend("short", "someone", limit=1, per=timedelta(minutes=1))
    limits.spend("long", "someone", limit=1, per=timedelta(days=1))
    with time_machine.travel(timedelta(hours=1)):
        assert tasks.prune_limits() == {"pruned": 1}
    assert RateLimitCounter.objects.get().action == "long"
