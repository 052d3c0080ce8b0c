"""How a book gets into the search index, whether it is saved alone or imported with others."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from django.db import connection

from ordering.catalog.search.words import fold, spell_signs, split_authors, words

SEARCHED = ("sku", "isbn", "title", "authors", "publisher")
JOINER = re.compile(r"[-.\u2010\u2011]")
HYPHENATED = re.compile(rf"\b\w+(?:{JOINER.pattern}\w+)+")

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
    title = book.get("title", "")
    codes = f"{book.get('sku', '')} {book.get('isbn', '')}"
    by_authors, names, keys = _author_terms(book.get("authors", ""))
    found_by = [*words(codes), *words(title), *_other_spellings(title)]
    return {
        "words": " ".join([*found_by, by_authors, _publisher_terms(book.get("publisher", ""))]),
        "author_names": names,
        "author_keys": keys,
    }


@lru_cache(maxsize=4096)  # in an import, the same authors and publishers come again and again
def _author_terms(authors: str) -> tuple[str, str, str]:
    """Their words and initials, their names, and those names folded."""
    names = {fold(name): name.replace("\n", " ") for name in split_authors(authors)}
    found_by = list(names)
    for name in names:
        initials = "".join([word[0] for word in name.split()])
        # Those of the given names stand together, before the surname or after it.
        found_by += (*initials, initials[:-1][:60], initials[1:][:60])
    keys = [name[:200] for name in names]
    return " ".join(found_by), "\n".join(names.values()), "\n".join(keys)


_publisher_terms = lru_cache(maxsize=1024)(fold)


def _other_spellings(title: str) -> Iterator[str]:
    """Spider-Man is also "spiderman"."""
    for compound in HYPHENATED.findall(title) if JOINER.search(title) else ():
        yield "".join(words(compound))[:60]
    if (spelt := spell_signs(title)) != title:
        yield from words(spelt)


def index_book(book_id: int, book: Mapping[str, Any]) -> None:
    index_books(ONE_BOOK, {"id": book_id, **search_terms(book)})


def index_books(query: str, parameters: Mapping[str, Any] | None = None) -> None:
    """`query` selects each book's `id` and the columns of its `search_terms`."""
    with connection.cursor() as cursor:
        cursor.execute(INDEX.format(books=query), parameters)
