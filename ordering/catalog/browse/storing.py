"""Works out the long lists again, when a `ListRenewal` has fallen due."""

from datetime import datetime, time, timedelta

from django.db import connection, transaction
from django.utils import timezone

from ordering.catalog.browse import indexes, lists, stored
from ordering.catalog.models import ListRenewal

# There is no renewal at all at first, and after a crash has emptied both tables.
# The lock keeps out a second writer, without making it wait.
DUE = """
SELECT coalesce(min(due_at) <= clock_timestamp(), true)
       AND pg_try_advisory_xact_lock(hashtext('catalog_storedlist'))
FROM catalog_listrenewal
"""
# Renewals are deleted before the books are read, so a change that commits meanwhile keeps its own.
# Pages read the old lists until the commit.
START = """
SET LOCAL work_mem = '64MB';
SET LOCAL jit = off;
DELETE FROM catalog_listrenewal;
DELETE FROM catalog_storedlist
"""


@transaction.atomic
def store_lists() -> bool:
    """Says whether it was due."""
    with connection.cursor() as cursor:
        cursor.execute(DUE)
        if not cursor.fetchone()[0]:
            return False
        cursor.execute(START)
    # Sales and pre-orders begin and end at midnight.
    tomorrow = timezone.localdate() + timedelta(days=1)
    ListRenewal.objects.create(
        due_at=datetime.combine(tomorrow, time.min, timezone.get_current_timezone())
    )
    if lists.editions()[stored.LONG :].exists():
        lists.store(categories=indexes.store_categories(), authors=indexes.store_authors())
    return True
