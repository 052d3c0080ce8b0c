"""Every way in which copies move.

    reserve      free -> held       an order is placed
                 quota -> awaited   or a pre-order
    hold_arrived free -> held       in place of awaited copies
    release      held -> free       an order is cancelled or lapses; a pre-order's quota comes back
    remove_held  held -> gone       it is shipped or collected
    restock      gone -> free       copies come back
    correct      free +/- n         a counter sale, a delivery, a damaged copy
    recount      free = shelf - held

Books are always locked in order of id, so two orders cannot deadlock over them. The columns'
constraints keep every count from going below zero.
"""

from collections.abc import Collection, Mapping
from datetime import date
from itertools import starmap
from typing import Any, NamedTuple

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from ordering.catalog.models import MAX_COPIES, Book, StockChange

# What an order needs to know of a book. In the model's order, as `from_db` wants them.
SOLD = [
    field.attname
    for field in Book._meta.concrete_fields
    if field.name in {"id", "sku", "title", "weight", "condition", "condition_note", "goods"}
    or field.name in {"price", "sale_price", "sale_from", "sale_until", "release_date"}
]
# As `Book.on_preorder` and `Book.available`.
ON_PREORDER = "coalesce(release_date > %(today)s AND preorder_quota IS NOT NULL, false)"
AVAILABLE = f"""
greatest(CASE WHEN {ON_PREORDER} THEN preorder_quota - preordered ELSE stock - awaited END, 0)
"""
# The new counts come from `locked`, which has waited for other writers. `book` is still the row
# as it was when the statement began, and PostgreSQL would check constraints against that.
RESERVE = f"""
WITH locked AS MATERIALIZED (
    SELECT {", ".join(SOLD)}, stock, held, preordered, awaited,
           {ON_PREORDER} AS ahead, {AVAILABLE} AS available,
           (%(quantities)s::int[])[array_position(%(skus)s::text[], sku::text)] AS quantity
    FROM catalog_book
    WHERE sku = ANY(%(skus)s::text[]) AND listed AND price IS NOT NULL
    ORDER BY id FOR NO KEY UPDATE
), taken AS (
    UPDATE catalog_book book
    SET stock = locked.stock - quantity * (NOT ahead)::int,
        held = locked.held + quantity * (NOT ahead)::int,
        preordered = locked.preordered + quantity * ahead::int,
        awaited = locked.awaited + quantity * ahead::int
    FROM locked
    WHERE book.id = locked.id
      AND (SELECT count(*) FROM locked WHERE available >= quantity) = %(lines)s
)
SELECT quantity, available - quantity, ahead, {", ".join(SOLD)} FROM locked
"""
# One row needs no locking order, and this takes half the time of RESERVE.
RESERVE_ONE = f"""
UPDATE catalog_book SET stock = stock - %(quantity)s, held = held + %(quantity)s
WHERE sku = %(sku)s AND listed AND price IS NOT NULL
  AND NOT {ON_PREORDER} AND stock - awaited >= %(quantity)s
RETURNING %(quantity)s, stock - awaited, false, {", ".join(SOLD)}
"""
MOVE = """
WITH locked AS MATERIALIZED (
    SELECT id, stock, held, preordered, awaited, array_position(%(ids)s::bigint[], id) AS at
    FROM catalog_book WHERE id = ANY(%(ids)s::bigint[]) ORDER BY id FOR NO KEY UPDATE
)
UPDATE catalog_book book
SET stock = locked.stock + (%(stock)s::int[])[at],
    held = locked.held + (%(held)s::int[])[at],
    preordered = locked.preordered + (%(preordered)s::int[])[at],
    awaited = locked.awaited + (%(awaited)s::int[])[at]
FROM locked WHERE book.id = locked.id
RETURNING book.id, book.stock
"""


class Move(NamedTuple):
    """What is added to each of a book's counts."""

    stock: int = 0
    held: int = 0
    preordered: int = 0
    awaited: int = 0


class Reserved(NamedTuple):
    book_id: int
    sku: str
    title: str
    price: int  # the sale price, if that holds today
    quantity: int
    left: int  # copies that can be ordered after this reservation
    weight: int | None
    goods: str
    condition: str
    condition_note: str
    due: date | None  # the release date, if these copies were taken from the pre-order quota


def _reserved(quantity: int, left: int, ahead: bool, *columns: Any) -> Reserved:
    book = Book.from_db(None, SOLD, columns)
    return Reserved(
        book.pk,
        book.sku,
        book.title,
        book.current_price or 0,
        quantity,
        left,
        book.weight,
        book.goods,
        book.condition,
        book.condition_note,
        book.release_date if ahead else None,
    )


class NotForSale(Exception):
    """These SKUs are unknown, hidden or have no price."""

    def __init__(self, skus: list[str]) -> None:
        super().__init__(f"Not for sale: {', '.join(skus)}")
        self.skus = skus


class OutOfStock(Exception):
    """`available` has the free copies of each SKU that fell short, and `titles` its title."""

    def __init__(self, available: dict[str, int], titles: dict[str, str]) -> None:
        super().__init__(f"Too few copies of: {', '.join(available)}")
        self.available = available
        self.titles = titles


class CorrectionRefused(Exception):
    """Its text is for the person who made the correction."""


def reserve(quantities: Mapping[str, int]) -> list[Reserved]:
    """Hold copies, given by SKU, in one statement: all of them or none. Keeps the lines' order."""
    _require_positive(quantities)
    today = timezone.localdate()
    with connection.cursor() as cursor:
        if len(quantities) == 1:
            [(sku, quantity)] = quantities.items()
            cursor.execute(RESERVE_ONE, {"sku": sku, "quantity": quantity, "today": today})
            if row := cursor.fetchone():
                return [_reserved(*row)]
            # It is a pre-order, or it cannot be had and RESERVE finds out why.
        cursor.execute(
            RESERVE,
            {
                "skus": list(quantities),
                "quantities": list(quantities.values()),
                "lines": len(quantities),
                "today": today,
            },
        )
        found = {line.sku: line for line in starmap(_reserved, cursor.fetchall())}
    if missing := [sku for sku in quantities if sku not in found]:
        raise NotForSale(missing)
    lines = [found[sku] for sku in quantities]
    if short := [line for line in lines if line.left < 0]:
        raise OutOfStock(
            {line.sku: line.left + line.quantity for line in short},
            {line.sku: line.title for line in short},
        )
    return lines


def hold_arrived(book_id: int, copies: int) -> bool:
    """Hold copies that a pre-order was waiting for. False if there are too few."""
    enough = Book.objects.filter(pk=book_id, stock__gte=copies)
    return bool(
        enough.update(
            stock=F("stock") - copies, held=F("held") + copies, awaited=F("awaited") - copies
        )
    )


def release(
    quantities: Mapping[int, int],
    *,
    awaited: Collection[int] = (),
    arrived: Collection[int] = (),
    write_off_as: str = "",
) -> None:
    """Put reserved copies, given by book id, back on sale.

    `awaited` and `arrived` are the books among them that were pre-ordered. With `write_off_as`, a
    reason for the history, the copies that were held are gone instead.
    """
    _require_positive(quantities)
    moves, gone = {}, {}
    for id, copies in quantities.items():
        if id in awaited:
            moves[id] = Move(preordered=-copies, awaited=-copies)
        elif write_off_as:
            moves[id], gone[id] = Move(held=-copies), -copies
        else:
            moves[id] = Move(stock=copies, held=-copies, preordered=-copies if id in arrived else 0)
    _record(gone, _move(moves), write_off_as)


def remove_held(quantities: Mapping[int, int]) -> None:
    """Record that held copies, given by book id, have left the shop."""
    _require_positive(quantities)
    _move({id: Move(held=-copies) for id, copies in quantities.items()})


def restock(quantities: Mapping[int, int], *, reason: str, by: str = "") -> None:
    """Put copies that had left the shop, given by book id, back on sale."""
    _require_positive(quantities)
    with transaction.atomic(savepoint=False):
        free = _move({id: Move(stock=copies) for id, copies in quantities.items()})
        _record(quantities, free, reason, by)


@transaction.atomic
def correct(book_id: int, *, change: int, reason: str, by: str) -> StockChange:
    """Add or take away free copies. Copies held for online orders cannot be taken."""
    book = _lock(book_id)
    after = book.stock + change
    if after < 0:
        text = _("Copies free to sell: only %(free)s.")
        if book.held:
            text += " " + _("Another %(held)s must stay for online orders.")
        raise CorrectionRefused(text % {"free": book.stock, "held": book.held})
    if change > 0 and after > MAX_COPIES:
        raise CorrectionRefused(
            _("A book can have at most %(most)s copies.") % {"most": intcomma(MAX_COPIES)}
        )
    Book.objects.filter(pk=book_id).update(stock=after)
    return StockChange.objects.create(
        book=book, change=change, stock_after=after, reason=reason, by=by
    )


@transaction.atomic
def recount(book_id: int, *, on_shelf: int, reason: str, by: str) -> StockChange:
    """Set the stock from a count of all copies on the premises, held ones included."""
    book = _lock(book_id)
    if on_shelf < book.held:
        raise CorrectionRefused(
            _(
                "Online orders hold %(held)s of this book, more than you counted. "
                "Find the missing copies, or cancel an order first."
            )
            % {"held": book.held}
        )
    Book.objects.filter(pk=book_id).update(times_counted=book.times_counted + 1)
    return correct(book_id, change=on_shelf - book.held - book.stock, reason=reason, by=by)


def _lock(book_id: int) -> Book:
    return Book.objects.select_for_update(no_key=True).get(pk=book_id)


def _move(moves: Mapping[int, Move]) -> dict[int, int]:
    """Returns each book's free copies."""
    counts = {name: [getattr(move, name) for move in moves.values()] for name in Move._fields}
    with connection.cursor() as cursor:
        cursor.execute(MOVE, {"ids": list(moves), **counts})
        return dict(cursor.fetchall())


def _record(changes: Mapping[int, int], free: Mapping[int, int], reason: str, by: str = "") -> None:
    StockChange.objects.bulk_create(
        StockChange(book_id=id, change=change, stock_after=free[id], reason=reason, by=by)
        for id, change in changes.items()
    )


def _require_positive(quantities: Mapping[Any, int]) -> None:
    if any(quantity < 1 for quantity in quantities.values()):
        raise ValueError("A quantity must be at least 1.")
