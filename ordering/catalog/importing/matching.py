"""Which book of the catalogue a row is about."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import connection
from django.utils.translation import gettext as _

from ordering.catalog.importing.errors import BadRow
from ordering.catalog.importing.merging import DETAILS
from ordering.catalog.importing.reading.codes import MADE_UP
from ordering.catalog.importing.reading.rows import Values
from ordering.catalog.models import Condition, sort_title
from ordering.catalog.search.words import words

KNOWN = ("id", *DETAILS, "sort_title", "stock", "held", "counted", "counted_in", "times_counted")
STORED_AS = {"category": "array_to_string(categories, chr(10))"}
BOOKS = f"""
SELECT {", ".join(STORED_AS.get(name, name) for name in KNOWN)} FROM catalog_book
WHERE {{}} = ANY(string_to_array(%s, chr(10)))
"""


def key(row: Values) -> str:
    """The row's SKU, or what stands in for it."""
    return str(row.get("sku") or row["code"])


def by_isbn_alone(row: Values) -> bool:
    """As in a publisher's list, which knows nothing of the shop's used copies."""
    return "isbn" in row and row.keys().isdisjoint(("sku", "condition"))


class Existing:
    """The catalogue's books that a batch of rows may be about."""

    def __init__(self, rows: list[Values]) -> None:
        self.by_sku = _books_by("sku", map(key, rows))
        # A used copy that was given no SKU goes by its ISBN, which is also a new one's code.
        displaced = [row for row in rows if _is_new_beside(row, self.exact(row))]
        for row in displaced:
            row["code"] += "-NEW"
        self.by_sku |= _books_by("sku", map(key, displaced))
        others = [row for row in rows if key(row) not in self.by_sku]
        self.by_code = _books_by(
            "sku", (row["code"] for row in others if {"sku", "code"} <= {*row})
        )
        self.by_isbn = _books_by("isbn", (row["isbn"] for row in others if "isbn" in row))
        for row in others:
            if "title" in row:
                row["sort_title"] = sort_title(row["title"])
        self.by_title = _books_by("sort_title", (row.get("sort_title", "") for row in others))

    def exact(self, row: Values) -> Values | None:
        books = self.by_sku.get(key(row))
        return books[0] if books else None

    def namesakes(self, row: Values) -> list[Values]:
        return self.by_title.get(row.get("sort_title", ""), [])

    def lookalikes(self, row: Values) -> list[Values]:
        """The books that the row may be about, though they go by another SKU."""
        by_code = self.by_code.get(row.get("code", ""), [])
        books = [*self.by_isbn.get(row.get("isbn", ""), []), *self.namesakes(row)]
        return by_code or list({book["id"]: book for book in books if _may_be(row, book)}.values())


def likeliest(row: Values, books: list[Values]) -> Values | None:
    def rank(book: Values) -> tuple[bool, ...]:
        return (
            book["isbn"] == row.get("isbn", ""),
            "isbn" not in row and _agree(row, book, "publisher") is True,
            book["condition"] == Condition.NEW,
        )

    top = max(map(rank, books), default=None)
    best = [book for book in books if rank(book) == top]
    if len(best) > 1:
        raise BadRow(
            _("it could be any of several books (%(skus)s); give it the SKU of the one meant"),
            skus=", ".join(sorted(book["sku"] for book in best)[:5]),
        )
    return best[0] if best else None


def _is_new_beside(row: Values, book: Values | None) -> bool:
    is_new = by_isbn_alone(row) or ("sku" not in row and row.get("condition") == Condition.NEW)
    return is_new and book is not None and book["condition"] != Condition.NEW


def _may_be(row: Values, book: Values) -> bool:
    """A value that one of them lacks is no difference. A title alone is no likeness."""
    made_up = book["sku"].startswith(MADE_UP)
    if "sku" in row and not made_up and book["sku"].partition("-")[0] != book["isbn"]:
        return False  # the owner gave each its own SKU
    if row.get("condition", book["condition"]) != book["condition"]:
        return False
    if "isbn" in row and book["isbn"]:
        return bool(row["isbn"] == book["isbn"])
    agreements = {_agree(row, book, "authors"), _agree(row, book, "publisher")}
    if row["title"].casefold() != book["title"].casefold() or False in agreements:
        return False
    return True in agreements or (made_up and not book["authors"] and "authors" not in row)


def _agree(row: Values, book: Values, field: str) -> bool | None:
    """None if either has no value."""
    if field not in row or not book[field]:
        return None
    return sorted(words(row[field])) == sorted(words(book[field]))


def _books_by(field: str, values: Iterable[str]) -> dict[str, list[Values]]:
    found = defaultdict(list)
    if wanted := "\n".join(filter(None, values)):
        with connection.cursor() as cursor:
            cursor.execute(BOOKS.format(field), [wanted])
            for columns in cursor.fetchall():
                book = dict(zip(KNOWN, columns, strict=True))
                found[book[field]].append(book)
    return found
