"""Changing the prices of many books at once."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import BigIntegerField, Count, DecimalField, F, Q, QuerySet, Sum, Value
from django.db.models.functions import Cast, Round

from ordering.catalog.editing.books import locked
from ordering.catalog.models import MAX_PRICE, Book


@dataclass(frozen=True)
class Change:
    """The regular price times `factor`, plus `amount`, becomes the regular or the sale price."""

    factor: Decimal = Decimal(1)
    amount: int = 0
    sale: bool = False
    sale_from: date | None = None
    sale_until: date | None = None

    @property
    def new_price(self) -> Any:
        scaled = Round(F("price") * Value(self.factor), output_field=DecimalField())
        return Cast(scaled, BigIntegerField()) + self.amount


def changed_by(change: Change, books: QuerySet[Book]) -> QuerySet[Book]:
    """With their `new_price`. No book becomes free, and a sale price is below the regular one."""
    possible = Q(new_price__gt=0, new_price__lte=MAX_PRICE)
    if change.sale:
        possible &= Q(new_price__lt=F("price"))
    return books.annotate(new_price=change.new_price).filter(possible)


def state_of(books: QuerySet[Book]) -> str:
    """Differs after a change of the selection or of its regular prices."""
    return str(list(books.aggregate(Count("id"), Sum("id"), Sum("price")).values()))


@transaction.atomic
def apply(change: Change, books: QuerySet[Book], *, previewed: str) -> int | None:
    """Returns how many changed, or None if `state_of(books)` is no longer `previewed`.

    That is what keeps a form that is sent twice from raising the prices twice.
    """
    locked(books)
    if state_of(books) != previewed:
        return None
    chosen = Book.objects.filter(pk__in=changed_by(change, books).values("pk"))
    if change.sale:
        dates = {"sale_from": change.sale_from, "sale_until": change.sale_until}
        return chosen.update(sale_price=change.new_price, **dates)
    return chosen.update(price=change.new_price)


@transaction.atomic
def end_sale(books: QuerySet[Book]) -> int:
    on_sale = books.exclude(sale_price=None)
    return locked(on_sale).update(sale_price=None, sale_from=None, sale_until=None)
