"""How a book gets into the search index, whether it is saved alone or imported with others."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from django.db import connection

from ordering.catalog.search.words import fold, spell_signs, split_authors, words

SEARCHED = ("sku", "isbn", "title", "authors", "publisher")
HYPHENATED = re.compile(r"\b\w+(?:[-.\u2010\u2011]\w+)+")

# SQL, since the ORM would have to load and send back every row of a large import.
INDEX = """
WITH book AS ({books}), entries AS (
    INSERT INTO catalog_searchentry (book_id, words, author_names, author_keys)
    SELECT id, words, string_to_array(coalesce(author_names, ''), chr(10)),
           string_to_array(coalesce(author_keys, ''), chr(10))
    FROM book
    ON CONFLICT (book_id) DO UPDATE SET (words, author_names, author_keys)
        = (excluded.words, excluded.author_names, excluded.author_keys)
)
INSERT INTO catalog_word
SELECT DISTINCT word FROM book, unnest(tsvector_to_array(words)) word WHERE word !~ '[0-9]'
ORDER BY word ON CONFLICT DO NOTHING
"""
ONE_BOOK = """
SELECT %(id)s AS id, %(words)s::tsvector AS words,
       %(author_names)s::text AS author_names, %(author_keys)s::text AS author_keys
"""


def search_terms(book: Mapping[str, Any]) -> dict[str, str]:
    """What a book with these `SEARCHED` fields is found by, as text that a CSV file can carry."""
    names = {fold(name)[:200]: name for name in split_authors(book.get("authors", ""))}
    text = " ".join(book.get(field, "") for field in SEARCHED)
    found_by = [*words(text), *_other_spellings(book.get("title", ""), list(names))]
    return {
        "words": " ".join(found_by) or " ",  # COPY would read an empty text as NULL
        "author_names": "\n".join(name.replace("\n", " ") for name in names.values()),
        "author_keys": "\n".join(names),
    }


def _other_spellings(title: str, authors: list[str]) -> Iterator[str]:
    """Spider-Man is also "spiderman", and Jane Austen has an initial."""
    for compound in HYPHENATED.findall(title):
        yield "".join(words(compound))[:60]
    if (spelt := spell_signs(title)) != title:
        yield from words(spelt)
    for name in authors:
        initials = "".join(word[0] for word in name.split())
        # Those of the given names stand together, before the surname or after it.
        yield from (*initials, initials[:-1], initials[1:])


def index_book(book_id: int, book: Mapping[str, Any]) -> None:
    index_books(ONE_BOOK, {"id": book_id, **search_terms(book)})


def index_books(query: str, parameters: Mapping[str, Any] | None = None) -> None:
    """`query` selects each book's `id` and the columns of its `search_terms`."""
    with connection.cursor() as cursor:
        cursor.execute(INDEX.format(books=query), parameters)
