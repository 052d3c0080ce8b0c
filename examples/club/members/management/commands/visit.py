from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from members.visits import record_visit


class Command(BaseCommand):
    help = "Record a visit for each card."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("cards", nargs="+")

    def handle(self, cards: list[str], **_: Any) -> None:
        for card in cards:
            record_visit(card)
