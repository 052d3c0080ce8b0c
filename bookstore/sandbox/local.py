"""The shop that lives in BOOKSTORE_DIR."""

import os
import sys
from pathlib import Path

import django
from django.core.management import call_command, execute_from_command_line

from bookstore.sandbox.environment import PLACEHOLDERS
from bookstore.sandbox.servers import Postgres


class LocalShop:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    def manage(self, arguments: list[str]) -> None:
        with Postgres(self.folder) as postgres:
            os.environ.update(PLACEHOLDERS, DATABASE_URL=postgres.create_database("bookstore"))
            if arguments and "migrat" not in arguments[0] and arguments[0] != "check":
                django.setup()
                call_command("migrate", verbosity=0, stdout=sys.stderr)
            execute_from_command_line(["bookstore", *arguments])
