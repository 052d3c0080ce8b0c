"""The changes of state that checkout, payments and staff share.

Each runs in its caller's transaction, on an order that the caller has locked. Locks are taken in
one sequence everywhere: the order, its books, its discount code, the key that publishing locks.
Checkout alone starts with the books: its order is new, and one statement reserves and prices them.
"""

from collections.abc import Mapping
from contextlib import nullcontext
from datetime import datetime, time, timedelta
from typing import Any

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

import outbox
from ordering import events
from ordering.catalog import stock
from ordering.orders.errors import StepRefused
from ordering.orders.models import Order, Status
from ordering.pricing.models import DiscountCode
from outbox.context import correlated, correlation_id


def lock(order: Order) -> Order:
    """The order as it is now, which nobody else can change until this transaction ends."""
    return Order.objects.select_for_update(no_key=True).get(pk=order.pk)


def require(order: Order, *statuses: Status) -> None:
    if order.status not in statuses:
        raise StepRefused(
            _("This cannot be done now. Order %(number)s is: %(status)s.")
            % {"number": order.number, "status": order.get_status_display()}
        )


def change(order: Order, **fields: Any) -> None:
    if not Order.objects.filter(pk=order.pk, status=order.status).update(**fields):
        raise RuntimeError(f"{order} was changed without being locked")
    for name, value in fields.items():
        setattr(order, name, value)


def announce(event: type[events.OrderEvent], order: Order, **details: Any) -> None:
    facts = {
        "number": order.number,
        "delivery": order.delivery,
        "value": "high" if order.high_value else "normal",
        "payment_method": order.payment_method,
        "total": order.total,
        "currency": order.currency,
    }
    publish_for(order, event(**facts, **details))


def publish_for(
    order: Order, message: outbox.Event | outbox.Command, delay: timedelta | None = None
) -> None:
    """Publish in the order's sequence and on its timeline, whichever request led to this."""
    elsewhere = order.correlation_id not in ("", correlation_id())
    with correlated(order.correlation_id) if elsewhere else nullcontext():
        outbox.publish(message, key=order.number, delay=delay)


def held_copies(order: Order) -> dict[int, int]:
    return {line.book_id: line.to_deliver for line in order.lines.all() if line.to_deliver}


def hold_books(order: Order) -> bool:
    """Reserve the books of an order that was placed without them. False if they are gone."""
    if not order.holds_stock:
        try:
            books = stock.reserve(dict(order.lines.values_list("book__sku", "quantity")))
        except (stock.OutOfStock, stock.NotForSale):
            return False
        change(order, holds_stock=True)
        for book in books:
            if book.due:
                line = order.lines.filter(book=book.book_id)
                line.update(awaited=book.quantity, release_date=book.due)
    return True


def give_back(order: Order, copies: Mapping[int, int], *, write_off: bool = False) -> None:
    """Let go of copies, given by book id, that the order holds or waits for."""
    lines = list(order.lines.filter(book__in=copies))
    awaited = [line.book_id for line in lines if line.awaited]
    stock.release(
        copies,
        awaited=awaited,
        arrived=[line.book_id for line in lines if line.arrived_at],
        write_off_as=written_off(order) if write_off else "",
    )
    for book_id in awaited:
        order.lines.filter(book=book_id).update(awaited=F("awaited") - copies[book_id])


def drop_copies(order: Order, copies: Mapping[str, int], *, write_off: bool) -> None:
    """Take copies, given by SKU, off an order that goes ahead. Their money is up to the caller."""
    lines = list(order.lines.filter(sku__in=copies))
    give_back(order, {line.book_id: copies[line.sku] for line in lines}, write_off=write_off)
    for line in lines:
        order.lines.filter(pk=line.pk).update(dropped=F("dropped") + copies[line.sku])
    dropped = [
        events.Line(sku=line.sku, quantity=copies[line.sku], unit_price=line.unit_price)
        for line in lines
    ]
    announce(events.OrderLinesDropped, order, lines=dropped, paid=order.paid_at is not None)
    if any(line.awaited for line in lines):
        announce_if_complete(order)


def announce_if_complete(order: Order) -> None:
    """For a pre-order that has just come to wait for fewer copies."""
    if order.status == Status.CONFIRMED and not order.awaits_copies():
        announce(events.OrderCopiesArrived, order)


def written_off(order: Order) -> str:
    """The reason that the stock history gives."""
    return f"Written off from order {order.number}"


def deadline_in(days: int) -> datetime:
    """The buyer is told a date, so the whole of that day is theirs."""
    day = timezone.localdate() + timedelta(days=days)
    return datetime.combine(day, time.max, timezone.get_current_timezone())


def confirm_paid(order: Order) -> None:
    now = timezone.now()
    change(
        order,
        status=Status.CONFIRMED,
        paid_at=now,
        confirmed_at=now,
        hold_until=None,
        write_off=False,
    )
    lines = list(order.lines.values("sku", "quantity", "unit_price"))
    announce(
        events.OrderConfirmed, order, lines=lines, tax=order.tax, preorder=order.awaits_copies()
    )


def cancel(order: Order, reason: str, *, buyer_present: bool = False) -> None:
    """End an order that was not delivered. Giving back its money is up to the caller."""
    now = timezone.now()
    change(order, status=Status.CANCELLED, cancel_reason=reason, cancelled_at=now, hold_until=None)
    if order.holds_stock and not order.shipped_at:
        give_back(order, held_copies(order), write_off=order.write_off)
    if order.discount_code:
        DiscountCode.objects.give_back_use(order.discount_code)
    announce(
        events.OrderCancelled,
        order,
        reason=reason,
        buyer_present=buyer_present,
        was_confirmed=order.confirmed_at is not None,
        paid=order.paid_at is not None,
    )
