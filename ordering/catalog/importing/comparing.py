"""What each row would do to the catalogue: a line of the staged file, and one of the report."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import IO, Any

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import Max
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ordering.catalog import categories
from ordering.catalog.importing import matching
from ordering.catalog.importing.counts import Counts
from ordering.catalog.importing.errors import BadRow
from ordering.catalog.importing.files.tables import Row, Table
from ordering.catalog.importing.merging import DETAILS, SALE, STAGED
from ordering.catalog.importing.names import FIELDS
from ordering.catalog.importing.reading.rows import PRICES, RowReader, Values
from ordering.catalog.importing.report import EXAMPLES, Entry, Report
from ordering.catalog.importing.text import one_line, paragraphs, short
from ordering.catalog.models import Book, Condition, sort_title
from ordering.catalog.search.indexing import SEARCHED, search_terms
from ordering.shop.money import to_decimal

BATCH = 500  # rows; many more would live long enough to keep the garbage collector busy
NOTES = {
    "no price": gettext_lazy(
        "New books without a price, which are shown but cannot be bought: %(count)s."
    ),
    "no stock": gettext_lazy(
        "New books without a number of copies, sold out until you set one: %(count)s."
    ),
    "covers": gettext_lazy("Links to covers, which are fetched after the import: %(count)s."),
    "deleted": gettext_lazy("Deletions of books that you do not have: %(count)s."),
    "namesake": gettext_lazy(
        "New books with the title of one that you have, and no ISBN to tell them apart: %(count)s."
    ),
    "stock kept": gettext_lazy(
        "Books whose stock differs in the file and is left as it is, because updating "
        "stock was not asked for: %(count)s."
    ),
}

Progress = Callable[[int, int], object]  # rows done, rows in all


class Comparison:
    def __init__(self, reader: RowReader, counts: Counts, report: Report, into: IO[str]) -> None:
        self.reader = reader
        self.counts = counts
        self.report = report
        self.into = into
        self.first_line: dict[str, int] = {}  # by SKU
        self.first_copy: dict[str, str] = {}  # the edition of each work without an ISBN
        self.matched: set[int] = set()
        self.noticed: Counter[str] = Counter()
        print(Book.objects.aggregate(newest=Max("id", default=0))["newest"], file=into)

    def run(self, table: Table, progress: Progress | None) -> None:
        """Rows that only look like a book wait until all that name one by its SKU have had it."""
        waiting: set[int] = set()
        for done, batch in enumerate(_batches(self._read(table, self._reject))):
            waiting.update(self._take(batch, last=False))
            if progress and done % 4 == 0:
                progress(done * BATCH + len(batch), self.reader.count)
        if waiting:
            again = self._read(table, lambda row, reason: None)
            for batch in _batches(read for read in again if read[0].number in waiting):
                self._take(batch, last=True)
        self.report.notes += self._notes()
        for entries in (self.report.rejected, self.report.added, self.report.changed):
            entries.sort()

    def _read(
        self, table: Table, reject: Callable[[Row, BadRow], None]
    ) -> Iterator[tuple[Row, Values]]:
        for row in table.rows():
            try:
                if values := self.reader.read(row):
                    first = self.first_line.setdefault(matching.key(values), row.line)
                    if first != row.line:
                        raise BadRow(
                            _(
                                "it is the same book as line %(line)s; "
                                "keep one row, or give each its own SKU"
                            ),
                            line=first,
                        )
                    yield row, values
            except BadRow as reason:
                reject(row, reason)

    def _take(self, batch: list[tuple[Row, Values]], *, last: bool) -> list[int]:
        """Returns the numbers of the rows that must wait."""
        existing, waiting = matching.Existing([values for _row, values in batch]), []
        for row, values in batch:
            try:
                book = existing.exact(values)
                if not book and (alike := existing.lookalikes(values)):
                    if not last:
                        waiting.append(row.number)
                        continue
                    free = [book for book in alike if book["id"] not in self.matched]
                    book = matching.likeliest(values, free)
                if not book and "title" not in values:
                    if "discontinued" in values:
                        self.noticed["deleted"] += 1
                        continue
                    raise BadRow(_("it has no title, and is not in the catalogue yet"))
            except BadRow as reason:
                self._reject(row, reason)
                continue
            _spare(values, book)
            if book:
                self.matched.add(book["id"])
                self._change(row, values, book)
            else:
                self.noticed["namesake"] += "isbn" not in values and bool(
                    existing.namesakes(values)
                )
                self._add(row, values)
            self.noticed["covers"] += "image_link" in values
            for remark in values["remarks"]:
                self.report.remark_count += 1
                _list(self.report.remarks, row, (book or values)["title"], remark)
        return waiting

    def _notes(self) -> Iterator[str]:
        amounts = self.reader.amounts
        if len(amounts.signs) == 1 and amounts.foreign_signs:
            yield _(
                "Prices are marked %(sign)s, but the shop sells in %(currency)s. "
                "The numbers are taken as they are, not converted."
            ) % {"sign": min(amounts.signs), "currency": settings.CURRENCY}
        yield from (NOTES[kind] % {"count": intcomma(n)} for kind, n in self.noticed.items() if n)

    def _reject(self, row: Row, reason: BadRow) -> None:
        name = self.reader.cell(row, "title") or next(filter(None, row.cells), "")
        self.report.rejected.append(Entry(row.line, row.number, short(name), str(reason)))

    def _add(self, row: Row, values: Values) -> None:
        values["sku"] = matching.key(values)
        if "work" in values:
            edition = self.first_copy.setdefault(values["work"], values["sku"])
            values["copy_of"] = None if edition == values["sku"] else edition
        self.noticed["no price"] += "price" not in values
        if "stock" in values:
            values |= self.counts.first(values)
        else:
            self.noticed["no stock"] += 1
        values |= search_terms(values)
        self._write(values)
        self.report.added_count += 1
        if len(self.report.added) < EXAMPLES:
            shown = ("sku", "authors", "condition", "price", "sale_price", "stock")
            details = [
                f"{FIELDS[name]} {_show(name, values[name])}"
                for name in shown
                if values.get(name) is not None
            ]
            hidden = [] if values.get("listed", True) else [_("hidden")]
            _list(self.report.added, row, values["title"], ", ".join(details + hidden))

    def _change(self, row: Row, values: Values, book: Values) -> None:
        if "work" in values:
            self.first_copy.setdefault(values["work"], book["copy_of"] or book["sku"])
        changes = {n: values[n] for n in DETAILS if n in values and _differ(values[n], book[n])}
        staged = {"id": book["id"]}
        if not changes.keys().isdisjoint(SALE):
            sale = {name: values.get(name) for name in SALE}
            changes |= {name: value for name, value in sale.items() if value != book[name]}
            staged |= sale | {"new_sale": True}
        if "sku" in changes and not (book["copy_of"] or book["isbn"]):
            staged["copy_of"] = book["sku"]  # other copies know their edition by it
        if not changes.keys().isdisjoint(SEARCHED):
            staged |= search_terms(book | changes)
            staged["sort_title"] = sort_title(changes["title"]) if "title" in changes else None
            staged["searched"] = "".join(book[name] for name in SEARCHED) + "."
        if "stock" in values and self.counts.wanted:
            staged |= self.counts.next(values, book)
            if (free := max(book["stock"] + staged.get("copies", 0), 0)) != book["stock"]:
                changes["stock"] = free
        elif "stock" in values:
            self.noticed["stock kept"] += self.counts.differs(values, book)
        links = {name: values[name] for name in ("image_link", "old_addresses") if name in values}
        if changes or "counted" in staged:
            self._write(staged | changes | links)
        elif links:
            self._write(staged | links | {"only_links": True})
            self.report.linked_count += 1
        if not changes:
            self.report.unchanged_count += 1
            self.report.recounted_count += "counted" in staged
            return
        self.report.changed_count += 1
        if len(self.report.changed) < EXAMPLES:
            detail = ", ".join(
                f"{FIELDS[name]} {_show(name, book[name])} → {_show(name, value)}"
                for name, value in changes.items()
            )
            _list(self.report.changed, row, book["title"], detail)

    def _write(self, values: Values) -> None:
        """`csv.writer` takes twice as long, since it looks at each letter of a description."""
        cells = [
            "" if value is None else '"' + str(value).replace('"', '""') + '"'
            for value in map(values.get, STAGED)
        ]
        self.into.write(",".join(cells) + "\n")


def _spare(values: Values, book: Values | None) -> None:
    """A file gives no book away, reprices no used copy unasked, and takes none off sale."""
    if book and book["condition"] != Condition.NEW and matching.by_isbn_alone(values):
        prices = {name: values.pop(name) for name in ("price", *SALE) if name in values}
        if any(value != book[name] for name, value in prices.items()):
            values["remarks"].append(
                _("your used copy keeps its price, unless the row gives its SKU or condition")
            )
    if values.get("price") == 0 and (not book or book["price"] != 0):
        del values["price"]
        values["remarks"].append(_("a price of 0 is left out: the book is not given away"))
    if "discontinued" in values:
        if values.get("stock") or (book and book["stock"]):
            values["remarks"].append(_("no more will come, but your copies stay on sale"))
        else:
            values["listed"] = False


def _batches(rows: Iterator[tuple[Row, Values]]) -> Iterator[list[tuple[Row, Values]]]:
    return iter(lambda: list(islice(rows, BATCH)), [])


def _list(entries: list[Entry], row: Row, title: str, detail: str) -> None:
    if len(entries) < EXAMPLES:
        entries.append(Entry(row.line, row.number, short(title), detail))


def _differ(new: Any, old: Any) -> bool:
    """Text typed into the admin may have spacing that reading a file tidies away."""
    return bool(
        new != old and not (isinstance(old, str) and new in (one_line(old), paragraphs(old)))
    )


def _show(name: str, value: Any) -> str:
    if value is None or value == "":
        return _("(none)")
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if name == "category":
        return short(categories.as_text(value.split("\n")))
    if name == "condition":
        return str(Condition(value).label)
    return number_format(to_decimal(value)) if name in PRICES else short(str(value))
