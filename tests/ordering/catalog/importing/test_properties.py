import csv
import io
from contextlib import contextmanager

import pytest
from babel.numbers import format_decimal
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from ordering.catalog import categories
from ordering.catalog.importing.text import one_line, paragraphs
from ordering.catalog.models import MAX_PRICE, Book, Condition, Goods
from ordering.shop.money import to_decimal
from tests.support.catalog import exported, load, shelf

pytestmark = pytest.mark.django_db
quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)

AWKWARD = [
    "=",
    "'",
    '"',
    ",",
    ";",
    "\n",
    "\r",
    "\t",
    " ",
    "\\",
    "\\.",
    "-",
    "@",
    "<p>",
    "&amp;",
    "N/A",
]
pieces = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), max_size=4)
texts = st.lists(pieces, max_size=5).map("".join)
storable = texts.map(lambda text: text.replace("\0", ""))
lines = texts.map(one_line)


def books_of(line, paragraph):
    fields = {
        "sku": lines.filter(bool),
        "title": line.filter(one_line),
        "authors": line,
        "categories": line.map(categories.parse),
        "description": paragraph,
        "price": st.none() | st.integers(1, MAX_PRICE),
        "translator": line,
        "binding": line,
        "condition": st.sampled_from(Condition.values),
        "condition_note": line,
        "weight": st.none() | st.integers(1, 5000),
        "pages": st.none() | st.integers(1, 5000),
        "sale_price": st.integers(1, MAX_PRICE),
        "sale_until": st.none() | st.dates(),
        "release_date": st.none() | st.dates(),
        "preorder_quota": st.none() | st.integers(0, 5000),
        "goods": st.sampled_from(Goods.values),
        "stock": st.integers(0, 5000),
        "listed": st.booleans(),
    }
    return st.lists(
        st.fixed_dictionaries(fields), min_size=1, max_size=4, unique_by=lambda b: b["sku"]
    )


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def as_file(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


@quick
@given(books_of(storable, storable))
def test_any_catalog_exports_without_formulas_and_imports_as_unchanged(books):
    with rolled_back():
        for book in books:
            Book.objects.create(**book)
        file = exported()
        cells = [cell for row in csv.reader(io.StringIO(file, newline="")) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
        assert load(file, update_stock=True).unchanged_count == len(books)
        assert exported() == file


@quick
@given(books_of(lines, texts.map(paragraphs)))
def test_an_export_rebuilds_the_catalog_in_an_empty_shop(books):
    with rolled_back():
        for book in books:
            Book.objects.create(**book)
        file = exported()
    with rolled_back():
        load(file)
        assert shelf(*books[0]) == [tuple(map(book.get, books[0])) for book in books]


@quick
@given(
    st.lists(st.integers(1, MAX_PRICE), min_size=1, max_size=5),
    st.sampled_from(["en", "tr", "fr", "de_CH", "en_IN"]),
    st.sampled_from(["#,##0.00", "#,##0.##", "0.##"]),
    st.sampled_from(",;\t"),
)
def test_a_price_is_read_exactly_or_called_ambiguous(prices, locale, pattern, separator):
    rows = [
        [f"S{n}", "Book", format_decimal(to_decimal(p), pattern, locale)]
        for n, p in enumerate(prices)
    ]
    with rolled_back():
        report = load(as_file([["sku", "title", "price"], *rows], separator))
        assert all("could be" in entry.detail for entry in report.rejected)
        unsure = {entry.line - 2 for entry in report.rejected}
        assert shelf("price") == [price for n, price in enumerate(prices) if n not in unsure]


cells = texts | st.sampled_from(
    ["", "1", "1.250", "9,5", "0141439580", "9780141439518", "1e9", "yes"]
)


@quick
@given(st.lists(st.lists(cells, min_size=7, max_size=7), min_size=1, max_size=6))
def test_every_row_is_accounted_for_and_a_second_import_changes_nothing(rows):
    rows = [row for row in rows if one_line("".join(row))]
    file = as_file([["sku", "isbn", "title", "description", "price", "stock", "year"], *rows])
    with rolled_back():
        first = load(file, encoding="utf-8")
        assert first.added_count + len(first.rejected) == len(rows)
        assert Book.objects.count() == first.added_count
        before = exported()
        load(file, encoding="utf-8")
        assert exported() == before
