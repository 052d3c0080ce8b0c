from contextlib import suppress
from datetime import timedelta

import pytest
import time_machine

from ordering import events
from ordering.fulfilment import steps, tasks
from ordering.orders.errors import StepRefused
from ordering.payments import attention, refunds
from outbox import testing
from tests.support.shop import (
    VISA,
    at_once,
    counts,
    make_book,
    place_order,
    settle_payments,
    status,
)

pytestmark = pytest.mark.usefixtures("shop_settings")


def announced():
    return [event.envelope.type for event in testing.published(events.OrderEvent)]


def test_a_transfer_order_is_paid_packed_and_shipped_with_an_event_for_each_step():
    book = make_book()
    order = place_order(book, delivery="standard", method="bank_transfer")
    assert steps.allowed_steps(order) == ["mark_paid", "cancel"]

    order = steps.ship(steps.pack(steps.mark_paid(order)), carrier="DHL", tracking_number="0034")

    assert (status(order), order.tracking_number, counts(book)) == ("shipped", "0034", (9, 0))
    life = ["placed", "awaiting_transfer", "confirmed", "packed", "shipped"]
    assert announced() == [f"order.{step}" for step in life]
    history = [step.kind for step in order.history()]
    assert history == ["placed", "paid", "confirmed", "packed", "shipped"]
    assert steps.allowed_steps(order) == ["refund"]


def test_collecting_a_pickup_order_pays_for_it():
    book = make_book()
    order = steps.collect(place_order(book))
    assert (order.paid_at, order.hold_until, counts(book)) == (order.collected_at, None, (9, 0))
    assert announced()[-1] == "order.collected"


@pytest.mark.parametrize("step", [steps.pack, steps.ship, steps.collect])
def test_an_unpaid_transfer_order_does_not_leave_the_shop(step):
    with pytest.raises(StepRefused, match="Awaiting bank transfer"):
        step(place_order(method="bank_transfer"))


@pytest.mark.parametrize("step", [steps.pack, steps.collect, steps.cancel])
def test_a_step_pressed_twice_happens_once(step):
    stale = place_order()
    step(stale)
    with pytest.raises(StepRefused):
        step(stale)
    assert len(announced()) == 3


def test_the_buyer_can_cancel_only_until_packing():
    book = make_book()
    early, late = place_order(book), place_order(book)
    steps.pack(late)

    assert steps.cancel(early, by_buyer=True).cancel_reason == "buyer"
    with pytest.raises(StepRefused, match="already packed"):
        steps.cancel(late, by_buyer=True)
    assert counts(book) == (9, 1)


def test_staff_can_cancel_without_putting_damaged_books_back_on_sale():
    book = make_book()
    steps.cancel(steps.pack(place_order(book)), restock=False)
    assert counts(book) == (9, 0)


@pytest.mark.parametrize("answered_at_once", [True, False])
def test_books_are_written_off_whenever_an_open_card_payment_ends(provider, answered_at_once):
    book = make_book()
    order = place_order(book, token="pm_card_threeDSecure2Required")
    provider.set(down=not answered_at_once)
    with suppress(StepRefused):
        steps.cancel(order, restock=False)
    provider.calm()
    settle_payments()
    assert (status(order), counts(book)) == ("cancelled", (9, 0))


def test_cancelling_a_paid_card_order_refunds_it(provider):
    order = steps.cancel(place_order(token=VISA), by_buyer=True)
    settle_payments()
    assert provider.ledger() == [{"order": order.number, "amount": 1250, "refunded": 1250}]
    assert announced()[-2:] == ["order.cancelled", "order.refunded"]


@pytest.mark.django_db(transaction=True)
def test_collecting_and_cancelling_at_once_moves_the_stock_once():
    book = make_book()
    order = place_order(book)

    answers = at_once([lambda: steps.collect(order), lambda: steps.cancel(order)] * 3)

    assert sum(isinstance(answer, StepRefused) for answer in answers) == 5
    assert counts(book) == {"collected": (9, 0), "cancelled": (10, 0)}[status(order)]


def test_unpaid_holds_lapse_and_paid_orders_stay():
    book = make_book()
    unpaid = [steps.pack(place_order(book)), place_order(book, method="bank_transfer")]
    paid = steps.mark_paid(place_order(book, method="bank_transfer"))
    packed_late = place_order(book)
    with time_machine.travel(timedelta(days=6)):
        assert tasks.lapse_holds() == {"lapsed": 0}
        steps.pack(packed_late)

    with time_machine.travel(timedelta(days=8)):
        assert tasks.lapse_holds() == {"lapsed": 2}

    assert [status(order) for order in unpaid] == ["cancelled"] * 2
    assert (status(paid), status(packed_late), counts(book)) == ("confirmed", "packed", (8, 2))


def test_a_transfer_that_arrives_after_its_copy_was_resold_is_listed_to_give_back():
    book = make_book(stock=1)
    late = place_order(book, method="bank_transfer")
    with time_machine.travel(timedelta(days=8)):
        tasks.lapse_holds()
    other = place_order(book, email="bea@example.com")

    steps.mark_paid(late)

    assert (status(late), status(other), counts(book)) == ("cancelled", "confirmed", (0, 1))
    owed = attention.transfers_to_give_back().get()
    assert (owed.order, owed.amount) == (late, 1250)
    refunds.mark_given_back(owed)
    with pytest.raises(StepRefused):
        refunds.mark_given_back(owed)
    late.refresh_from_db()
    assert (late.refunded, attention.transfers_to_give_back().count()) == (1250, 0)


def test_no_transfer_is_expected_for_a_free_order_that_was_cancelled(db):
    order = steps.cancel(place_order(make_book(price=0), method="bank_transfer"))
    assert steps.allowed_steps(order) == []
    with pytest.raises(StepRefused, match="not waiting"):
        steps.mark_paid(order)
