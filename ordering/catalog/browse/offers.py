"""An edition's new and used offers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from ordering import rows
from ordering.catalog.models import Book
from ordering.catalog.stock import AVAILABLE

MAX_OFFERS = 50  # on a book's page

# As `Book.current_price`, and as `Book.available` being above 0.
PRICE = """
CASE WHEN sale_price < price AND coalesce(sale_from <= %(today)s, true)
      AND coalesce(sale_until >= %(today)s, true) THEN sale_price ELSE price END
"""
IN_STOCK = f"listed AND price IS NOT NULL AND {AVAILABLE} > 0"

OF_BOOK = f"""
WHERE edition = (SELECT edition FROM catalog_book WHERE id = %(id)s AND listed)
  AND (id = %(id)s OR {IN_STOCK} OR listed AND leads AND condition = 'new')
ORDER BY id <> %(id)s, {PRICE} LIMIT {MAX_OFFERS}
"""
FURTHER = f"WHERE edition = ANY(%(editions)s) AND NOT leads AND {IN_STOCK}"


def of_book(id: int) -> list[Book]:
    """This book if it is listed, then its edition's other offers but the used copies now sold."""
    return _select(OF_BOOK, id=id)


def in_order(offers: list[Book]) -> list[Book]:
    """New before used, then cheapest first."""
    return sorted(offers, key=lambda offer: (offer.used, offer.current_price or 0, offer.pk))


def cheapest(books: Sequence[Book]) -> dict[int, list[Book]]:
    """For each book's id, the cheapest new and used offers that can be ordered, or else itself."""
    further = _select(FURTHER, editions=[book.edition for book in books]) if books else []
    found: defaultdict[str, dict[bool, Book]] = defaultdict(dict)
    for offer in in_order([book for book in books if book.available] + further):
        found[offer.edition].setdefault(offer.used, offer)
    return {book.pk: list(found[book.edition].values()) or [book] for book in books}


def _select(condition: str, **parameters: Any) -> list[Book]:
    return rows.select(Book, condition, today=timezone.localdate(), **parameters)
