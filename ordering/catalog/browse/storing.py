"""Works out the long lists again: every minute, and after a large import."""

from django.db import connection, transaction

import outbox
from ordering.catalog.browse import indexes, lists, stored

# The lock lets pages read the old lists meanwhile, and keeps out a second writer.
START = """
SET LOCAL work_mem = '64MB';
SET LOCAL jit = off;
LOCK catalog_storedlist IN EXCLUSIVE MODE;
DELETE FROM catalog_storedlist
"""


class StoreLists(outbox.Command, type="catalogue.store_lists", version=1):
    """Bring the shop's long lists of books up to date, after a large import."""


def store_lists() -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(START)
        if lists.editions()[stored.LONG :].exists():
            lists.store(categories=indexes.store_categories(), authors=indexes.store_authors())
