"""Forget a buyer and keep the amounts."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

import outbox
from ordering import events
from ordering.fulfilment import steps
from ordering.fulfilment.models import Note, PendingErasure, Return
from ordering.invoicing.models import BillingDetails
from ordering.legal.pages import erase_details
from ordering.orders import digests
from ordering.orders.contact import stored_email
from ordering.orders.errors import StepRefused
from ordering.orders.models import FINISHED, Order, RateLimitCounter, mailbox_of, new_token
from ordering.orders.notices import BUYERS_MAIL
from ordering.orders.states import change
from ordering.orders.transactions import atomic_with_retry
from outbox.operations import erase_failures, erase_fields, erase_unreadable, is_waiting

PERSONAL = (
    *("name", "email", "mailbox", "phone", "client", "fingerprint"),
    *("line1", "line2", "city", "region", "postcode"),
    *("carrier", "tracking_number", "tracking_url"),
)
NUMBERS_PER_EVENT = 500
# How long an email that cannot be sent may put off an erasure.
TIME_TO_TELL = timedelta(days=3)


def orders_to_erase(buyer: str) -> QuerySet[Order]:
    """All that reach the inbox of this address, whatever their +tag, or the one with this number.

    A number stands only for an order without an address.
    """
    if "@" in (email := stored_email(buyer)):
        return Order.objects.filter(mailbox=mailbox_of(email))
    return Order.objects.filter(number=email.upper(), email="", erased_at=None)


def erase_buyer(email: str, *, cancel_open: bool = False) -> list[str]:
    """Erase the buyer from all their orders, revoke the links, and return the orders' numbers.

    An open order cannot be delivered without its buyer, so it raises StepRefused, unless
    `cancel_open` allows cancelling and refunding it. An order that still needs its buyer is left
    to `finish_erasures`. The country stays, for the tax records.
    """
    orders = orders_to_erase(email)
    if cancel_open:
        for order in orders.exclude(status__in=FINISHED):
            steps.cancel(order)
    return _erase_or_defer(orders)


def finish_erasures() -> int:
    """Counts the orders that no longer needed their buyers."""
    pending = Order.objects.filter(pending_erasure__isnull=False)
    ready = [order.pk for order in pending if not _needs_buyer(order)]
    return len(_erase_or_defer(pending.filter(pk__in=ready))) if ready else 0


def owed(order: Order) -> int:
    """Refunds that have yet to reach the buyer."""
    return min(order.refunds.owed(), order.total - order.refunded)


def _needs_buyer(order: Order) -> bool:
    """To pay them back, or to tell them of a cancellation or a refund."""
    if owed(order) or order.returns.open().exists():
        return True
    latest = order.history()[-1]
    is_news = latest.kind in ("cancelled", "refunded") and latest.at > timezone.now() - TIME_TO_TELL
    return is_news and is_waiting(BUYERS_MAIL, order.number)


@atomic_with_retry
def _erase_or_defer(chosen: QuerySet[Order]) -> list[str]:
    orders = list(chosen.select_for_update(of=["self"]).order_by("pk"))
    if still_open := [order.number for order in orders if order.status not in FINISHED]:
        raise StepRefused(
            _("Finish or cancel this buyer's open orders first: %(numbers)s.")
            % {"numbers": ", ".join(still_open)}
        )
    later = [order for order in orders if _needs_buyer(order)]
    PendingErasure.objects.filter(order__in=orders).delete()
    PendingErasure.objects.bulk_create(PendingErasure(order=order) for order in later)
    _erase([order for order in orders if order not in later])
    return [order.number for order in orders]


def _erase(orders: list[Order]) -> None:
    subjects = [
        each for order in orders for each in (digests.address_of(order.email), order.client)
    ]
    RateLimitCounter.objects.filter(subject__in=subjects).delete()
    Note.objects.filter(order__in=orders).delete()
    Return.objects.filter(order__in=orders).update(message="")
    blank = dict.fromkeys(PERSONAL, "")
    for order in orders:
        change(order, **blank, sms=False, token=new_token(), erased_at=timezone.now())
    numbers = [order.number for order in orders]
    BillingDetails.objects.filter(order__in=orders).delete()
    erase_details(orders)
    erase_failures(numbers)
    erase_tracking(numbers)
    erase_unreadable(numbers)
    for start in range(0, len(numbers), NUMBERS_PER_EVENT):
        outbox.publish(events.BuyerErased(numbers=numbers[start : start + NUMBERS_PER_EVENT]))


def erase_tracking(numbers: list[str]) -> None:
    """Blank what a warehouse's messages say of these orders' parcels."""
    blank = {"carrier": "", "tracking_number": ""}
    erase_fields(events.ParcelShipped, where="number", among=numbers, replace=blank)
