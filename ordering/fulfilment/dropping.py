"""Take books off an order that has not left the shop."""

from collections.abc import Mapping
from uuid import uuid4

from django.db.models import F
from django.utils.translation import gettext as _

from ordering.accounting import journal, parts
from ordering.accounting.parts import Named
from ordering.fulfilment import steps
from ordering.orders import states
from ordering.orders.errors import StepRefused
from ordering.orders.models import Order
from ordering.orders.transactions import atomic_with_retry
from ordering.payments import refunds
from ordering.payments.refunds import selecting


@atomic_with_retry
def drop(order: Order, copies: Mapping[str, int], *, out_of: int, restock: bool = True) -> Order:
    """Drop `copies`, given by SKU. They are refunded if paid for, and otherwise not charged.

    `out_of` is how many copies staff saw on the order, so that a form sent twice drops once.
    Dropping all cancels the order. Without `restock` the copies are written off.
    """
    order = states.lock(order)
    states.require(order, *steps.CANCELLABLE)
    if sum(states.held_copies(order).values()) != out_of:
        raise StepRefused(_("The order's books have changed meanwhile. Look at it again."))
    if not (named := selecting.select(order, copies)):
        raise StepRefused(_("Choose at least one book."))
    if sum(copies.values()) == out_of:
        return steps.cancel(order, restock=restock)
    if not order.paid_at:
        _reprice(order, named, write_off=not restock)
    elif any(line.amount for line in named.values()):
        refunds.refund(order, key=uuid4(), lines=copies, write_off=not restock)
    else:
        states.drop_copies(order, copies, write_off=not restock)
        journal.record_cancellation(order, named)
    return order


def _reprice(order: Order, named: Mapping[str, Named], *, write_off: bool) -> None:
    """Nothing is paid, so the order becomes the smaller one. The rest keep their prices."""
    amount = sum(line.amount for line in named.values())
    changes = parts.take(parts.of_order(order), amount, named)
    discount = sum(change.discount for change in changes)
    states.change(
        order,
        copies=order.copies + sum(change.quantity for change in changes),
        subtotal=order.subtotal - amount + discount,
        discount=order.discount + discount,
        book_tax=order.book_tax + sum(change.tax for change in changes),
        total=order.total - amount,
    )
    copies = {sku: line.quantity for sku, line in named.items()}
    states.drop_copies(order, copies, write_off=write_off)
    for change in changes:
        order.lines.filter(sku=change.sku).update(
            quantity=F("quantity") + change.quantity,
            discount=F("discount") + change.discount,
            tax=F("tax") + change.tax,
            dropped=0,
        )
    order.lines.filter(quantity=0).delete()
    journal.record_cancellation(order, named)
