import sys
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from pathlib import Path
from typing import IO, Any

from django.core.management.base import BaseCommand, CommandError

from ordering.catalog.importing.files.delimited import ENCODINGS
from ordering.catalog.importing.merging import merge
from ordering.catalog.importing.names import FIELDS
from ordering.catalog.importing.onix.table import MAX_BYTES
from ordering.catalog.importing.reading.numbers import MARKS
from ordering.catalog.importing.report import Options, Report
from ordering.catalog.importing.staging import scratch_file, stage
from ordering.catalog.importing.text import one_line


class Command(BaseCommand):
    help = "Loads books from a CSV file, a workbook or ONIX. Exits with 1 if any row was rejected."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path)
        add("--dry-run", action="store_true", help="list what would happen, and change nothing")
        add("--update-stock", action="store_true", help="take the file as a count of the shelves")
        add("--recount", action="store_true", help="the same, even for numbers imported before")
        add("--header", action=BooleanOptionalAction, help="whether the file has column names")
        add(
            "--column",
            type=correction,
            action="append",
            default=[],
            metavar="N=FIELD",
            help=f"read column N, counted from 1, as one of: {', '.join(FIELDS)}; N= skips it",
        )
        add("--decimal-mark", choices=MARKS, default="", metavar="MARK", help="'.' or ','")
        add("--encoding", choices=ENCODINGS, default="")
        add("--sheet", default="", help="the sheet of a workbook")

    def handle(self, *args: Any, file: Path, dry_run: bool, **given: Any) -> None:
        options = Options(columns=dict(given["column"]), **given)
        with _opened(file) as opened, scratch_file() as staged:
            report = stage(opened, options, staged)
            self.describe_reading(report)
            if report.refusal:
                raise CommandError(f"{report.refusal} Nothing was imported.")
            if not dry_run:
                source = one_line(file.name.encode(errors="replace").decode())
                report.overtaken_count = merge(staged, source=source)
        self.describe_result(report, dry_run=dry_run)
        if report.rejected:
            sys.exit(1)

    def describe_reading(self, report: Report) -> None:
        if not report.columns:
            return
        mark = f", with a decimal {MARKS[report.decimal_mark]}" if report.decimal_mark else ""
        self.stdout.write(f"Read as {report.format}{mark}.")
        for number, column in enumerate(report.columns, 1):
            if column.name or column.example:
                self.stdout.write(f"  column {number}, {column.name}: {column.field or 'not used'}")

    def describe_result(self, report: Report, *, dry_run: bool) -> None:
        lists = [
            ("note on", report.remarks, report.remark_count),
            ("rejected", report.rejected, len(report.rejected)),
        ]
        if dry_run:
            lists[:0] = [
                ("would add", report.added, report.added_count),
                ("would change", report.changed, report.changed_count),
            ]
        for verb, entries, count in lists:
            for entry in entries:
                self.stdout.write(f"line {entry.place}: {verb} “{entry.book}”: {entry.detail}")
            if count > len(entries):
                self.stdout.write(f"... and {count - len(entries):,} more")
        for note in report.notes:
            self.stdout.write(note)
        if report.overtaken_count:
            self.stdout.write(
                f"Added or counted by someone else meanwhile: {report.overtaken_count}."
            )
        self.stdout.write(
            f"{'Dry run, nothing saved: ' if dry_run else ''}{report.added_count} added, "
            f"{report.changed_count} changed, {report.unchanged_count} unchanged, "
            f"{len(report.rejected)} rejected."
        )


def _opened(path: Path) -> IO[bytes]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
    if file.seekable():
        return file
    with file:  # a pipe, such as /dev/stdin
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        while copy.tell() <= MAX_BYTES and copy.write(file.read(1024 * 1024)):
            pass
        return copy


def correction(text: str) -> tuple[int, str]:
    number, equals, field = text.partition("=")
    if not (number.isdecimal() and int(number) and equals and (field in FIELDS or not field)):
        raise ArgumentTypeError(f"write it like 3=price, with one of: {', '.join(FIELDS)}")
    return int(number) - 1, field
