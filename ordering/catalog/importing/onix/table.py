"""An ONIX file as a table. The XML is read once, and its rows wait in a temporary file."""

import io
import json
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import IO
from xml.etree.ElementTree import Element

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from ordering.catalog.importing.errors import BadFile
from ordering.catalog.importing.files.tables import Row, Table, check_rows
from ordering.catalog.importing.merging import SALE
from ordering.catalog.importing.onix import products, records, subjects
from ordering.catalog.importing.onix.supply import Market
from ordering.catalog.importing.reading.rows import LENGTHS
from ordering.catalog.importing.report import Options
from ordering.catalog.importing.text import with_windows_signs, without_entities

MAX_BYTES = 2 * 1024**3
COLUMNS = [
    *("isbn", "barcode", "title", "authors", "translator", "publisher", "year", "release_date"),
    *("language", "binding", "pages", "weight", "category", "description", "image_link"),
    *("price", "sale_price", "sale_from", "sale_until", "status", "condition"),
]
# A bookseller cannot edit a publisher's file, so these are shortened where a sheet's are rejected.
PROSE = ("title", "authors", "translator", "publisher", "description")
PARTIAL, DELETION, TESTS = "04", "05", ("88", "89")  # list 1


@dataclass(frozen=True)
class Products(Table):
    replaced: frozenset[int] = frozenset()  # the lines of records that a later one replaces

    def rows(self) -> Iterator[Row]:
        self.file.seek(0)
        for line, cells in map(json.loads, self.file):
            if line not in self.replaced:
                yield Row(line, line, cells)


def read(file: IO[bytes], options: Options) -> Table:
    market, line = Market(), 0
    written_at: dict[str, int] = {}  # where in `rows` each ISBN's or barcode's latest row is
    replaced = set()
    with ExitStack() as on_failure:
        rows = on_failure.enter_context(tempfile.TemporaryFile())
        for start, product, header in _products(file, options.encoding):
            line = max(start, line + 1)  # products that share a line still differ in number
            cells = _cells(product, header, market)
            if code := (cells.get("isbn") or cells.get("barcode", ""))[:20]:
                if code in written_at:
                    earlier_line, earlier = _read_back(rows, written_at[code])
                    replaced.add(earlier_line)
                    if _notification(product) == PARTIAL:
                        cells = _updated(earlier, cells)
                written_at[code] = rows.tell()
            rows.write(json.dumps([line, [cells.get(n, "") for n in COLUMNS]]).encode() + b"\n")
        if not line:
            raise BadFile(_("The file has no ONIX products."))
        on_failure.pop_all()
    return Products(
        rows,
        "ONIX",
        header=Row(1, 0, COLUMNS),
        decimal_mark=".",
        notes=tuple(market.notes()),
        replaced=frozenset(replaced),
    )


def _read_back(rows: IO[bytes], at: int) -> tuple[int, dict[str, str]]:
    rows.seek(at)
    line, cells = json.loads(rows.readline())
    rows.seek(0, io.SEEK_END)
    return line, dict(zip(COLUMNS, cells, strict=True))


def _updated(cells: dict[str, str], update: dict[str, str]) -> dict[str, str]:
    """A new price comes with its own promotion, or with none."""
    if "price" in update:
        cells = cells | dict.fromkeys(SALE, "")
    return cells | {name: text for name, text in update.items() if text}


def _products(file: IO[bytes], encoding: str) -> Iterator[tuple[int, Element, Element]]:
    header = Element("Header")
    for count, (line, record) in enumerate(records.read(file, encoding)):
        check_rows(count)
        named = any(child.tag in ("RecordReference", "ProductIdentifier") for child in record)
        if record.tag == "Header":
            header = record
        elif record.tag == "Product" and named and _notification(record) not in TESTS:
            yield line, record, header


def _notification(product: Element) -> str:
    return records.text(product, "NotificationType")


def _cells(product: Element, header: Element, market: Market) -> dict[str, str]:
    cells = products.identifiers(product) | {"condition": "new"}  # never the shop's used copy
    if _notification(product) == DELETION:
        cells["status"] = "deleted"
    else:
        cells |= market.cells(product, header) | products.contributors(product)
        cells |= {
            "title": products.title(product),
            "publisher": products.publisher(product),
            "language": products.language(product, header),
            "pages": products.pages(product),
            "weight": products.weight(product, header),
            "description": products.description(product),
            "image_link": products.cover(product),
        }
        with translation.override(settings.LANGUAGE_CODE):  # buyers read these
            cells["binding"] = products.binding(product)
            cells["category"] = subjects.categories(product)
        for name in PROSE:
            cells[name] = _cut(with_windows_signs(without_entities(cells[name])), LENGTHS[name])
    return cells


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
