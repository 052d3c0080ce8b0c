import sys
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import connection

from ordering.catalog.covers import archives, pictures
from ordering.catalog.covers.problems import Problem
from ordering.catalog.importing.text import short
from ordering.catalog.models import CoverState as State


class Command(BaseCommand):
    help = "Loads covers from a ZIP of ISBN.jpg files. Exits with 1 if any file gave no cover."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            with file.open("rb") as opened:
                files = archives.upload(name=short(file.name), file=opened).files
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror or error}.") from None
        except archives.BadArchive as error:
            raise CommandError(f"{error} Nothing was loaded.") from None
        # From the last, since a worker, if one is running, starts at the first.
        ids = list(files.filter(state=State.WAITING).order_by("-id").values_list("id", flat=True))
        with ThreadPoolExecutor(pictures.AT_ONCE) as threads:
            list(
                threads.map(_load, [ids[at :: pictures.AT_ONCE] for at in range(pictures.AT_ONCE)])
            )
        failed = files.filter(state=State.FAILED).order_by("name").values_list("name", "problem")
        for name, problem in failed:
            self.stdout.write(f"{name}: {Problem(problem).label}")
        loaded = files.filter(state=State.LOADED).count()
        self.stdout.write(f"{loaded} loaded, {len(failed)} not used.")
        if failed:
            sys.exit(1)


def _load(file_ids: list[int]) -> None:
    try:
        for file_id in file_ids:
            archives.load(file_id)
    finally:
        connection.close()  # this thread's own
