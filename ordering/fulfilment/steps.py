"""An order's life after checkout. Each step returns the changed order, or raises StepRefused."""

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from ordering import events
from ordering.accounting import journal
from ordering.catalog import stock
from ordering.orders import states
from ordering.orders.errors import StepRefused
from ordering.orders.models import (
    CARD_UNSETTLED,
    UNDELIVERED,
    CancelReason,
    DeliveryKind,
    Order,
    PaymentMethod,
    Status,
)
from ordering.orders.states import announce, change, held_copies, lock, require
from ordering.orders.transactions import atomic_with_retry
from ordering.payments import charging, refunds
from ordering.shop.models import Shop

# The states in which books are held and no card payment is under way.
CANCELLABLE = (Status.AWAITING_TRANSFER, Status.CONFIRMED, Status.PACKED)
# Only these lapse. Any other order is waiting for the shop, the carrier or the payment provider.
WAITING_FOR_BUYER = Q(status=Status.AWAITING_TRANSFER) | Q(
    status=Status.PACKED, delivery=DeliveryKind.PICKUP
)


def allowed_steps(order: Order) -> list[str]:
    """The names of the steps worth offering to staff now. Each checks again when it is taken."""
    ready = order.status in UNDELIVERED and not (order.is_disputed() or order.awaits_copies())
    pickup = order.delivery == DeliveryKind.PICKUP
    allowed = {
        "mark_paid": _transfer_may_come(order) or charging.is_left_to_staff(order),
        "pack": ready and order.status == Status.CONFIRMED,
        "ship": ready and not pickup,
        "collect": ready and pickup,
        "receive_cash": order.awaits_cash,
        "take_back": order.awaits_cash,
        "cancel": order.status in (*CARD_UNSETTLED, *CANCELLABLE),
        "drop": order.status in CANCELLABLE and sum(held_copies(order).values()) > 1,
        "refund": refunds.refundable(order) > 0,
    }
    return [step for step, on in allowed.items() if on]


def _transfer_may_come(order: Order) -> bool:
    unpaid = order.payment_method == PaymentMethod.BANK_TRANSFER and not order.paid_at
    late = unpaid and order.status == Status.CANCELLED and order.total > 0
    return late or order.status == Status.AWAITING_TRANSFER


@atomic_with_retry
def mark_paid(order: Order) -> Order:
    """The money arrived. If the order has been cancelled, it is due back."""
    order = lock(order)
    if charging.is_left_to_staff(order):
        return charging.settle_manually(order, paid=True)
    if not _transfer_may_come(order):
        raise StepRefused(_("This order is not waiting for a bank transfer."))
    if order.status == Status.CANCELLED:
        refunds.return_late_payment(order)
    else:
        states.confirm_paid(order)
        journal.record_sale(order)
    return order


@atomic_with_retry
def pack(order: Order) -> Order:
    order = _lock_to_fulfil(order, Status.CONFIRMED)
    # The days to collect start here, since only now is the buyer told to come.
    lapses = order.delivery == DeliveryKind.PICKUP and not order.paid_at
    until = states.deadline_in(Shop.current().pickup_days) if lapses else None
    change(order, status=Status.PACKED, packed_at=timezone.now(), hold_until=until)
    announce(events.OrderPacked, order)
    return order


@atomic_with_retry
def ship(
    order: Order,
    *,
    carrier: str = "",
    tracking_number: str = "",
    tracking_url: str = "",
    has_left: bool = False,
) -> Order:
    """A dispute cannot hold a parcel that `has_left`. Cancelling it would sell its books again."""
    order = _lock_to_fulfil(order, *UNDELIVERED, despite_dispute=has_left)
    if order.delivery == DeliveryKind.PICKUP:
        raise StepRefused(_("This order is to be collected, not shipped."))
    change(
        order,
        status=Status.SHIPPED,
        shipped_at=timezone.now(),
        hold_until=None,
        carrier=carrier,
        tracking_number=tracking_number,
        tracking_url=tracking_url,
    )
    stock.remove_held(held_copies(order))
    announce(events.OrderShipped, order)
    journal.record_sale(order)
    return order


@atomic_with_retry
def collect(order: Order) -> Order:
    """The buyer took the books, and paid at the counter if that was still due."""
    order = _lock_to_fulfil(order, *UNDELIVERED)
    if order.delivery != DeliveryKind.PICKUP:
        raise StepRefused(_("This order is to be shipped, not collected."))
    now = timezone.now()
    paid_at = order.paid_at or now
    change(order, status=Status.COLLECTED, collected_at=now, paid_at=paid_at, hold_until=None)
    stock.remove_held(held_copies(order))
    announce(events.OrderCollected, order)
    journal.record_sale(order)
    return order


def _lock_to_fulfil(order: Order, *statuses: Status, despite_dispute: bool = False) -> Order:
    order = lock(order)
    require(order, *statuses)
    if not despite_dispute and order.is_disputed():
        raise StepRefused(
            _("Order %(order)s is held, because the buyer's bank disputes its payment.")
            % {"order": order}
        )
    if order.awaits_copies():
        text = _("Order %(number)s is waiting for pre-ordered copies. Add them to the stock first.")
        raise StepRefused(text % {"number": order.number})
    return order


@atomic_with_retry
def receive_cash(order: Order) -> Order:
    """The carrier has paid over what it collected on delivery."""
    order = _lock_awaiting_cash(order)
    change(order, paid_at=timezone.now())
    announce(events.OrderCashReceived, order)
    return order


@atomic_with_retry
def take_back(order: Order, *, restock: bool = True, by: str = "") -> Order:
    """A cash-on-delivery parcel came back unpaid, which cancels its order."""
    order = _lock_awaiting_cash(order)
    copies = held_copies(order)
    stock.restock(copies, reason=f"Returned from order {order.number}", by=by)
    if restock:
        order.lines.update(restocked=F("quantity"))
    else:
        for book_id, count in copies.items():
            stock.correct(book_id, change=-count, reason=states.written_off(order), by=by)
    _end(order, CancelReason.RETURNED)
    return order


def _lock_awaiting_cash(order: Order) -> Order:
    order = lock(order)
    if not order.awaits_cash:
        raise StepRefused(_("This order is not waiting for cash from the carrier."))
    return order


def cancel(order: Order, *, by_buyer: bool = False, restock: bool = True) -> Order:
    """Cancel, and refund whatever was paid. Without `restock` the held copies are written off.

    An open card payment is first cancelled at the provider, so call this outside a transaction.
    """
    reason = CancelReason.BUYER if by_buyer else CancelReason.STAFF
    if order.status in CARD_UNSETTLED:
        if not by_buyer:
            unsettled = Order.objects.filter(pk=order.pk, status__in=CARD_UNSETTLED)
            unsettled.update(write_off=not restock)
        warned = charging.is_left_to_staff(order)
        order = charging.give_up_while_someone_waits(order.payment, reason)
        if order.status == Status.CANCELLED:
            return order
        if not by_buyer and charging.is_left_to_staff(order):
            if warned:
                return charging.settle_manually(order, paid=False)
            raise StepRefused(
                _(
                    "The provider does not know the payment of %(order)s, perhaps because the "
                    "account or keys were changed. Look up %(payment)s in the earlier account. If "
                    "it was paid, mark the order as paid. If not, cancel it there, then cancel "
                    "here again."
                )
                % {"order": order, "payment": order.payment}
            )
        if order.status in CARD_UNSETTLED:
            raise StepRefused(
                _(
                    "The payment provider has not answered yet. The order will be cancelled "
                    "when it does, unless the payment has already gone through."
                )
            )
    return _cancel(order, reason, restock)


@atomic_with_retry
def _cancel(order: Order, reason: CancelReason, restock: bool) -> Order:
    order = lock(order)
    require(order, *CANCELLABLE)
    if reason == CancelReason.BUYER and not order.buyer_can_cancel:
        raise StepRefused(_("This order is already packed. Please contact the shop."))
    change(order, write_off=not restock)
    _end(order, reason)
    return order


def _end(order: Order, reason: CancelReason) -> None:
    states.cancel(order, reason)
    if order.paid_at:
        refunds.return_the_rest(order)
    else:
        journal.record_cancellation(order)


def lapse_holds() -> int:
    """Cancel orders that were not paid in time. Card payments end only on the provider's answer."""
    return sum(_lapse(order) for order in _overdue().only("pk"))


def _overdue() -> QuerySet[Order]:
    return Order.objects.filter(WAITING_FOR_BUYER, hold_until__lt=timezone.now())


@atomic_with_retry
def _lapse(order: Order) -> bool:
    order = lock(order)
    # It may have been paid, collected or cancelled since it was listed.
    if not _overdue().filter(pk=order.pk).exists():
        return False
    _end(order, CancelReason.LAPSED)
    return True
