"""What the buyer is told at each step: the same words by email, by text and on the order page."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from django.utils import formats, timezone
from django.utils.translation import gettext as _

from ordering.catalog.details import release_notice
from ordering.orders.models import CancelReason, Order, Status
from ordering.orders.notices import is_silenced
from ordering.orders.receipt import Row
from ordering.pricing.options import DeliveryKind, PaymentMethod
from ordering.shop.models import Shop
from ordering.shop.money import format_money


@dataclass(frozen=True)
class Wording:
    headline: str
    paragraphs: list[str]
    # What the buyer must copy or quote, set apart from the prose.
    facts: list[Row] = field(default_factory=list)
    # The label of the link to the provider's or the bank's page, if the buyer is awaited there.
    way_to_pay: str = ""


def describe_order(order: Order, shop: Shop) -> Wording:
    """What has become of the order, and of its money, as of now."""
    wording = describe_status(order.status, order, shop)
    if order.paid_at and order.status != Status.CANCELLED:
        owed = order.refunds.owed()
        if owed and not order.is_disputed():
            return replace(wording, paragraphs=[*wording.paragraphs, _will_refund(order, owed)])
    return wording


def describe_status(status: str, order: Order, shop: Shop) -> Wording:
    """`status` may be one that the order has since left, as when an email is sent again."""
    headline, *paragraphs = filter(None, _sentences(status, order))
    return Wording(headline, paragraphs, _facts(status, order, shop), _way_to_pay(status, order))


def describe_correction(order: Order, shop: Shop) -> Wording:
    """It says all that is due now, since earlier emails may have gone to a wrong address."""
    now = describe_order(order, shop)
    paragraphs = [f"{now.headline}.", *now.paragraphs]
    return replace(now, headline=_("We have corrected your order's details"), paragraphs=paragraphs)


def describe_returns(order: Order, *, quote: bool = True) -> Wording:
    """The receipt for all that the buyer has declared. `quote` adds their own words."""
    facts = []
    for declared in order.returns.all():
        when = formats.date_format(timezone.localtime(declared.declared_at), "j F Y, H:i T")
        words = [f"“{declared.message}”"] if quote and declared.message else []
        title = _("Declared on %(when)s") % {"when": when}
        facts.append((title, "\n".join([*declared.books, *words])))
    paragraphs = [_("You have declared that you withdraw from your purchase of the books below.")]
    if order.returns.open().exists():
        paragraphs.append(
            _(
                "If they have reached you, please send or bring them back. Any refund follows "
                "our terms of sale."
            )
        )
    return Wording(_("We have received your withdrawal"), paragraphs, facts)


def describe_dropped_books(order: Order, shop: Shop) -> Wording:
    headline = _("We have changed your order")
    text = _("We have taken some books off your order. The list shows how it now stands.")
    if order.status == Status.AWAITING_TRANSFER:
        due = describe_status(order.status, order, shop)
        return Wording(headline, [text, *due.paragraphs], due.facts)
    money = _("What you paid for them goes back to you.") if order.paid_at else _payment_due(order)
    return Wording(headline, [*filter(None, [text, money])])


def describe_late_payment(order: Order) -> Wording:
    return Wording(
        _("Your payment arrived after the cancellation"), list(_money_of_cancelled(order))
    )


def describe_new_date(order: Order) -> Wording:
    return Wording(_("The release date of your pre-order has changed"), [*_waiting_for(order)])


def describe_refund(order: Order, amount: int) -> Wording:
    headline = _("We have refunded %(amount)s") % {"amount": format_money(amount, order.currency)}
    # Staff make a refund themselves if the order was not paid by card, or the card refused it.
    made = order.refunds.filter(amount=amount, state="succeeded").last()
    if not (made and made.provider_id):
        return Wording(headline, [])
    paragraphs = [_("The money goes back to your card. Banks can take ten days to show it.")]
    if order.payment.surcharge > 0:
        paragraphs.append(_("Its share of the cost of your instalments goes back with it."))
    return Wording(headline, paragraphs)


def describe_failed_refund(order: Order, amount: int) -> Wording:
    text = _("The bank returned the refund of %(amount)s. We still owe it to you.")
    return Wording(
        _("Your refund did not go through"),
        [text % {"amount": format_money(amount, order.currency)}],
    )


def _sentences(status: str, order: Order) -> Iterator[str]:
    pickup = order.delivery == DeliveryKind.PICKUP
    match status:
        case Status.PAYMENT_PENDING if order.payment.under_review:
            yield _("Your payment is being reviewed")
            yield _(
                "Your card has been charged, and our payment provider checks the payment before "
                "we may hand over your books. That can take a day or two. Please do not order "
                "again."
            )
            yield _will_email(order)
        case Status.PAYMENT_PENDING if order.payment.fault:
            yield _("We cannot take your card payment at the moment")
            yield _(
                "The fault is ours, not your card's. We keep trying for a while, and you will be "
                "charged at most once."
            )
            yield f"{_holding(order)} {_will_email(order)}"
        case Status.PAYMENT_PENDING if order.payment.lacks_page:
            yield _("The payment page is not ready yet")
            yield _("Our payment provider has not answered. You have not been charged.")
            yield _holding(order)
        case Status.PAYMENT_PENDING:
            yield _("We are checking your payment")
            yield _(
                "We have no answer yet. Please do not order again: "
                "you will be charged at most once."
            )
            yield f"{_holding(order)} {_will_email(order)}"
        case Status.ACTION_REQUIRED if order.payment.hosted:
            yield _("We are waiting for your payment")
            yield _(
                "You pay on our payment provider's page. If you have just done so, we will hear "
                "of it shortly: you will be charged only once."
            )
            yield _holding(order)
        case Status.ACTION_REQUIRED:
            yield _("Please approve your payment")
            yield _("Your bank wants to check that it is you. Your card has not been charged.")
            yield _holding(order)
        case Status.AWAITING_TRANSFER:
            yield _("We are waiting for your transfer")
            text = _("Please transfer %(total)s, and give the reference exactly as shown.")
            yield text % {"total": format_money(order.total, order.currency)}
            yield _deadline(order)
            yield from _waiting_for(order)
        case Status.CONFIRMED:
            yield _("Your order is confirmed")
            if pickup:
                yield _("Thank you. We will let you know when your books are ready to collect.")
            else:
                yield _("Thank you. We will let you know when your parcel is on its way.")
            yield from _waiting_for(order)
            yield _payment_due(order)
        case Status.PACKED if pickup:
            yield _("Your books are ready to collect")
            yield _("Give your order number at the counter.")
            yield _payment_due(order)
            yield _deadline(order)
        case Status.PACKED:
            yield _("Your parcel is packed")
            yield _("It is waiting for the carrier.")
            yield _payment_due(order)
        case Status.SHIPPED:
            yield _("Your parcel is on its way")
            yield _("We have handed your books to the carrier.")
            yield _payment_due(order)
        case Status.COLLECTED:
            yield _("You have collected your books")
            yield _("Thank you for coming by. We hope that you enjoy them.")
        case Status.CANCELLED:
            yield _("Your order is cancelled")
            yield _why_cancelled(order)
            yield from _money_of_cancelled(order)


def _way_to_pay(status: str, order: Order) -> str:
    if status == Status.ACTION_REQUIRED and not order.payment.hosted:
        return _("Approve the payment")
    unopened = status == Status.PAYMENT_PENDING and order.payment.lacks_page
    return _("Go to the payment page") if unopened or status == Status.ACTION_REQUIRED else ""


def _facts(status: str, order: Order, shop: Shop) -> list[Row]:
    if status == Status.AWAITING_TRANSFER:
        return [
            (_("Amount"), format_money(order.total, order.currency)),
            (_("Reference"), order.number),
            (_("Account"), shop.bank_details.strip() or _("Please ask the shop.")),
        ]
    if status == Status.PACKED and order.delivery == DeliveryKind.PICKUP:
        return [(_("Order number"), order.number)]
    return []


def _waiting_for(order: Order) -> Iterator[str]:
    lines = [line for line in order.read_lines() if line.awaited]
    yield from (release_notice(line.title, line.release_date) for line in lines)
    if lines:
        yield _(
            "The whole order waits until all its books are here. We will email you if a date "
            "changes, and you can cancel on your order's page."
        )


def _holding(order: Order) -> str:
    if order.holds_stock:
        return _("We hold your books for a short while.")
    return _(
        "Your books are reserved only once the payment is through. "
        "If they sell out first, we will refund you."
    )


def _will_email(order: Order) -> str:
    if is_silenced(order):
        return _("We will email you if the payment goes through.")
    return _("We will email you either way.")


def _deadline(order: Order) -> str:
    if not order.hold_until:
        return ""
    day = formats.date_format(timezone.localtime(order.hold_until), "j F Y")
    return _("We hold your books until the end of %(date)s.") % {"date": day}


def _payment_due(order: Order) -> str:
    if not order.to_collect:
        return ""
    if order.payment_method == PaymentMethod.CASH_ON_DELIVERY:
        text = _("You pay %(total)s in cash to the carrier, on delivery.")
    else:
        text = _("You pay %(total)s when you collect them.")
    return text % {"total": format_money(order.to_collect, order.currency)}


def _why_cancelled(order: Order) -> str:
    if order.cancel_reason in (CancelReason.DECLINED, CancelReason.PAYMENT_EXPIRED):
        return _why_card_failed(order)
    if order.cancel_reason == CancelReason.STAFF and hasattr(order, "pending_erasure"):
        return _("We are erasing your details, so the link to this order will soon stop working.")
    reasons: dict[str, str] = {
        CancelReason.LAPSED: _why_lapsed(order),
        CancelReason.REPLACED: _("You went back to checkout without finishing the card payment."),
        CancelReason.BUYER: _("We cancelled it as you asked."),
        CancelReason.STAFF: _("We had to cancel it. Please get in touch if this is a surprise."),
        CancelReason.REFUNDED: _("We cancelled it to give you your money back."),
        CancelReason.RETURNED: _("The parcel came back to us undelivered."),
        CancelReason.SOLD_OUT: _("A book sold out while you were paying. We are sorry."),
    }
    return reasons.get(order.cancel_reason, "")


def _why_card_failed(order: Order) -> str:
    payment = order.payment
    if payment.decline_code == "authentication_failed":
        return _("The payment was not approved in your bank's security check.")
    if payment.decline_code == "rejected_in_review":
        return _("Our payment provider did not approve the payment.")
    if payment.decline_code == "unknown_token":
        return _("Our payment provider did not recognise the card's details.")
    if order.cancel_reason == CancelReason.DECLINED:
        return _("Your bank declined the card.")
    if payment.fault:
        return _("We could not take card payments. The fault was ours, not your card's.")
    if not payment.intent_id:
        return _("We could not reach our payment provider. Your card was not at fault.")
    return _("The card payment was not completed in time.")


def _why_lapsed(order: Order) -> str:
    if not order.confirmed_at:
        return _("We had not received your transfer by the last day.")
    if order.packed_at and order.delivery == DeliveryKind.PICKUP:
        return _("The books were not collected by the last day.")
    # No order lapses like this any more, but stored ones did.
    return _("We did not get your books ready in time. We are sorry.")


def _money_of_cancelled(order: Order) -> Iterator[str]:
    if not order.paid_at:
        if order.payment_method == PaymentMethod.BANK_TRANSFER:
            yield _("If you have already sent the money, we will return it when it arrives.")
        elif _card_was_charged(order):
            yield _("What your card was charged goes back to it after the provider's review.")
        else:
            yield _("You have not been charged.")
        return
    if order.cancelled_at and order.paid_at > order.cancelled_at:
        yield _("Your payment reached us after the order was cancelled, and it stays cancelled.")
    if order.refunded == order.total:
        yield _("We have refunded all that you paid.")
    elif order.is_disputed():
        yield _("You have disputed the payment with your bank, which decides about the money.")
    else:
        yield _will_refund(order, order.total - order.refunded)


def _card_was_charged(order: Order) -> bool:
    payment = getattr(order, "payment", None)
    if payment is None:
        return False
    return bool(payment.under_review or payment.decline_code == "rejected_in_review")


def _will_refund(order: Order, amount: int) -> str:
    text = _("We will refund %(amount)s, and email you when it is done.")
    return text % {"amount": format_money(amount, order.currency)}
