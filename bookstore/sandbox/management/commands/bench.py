import os
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils.module_loading import import_string

from bookstore.sandbox.bench import peers
from bookstore.sandbox.bench.peers.installing import CHECKOUT, python_with_peers

SUITES = {
    "shop": "shop.run",
    "catalogue": "catalog.run",
    "covers": "covers.run",
    "accounts": "accounts.run",
    "outbox": "messaging.run",
    "calls": "calls.run",
    "backlog": "messaging.run_large",
    "bridges": "bridges.run",
}
SIZES = {"small": 1, "large": 10}


class Command(BaseCommand):
    help = "Time every feature on a private shop, at a small size and at ten times that."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        choices = f"of: {', '.join(SUITES)}; or peers alone, which installs and times other systems"
        parser.add_argument("suites", nargs="*", metavar="SUITE", help=choices)
        parser.add_argument("--size", choices=SIZES, help="run one size only")
        parser.add_argument(
            "--part", action="append", choices=peers.PARTS, help="of peers; can be repeated"
        )

    def handle(
        self, *args: Any, suites: list[str], size: str | None, part: list[str] | None, **_: Any
    ) -> None:
        if suites == ["peers"] and not size:
            python = python_with_peers()
            command = [str(python), "-P", "-m", peers.__name__, *(part or peers.PARTS)]
            os.execve(python, command, os.environ | {"PYTHONPATH": str(CHECKOUT)})
        if part or "peers" in suites:
            raise CommandError("peers runs alone and has one size. Only it takes --part.")
        if unknown := set(suites) - set(SUITES):
            raise CommandError(f"No suite {min(unknown)}. Choose from: {', '.join(SUITES)}.")
        for suite in suites or SUITES:
            for name in [size] if size else SIZES:
                self.stdout.write(f"{suite}, {name}")
                self.stdout.flush()
                import_string(f"bookstore.sandbox.bench.{SUITES[suite]}")(SIZES[name])
