import logging
import signal
import sys
import time
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import translation

from bookstore.backups import status
from bookstore.backups.making import back_up
from bookstore.backups.programs import BackupError

logger = logging.getLogger(__name__)

LOOK_SECONDS, RETRY_SECONDS = 60, 15 * 60


class Command(BaseCommand):
    help = "Make a backup, check it by restoring it, and copy it to BACKUP_REMOTE."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        modes = parser.add_mutually_exclusive_group()
        modes.add_argument("--forever", action="store_true", help="make one every BACKUP_HOURS")
        modes.add_argument("--status", action="store_true", help="only exit 1 if one is missing")

    @translation.override("en")
    def handle(self, **options: Any) -> None:
        if options["status"]:
            for problem in status.problems():
                raise CommandError(problem.summary)
        elif options["forever"]:
            signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that drafts are deleted
            while True:
                time.sleep(_one_round())
        else:
            name = back_up()
            copied = ", and copied it off the machine" if settings.BACKUP_REMOTE else ""
            self.stdout.write(f"Made and checked {settings.BACKUP_DIR / name}{copied}.")


def _one_round() -> int:
    """Returns the seconds until the next."""
    try:
        if settings.BACKUP_EVERY:
            back_up(only_if_due=True)
    except BackupError as error:
        logger.error("%s", error)
        return RETRY_SECONDS
    except DatabaseError as error:
        logger.warning("The backup waits for PostgreSQL: %s", error)
    finally:
        connection.close()
    return LOOK_SECONDS
