"""iyzico's form cannot be withdrawn, takes several tries, and may end in a fraud review."""

from datetime import timedelta

import pytest
import time_machine
from django.test import Client

from bookstore.sandbox.provider.iyzico.payments import DECLINED, REVIEWED
from bookstore.storefront.views.paying import VISITS_PER_MINUTE, VISITS_PER_ORDER
from ordering.fulfilment import steps
from ordering.orders.errors import StepRefused
from ordering.payments import attention, charging, tasks
from ordering.payments.differences import open_differences
from ordering.payments.models import Payment
from ordering.payments.providers import get_provider
from ordering.payments.providers.iyzico import provider
from outbox import testing
from outbox.models import Delivery
from tests.support.shop import at_once, counts, make_book, place_order, settle_payments, status
from tests.support.stand_ins.driver import Card

pytestmark = pytest.mark.usefixtures("iyzico")


def order_by_card(book=None, **fields):
    return place_order(book, method="card", **fields)


def come_back(order):
    """As iyzico's page sends the browser: a POST from another site, with no cookies."""
    browser = Client(enforce_csrf_checks=True)
    return browser.post(f"{order.page_url}back/", {"token": "any"}, follow=True).text


def still_watched():
    return Delivery.objects.filter(consumer="payments.iyzico.reconcile").exists()


@pytest.mark.parametrize(
    "fields",
    [{}, {"name": "Cem"}, {"name": 'Ayşe "Nur" <Çağlar> 李', "delivery": "standard"}],
    ids=["pickup", "one name", "delivery"],
)
def test_checkout_leads_to_the_form_and_paying_there_confirms_the_order(iyzico, client, fields):
    order = order_by_card(**fields)
    assert "Go to the payment page" in client.get(order.page_url).text
    assert client.get(f"{order.page_url}approve/").url.startswith(f"{iyzico.url}/pay")
    iyzico.pay(order)
    iyzico.pay(order)
    assert "Your order is confirmed" in come_back(order)
    assert iyzico.money() == [(order.total, 0)]


def test_iyzico_is_given_the_buyers_network_address_and_language(monkeypatch):
    forms, form_for = [], provider.form_for
    monkeypatch.setattr(provider, "form_for", lambda *a: forms.append(form_for(*a)) or forms[-1])
    order_by_card(remote_addr="203.0.113.7", language="tr")
    assert [(form["buyer"]["ip"], form["locale"]) for form in forms] == [("203.0.113.7", "tr")]


@pytest.mark.parametrize("first_try", [{"card": DECLINED}, {"secure": "on"}])
def test_a_failed_or_unfinished_try_leaves_the_order_open_while_the_buyer_is_there(
    iyzico, first_try
):
    order = order_by_card()
    iyzico.pay(order, **first_try)
    settle_payments()
    assert status(order) == "action_required"
    iyzico.pay(order)
    settle_payments()
    assert (status(order), iyzico.money()) == ("confirmed", [(1250, 0)])


@pytest.mark.parametrize(
    ("goes_again", "outcome"), [(False, "cancelled"), (True, "action_required")]
)
def test_a_return_after_a_failure_counts_though_iyzico_could_not_be_asked_just_then(
    iyzico, client, goes_again, outcome
):
    order = order_by_card()
    iyzico.finish(Payment.objects.get().details["page"], Card.REFUSED)
    iyzico.set(down=True)
    come_back(order)
    iyzico.calm()
    if goes_again:
        client.get(f"{order.page_url}approve/")
    settle_payments()
    assert status(order) == outcome


def test_a_buyer_who_came_back_while_iyzico_was_silent_waits_for_no_webhook_or_next_look(iyzico):
    order = order_by_card()
    iyzico.pay(order)
    iyzico.set(down=True)
    come_back(order), come_back(order)
    iyzico.calm()
    assert Delivery.objects.filter(consumer="payments.iyzico.webhooks").count() == 1
    testing.deliver()
    assert status(order) == "confirmed"


def test_coming_back_without_having_tried_ends_nothing():
    assert "We are waiting for your payment" in come_back(order_by_card())


def test_instalments_add_to_the_card_and_not_to_the_sale(iyzico):
    order = order_by_card()
    iyzico.pay(order, instalments=6)
    page = come_back(order)
    assert ("Charged in 6 instalments" in page, "₺13,88" in page) == (True, True)
    assert (status(order), order.total, iyzico.money()) == ("confirmed", 1250, [(1388, 0)])


def test_a_form_that_could_not_be_made_is_made_when_the_buyer_asks_again(iyzico, client):
    iyzico.set(error_after="create")
    order = order_by_card()
    assert "The payment page is not ready yet" in client.get(order.page_url).text
    iyzico.submit(client.get(f"{order.page_url}approve/").url, card=REVIEWED)
    assert len(iyzico.money()) == 1
    assert "being reviewed" in come_back(order)


def test_a_buyer_whose_details_iyzico_refuses_is_not_told_of_a_decline(client):
    order = order_by_card(email="ada@books.test")
    assert (status(order), attention.account_fault().fault) == ("payment_pending", "iyzico_5")
    client.post(f"{order.page_url}pay-another-way/")
    assert status(order) == "cancelled"


@pytest.mark.django_db(transaction=True)
def test_of_several_forms_made_at_once_the_buyer_only_ever_gets_one(iyzico):
    iyzico.set(down=True)
    order = order_by_card()
    iyzico.calm()
    pages = at_once([lambda: Client().get(f"{order.page_url}approve/").url] * 4)
    assert {page for page in pages if page.startswith("http")} == {
        Payment.objects.get().details["page"]
    }


def test_a_restored_database_that_lost_the_form_does_not_ask_for_the_money_again(iyzico):
    order = order_by_card()
    iyzico.pay(order)
    Payment.objects.update(intent_id="", details={})
    with time_machine.travel(timedelta(minutes=1)):
        settle_payments()
    assert (status(order), iyzico.money()) == ("confirmed", [(1250, 0)])


def test_a_form_paid_after_its_order_expired_is_refunded_with_no_webhook_or_return(iyzico):
    book = make_book()
    order = order_by_card(book)
    with time_machine.travel(timedelta(minutes=31)):
        settle_payments()
        assert (status(order), counts(book), still_watched()) == ("cancelled", (10, 0), True)
        iyzico.pay(order, instalments=3)
        testing.advance(timedelta(hours=3))
        settle_payments()
    assert (status(order), order.refunded, iyzico.money()) == ("cancelled", 1250, [(1312, 1312)])


def test_a_late_payment_whose_form_iyzico_no_longer_knows_is_listed(iyzico):
    order = steps.cancel(order_by_card())
    iyzico.pay(order)
    Payment.objects.update(details={"token": "forgotten"})
    tasks.check_refunds()
    settle_payments()
    assert open_differences().get(provider_id=order.payment.intent_id).amount == 1250


def test_an_abandoned_form_is_watched_only_while_it_can_be_paid():
    order_by_card()
    with time_machine.travel(provider.PAYABLE_FOR):
        settle_payments()
    assert not still_watched()


def test_a_buyer_who_pays_for_a_cancelled_order_is_told_so_at_once(iyzico):
    order = order_by_card()
    steps.cancel(order, by_buyer=True)
    iyzico.pay(order)
    page = come_back(order)
    assert ("We will refund" in page, "not been charged" in page) == (True, False)


@pytest.fixture
def reviewed(iyzico):
    order = order_by_card()
    iyzico.pay(order, REVIEWED)
    assert "Your payment is being reviewed" in come_back(order)
    return order


def test_an_order_under_review_neither_ships_nor_expires(iyzico, reviewed):
    with time_machine.travel(timedelta(days=1)):
        settle_payments()
        assert (status(reviewed), attention.stuck_payments().count()) == ("payment_pending", 0)
        for step in (steps.pack, steps.collect, steps.mark_paid):
            with pytest.raises(StepRefused):
                step(reviewed)
        testing.advance(timedelta(days=1))
        assert list(attention.stuck_payments()) == [reviewed]
        iyzico.post(f"reviews/{reviewed.number}", status="approved")
        settle_payments()
    assert (status(reviewed), reviewed.payment.under_review) == ("confirmed", False)


def test_an_answer_from_before_the_payment_does_not_end_its_review(iyzico):
    order = order_by_card()
    stale = get_provider("iyzico").cancel(order.payment.sale)
    iyzico.pay(order, REVIEWED)
    come_back(order)
    assert charging.apply(order.payment, stale).status == "payment_pending"


def test_a_payment_rejected_in_review_frees_the_books_and_blames_no_bank(iyzico, client, reviewed):
    iyzico.post(f"reviews/{reviewed.number}", status="rejected")
    settle_payments()
    page = client.get(reviewed.page_url).text
    assert ("did not approve the payment" in page, "not been charged" in page) == (True, False)
    assert (counts(reviewed.lines.get().book), reviewed.refunds.count()) == ((10, 0), 0)
    assert not still_watched()


def test_an_order_cancelled_during_its_review_is_refunded_if_that_approves(
    iyzico, client, reviewed
):
    reviewed.refresh_from_db()
    assert steps.cancel(reviewed).status == "cancelled"
    assert "not been charged" not in client.get(reviewed.page_url).text
    with time_machine.travel(timedelta(days=1)):
        settle_payments()
        iyzico.post(f"reviews/{reviewed.number}", status="approved")
        testing.advance(timedelta(minutes=15))
        settle_payments()
    assert iyzico.money() == [(1250, 1250)]


def test_a_forged_webhook_confirms_nothing_and_costs_one_request_at_most(client):
    order = order_by_card()
    forged = {"paymentConversationId": order.payment.intent_id, "status": "SUCCESS"}
    for body in (forged, forged | {"iyziReferenceCode": "2"}, {"paymentConversationId": "\0"}):
        assert client.post("/api/webhooks/iyzico", body, "application/json").status_code == 204
    assert Delivery.objects.filter(consumer="payments.iyzico.webhooks").count() == 1
    for body in (b"\xff", "[]", "[" * 5000):
        assert client.post("/api/webhooks/iyzico", body, "application/json").status_code == 400
    settle_payments()
    assert status(order) == "action_required"


def test_the_rate_limit_opens_no_circuit_for_the_next_buyer(iyzico):
    order = order_by_card()
    iyzico.set(limited=True)
    for _ in range(6):
        come_back(order)
    iyzico.calm()
    assert order_by_card().status == "action_required"


def test_one_visitor_uses_up_neither_the_rate_limit_nor_a_neighbours_visits(client, monkeypatch):
    order, neighbours, asked = order_by_card(), order_by_card(), []
    monkeypatch.setattr(charging, "buyer_is_back", asked.append)
    with time_machine.travel(order.placed_at, tick=False):
        for _ in range(VISITS_PER_ORDER + VISITS_PER_MINUTE + 1):
            client.post(f"{order.page_url}back/")
        assert len(asked) == VISITS_PER_ORDER + VISITS_PER_MINUTE
        assert "Too many requests" in client.get(f"{order.page_url}approve/", follow=True).text
        assert "/pay?token=" in client.get(f"{neighbours.page_url}approve/").url
