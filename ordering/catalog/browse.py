"""The shop's shelves: all books, one category or one author, in title order."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from django.core.cache import cache
from django.core.paginator import Page, Paginator
from django.db import connection
from django.db.models import QuerySet

from ordering.catalog.categories import parse, tree_order
from ordering.catalog.models import Book, can_be_ordered, current_price
from ordering.catalog.search.matching import matches
from ordering.catalog.search.words import fold

PER_PAGE = 24
# Counting the categories reads every book. Past this size a process does it once a minute.
COUNTED_AT_ONCE, COUNTS_KEPT_SECONDS = 5000, 60

CATEGORIES = """
SELECT path, count(*) FROM catalog_book, unnest(categories) path WHERE listed AND leads GROUP BY 1
"""
AUTHORS = """
SELECT min(name COLLATE "C"), count(*)
FROM catalog_searchentry, unnest(author_names, author_keys) AS author(name, key)
WHERE key <> '' AND starts_with(key, %s)
  AND NOT EXISTS (SELECT FROM catalog_book WHERE id = book_id AND NOT (listed AND leads))
GROUP BY key COLLATE "C" ORDER BY key COLLATE "C"
"""


def listed() -> QuerySet[Book]:
    return Book.objects.filter(listed=True)


def editions() -> QuerySet[Book]:
    """Each edition once, as the offer that leads it."""
    return listed().filter(leads=True)


def browse(
    *,
    category: str = "",
    author: str = "",
    page: int | str | None = 1,
    per_page: int = PER_PAGE,
    every_offer: bool = False,
) -> Page[Book]:
    """One page of editions. A page number that makes no sense gives the nearest page."""
    books = (listed() if every_offer else editions()).order_by("sort_title", "id")
    if category:
        paths = category.isprintable() and parse(category)
        books = books.filter(categories__contains=paths) if paths else books.none()
    if author:
        books = books.filter(entry__author_keys__contains=[fold(author)[:200]])
    return Paginator(books, per_page).get_page(page)


def search(
    query: str, *, page: int | str | None = 1, per_page: int = PER_PAGE, every_offer: bool = False
) -> Page[Book]:
    """One page of the editions that match, best first. An empty query matches them all."""
    if not query.strip():
        return browse(page=page, per_page=per_page, every_offer=every_offer)
    best: dict[int | str, int] = {}
    for id, edition in matches(query).items():
        best.setdefault(id if every_offer else edition, id)
    found: Page[Any] = Paginator(list(best.values()), per_page).get_page(page)
    books = Book.objects.in_bulk(found.object_list)
    found.object_list = [books[id] for id in found if id in books]
    return found


def with_offers(books: Sequence[Book]) -> list[tuple[Book, list[Book]]]:
    """Each book with the cheapest new and used offers that can be ordered, or else itself."""
    wanted = Book.objects.filter(can_be_ordered(), edition__in=[book.edition for book in books])
    cheapest: defaultdict[str, dict[bool, Book]] = defaultdict(dict)
    for offer in wanted.defer("description").order_by(current_price(), "id"):
        cheapest[offer.edition].setdefault(offer.used, offer)
    return [
        (book, sorted(cheapest[book.edition].values(), key=attrgetter("used")) or [book])
        for book in books
    ]


def categories() -> list[tuple[str, int]]:
    """Each category's path with its number of editions, each followed by those inside it."""
    counts: list[tuple[str, int]] | None = cache.get(__name__)
    if counts is None:
        with connection.cursor() as cursor:
            cursor.execute(CATEGORIES)
            counts = sorted(cursor.fetchall(), key=lambda row: tree_order(row[0]))
        if sum(books for _path, books in counts) > COUNTED_AT_ONCE:
            cache.set(__name__, counts, COUNTS_KEPT_SECONDS)
    return counts


def authors(initial: str = "") -> list[tuple[str, int]]:
    """Each author whose name starts so, with their number of books, by name."""
    with connection.cursor() as cursor:
        cursor.execute(AUTHORS, [fold(initial)])
        found: list[tuple[str, int]] = cursor.fetchall()
    return found
