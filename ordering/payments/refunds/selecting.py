"""The lines of an order that staff can still refund or drop, and what a choice of them is worth."""

from collections import Counter
from collections.abc import Mapping

from django.utils.translation import gettext as _

from ordering.accounting import journal, parts
from ordering.accounting.parts import DELIVERY, Named, Part
from ordering.orders.errors import StepRefused
from ordering.orders.models import Order
from ordering.payments.models import Refund


def open_lines(order: Order) -> dict[str, Part]:
    """By SKU, what has neither gone back nor been promised to the buyer."""
    left = journal.left(order) if order.paid_at else parts.of_order(order)
    on_their_way = order.refunds.filter(state__in=(Refund.State.PENDING, Refund.State.DUE))
    for refund in on_their_way | order.refunds.owing().exclude(lines={}):
        left = parts.added_up([*left, *parts.take(left, refund.owed, refund.named)])
    return {part.sku: part for part in left if part.quantity > 0 or part.amount > 0}


def open_copies(order: Order, left: Mapping[str, Part]) -> Counter[str]:
    """By SKU, the copies of these `open_lines` that have not been dropped either."""
    delivered = Counter({line.sku: line.to_deliver for line in order.lines.all()})
    return delivered & Counter({sku: part.quantity for sku, part in left.items()})


def select(order: Order, copies: Mapping[str, int], *, delivery: bool = False) -> dict[str, Named]:
    left, named = open_lines(order), {}
    most = open_copies(order, left)
    for sku, count in copies.items():
        if not 0 < count <= most[sku]:
            message = _("This order does not have %(count)s of %(sku)s left.")
            raise StepRefused(message % {"count": count, "sku": sku})
        named[sku] = left[sku].named(count)
    if delivery:
        if DELIVERY not in left:
            raise StepRefused(_("There is no delivery charge left to refund."))
        named[DELIVERY] = left[DELIVERY].named(0)
    return named
