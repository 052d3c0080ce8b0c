"""Lists of editions, each shown by the offer that leads it. Those that are sold out come last."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.db import connection, models
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ordering import rows
from ordering.catalog.browse import stored
from ordering.catalog.browse.offers import IN_STOCK, PRICE
from ordering.catalog.categories import as_text, parse
from ordering.catalog.models import Book
from ordering.catalog.search.matching import matches
from ordering.catalog.search.words import fold

PER_PAGE = 24


class Sort(models.TextChoices):
    TITLE = "title", _("Title, A to Z")
    NEWEST = "newest", _("Newest first")
    CHEAPEST = "price", _("Lowest price")
    DEAREST = "-price", _("Highest price")


ORDERS = {
    Sort.TITLE: "sort_title, id",
    Sort.NEWEST: "id DESC",
    Sort.CHEAPEST: "cost, id",
    Sort.DEAREST: "cost DESC NULLS LAST, id",
}
# An edition costs what its cheapest offer in stock does, and is sold out if it has none.
EDITIONS = f"""
SELECT id, edition, sort_title, categories, coalesce(lowest, {PRICE}) AS cost,
       lowest IS NULL AS sold_out
FROM catalog_book book, LATERAL (
    SELECT least(CASE WHEN {IN_STOCK} THEN {PRICE} END, (
        SELECT min({PRICE}) FROM catalog_book
        WHERE edition = book.edition AND NOT leads AND {IN_STOCK}
    )) AS lowest OFFSET 0  -- or PostgreSQL would work it out for each use
) offers
WHERE listed AND leads
"""
LIST = f"""
SELECT ARRAY(
    SELECT id FROM ({EDITIONS}) book {{join}} WHERE {{where}}
    ORDER BY sold_out, {{order}}
)
"""
IN_CATEGORY = "categories @> %(paths)s::text[]"
BY_AUTHOR = "id IN (SELECT book_id FROM catalog_searchentry WHERE author_keys @> %(keys)s::text[])"
CHOSEN = "JOIN unnest(%(editions)s::text[]) WITH ORDINALITY chosen (edition, place) USING (edition)"
# A stored list is named by its order, its author's key and its category, with bars between them.
STORE = f"""
WITH book AS MATERIALIZED ({EDITIONS}), member AS (
    SELECT '|' AS list, id, sort_title, cost, sold_out FROM book
    UNION ALL
    SELECT '|' || path, id, sort_title, cost, sold_out FROM book, unnest(categories) path
    WHERE path = ANY(%(categories)s)
    UNION ALL
    SELECT key || '|', id, sort_title, cost, sold_out
    FROM unnest(%(authors)s::text[]) key
    JOIN catalog_searchentry ON author_keys @> ARRAY[key] JOIN book ON id = book_id
), lists AS (
    SELECT list COLLATE "C", count(*) AS size, count(*) FILTER (WHERE NOT sold_out) AS in_stock,
    {", ".join(f'array_agg(id ORDER BY sold_out, {by}) "{sort}"' for sort, by in ORDERS.items())}
    FROM member GROUP BY 1
)
INSERT INTO catalog_storedlist (name, size, in_stock, items)
SELECT sort || '|' || list, size, in_stock, ids::text[] FROM lists,
    LATERAL (VALUES {", ".join(f'''('{sort}', "{sort}")''' for sort in Sort)}) sorted (sort, ids)
"""


def listed() -> QuerySet[Book]:
    return Book.objects.filter(listed=True)


def editions() -> QuerySet[Book]:
    return listed().filter(leads=True)


def browse(
    *,
    query: str = "",
    category: str = "",
    author: str = "",
    sort: Sort | None = None,
    in_stock: bool = False,
    page: int | str | None = 1,
    per_page: int = PER_PAGE,
) -> Page[Book]:
    """One page of the matches of `query`, or else of an author, a category or the whole shop.

    Without `sort`, matches come best first and others by title.
    """
    found: Sequence[int]
    if query:
        found = ids_of(list(matches(query).values()), sort=sort, in_stock=in_stock)
    else:
        found = ids(category=category, author=author, sort=sort or Sort.TITLE, in_stock=in_stock)
    return _page(found, page, per_page)


def search(query: str, *, page: int | str | None = 1, per_page: int = PER_PAGE) -> Page[Book]:
    """Every offer that matches, best first. An empty query gives them all, by title alone."""
    if query.strip():
        return _page(list(matches(query)), page, per_page)
    return _page(listed().order_by("sort_title", "id").values_list("id", flat=True), page, per_page)


def ids(
    *, category: str = "", author: str = "", sort: Sort, in_stock: bool = False
) -> Sequence[int]:
    paths, key = [] if "\0" in category else parse(category), fold(author)[:200]
    if (category and not paths) or (author and not key):
        return []
    ready = stored.find(f"{sort}|{key}|{as_text(paths)}", int, in_stock=in_stock)
    if ready is not None:
        return ready
    where = [condition for condition, wanted in ((IN_CATEGORY, paths), (BY_AUTHOR, key)) if wanted]
    return _list(ORDERS[sort], in_stock, where=where, paths=paths, keys=[key])


def ids_of(editions: list[str], *, sort: Sort | None = None, in_stock: bool = False) -> list[int]:
    """Without `sort`, they keep their order, but for those that are sold out."""
    order = ORDERS[sort] if sort else "place"
    return _list(order, in_stock, join=CHOSEN, editions=list(dict.fromkeys(editions)))


def load(ids: Sequence[int]) -> list[Book]:
    """In this order, without any that has been hidden or deleted."""
    found = rows.select(Book, "WHERE id = ANY(%s::bigint[]) AND listed", list(ids))
    books = {book.pk: book for book in found}
    return [books[id] for id in ids if id in books]


def store(*, categories: list[str], authors: list[str]) -> None:
    """The whole shop, these categories and the authors with these keys, in every order."""
    with connection.cursor() as cursor:
        names = {"categories": categories, "authors": authors}
        cursor.execute(STORE, {"today": timezone.localdate(), **names})


def _list(
    order: str, in_stock: bool, *, join: str = "", where: Sequence[str] = (), **parameters: Any
) -> list[int]:
    conditions = " AND ".join(["NOT sold_out" if in_stock else "true", *where])
    with connection.cursor() as cursor:
        sql = LIST.format(join=join, where=conditions, order=order)
        cursor.execute(sql, {"today": timezone.localdate(), **parameters})
        return list(cursor.fetchall()[0][0])


def _page(ids: Any, number: int | str | None, per_page: int) -> Page[Book]:
    """A page number that makes no sense gives the nearest page."""
    page: Page[Any] = Paginator(ids, per_page).get_page(number)
    page.object_list = load(list(page.object_list))
    return page
