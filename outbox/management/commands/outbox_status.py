import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation

from outbox.consumers import pools
from outbox.health import checks, database
from outbox.health.incidents import report
from outbox.health.models import Heartbeat
from outbox.health.queues import Queue
from outbox.health.wording import counted, span


class Command(BaseCommand):
    help = "Show each consumer's backlog and every problem with its remedy. Exits 1 on a problem."
    # It has to work on a site that is broken.
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", dest="as_json", help="for scripts")
        parser.add_argument(
            "--process",
            choices=sorted({"beat", "relay", "receiver", "external", *pools()}),
            help="for a container's health check: only whether this process or pool is at work",
        )
        parser.add_argument(
            "--forget", metavar="NAME", help="stop expecting this heartbeat, until it comes again"
        )
        parser.add_argument(
            "--forget-relay",
            action="store_const",
            const="relay",
            dest="forget",
            help="stop expecting a relay, on a site that now runs beat alone",
        )

    @translation.override("en")
    def handle(self, as_json: bool, process: str | None, forget: str | None, **_: Any) -> None:
        try:
            if forget:
                Heartbeat.objects.filter(name=forget).delete()
            problems, known = (checks.of_process(process), {}) if process else checks.examine()
        except database.DATABASE_ERRORS as error:
            problems, known = [database.lost(error)], {}
        if as_json:
            self.stdout.write(json.dumps(report(problems), indent=2))
        else:
            if known:
                self._table(known)
            for problem in problems:
                lines = [self.style.ERROR(problem.summary), *problem.details]
                self.stdout.write("\n  ".join(lines))
            if not problems:
                self.stdout.write(self.style.SUCCESS(checks.verdict(known)))
        if problems:
            raise CommandError(counted(len(problems), "problem"))

    def _table(self, known: dict[str, Queue]) -> None:
        rows = [("consumer", "depth", "oldest", "dead", "")]
        for name, queue in known.items():
            flags = {
                "paused": queue.paused,
                "circuit open": queue.circuit_open,
                f"{queue.expired.total:,} expired": queue.expired.total,
                f"{queue.dropped.total:,} dropped": queue.dropped.total,
            }
            notes = ", ".join(note for note, applies in flags.items() if applies)
            oldest = span(queue.oldest) if queue.depth else "-"
            rows.append((name, f"{queue.depth:,}", oldest, f"{queue.dead:,}", notes))
        width = max(len(row[0]) for row in rows)
        for name, depth, oldest, dead, notes in rows:
            self.stdout.write(f"{name:<{width}}{depth:>11}{oldest:>9}{dead:>9}  {notes}".rstrip())
        self.stdout.write("")
