from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation

from bookstore.installation import checks, proxy
from bookstore.installation.findings import Finding, Verdict, note
from outbox.health.wording import counted


class Command(BaseCommand):
    help = "Try all that the shop depends on, and say what to mend. Exits 1 if there is anything."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--email", help="who gets the test email; by default ALERT_EMAILS")

    @translation.override("en")
    def handle(self, email: str | None, **_: Any) -> None:
        faults = database_faults = self._show("database", checks.database())
        faults += self._show("broker", checks.broker())
        recipients = [email] if email else settings.OUTBOX["ALERT_EMAILS"]
        faults += self._show("email", checks.email(recipients))
        faults += self._show("proxy", proxy.check())
        for check in checks.workers, checks.payments, checks.backup, checks.staff:
            waiting = [note("Not checked until the database is mended.")]
            faults += self._show(check.__name__, waiting if database_faults else check())
        if faults:
            raise CommandError(f"{counted(faults, 'thing')} to mend.")
        self.stdout.write("Nothing to mend.")

    def _show(self, subject: str, findings: Iterable[Finding]) -> int:
        """Returns how many of them are faults."""
        faults = 0
        for finding in findings:
            line = f"{finding.verdict:<5} {subject:<9} {finding.text}"
            is_fault = finding.verdict is Verdict.MEND
            self.stdout.write(line, self.style.ERROR if is_fault else None)
            faults += is_fault
        return faults
