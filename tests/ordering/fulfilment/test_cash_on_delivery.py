from datetime import timedelta

import pytest
import time_machine

from ordering import events
from ordering.fulfilment import steps
from ordering.orders.errors import StepRefused
from ordering.pricing.models import DiscountCode
from outbox import testing
from tests.support.accounts import exported, sales
from tests.support.shop import counts, make_book, make_shop, order_body, place_order, status
from tests.support.staff import admin_url, step

CASH = {"delivery": "standard", "method": "cash_on_delivery"}


@pytest.fixture(autouse=True)
def _switched_on(db):
    make_shop(pay_on_delivery=True)


def test_the_api_confirms_it_unpaid_and_the_event_names_the_method(client):
    body, key = order_body(**CASH), {"Idempotency-Key": "1"}
    answer = client.post("/api/orders", body, "application/json", headers=key)
    assert (answer.status_code, answer.json()["status"]) == (201, "confirmed")
    (event,) = testing.published(events.OrderConfirmed)
    assert (event.payment_method, event.total) == ("cash_on_delivery", 1740)


def test_everyone_is_told_the_amount_until_the_cash_arrives(owner, inbox):
    order = place_order(**CASH)
    testing.deliver()
    assert "Cash on delivery: €17.40" in owner.get(admin_url("pack_list")).text
    slip = owner.get(admin_url("packing_slips"), {"order": order.number})
    assert "Amount to collect: €17.40" in slip.text
    assert "collect <b>€17.40" in owner.get(admin_url("order_action", order.pk, "ship")).text
    step(owner, order, "ship")
    testing.deliver()
    assert ["€17.40 in cash to the carrier" in mail.text for mail in inbox.emails()] == [True] * 2

    steps.ship(steps.mark_paid(place_order(delivery="standard", method="bank_transfer")))
    home = owner.get(admin_url("index")).context["todo_items"]
    (todo,) = [todo for todo in home if todo.title == "Cash to come from the carrier"]
    assert (todo.count, list(owner.get(todo.url).context["cl"].result_list)) == (1, [order])

    assert "received the cash" in step(owner, order, "receive_cash")
    assert "Cash to come" not in owner.get(admin_url("index")).text
    assert owner.get(todo.url).context["cl"].result_count == 0
    assert "in cash" not in owner.get(order.page_url).text
    order.refresh_from_db()
    assert steps.allowed_steps(order) == ["refund"]
    assert len(testing.published(events.OrderCashReceived)) == 1


def test_a_paid_parcel_is_a_sale(owner, inbox):
    steps.receive_cash(steps.ship(place_order(**CASH)))
    testing.deliver()
    assert sales("net") == (1740,)
    assert exported(owner, "orders", "payment_method", "status") == [
        ("cash_on_delivery", "shipped")
    ]


@pytest.mark.parametrize(("form", "stock"), [({"restock": "on"}, 10), ({}, 8)])
def test_a_parcel_that_comes_back_is_no_sale(owner, inbox, form, stock):
    book = make_book()
    order = steps.ship(place_order(book, quantity=2, **CASH))
    step(owner, order, "take_back", **form)
    testing.deliver()
    assert (status(order), counts(book)) == ("cancelled", (stock, 0))
    assert sales("orders", "net") == (0, 0)
    assert exported(owner, "refunds", "kind", "amount") == [("cancellation", "29.90")]
    last = inbox.emails()[-1].text
    assert "came back to us undelivered" in last and "You have not been charged" in last


@pytest.mark.parametrize("first", [steps.receive_cash, steps.take_back])
@pytest.mark.parametrize("second", [steps.receive_cash, steps.take_back])
def test_a_parcel_ends_once_and_only_after_it_has_left(first, second):
    order = place_order(**CASH)
    with pytest.raises(StepRefused):
        first(order)
    first(steps.ship(order))
    with pytest.raises(StepRefused):
        second(order)


def test_it_never_lapses():
    place_order(**CASH)
    steps.pack(place_order(**CASH))
    steps.ship(place_order(**CASH))
    with time_machine.travel(timedelta(days=90)):
        assert steps.lapse_holds() == 0


def test_no_cash_is_awaited_for_a_parcel_that_cost_nothing(owner):
    DiscountCode.objects.create(code="GIFT", percent=100)
    steps.ship(place_order(quantity=4, discount_code="GIFT", **CASH))
    assert "Cash to come" not in owner.get(admin_url("index")).text
