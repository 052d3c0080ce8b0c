"""Keep the pack list. Express orders have a queue of their own, so no backlog delays them."""

from datetime import timedelta

import outbox
from ordering import events
from ordering.orders.models import Order
from ordering.shipping.models import Parcel

PackListEvent = (
    events.OrderConfirmed
    | events.OrderPacked
    | events.OrderShipped
    | events.OrderCollected
    | events.OrderCancelled
)


def _topics(*deliveries: str) -> tuple[str, ...]:
    steps = ("confirmed", "packed", "shipped", "collected", "cancelled")
    return tuple(f"order.{step}.{delivery}.*" for step in steps for delivery in deliveries)


@outbox.consumer(
    "shipping.express", topic=_topics("express"), concurrency=1, alert_after=timedelta(minutes=2)
)
def list_express(event: PackListEvent) -> None:
    _keep_list(event)


@outbox.consumer(
    "shipping.standard", topic=_topics("standard", "pickup"), concurrency=1, linger=True
)
def list_standard(event: PackListEvent) -> None:
    _keep_list(event)


def _keep_list(event: PackListEvent) -> None:
    if isinstance(event, events.OrderConfirmed):
        order_id = Order.objects.values_list("pk", flat=True).get(number=event.number)
        parcel = Parcel(order_id=order_id, express=event.delivery == "express")
        Parcel.objects.bulk_create([parcel], ignore_conflicts=True)
    else:
        Parcel.objects.filter(order__number=event.number).delete()
