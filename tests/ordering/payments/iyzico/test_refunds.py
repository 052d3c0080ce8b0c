"""iyzico has no idempotency keys: a refund that is sent twice is paid twice."""

from datetime import timedelta
from uuid import uuid4

import httpx
import pytest
import time_machine

from bookstore.sandbox.provider.iyzico.payments import NOT_REFUNDABLE
from ordering.payments import attention, refunds
from ordering.payments.providers import get_provider
from ordering.payments.providers.iyzico import client
from ordering.payments.providers.iyzico.provider import Iyzico
from ordering.payments.refunds import comparing
from outbox import testing
from tests.support.shop import at_once, place_order, settle_payments, status
from tests.support.staff import step


@pytest.fixture
def paid(iyzico):
    def pay(**form):
        order = place_order(method="card")
        iyzico.pay(order, **form)
        settle_payments()
        assert status(order) == "confirmed"
        return order

    return pay


def ask(order, amount=300):
    return refunds.refund(order, key=uuid4(), amount=amount)


def keep_trying():
    for _ in range(3):
        testing.advance(timedelta(minutes=10))
        settle_payments(raise_errors=False)


def refunded(order):
    order.refresh_from_db()
    return order.refunded


@pytest.mark.parametrize("parts", [[1250], [1, 1, 1, 1247], [417, 417, 416], [625, 625]])
def test_refunds_return_their_share_of_the_instalments_and_add_up_to_all(iyzico, paid, parts):
    order = paid(instalments=9)
    for part in parts:
        ask(order, part)
        settle_payments()
    assert (refunded(order), iyzico.money()) == (1250, [(1462, 1462)])
    assert [r.amount for r in get_provider("iyzico").refunds_of(order.payment.sale)] == parts


def test_a_refund_with_no_answer_is_not_sent_again_however_late_the_report_is(iyzico, paid):
    order = paid()
    iyzico.set(error_after="refund", late_reports=True)
    ask(order)
    keep_trying()
    assert (iyzico.money(), refunded(order)) == ([(1250, 300)], 0)
    iyzico.calm()
    keep_trying()
    assert (iyzico.money(), refunded(order)) == ([(1250, 300)], 300)


def test_a_worker_that_dies_once_it_has_sent_a_refund_causes_no_second(iyzico, paid, monkeypatch):
    order, refund = paid(), Iyzico.refund
    iyzico.set(late_reports=True)
    with monkeypatch.context() as dying, pytest.raises(ZeroDivisionError):
        dying.setattr(Iyzico, "refund", lambda *a, **k: (refund(*a, **k), 1 / 0))
        refunds.send(ask(order).pk)
    keep_trying()
    assert iyzico.money() == [(1250, 300)]


@pytest.mark.django_db(transaction=True)
def test_workers_that_hold_the_same_refund_send_it_once(iyzico, paid):
    asked = ask(paid())
    at_once([lambda: refunds.send(asked.pk)] * 6)
    assert iyzico.money() == [(1250, 300)]


def answer_the_refund_with(monkeypatch, response):
    real = httpx.HTTPTransport()

    def route(request):
        return response() if request.url.path.endswith("/refund") else real.handle_request(request)

    monkeypatch.setattr(client, "_http", lambda: httpx.Client(transport=httpx.MockTransport(route)))


def refusing(code, **more):
    return lambda: httpx.Response(200, json={"status": "failure", "errorCode": code, **more})


def unreachable():
    raise httpx.ConnectError("refused")


@pytest.mark.parametrize(
    ("response", "sent_again"),
    [
        (unreachable, True),
        (refusing("50000"), True),
        (refusing("10219"), False),
        (refusing("10246", retryable=True), False),
    ],
)
def test_only_a_refund_that_certainly_was_not_made_is_sent_again(
    iyzico, paid, monkeypatch, response, sent_again
):
    order = paid()
    asked = ask(order)
    with monkeypatch.context() as faulty:
        answer_the_refund_with(faulty, response)
        settle_payments(raise_errors=False)
    keep_trying()
    asked.refresh_from_db()
    expected = (300, "succeeded") if sent_again else (0, "pending")
    assert (iyzico.ledger()[0]["refunded"], asked.state) == expected


def test_a_refund_that_never_arrived_goes_to_staff_who_can_have_it_made(iyzico, paid, owner):
    order = paid()
    iyzico.set(error_before="refund")
    lost = ask(order)
    settle_payments(raise_errors=False)
    assert "may still make it" in step(owner, order, "not_made", row=lost.pk)
    with time_machine.travel(timedelta(minutes=6)):
        assert "It is not there" in owner.get("/admin/").text
        step(owner, order, "not_made", row=lost.pk)
        step(owner, order, "retry_refund", row=lost.pk)
        keep_trying()
    assert (iyzico.money(), refunded(order)) == ([(1250, 300)], 300)


def test_a_refund_that_staff_overlooked_at_iyzico_is_found_before_another_is_sent(iyzico, paid):
    order = paid()
    iyzico.set(error_after="refund", late_reports=True)
    made = ask(order)
    settle_payments(raise_errors=False)
    with time_machine.travel(timedelta(minutes=6)):
        made.refresh_from_db()
        refunds.mark_not_made(made)
        refunds.retry_refund(made)
        iyzico.calm()
        keep_trying()
    assert (iyzico.money(), refunded(order)) == ([(1250, 300)], 300)


def test_a_refund_that_the_bank_declines_is_listed_as_owed(iyzico, paid):
    ask(paid(card=NOT_REFUNDABLE))
    settle_payments()
    assert [refund.failure for refund in attention.failed_refunds()] == ["iyzico_10220"]


@pytest.mark.parametrize(
    ("path", "fields", "outcome"),
    [
        ("/v2/payment/refund", {"price": "5.25"}, (500, "confirmed")),
        ("/payment/cancel", {}, (1250, "cancelled")),
    ],
)
def test_money_given_back_in_the_panel_appears_on_the_order_once(
    iyzico, paid, path, fields, outcome
):
    order = paid(instalments=3)
    iyzico.in_the_panel(path, order, **fields)
    for _ in range(2):
        comparing.check_recent(get_provider("iyzico"))
    assert (refunded(order), order.status) == outcome
