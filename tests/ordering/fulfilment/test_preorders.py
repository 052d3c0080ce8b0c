from datetime import timedelta
from functools import partial

import pytest
import time_machine
from django.utils import timezone

from ordering import events
from ordering.catalog import stock
from ordering.catalog.models import Book, can_be_ordered
from ordering.checkout.errors import OutOfStock
from ordering.fulfilment import dropping, preorders, steps
from ordering.fulfilment.consumers import add_stock
from ordering.fulfilment.tasks import serve_preorders
from ordering.orders import states
from ordering.orders.errors import StepRefused
from ordering.orders.models import Order
from ordering.shipping.packlist import late_preorders, overdue, to_pack
from outbox import testing
from tests.support.catalog import load
from tests.support.shop import at_once, counts, make_book, place_order, status

pytestmark = pytest.mark.usefixtures("shop_settings")


@pytest.fixture(autouse=True)
def no_limits(settings):
    settings.CHECKOUT_RATE_LIMIT = 0


def upcoming(quota=5, **fields):
    day = timezone.localdate() + timedelta(days=30)
    return make_book(**{"stock": 0, "release_date": day, "preorder_quota": quota, **fields})


def available(book):
    book.refresh_from_db()
    assert Book.objects.filter(can_be_ordered(), pk=book.pk).exists() == bool(book.available)
    return book.available


def pack_list():
    serve_preorders()
    testing.deliver(only=["shipping.standard"])
    return list(to_pack())


def arrive(book, copies):
    stock.correct(book.pk, change=copies, reason="Delivery", by="olive")


def test_a_preorder_waits_off_the_pack_list_until_all_its_copies_have_come():
    first, second, other = upcoming(), upcoming(), make_book()
    order = place_order(lines=[{"sku": each.sku, "quantity": 2} for each in (first, second, other)])
    assert [event.preorder for event in testing.published(events.OrderConfirmed)] == [True]
    arrive(first, 2)
    assert pack_list() == [] and "pack" not in steps.allowed_steps(order)
    for step in (steps.pack, steps.collect):
        with pytest.raises(StepRefused, match="waiting for pre-ordered"):
            step(order)

    arrive(second, 3)

    assert pack_list() == [order]
    assert len(testing.published(events.OrderCopiesArrived)) == 1
    steps.collect(order)
    assert [counts(book) for book in (first, second, other)] == [(0, 0), (1, 0), (8, 0)]


def test_copies_go_to_the_oldest_order_and_never_to_a_newcomer():
    book = upcoming()
    oldest, large, small = (place_order(book, quantity=copies) for copies in (1, 2, 1))
    with time_machine.travel(timedelta(days=30)):
        Book.objects.update(stock=2)  # as an import does
        assert available(book) == 0
        with pytest.raises(OutOfStock):
            place_order(book)
        assert pack_list() == [oldest]
        arrive(book, 3)
        assert available(book) == 1
        assert pack_list() == [oldest, large, small]
        assert (counts(book), available(book)) == ((1, 4), 1)


def test_copies_that_come_early_do_not_stretch_the_quota():
    book = upcoming(3)
    place_order(book, quantity=2)
    arrive(book, 50)
    pack_list()
    with pytest.raises(OutOfStock, match="only 1 left"):
        place_order(book, quantity=2)


@pytest.mark.parametrize(
    ("arrived", "restock", "left"),
    [(0, True, (0, 2)), (0, False, (0, 2)), (2, True, (2, 2)), (2, False, (0, 0))],
)
def test_cancelling_gives_the_quota_back_unless_copies_are_written_off(arrived, restock, left):
    book = upcoming(2, stock=arrived)
    order = place_order(book, quantity=2)
    pack_list()
    steps.cancel(order, restock=restock)
    assert pack_list() == []
    assert (counts(book)[0], available(book), book.held, book.awaited) == (*left, 0, 0)


def test_waiting_for_copies_is_neither_lateness_nor_a_reason_to_lapse():
    book = upcoming()
    order = place_order(book)
    assert not late_preorders()
    with time_machine.travel(timedelta(days=60)):
        steps.lapse_holds()
        assert (status(order), pack_list(), list(late_preorders())) == ("confirmed", [], [order])
        arrive(book, 1)
        assert pack_list() == [order] and not overdue() and not late_preorders()
    with time_machine.travel(timedelta(days=64)):
        assert list(overdue()) == [order]


def test_an_order_placed_without_its_books_takes_the_quota_once_it_is_paid(monkeypatch):
    monkeypatch.setattr("ordering.checkout.limits.admit", lambda *args, **kwargs: False)
    book = upcoming(1)
    first, second = place_order(book), place_order(book)
    assert available(book) == 1
    assert [states.hold_books(order) for order in (first, second)] == [True, False]
    assert first.awaits_copies() and not second.awaits_copies()


@pytest.mark.django_db(transaction=True)
def test_racing_buyers_never_exceed_the_quota_and_racing_runs_fill_each_order_once():
    book = upcoming(4)
    buyers = [partial(place_order, book, email=f"{n}@example.com") for n in range(12)]
    results = at_once(buyers)
    assert sorted(type(each).__name__ for each in results) == ["Order"] * 4 + ["OutOfStock"] * 8

    arrive(book, 4)
    cancel = partial(steps.cancel, Order.objects.earliest("id"))
    results = at_once([serve_preorders, serve_preorders, cancel])

    assert not any(isinstance(each, Exception) for each in results)
    assert (counts(book), book.awaited, book.preordered) == ((1, 3), 0, 3)


def test_written_off_copies_are_in_the_stock_history(shop_settings):
    shop_settings.pay_on_delivery = True
    shop_settings.save()
    book = make_book(stock=5)
    cancelled = steps.cancel(place_order(book, quantity=2), restock=False)
    parcel = steps.ship(place_order(book, method="cash_on_delivery", delivery="standard"))
    steps.take_back(parcel, restock=False)
    assert list(
        book.stock_changes.order_by("id").values_list("change", "stock_after", "reason")
    ) == [
        (-2, 3, f"Written off from order {cancelled}"),
        (1, 3, f"Returned from order {parcel}"),
        (-1, 2, f"Written off from order {parcel}"),
    ]


def test_copies_from_a_warehouse_or_an_import_reach_waiting_orders():
    book = upcoming()
    first, second = place_order(book), place_order(book)
    add_stock(testing.with_envelope(events.StockReceived(sku=book.sku, quantity=1)))
    assert pack_list() == [first]
    load(f"sku,stock\n{book.sku},2\n", update_stock=True)
    assert pack_list() == [first, second] and counts(book) == (0, 2)


def test_dropping_what_an_order_waits_for_lets_the_rest_be_packed():
    book, other = upcoming(2), make_book()
    order = place_order(lines=[{"sku": book.sku, "quantity": 2}, {"sku": other.sku, "quantity": 1}])
    dropping.drop(order, {book.sku: 1}, out_of=3)
    assert (pack_list(), available(book)) == ([], 1)
    dropping.drop(order, {book.sku: 1}, out_of=2)
    assert (pack_list(), available(book)) == ([order], 2)
    assert len(testing.published(events.OrderCopiesArrived)) == 1


def test_copies_pass_over_a_line_that_staff_have_just_dropped(monkeypatch):
    book = upcoming()
    first = place_order(lines=[{"sku": each.sku, "quantity": 1} for each in (book, make_book())])
    second = place_order(book)
    stock.correct(book.pk, change=1, reason="Delivery", by="olive")

    def lock_after_staff(order):
        if order == first:
            dropping.drop(first, {book.sku: 1}, out_of=2)
        return states.lock(order)

    monkeypatch.setattr(preorders, "lock", lock_after_staff)
    serve_preorders()
    assert not second.awaits_copies()
