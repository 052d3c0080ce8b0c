"""Compares a file with the catalogue, and writes the difference to a temporary file.

All the slow work of an import happens here, with no transaction open and no row locked.
"""

import hashlib
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from itertools import islice
from typing import IO

from django.utils import translation
from django.utils.translation import gettext as _

from ordering.catalog.importing import columns as column_names
from ordering.catalog.importing.columns import Columns
from ordering.catalog.importing.comparing import Comparison, Progress
from ordering.catalog.importing.counts import Counts, Shelves
from ordering.catalog.importing.errors import BadFile
from ordering.catalog.importing.files.tables import NUMBER, Table
from ordering.catalog.importing.files.workbooks import SheetNeeded
from ordering.catalog.importing.opening import open_table
from ordering.catalog.importing.reading.rows import RowReader
from ordering.catalog.importing.report import Column, Options, Report
from ordering.catalog.importing.text import one_line, short

Corrections = Callable[[str], dict[int, str]]  # those made to the last file of this shape


def scratch_file() -> IO[str]:
    return tempfile.TemporaryFile("w+", encoding="utf-8", newline="")


def stage(
    file: IO[bytes],
    options: Options,
    into: IO[str],
    *,
    shelves: Shelves | None = None,
    remembered: Corrections | None = None,
    progress: Progress | None = None,
) -> Report:
    """If the report has a refusal, what was written must not be merged.

    `shelves` is how things stood when the file arrived, if that was not just now.
    """
    report = Report()
    with translation.override(options.language), ExitStack() as cleanup:
        try:
            table = open_table(file, options)
            cleanup.enter_context(table.file)
            columns = _columns(table, options, remembered, report)
            reader = RowReader(table, columns, table.decimal_mark or options.decimal_mark)
            report.decimal_mark = reader.amounts.mark
            if not reader.count:
                raise BadFile(_("The file has column names but no books below them."))
            counts = Counts(options, shelves or {}, reader.fingerprint)
            Comparison(reader, counts, report, into).run(table, progress)
        except BadFile as error:
            report.refusal = one_line(str(error))
            if isinstance(error, SheetNeeded):
                report.sheets = error.sheets
    return report


def _columns(
    table: Table, options: Options, remembered: Corrections | None, report: Report
) -> Columns:
    """Works out the columns, and describes the table in the report."""
    header, top = table.header.cells, [row.cells for row in islice(table.rows(), 20)]
    examples = [
        next((cells[at] for cells in top if cells[at:] and cells[at]), "")
        for at in range(len(header))
    ]
    # Without names, files are alike if they have their numbers in the same places.
    shape = header if any(header) else [bool(NUMBER.fullmatch(cell[:40])) for cell in examples]
    report.shape = hashlib.sha256(ascii(shape).encode()).hexdigest()[:32]
    corrections = column_names.carry_over(
        options.columns, options.column_names, [*map(short, header)]
    )
    if not corrections and remembered and (corrections := remembered(report.shape)):
        report.notes.append(_("The columns are read as you set them for an earlier file."))
    columns = column_names.recognise(header, corrections)
    fields = {at: field for field, positions in columns.items() for at in positions}
    report.columns = [
        Column(short(name), fields.get(at, ""), short(examples[at]))
        for at, name in enumerate(header)
    ]
    report.sheets, report.format = table.sheets, table.format
    report.notes += table.notes
    if not table.header.line:
        report.format += _(", without column names")
    elif table.header.line > 1:
        report.format += _(", from line %(line)s") % {"line": table.header.line}
    column_names.check(header, columns)
    return columns
