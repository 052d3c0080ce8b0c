"""Applies a staged file to the catalogue: all of it or, after a crash, none.

A staged file's first line is the id of the newest book at the time. The rest is CSV of `STAGED`.
"""

from typing import IO

from django.db import connection, transaction

import outbox
from ordering.catalog import editions, old_links
from ordering.catalog.covers.links import request_covers
from ordering.catalog.models import Book
from ordering.catalog.search.indexing import SEARCHED, index_book, index_books

LARGE = 1000  # rows; past this, search would be slow until autovacuum came round
REMEMBERED_COUNTS = 30  # files, for each book

# The columns that are staged as a book has them, and what a new book gets where they are empty.
PLAIN = {
    **dict.fromkeys(("sku", "isbn", "title", "authors", "translator", "publisher"), "''"),
    **dict.fromkeys(("language", "binding", "description", "condition_note"), "''"),
    **dict.fromkeys(("copy_of", "sort_title"), "''"),
    **dict.fromkeys(("year", "pages", "weight", "price"), "NULL"),
    **dict.fromkeys(("release_date", "preorder_quota"), "NULL"),
    "condition": "'new'",
    "goods": "'books'",
    "listed": "true",
}
SALE = ("sale_price", "sale_from", "sale_until")  # they change together, if `new_sale`
DETAILS = (*(name for name in PLAIN if name != "sort_title"), "category", *SALE)
TYPES = {
    "category": "text",
    "new_sale": "boolean",
    "copies": "int",  # to add to the stock
    "counted_in": "bigint",
    "words": "tsvector",
    "author_names": "text",
    "author_keys": "text",
    "searched": "text",  # what the book's `SEARCHED` fields were
    "image_link": "text",
    "old_addresses": "text",
    "only_links": "boolean",  # the book itself stays as it is
}
AS_IN_BOOK = ("id", *PLAIN, *SALE, "counted", "times_counted")
# An empty column means "leave as it is"; a new book has no id.
STAGED = (*AS_IN_BOOK, *TYPES)

PREPARE = f"""
SET LOCAL statement_timeout = 0;
SET LOCAL work_mem = '64MB';
SET LOCAL jit = off;
SET LOCAL gin_pending_list_limit = '32MB';
CREATE TEMPORARY TABLE staged ON COMMIT DROP AS
SELECT {", ".join(AS_IN_BOOK)}, {", ".join(f"NULL::{type} {name}" for name, type in TYPES.items())}
FROM catalog_book WITH NO DATA;
ALTER TABLE staged ADD position serial
"""
# A book that appeared since staging is left alone: it may have been sold from already.
ADD = f"""
CREATE TEMPORARY TABLE added ON COMMIT DROP AS WITH inserted AS (
    INSERT INTO catalog_book ({", ".join([*PLAIN, *SALE])}, categories, stock, counted, counted_in)
    SELECT {", ".join(f"coalesce({name}, {empty})" for name, empty in PLAIN.items())},
           {", ".join(SALE)}, coalesce(string_to_array(category, chr(10)), '{{}}'),
           coalesce(copies, 0), counted, array_remove(ARRAY[counted_in], NULL)
    FROM staged WHERE id IS NULL AND (title, coalesce(authors, ''), coalesce(isbn, '')) NOT IN (
        SELECT title, authors, isbn FROM catalog_book WHERE id > %s
    )
    ORDER BY position
    ON CONFLICT (sku) DO NOTHING
    RETURNING id, sku
)
SELECT id, sku FROM inserted
"""
KEEP_TAKEN_SKUS = """
UPDATE staged SET sku = NULL, searched = ''
WHERE id IS NOT NULL AND sku IS NOT NULL AND sku IN (SELECT sku FROM catalog_book)
"""
TO_INDEX = """
SELECT added.id, words, author_names, author_keys FROM added JOIN staged USING (sku)
UNION ALL
SELECT id, words, author_names, author_keys FROM staged
WHERE words IS NOT NULL AND id IN (SELECT id FROM catalog_book)
"""
LINKS = """
SELECT coalesce(added.id, staged.id) AS book_id, image_link,
       string_to_array(old_addresses, chr(10)) AS old_addresses, position
FROM staged LEFT JOIN added ON staged.id IS NULL AND added.sku = staged.sku
WHERE (image_link IS NOT NULL OR old_addresses IS NOT NULL)
  AND (added.id IS NOT NULL OR staged.id IN (SELECT id FROM catalog_book))
ORDER BY position
"""
# Their staged search terms are out of date.
EDITED_SINCE = f"""
SELECT id FROM staged JOIN catalog_book book USING (id)
WHERE staged.id IS NOT NULL
  AND searched <> concat({", ".join(f"book.{name}" for name in SEARCHED)}, '.')
"""
# The editions that the books leave, stay in or join.
TOUCH = """
CREATE TEMPORARY TABLE touched ON COMMIT DROP AS
SELECT edition FROM catalog_book JOIN staged USING (id)
UNION ALL SELECT coalesce(isbn, copy_of, sku) FROM staged
"""
TOUCHED = "SELECT edition FROM touched"
# Only this statement locks rows that checkout needs, so it comes last. Like checkout, it locks
# them by id, together with the other offers that `choose_leads` will lock. A count is left out if
# there has been another since it was staged.
CHANGE = f"""
WITH locked AS MATERIALIZED (
    SELECT id, stock, times_counted FROM catalog_book WHERE id IN (
        SELECT id FROM staged UNION ALL SELECT id FROM catalog_book JOIN touched USING (edition)
        EXCEPT SELECT id FROM added
    ) ORDER BY id FOR NO KEY UPDATE
), changed AS (
    UPDATE catalog_book book SET
        {", ".join(f"{name} = coalesce(staged.{name}, book.{name})" for name in PLAIN)},
        {", ".join(f"{n} = CASE WHEN new_sale THEN staged.{n} ELSE book.{n} END" for n in SALE)},
        categories = coalesce(string_to_array(staged.category, chr(10)), book.categories),
        stock = CASE WHEN counts THEN greatest(locked.stock + copies, 0) ELSE locked.stock END,
        counted = CASE WHEN counts THEN staged.counted ELSE book.counted END,
        counted_in = CASE WHEN counts
            THEN (staged.counted_in || book.counted_in)[:{REMEMBERED_COUNTS}]
            ELSE book.counted_in END,
        times_counted = locked.times_counted + counts::int
    FROM locked JOIN staged USING (id),
        LATERAL (SELECT (staged.times_counted = locked.times_counted) IS TRUE AS counts) fresh
    WHERE book.id = locked.id
    RETURNING book.id, book.stock - locked.stock AS change, book.stock,
        copies <> 0 AND NOT counts AS overtaken
), history AS (
    INSERT INTO catalog_stockchange (book_id, change, stock_after, reason, "by")
    SELECT id, change, stock, %s, %s FROM changed WHERE change <> 0
)
SELECT count(*) FILTER (WHERE NOT overtaken IS TRUE) FROM changed
"""


class VacuumCatalog(outbox.Command, type="catalogue.vacuum", version=1):
    """Tidy the tables of books after a large import, which need not wait for that."""


def merge(staged: IO[str], *, source: str, by: str = "", import_id: int | None = None) -> int:
    """Returns how many books were added, counted or deleted by someone else since staging."""
    staged.seek(0)
    newest_book = int(staged.readline())
    own_transaction = transaction.get_autocommit()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(PREPARE)
        with cursor.copy(f"COPY staged ({', '.join(STAGED)}) FROM STDIN (FORMAT csv)") as copy:
            while chunk := staged.read(1024 * 1024):
                copy.write(chunk)
        rows = cursor.rowcount
        cursor.execute(f"CREATE INDEX ON staged (id); ANALYZE staged (id, sku); {KEEP_TAKEN_SKUS}")
        cursor.execute(ADD, [newest_book])
        applied = cursor.rowcount
        index_books(TO_INDEX)
        request_covers(LINKS, import_id)
        old_links.remember(LINKS)
        cursor.execute("DELETE FROM staged WHERE only_links")
        applied += cursor.rowcount
        cursor.execute(EDITED_SINCE)
        edited = Book.objects.filter(id__in=[id for (id,) in cursor.fetchall()])
        cursor.execute(TOUCH)
        # Left to the commit, these checks would run while the changed books are locked.
        connection.check_constraints()
        if own_transaction:  # An import that is suspended must not keep them from buyers.
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = '5s'")
        cursor.execute(CHANGE, [f"Imported from {source}"[:300], by])
        applied += cursor.fetchall()[0][0]
        for book in edited.values("id", *SEARCHED):
            index_book(book["id"], book)
        editions.choose_leads_of(TOUCHED)
        cursor.execute("DROP TABLE staged, added, touched")
        if rows > LARGE:
            outbox.publish(VacuumCatalog())
    return int(rows - applied)


def vacuum() -> None:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM (ANALYZE) catalog_book, catalog_searchentry, catalog_word")
