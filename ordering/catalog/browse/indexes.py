"""The authors and the categories, each with its number of editions."""

from collections.abc import Sequence
from string import ascii_lowercase

from django.db import connection

from ordering.catalog.browse import stored
from ordering.catalog.search.words import fold

CATEGORIES = """
SELECT path COLLATE "C" AS key, path AS name, count(*) FROM catalog_book, unnest(categories) path
WHERE listed AND leads GROUP BY path
"""
AUTHORS = """
SELECT key COLLATE "C", min(name COLLATE "C") AS name, count(*)
FROM catalog_searchentry, unnest(author_names, author_keys) AS author(name, key)
WHERE key <> '' AND starts_with(key, %(initial)s)
  AND NOT EXISTS (SELECT FROM catalog_book WHERE id = book_id AND NOT (listed AND leads))
GROUP BY 1
"""
# An index is stored whole, and once for each initial. The keys of the long lists come back.
STORE = """
WITH entry AS MATERIALIZED ({entries}), kept AS (
    INSERT INTO catalog_storedlist (name, size, in_stock, items)
    SELECT %(index)s || initial, cardinality(items), 0, items
    FROM unnest(%(initials)s::text[]) initial, LATERAL (SELECT ARRAY(
        SELECT count || ' ' || name FROM entry WHERE starts_with(key, initial) ORDER BY key
    ) AS items OFFSET 0) entries
)
SELECT key FROM entry WHERE count > %(long)s
"""


def categories() -> list[tuple[str, int]]:
    """Each category's path, in no useful order."""
    return list(_index("categories ", CATEGORIES, ""))


def authors(initial: str = "") -> Sequence[tuple[str, int]]:
    """Those whose name starts so, by name."""
    return _index("authors ", AUTHORS, fold(initial))


def store_categories() -> list[str]:
    """Returns the paths of those with a long list."""
    return _store("categories ", CATEGORIES, [""])


def store_authors() -> list[str]:
    """Returns the keys of those with a long list."""
    return _store("authors ", AUTHORS, ["", *ascii_lowercase])


def _index(index: str, entries: str, initial: str) -> Sequence[tuple[str, int]]:
    if (ready := stored.find(index + initial, _read)) is not None:
        return ready
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT name, count FROM ({entries}) e ORDER BY key", {"initial": initial})
        return list(cursor.fetchall())


def _read(item: str) -> tuple[str, int]:
    count, name = item.split(" ", 1)
    return name, int(count)


def _store(index: str, entries: str, initials: list[str]) -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(
            STORE.format(entries=entries),
            {"index": index, "initials": initials, "initial": "", "long": stored.LONG},
        )
        return [key for (key,) in cursor.fetchall()]
