"""The addresses that books had in the WooCommerce or Shopify shop that they were imported from.

They are `/product/SLUG`, `/?p=ID` and `/products/HANDLE`: in lower case, and not percent-encoded.
"""

from django.db import connection

from ordering.catalog.models import Book, OldLink

# A product's variants share its addresses, which lead to the oldest of them.
REMEMBER = """
INSERT INTO catalog_oldlink AS known (address, book_id)
SELECT address, min(book_id) FROM ({links}) links, unnest(old_addresses) address
GROUP BY address ORDER BY address COLLATE "C"
ON CONFLICT (address) DO UPDATE SET book_id = excluded.book_id
WHERE known.book_id <> excluded.book_id
"""


def remember(query: str) -> None:
    """`query` selects each book's `book_id` and its array of `old_addresses`."""
    with connection.cursor() as cursor:
        cursor.execute(REMEMBER.format(links=query))


def find(addresses: list[str]) -> Book | None:
    """The book at the first of these that is known, or if it is hidden, its edition's lead."""
    known = OldLink.objects.select_related("book").in_bulk(addresses)
    book = next((known[address].book for address in addresses if address in known), None)
    if book is None or book.listed:
        return book
    return Book.objects.filter(edition=book.edition, listed=True, leads=True).first()
