import io
import sys
from typing import Any

from django.core.management.base import BaseCommand

from ordering.catalog.exporting import export_books


class Command(BaseCommand):
    help = "Writes the catalogue to standard output as CSV."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # the same file under every locale
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        for chunk in export_books():
            self.stdout.write(chunk, ending="")
