"""Watch every order, and flag those that deserve a second look."""

from datetime import timedelta

from django.db.models import Q

import outbox
from ordering import events
from ordering.fraud.models import Flag
from ordering.orders.models import CancelReason, Order

DECLINES = 3
WITHIN = timedelta(hours=1)


@outbox.consumer("review.flags", topic="order.#", concurrency=1, linger=True)
def flag_order(event: events.OrderEvent) -> None:
    if not isinstance(event, events.OrderConfirmed | events.OrderAwaitingTransfer):
        return
    order = Order.objects.only("client", "mailbox", "placed_at").get(number=event.number)
    reasons = {
        Flag.Reason.HIGH_VALUE: event.value == "high",
        Flag.Reason.REPEATED_DECLINES: _declines_before(order) >= DECLINES,
    }
    Flag.objects.bulk_create(
        [Flag(order=order, reason=reason) for reason, holds in reasons.items() if holds],
        ignore_conflicts=True,
    )


def _declines_before(order: Order) -> int:
    return Order.objects.filter(
        Q(client=order.client) | Q(mailbox=order.mailbox),
        erased_at=None,
        cancel_reason=CancelReason.DECLINED,
        placed_at__range=(order.placed_at - WITHIN, order.placed_at),
    ).count()
