from django.db import migrations

from ordering.catalog.search.indexing import search_terms
from ordering.catalog.search.words import fold

# Only what differs is written, since these indexes are slow to write.
REINDEX = """
WITH book AS (
    SELECT * FROM unnest(%s::bigint[], %s::tsvector[], %s::text[], %s::text[], %s::text[])
        AS book (id, words, author_names, author_keys, sort_title)
), titles AS (
    UPDATE catalog_book old SET sort_title = book.sort_title
    FROM book WHERE old.id = book.id AND old.sort_title <> book.sort_title
), entries AS (
    UPDATE catalog_searchentry old
    SET words = book.words, author_names = string_to_array(book.author_names, chr(10)),
        author_keys = string_to_array(book.author_keys, chr(10))
    FROM book WHERE book_id = book.id AND old.words <> book.words
)
INSERT INTO catalog_word
SELECT DISTINCT word FROM book, unnest(tsvector_to_array(words)) word WHERE word !~ '[0-9]'
ON CONFLICT DO NOTHING
"""


def reindex(apps, schema_editor):
    books = apps.get_model("catalog", "Book").objects.order_by("id")
    books, last = books.values("id", "sku", "isbn", "title", "authors", "publisher"), 0
    while part := list(books.filter(id__gt=last)[:5000]):
        rows = [(b["id"], *search_terms(b).values(), fold(b["title"])[:100]) for b in part]
        with schema_editor.connection.cursor() as cursor:
            cursor.execute(REINDEX, [list(column) for column in zip(*rows, strict=True)])
        last = part[-1]["id"]


class Migration(migrations.Migration):
    dependencies = [("catalog", "0003_counts_and_imports")]

    operations = [migrations.RunPython(reindex, migrations.RunPython.noop)]
