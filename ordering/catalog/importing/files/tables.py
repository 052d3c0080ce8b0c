"""A header and rows of text, kept in a file as CSV."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO, NamedTuple

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from ordering.catalog.importing.columns import likeness
from ordering.catalog.importing.errors import BadFile

MAX_BYTES = 100 * 1024 * 1024
MAX_ROWS = 500_000
MAX_COLUMNS = 500
HEADER_WITHIN = 50  # rows; above the header there may be a title, notes and empty rows
SHEET_ROWS = 1_048_576  # a sheet has no more, and a file may carry them all, empty
NUMBER = re.compile(r"\W*\d[\d\W]*X?\W*")  # or an ISBN, or a date


class Row(NamedTuple):
    line: int  # as a text editor counts
    number: int  # as a spreadsheet counts: lower, once a cell has had a line break
    cells: list[str]
    fault: str = ""


@dataclass(frozen=True)
class Table:
    file: IO[bytes]
    format: str  # in words, for the report
    encoding: str = "utf-8"
    separator: str = ","
    converted: bool = True  # from another kind of file, so that its lines mean nothing
    header: Row = Row(0, 0, [])  # of a file without one: number 0, and empty names
    sheets: tuple[str, ...] = ()
    decimal_mark: str = ""  # if the kind of file settles it
    notes: tuple[str, ...] = ()  # for the report

    def rows(self) -> Iterator[Row]:
        """The rows below the header that are not empty."""
        count = 0
        for row in self.all_rows():
            filled = row.fault or any(map(str.strip, row.cells))
            count += bool(filled)
            check_rows(row.number if row.number > SHEET_ROWS else count)
            if filled and row.number > self.header.number and row.cells != self.header.cells:
                yield row

    def all_rows(self) -> Iterator[Row]:
        """One pass at a time. A byte that the encoding lacks becomes a lone surrogate."""
        self.file.seek(0)
        text = io.TextIOWrapper(self.file, self.encoding, "surrogateescape", newline="")
        reader = csv.reader(text, delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            for number in range(1, SHEET_ROWS + 2):
                first = reader.line_num + 1
                line = number if self.converted else first
                try:
                    yield Row(line, number, next(reader))
                except StopIteration:
                    return
                except csv.Error:
                    if reader.line_num > first:  # there is no telling where the next book starts
                        raise BadFile(
                            _("A quotation mark on line %(line)s is never closed."), line=line
                        ) from None
                    fault = _("a quotation mark is out of place, or a cell is huge")
                    yield Row(line, number, [], fault)
        except UnicodeError:
            raise BadFile(
                _("The file is not %(encoding)s text. Choose another encoding."),
                encoding=self.encoding,
            ) from None
        finally:
            text.detach()


def with_header(table: Table, *, named: bool | None) -> Table:
    """`named` says whether the file has column names, if its owner has told."""
    top = []
    with suppress(BadFile):  # as likely the wrong separator as a fault; `rows` will tell
        for row in islice(table.all_rows(), HEADER_WITHIN):
            top.append(row._replace(cells=row.cells[: MAX_COLUMNS + 1]))
    top = [row for row in top if any(row.cells)]
    if not top:
        return table
    header = max(top, key=_rank)
    if not (_has_names(header, top) if named is None else named):
        header = Row(0, 0, [""] * max(len(row.cells) for row in top))
    return replace(table, header=header)


def fitness(table: Table) -> tuple[int, int]:
    """Of the ways to split a file, or of a workbook's sheets, the fittest holds the books."""
    return likeness(table.header.cells), min(len(table.header.cells), 3)


def _rank(row: Row) -> tuple[int, int]:
    """Without a known name to go by, the header is the first row to fill several cells."""
    return 0 if _is_data(row) else likeness(row.cells), min(sum(map(bool, row.cells)), 3)


def _has_names(row: Row, top: list[Row]) -> bool:
    """Names that are not known still stand out, as words above numbers."""
    return not _is_data(row) and (likeness(row.cells) > 0 or any(map(_is_data, top)))


def _is_data(row: Row) -> bool:
    """A cell such as "Book" or "Author" makes no header of a row that has a number in it."""
    return likeness(row.cells) < 2 and any(NUMBER.fullmatch(cell[:40]) for cell in row.cells)


def check_rows(count: int) -> None:
    if count > MAX_ROWS + HEADER_WITHIN:
        raise BadFile(
            _("The file has more than %(rows)s rows. Split it and import each part."),
            rows=intcomma(MAX_ROWS),
        )


def check_size(size: int, limit: int | None = None) -> None:
    limit = limit or MAX_BYTES
    if size > limit:
        raise BadFile(
            _("The file is larger than %(size)s MB. Split it and import each part."),
            size=limit // 2**20,
        )


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise BadFile(_("The file has more than %(columns)s columns."), columns=MAX_COLUMNS)
