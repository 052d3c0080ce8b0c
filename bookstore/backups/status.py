"""Whether the shop has the backup that it should."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from bookstore.backups.models import BackupStatus
from outbox.health import Problem
from outbox.health.wording import span

KIND = "backup"
# The time that a backup has to be made, checked and copied once it is due.
GRACE = timedelta(hours=1)
START_IT = gettext_noop(
    "Start it with `docker compose up -d backup`, and read its log. Without Docker, keep "
    "`manage.py backup --forever` running."
)
TRY_AGAIN = gettext_noop(
    "It is tried again every 15 minutes, and after `docker compose restart backup`."
)


def problems() -> Iterator[Problem]:
    if not settings.BACKUP_EVERY:
        return
    status, now = BackupStatus.current(), timezone.now()
    if status.error:
        yield Problem(KIND, status.error, _(TRY_AGAIN))
    elif status.made_at is None:
        if now - _installed_at() > GRACE:
            yield Problem(KIND, _("The backup service has made no backup."), _(START_IT))
    elif (age := now - status.made_at) > settings.BACKUP_EVERY + GRACE:
        yield Problem(
            KIND,
            _("The backup service has made none for %(time)s.") % {"time": span(age)},
            _(START_IT),
        )


def _installed_at() -> datetime:
    """When this database got a version of the shop that makes backups."""
    applied = MigrationRecorder(connection).migration_qs.filter(app="backups")
    return min(applied.values_list("applied", flat=True))
