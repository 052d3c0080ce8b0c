"""A buyer withdraws from a purchase. The shop records it and says so; staff decide the refund."""

from collections import Counter
from collections.abc import Iterable, Mapping
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from ordering import events
from ordering.fulfilment.models import Return
from ordering.orders import states
from ordering.orders.errors import StepRefused
from ordering.orders.models import FULFILLED, Order, Status
from ordering.orders.transactions import atomic_with_retry
from ordering.payments.refunds import selecting

# Until it is packed, the buyer can simply cancel.
RETURNABLE = (Status.PACKED, *FULFILLED)


def returnable(order: Order) -> dict[str, int]:
    """By SKU, the copies that are neither refunded nor in a return that staff have yet to close."""
    if order.status not in RETURNABLE or order.erased_at:
        return {}
    kept = selecting.open_copies(order, selecting.open_lines(order))
    return kept - copies_in(order.returns.open())


def copies_in(returns: Iterable[Return]) -> Counter[str]:
    return sum((Counter(each.copies) for each in returns), Counter())


@atomic_with_retry
def declare(order: Order, copies: Mapping[str, int], *, key: UUID, message: str = "") -> Return:
    """No declaration is refused for being late: the shop's terms decide that, and so do staff."""
    order = states.lock(order)
    if first := order.returns.filter(key=key).first():
        return first
    if not copies:
        raise StepRefused(_("Choose at least one book."))
    left = returnable(order)
    if not all(0 < count <= left.get(sku, 0) for sku, count in copies.items()):
        raise StepRefused(_("The order's books have changed meanwhile. Look at it again."))
    declared = order.returns.create(key=key, copies=dict(copies), message=message)
    lines = [
        events.Line(sku=line.sku, quantity=copies[line.sku], unit_price=line.unit_price)
        for line in order.lines.filter(sku__in=copies)
    ]
    states.announce(events.OrderReturnDeclared, order, lines=lines)
    return declared


def close(order: Order, ids: Iterable[int]) -> None:
    order.returns.filter(closed_at=None, pk__in=ids).update(closed_at=timezone.now())
