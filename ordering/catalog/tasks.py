"""Housekeeping that Celery beat runs."""

from celery import shared_task
from django.db import connection, transaction

from ordering.catalog.browse import editions, indexes, lists, stored

# The lock lets pages read the old lists meanwhile, and keeps out a second writer.
START = """
SET LOCAL work_mem = '64MB';
SET LOCAL jit = off;
LOCK catalog_storedlist IN EXCLUSIVE MODE;
DELETE FROM catalog_storedlist
"""


@shared_task(name="catalogue.store_lists", ignore_result=False)
def store_lists() -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(START)
        if editions()[stored.LONG :].exists():
            lists.store(categories=indexes.store_categories(), authors=indexes.store_authors())
