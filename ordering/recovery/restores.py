"""Notices a restored dump, restored files and a promoted standby."""

import logging
from datetime import datetime

from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Least
from django.utils import timezone

from ordering.orders.models import Order
from ordering.payments.tasks import check_refunds
from ordering.recovery.models import Copy, Numbering
from outbox.health.processes import heartbeats

log = logging.getLogger(__name__)

# The first function's lock also makes two workers take turns.
LOOK = """
SELECT recovery_keep_numbers(), recovery_identity(), pg_postmaster_start_time(), clock_timestamp()
"""


@transaction.atomic
def watch() -> None:
    """Note that the database is whole until now, or that it is another copy than last time."""
    with connection.cursor() as cursor:
        cursor.execute(LOOK)
        _, identity, started_at, now = cursor.fetchone()
    copy = Copy.objects.select_for_update().last() or Copy(identity=identity)
    # A disk's snapshot looks like a restart, and only the providers can tell what it lacks.
    if (copy.identity, copy.server_started_at) != (identity, started_at):
        check_refunds()
    if copy.identity != identity:
        log.warning("The database may lack what happened after %s", copy.last_seen_at)
        copy = Copy(identity=identity, whole_until=copy.last_seen_at)
    copy.server_started_at, copy.last_seen_at = started_at, now
    copy.save()


def restored_at() -> datetime | None:
    """When the shop began to run on this copy, unless it is the first. It waits for no `watch`."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT recovery_identity()")
        [identity] = cursor.fetchone()
    if (copy := Copy.objects.last()) is None or copy.identity != identity:
        watch()
        copy = Copy.objects.latest("pk")
    return copy.first_seen_at if copy.whole_until else None


@transaction.atomic
def note_restore() -> None:
    """A dump has just been loaded and migrated. One from before this app would look new."""
    now = timezone.now()
    last_order = Order.objects.order_by("-pk").values_list("placed_at", flat=True)[:1]
    made_at = max([*last_order, *(now - age for age in heartbeats().values())], default=now)
    Numbering.objects.update(server="", seen_at=Least("seen_at", made_at))
    Copy.objects.update(identity="", last_seen_at=Least("last_seen_at", made_at))
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM recovery_clean_run")


def open_restores() -> QuerySet[Copy]:
    """Each stays until someone has made up for what it lacks, and set `dealt_with_by`."""
    return Copy.objects.filter(whole_until__isnull=False, dealt_with_by="").order_by("pk")
