from django.db.models import QuerySet
from django.utils import timezone

from ordering.fraud.models import Flag
from ordering.orders.models import UNFINISHED, Order


def open_flags() -> QuerySet[Flag]:
    return Flag.objects.filter(cleared_at=None)


def flagged() -> QuerySet[Order]:
    """Orders still in the shop that have a flag which nobody has cleared."""
    orders = Order.objects.filter(pk__in=open_flags().values("order"))
    return orders.filter(status__in=UNFINISHED).order_by("placed_at")


def clear_flags(order: Order, *, by: str) -> int:
    return open_flags().filter(order=order).update(cleared_at=timezone.now(), cleared_by=by)
