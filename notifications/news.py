"""What the buyer is told at each step: the same words by email, by text and on the order page."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils import formats, timezone
from django.utils.translation import gettext as _

from notifications.models import Kind
from ordering import events
from ordering.orders.models import CancelReason, DeliveryKind, Order, PaymentMethod, Status
from ordering.shop.models import Shop
from ordering.shop.money import format_money


@dataclass(frozen=True)
class News:
    headline: str
    paragraphs: list[str]


def kind_of(event: events.OrderEvent, order: Order) -> Kind | None:
    """None if this step is not worth a message, or asks for a payment that is no longer due."""
    match event:
        case events.OrderAwaitingTransfer() if order.status == Status.AWAITING_TRANSFER:
            return Kind.AWAITING_TRANSFER
        case events.OrderActionRequired(buyer_present=False):
            return Kind.ACTION_REQUIRED if order.status == Status.ACTION_REQUIRED else None
        case events.OrderConfirmed():
            return Kind.CONFIRMED
        case events.OrderPacked(delivery="pickup"):
            return Kind.PACKED
        case events.OrderShipped():
            return Kind.SHIPPED
        case events.OrderCollected():
            return Kind.COLLECTED
        case events.OrderCancelled(buyer_present=False) if event.reason != CancelReason.REPLACED:
            return Kind.CANCELLED
        case events.OrderRefunded():
            return Kind.REFUNDED
        case events.OrderRefundFailed(reverses=True):
            return Kind.REFUND_FAILED
    return None


def tell(step: str, order: Order, shop: Shop, amount: int = 0) -> News:
    """`step` is a `Kind` or the order's status; `amount` is that of a refund."""
    headline, *paragraphs = _sentences(step, order, shop, amount)
    return News(headline, [paragraph for paragraph in paragraphs if paragraph])


def _sentences(step: str, order: Order, shop: Shop, amount: int) -> Iterator[str]:
    facts = {
        "number": order.number,
        "total": format_money(order.total, order.currency),
        "amount": format_money(amount, order.currency) if amount else "",
        "date": formats.date_format(timezone.localtime(order.hold_until), "j F Y")
        if order.hold_until
        else "",
    }
    pickup = order.delivery == DeliveryKind.PICKUP
    match step:
        case Status.PAYMENT_PENDING:
            yield _("We are checking your payment")
            yield _(
                "The bank has not answered yet. Please do not order again: your books are held, "
                "and you will be charged at most once. We will email you either way."
            )
        case Kind.ACTION_REQUIRED:
            yield _("Please approve your payment")
            yield _(
                "Your bank wants to check that it is you. Your card has not been charged, and "
                "we can hold your books only for a short while."
            )
        case Kind.AWAITING_TRANSFER:
            yield _("We are waiting for your transfer")
            yield _("Please transfer %(total)s with the reference %(number)s to:") % facts
            yield shop.bank_details
            if order.hold_until:
                yield _("We hold your books until %(date)s.") % facts
        case Kind.CONFIRMED:
            yield _("Your order is confirmed")
            if pickup:
                yield _("Thank you. We will let you know when your books are ready to collect.")
            else:
                yield _("Thank you. We will let you know when your parcel is on its way.")
            yield _payment_due(order, facts)
        case Kind.PACKED if pickup:
            yield _("Your books are ready to collect")
            yield _("Ask for order %(number)s at the counter.") % facts
            yield _payment_due(order, facts)
            if order.hold_until:
                yield _("We hold your books until %(date)s.") % facts
        case Kind.PACKED:
            yield _("Your parcel is packed")
            yield _("It is waiting for the carrier.")
        case Kind.SHIPPED:
            yield _("Your parcel is on its way")
            yield _("We have handed your books to the carrier.")
        case Kind.COLLECTED:
            yield _("You have collected your books")
            yield _("Thank you for coming by. We hope that you enjoy them.")
        case Kind.CANCELLED:
            yield _("Your order is cancelled")
            yield _why_cancelled(order)
            if not order.paid_at:
                yield _("You have not been charged.")
            elif order.refunded < order.total:
                yield _("We will refund what you paid, and email you when it is done.")
        case Kind.REFUNDED:
            yield _("We have refunded %(amount)s") % facts
            if order.payment_method == PaymentMethod.CARD:
                yield _("The money goes back to your card. Banks can take ten days to show it.")
        case Kind.REFUND_FAILED:
            yield _("Your refund did not go through")
            yield _("The bank returned the refund of %(amount)s. We still owe it to you.") % facts
        case Kind.LINKS:
            yield _("Your order links")
            yield _("If you did not ask for this email, you can ignore it.")


def _payment_due(order: Order, facts: dict[str, str]) -> str:
    if order.payment_method == PaymentMethod.ON_PICKUP and not order.paid_at:
        return _("You pay %(total)s when you collect them.") % facts
    return ""


def _why_cancelled(order: Order) -> str:
    reasons: dict[str, str] = {
        CancelReason.DECLINED: _("Your bank declined the card."),
        CancelReason.PAYMENT_EXPIRED: _("The card payment was not completed in time."),
        CancelReason.LAPSED: _("We could not hold the books any longer without payment."),
        CancelReason.REPLACED: _("You placed a new order in its place."),
        CancelReason.BUYER: _("We cancelled it as you asked."),
        CancelReason.STAFF: _("We had to cancel it. Please get in touch if this is a surprise."),
        CancelReason.REFUNDED: _("It has been refunded in full."),
    }
    return reasons.get(order.cancel_reason, "")
