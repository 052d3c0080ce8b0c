"""Which books are running out. Each is announced at once, and listed for staff the next morning."""

from collections.abc import Collection
from datetime import datetime, time, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

import outbox
from ordering import events
from ordering.accounting.models import LowStockNotice
from ordering.catalog.models import Book
from ordering.shop.models import Shop

REMIND_AFTER = timedelta(days=7)
LIST_AT = time(7)


def note_sale(skus: Collection[str]) -> None:
    """Call it in a transaction, for books that were sold online or at the counter."""
    level = Shop.current().low_stock_at
    if level is None:
        return
    now = timezone.now()
    books = Book.objects.filter(sku__in=skus)
    # A book that was restocked, or reported long ago, may be reported afresh.
    LowStockNotice.objects.filter(book__in=books.filter(stock__gt=level)).delete()
    told = LowStockNotice.objects.filter(sent_at__gt=now - REMIND_AFTER).values("book")
    for book in books.filter(stock__lte=level).exclude(pk__in=told):
        if not book.on_preorder:  # which has yet to have any stock
            LowStockNotice.objects.update_or_create({"sent_at": now, "mailed": False}, book=book)
            outbox.publish(events.StockLow(sku=book.sku, title=book.title, available=book.stock))
            outbox.publish(events.ListLowStock(), at=_next_list(now))


@transaction.atomic
def put_on_next_list(sku: str) -> None:
    if LowStockNotice.objects.filter(book__sku=sku).update(mailed=False):
        outbox.publish(events.ListLowStock(), at=_next_list(timezone.now()))


def _next_list(after: datetime) -> datetime:
    now = timezone.localtime(after)
    day = now.date() + timedelta(days=now.time() >= LIST_AT)
    return datetime.combine(day, LIST_AT, now.tzinfo)


def due() -> QuerySet[LowStockNotice]:
    """The notices that belong on this morning's list."""
    morning = _next_list(timezone.now()) - timedelta(days=1)
    return LowStockNotice.objects.filter(mailed=False, sent_at__lt=morning)


def still_low(notices: QuerySet[LowStockNotice], shop: Shop) -> list[Book]:
    if shop.low_stock_at is None:
        return []
    books = Book.objects.filter(pk__in=notices.values("book"), stock__lte=shop.low_stock_at)
    return list(books.defer("description").order_by("stock", "sort_title"))
