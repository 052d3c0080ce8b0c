"""Which books the front page shows. Each shelf has an edition once, and sold-out ones last."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from django.db import connection
from django.utils.translation import gettext as _

from ordering import rows
from ordering.catalog.browse import Sort, lists
from ordering.catalog.models import Book
from ordering.front_page.models import FrontPage, Shelf

ROW = 6  # books on a shelf that fills itself
MAX_PICKED = 24
# Best sellers are those of the latest orders, so a long history costs nothing.
LATEST_ORDERS = 500
# So many are looked at to fill a row with books that are in stock.
CANDIDATES = 60

PICKED = """
SELECT edition FROM front_page_shelf_books JOIN catalog_book book ON book.id = book_id
WHERE shelf_id = %s ORDER BY sort_title
"""
BEST_SELLERS = f"""
SELECT edition FROM (
    SELECT book_id, sum(quantity - dropped - restocked) AS copies FROM orders_orderline
    WHERE order_id = ANY(ARRAY(
        SELECT id FROM orders_order WHERE confirmed_at IS NOT NULL AND status <> 'cancelled'
        ORDER BY id DESC LIMIT %s
    ))
    GROUP BY book_id
) sold JOIN catalog_book ON id = book_id
WHERE copies > 0 GROUP BY edition ORDER BY sum(copies) DESC, edition LIMIT {CANDIDATES}
"""
NEW_ARRIVALS = f"""
SELECT edition FROM catalog_book WHERE listed AND leads ORDER BY id DESC LIMIT {CANDIDATES}
"""


class Shown(NamedTuple):
    title: str
    books: list[Book]
    more: str  # the query string of the list that goes on from it


def shelves(page: FrontPage, *, new_arrivals: bool) -> list[Shown]:
    """The owner's shelves, best sellers and new arrivals, without any that is empty."""
    found: list[tuple[str, Sequence[int], str]] = []
    for shelf in rows.select(Shelf, "ORDER BY position, id"):
        if shelf.category:
            newest = lists.ids(category=shelf.category, sort=Sort.NEWEST)[:ROW]
            found.append((str(shelf), newest, urlencode({"category": shelf.category})))
        else:
            found.append((str(shelf), _ids(PICKED, shelf.pk), ""))
    if page.best_sellers:
        found.append((_("Best sellers"), _ids(BEST_SELLERS, LATEST_ORDERS)[:ROW], ""))
    if page.new_arrivals and new_arrivals:
        found.append((_("New arrivals"), _ids(NEW_ARRIVALS)[:ROW], f"sort={Sort.NEWEST}"))
    loaded = {book.pk: book for book in lists.load([id for each in found for id in each[1]])}
    shown = [
        Shown(title, [loaded[id] for id in ids if id in loaded], more) for title, ids, more in found
    ]
    return [shelf for shelf in shown if shelf.books]


def _ids(query: str, *parameters: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return lists.ids_of([edition for (edition,) in cursor.fetchall()])
