"""An edition's offers, new and used, are the books that share `Book.edition`.

One of them leads, and a new one lends its cover to those without.
"""

from typing import Any

from django.db import connection, transaction

# A book that is alone in its edition and leads it already, as most do, is not locked.
LOCK = """
SELECT id FROM catalog_book WHERE edition IN (
    SELECT edition FROM catalog_book WHERE edition IN ({editions})
    GROUP BY edition HAVING count(*) > 1 OR NOT bool_and(leads AND edition_cover = '')
) ORDER BY id FOR NO KEY UPDATE
"""
# Stock has no say, so that a sale never changes which offer leads. A photo of a used copy
# shows that copy's wear, so it is not lent.
CHOOSE = """
UPDATE catalog_book book SET leads = ranked.leads, edition_cover = ranked.cover FROM (
    SELECT id, 1 = row_number() OVER (
        PARTITION BY edition ORDER BY NOT listed, price IS NULL, condition <> 'new', id
    ) AS leads,
    CASE WHEN cover_version = '' AND first_value(condition) OVER w = 'new'
        THEN first_value(cover_version) OVER w ELSE '' END AS cover
    FROM catalog_book WHERE id = ANY(%s::bigint[])
    WINDOW w AS (PARTITION BY edition ORDER BY cover_version = '', condition <> 'new', id)
) ranked
WHERE book.id = ranked.id AND (book.leads, book.edition_cover) <> (ranked.leads, ranked.cover)
"""


def choose_leads(editions: list[str]) -> None:
    """Call it after writing books other than by `Book.save`.

    It locks the editions' offers. To keep checkout's order of locks, lock them all before writing.
    """
    choose_leads_of("SELECT unnest(%s::text[])", [editions])


def choose_leads_of(query: str, parameters: list[Any] | None = None) -> None:
    """`query` selects the editions."""
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        cursor.execute(LOCK.format(editions=query), parameters)
        if ids := [id for (id,) in cursor.fetchall()]:
            cursor.execute(CHOOSE, [ids])
