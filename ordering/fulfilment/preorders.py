"""Keeps waiting orders in step with their books, however a book's stock or date was changed.

Nothing is lost between two runs: copies that orders wait for are not on sale meanwhile.
"""

from datetime import date

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from ordering import events
from ordering.catalog import stock
from ordering.orders.models import Order, OrderLine
from ordering.orders.states import announce, announce_if_complete, lock
from ordering.orders.transactions import atomic_with_retry


def hand_out_copies() -> int:
    """Oldest order first, and none is passed over for a smaller one. Counts the lines filled."""
    filled = 0
    arrived = OrderLine.objects.waiting().filter(book__stock__gt=0)
    for book_id in set(arrived.values_list("book_id", flat=True)):
        for line in arrived.filter(book=book_id).select_related("order").order_by("order_id"):
            if not _fill(line):
                break
            filled += 1
    return filled


@atomic_with_retry
def _fill(line: OrderLine) -> bool:
    """False if there are too few copies."""
    order = lock(line.order)
    waiting = order.lines.waiting().filter(pk=line.pk)
    if (now := waiting.first()) is None:  # cancelled, dropped or filled since it was listed
        return True
    if not stock.hold_arrived(line.book_id, now.awaited):
        return False
    waiting.update(awaited=0, arrived_at=timezone.now())
    announce_if_complete(order)
    return True


def announce_new_dates() -> int:
    """Counts the orders whose buyers are told."""
    return sum(map(_reschedule, Order.objects.filter(pk__in=_outdated().values("order"))))


def _outdated() -> QuerySet[OrderLine]:
    lines = OrderLine.objects.waiting().alias(told=Coalesce("release_date", date.max))
    return lines.exclude(told=Coalesce("book__release_date", date.max))


@atomic_with_retry
def _reschedule(order: Order) -> bool:
    order = lock(order)
    moved = list(_outdated().filter(order=order).values_list("pk", "book__release_date"))
    for pk, day in moved:
        order.lines.filter(pk=pk).update(release_date=day)
    if moved:
        announce(events.OrderRescheduled, order)
    return bool(moved)
