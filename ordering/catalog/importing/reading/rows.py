"""One row of cells as the values of a book. An empty cell gives no value."""

import re
import zlib
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from ordering.catalog import isbns
from ordering.catalog.importing.columns import Columns, attribute_pairs, program_of
from ordering.catalog.importing.errors import BadCell, BadRow
from ordering.catalog.importing.files.tables import Row, Table
from ordering.catalog.importing.names import FIELDS, LIBRARYTHING, OWN_EXPORT
from ordering.catalog.importing.reading import cells, codes, links, numbers
from ordering.catalog.importing.reading.amounts import Amounts
from ordering.catalog.importing.reading.variants import Texts, Variants
from ordering.catalog.importing.text import one_line, paragraphs, without_entities, without_html
from ordering.catalog.models import Book, Condition
from ordering.catalog.search.words import fold
from ordering.catalog.spreadsheet import unprotect

# By field. Besides, "code" stands in for a missing "sku", "work" is shared by copies of a book
# without an ISBN, "discontinued" says that no more copies will come, and "remarks" lists what was
# not taken just as it stood.
Values = dict[str, Any]

NOTHING = {"n/a", "#n/a", "n.a.", "na", "null", "none", "nan", "-", "--", "\u2013", "\u2014", "?"}
TOTALS = {"total", "totals", "subtotal", "grand total", "sum", "toplam", "genel toplam"}
SPREADSHEET_ERROR = re.compile(r"#(?:[A-Z/0]+[!?]|#+)")
UNDECODED = re.compile("[\udc80-\udcff]")
PRICES = ("price", "sale_price", "former_price")
PAIRED = ("attribute", "attribute_value")
OF_VARIANTS = {"handle", "kind", "product_id", "variant", "variant_image", *PAIRED}
# Other columns repeat a few values all the way down.
VARIED = {"sku", "isbn", "barcode", "title", "authors", "description", "product_id", "count_mark"}
VARIED |= {"image_link", "variant_image"}
LENGTHS = {
    field.name: length
    for field in Book._meta.get_fields()
    if (length := getattr(field, "max_length", None))
}
LENGTHS |= {"code": LENGTHS["sku"], "category": 20_000}


class RowReader:
    def __init__(self, table: Table, columns: Columns, decimal_mark: str = "") -> None:
        self.columns = columns
        self.header = table.header.cells
        self.program = program_of(self.header)
        self.variants = Variants(self.program)
        self.attributes = attribute_pairs(self.header, columns)
        self.has_variants = not columns.keys().isdisjoint(OF_VARIANTS)
        self.tidiers = [
            (name, at, _remembering(name, partial(self._tidy, name)))
            for name, positions in columns.items()
            for at in positions
            if name not in PAIRED
        ]
        self._survey(table, decimal_mark)
        self.parsers = {name: _remembering(name, parse) for name, parse in self._parsers().items()}

    def _survey(self, table: Table, decimal_mark: str) -> None:
        """Goes through the file once, for what no single row tells."""
        self.count = 0
        self.fingerprint = 0  # the same for every file that gives the same books the same counts
        name = next(name for name in ("sku", "isbn", "barcode", "title") if name in self.columns)
        seen: dict[str, set[str]] = {n: set() for n in (*PRICES, "stock") if n in self.columns}
        for row in table.rows():
            self.count += 1
            for field, texts in seen.items():
                texts.add(self.cell(row, field))
            counted = f"{self.cell(row, name)} {self.cell(row, 'stock')}"
            self.fingerprint += zlib.crc32(counted.encode(errors="replace"))
        counts = seen.pop("stock", set())
        prices = set().union(*seen.values())
        self.amounts = Amounts(prices=prices, others=counts, decimal_mark=decimal_mark)

    def _parsers(self) -> dict[str, Callable[[str], Any]]:
        """Any other field is text."""
        named = {name: self.header[positions[0]] for name, positions in self.columns.items()}
        parsers: dict[str, Callable[[str], Any]] = {
            **dict.fromkeys(PRICES, self.amounts.price),
            **dict.fromkeys(("held", "preorder_quota"), self.amounts.copies),
            **dict.fromkeys(("sale_from", "sale_until"), cells.day),
            # WooCommerce's "In stock?" is 1 for yes, not one copy.
            "stock": partial(self._stock, is_flag=named.get("stock", "").endswith("?")),
            "weight": partial(self.amounts.weight, column=named.get("weight", "")),
            "year": cells.year,
            "pages": cells.pages,
            "release_date": cells.day_if_clear,
            "category": cells.category_paths,
            "condition": cells.any_condition,
            "goods": cells.goods,
            "image_link": links.image,
            "listed": lambda text: all(map(cells.yes_or_no, text.split("; "))),
            "hidden": cells.yes_or_no,
        }
        if self.program is not OWN_EXPORT:
            parsers["binding"] = cells.binding
        return parsers

    def cell(self, row: Row, field: str) -> str:
        positions = self.columns.get(field)
        return row.cells[positions[0]] if positions and positions[0] < len(row.cells) else ""

    def read(self, row: Row) -> Values | None:
        """The values, with a "sku" only if the row gives one. None for a row about no book."""
        texts = self._texts(row)
        if not texts and not one_line("".join(row.cells)):
            return None
        if self.has_variants and not self.variants.complete(texts, self._attributes(row)):
            return None
        if "subtitle" in texts and texts["subtitle"] not in texts.get("title", texts["subtitle"]):
            texts["title"] += f": {texts['subtitle']}"
        if "release_date" in texts and "year" not in self.columns:
            texts.setdefault("year", texts["release_date"])
        values: Values = {"remarks": []}
        for name, text in texts.items():
            try:
                value = self.parsers[name](text) if name in self.parsers else text
            except BadCell as reason:
                values["remarks"].append(str(reason))
                continue
            if value is not None and name != "isbn":
                values[name] = value
        self._settle_status(values, texts)
        self._settle_prices(values)
        self._identify(row, values, texts)
        if values.get("stock", 0) < 0:
            values["stock"] = 0
            values["remarks"].append(_("the stock “%(stock)s” is taken as 0") % texts)
        for name in values.keys() & LENGTHS.keys():
            if len(values[name]) > LENGTHS[name]:
                raise BadRow(
                    _("the %(what)s is longer than %(limit)s characters"),
                    what=FIELDS.get(name, FIELDS["sku"]),
                    limit=intcomma(LENGTHS[name]),
                )
        return values

    def _texts(self, row: Row) -> Texts:
        if row.fault:
            raise BadRow(row.fault)
        if len(row.cells) != len(self.header):
            if "".join(row.cells[len(self.header) :]).strip():
                raise BadRow(
                    _("it has more cells than there are columns; is a separator inside a value?")
                )
            row.cells.extend([""] * (len(self.header) - len(row.cells)))
        texts: Texts = {}
        for name, at, tidy in self.tidiers:
            if (cell := row.cells[at]) and (text := tidy(cell)) and text != texts.get(name):
                texts[name] = f"{texts[name]}; {text}" if name in texts else text
        return texts

    def _attributes(self, row: Row) -> list[tuple[str, str]]:
        return [
            (
                "" if name_at is None else row.cells[name_at],
                self._tidy("attribute_value", row.cells[at]).replace("\\,", ","),
            )
            for name_at, at in self.attributes
        ]

    def _tidy(self, name: str, cell: str) -> str:
        if not cell.isprintable() and UNDECODED.search(cell):
            raise BadRow(
                _("the %(what)s has a letter that is not of the file's encoding"), what=FIELDS[name]
            )
        text = unprotect(cell)
        tidy = paragraphs if name == "description" else one_line
        if self.program is OWN_EXPORT and name in LENGTHS and name != "isbn":
            return tidy(text)
        if name == "description":
            text = without_html(text.replace("\\n", "\n"))  # as WooCommerce writes a line break
        elif name == "category" or (self.program.is_shop and name != "sku"):
            text = without_entities(text)
        text = tidy(text)
        if text.startswith("#") and SPREADSHEET_ERROR.fullmatch(text):
            raise BadRow(
                _("the %(what)s is a spreadsheet's error, %(text)s"), what=FIELDS[name], text=text
            )
        if name == "sku":
            text = re.sub(r"^'(?=\d)|^=\"(.*)\"$", r"\1", text)  # two ways to keep digits as text
            text = isbns.WHOLE_WITH_EXPONENT.sub(r"\1\2", text)
        elif name == "category":
            text = cells.category_list(text, commas=self.program.category_lists)
        elif self.program is LIBRARYTHING and name == "authors":
            text = "; ".join(map(cells.forenames_first, text.split("|")))
        elif self.program is LIBRARYTHING and name == "publisher":
            text = re.split(r" ?\(|, (?:Edition|Paperback|Hardcover|\d)", text)[0]
        return "" if len(text) < 5 and name != "title" and text.lower() in NOTHING else text

    def _stock(self, text: str, *, is_flag: bool) -> int | None:
        """A shop counts below zero once it has oversold, and many programs write -1 for none.
        Any other negative number is a slip."""
        if text == "-1" or (self.program.is_shop and numbers.is_negative(text)):
            return -1
        return self.amounts.copies(text, is_flag=is_flag)

    def _settle_status(self, values: Values, texts: Texts) -> None:
        """Whatever hides a book wins. A status may mean anything, so only known words count."""
        if "hidden" in values:
            values["listed"] = values.get("listed", True) and not values["hidden"]
        if "status" in texts:
            status = cells.STATUSES.get(fold(texts["status"]))
            if status == "discontinued":
                values["discontinued"] = True
            elif status:
                values["listed"] = values.get("listed", True) and status == "shown"
            elif condition := cells.condition(texts["status"]):
                values.setdefault("condition", condition)
        if "condition" in texts and not cells.condition(texts["condition"]):
            values.setdefault("condition_note", texts["condition"])

    def _settle_prices(self, values: Values) -> None:
        """A "sale_price" of None ends a sale."""
        if 0 < values.get("price", 0) < values.get("former_price", 0):
            values["price"], values["sale_price"] = values["former_price"], values["price"]
        if not values.get("sale_price"):
            for name in ("sale_price", "sale_from", "sale_until"):
                values.pop(name, None)
            tells_of_sales = self.program.is_shop or self.program is OWN_EXPORT
            if tells_of_sales and self.columns.keys() & PRICES[1:] and "price" in values:
                values["sale_price"] = None

    def _identify(self, row: Row, values: Values, texts: Texts) -> None:
        values |= codes.read(texts, sku_may_be_isbn="isbn" not in self.columns)
        if "sku" not in values and "code" not in values:
            self._refuse_notes(row, texts)
            values["code"] = codes.made_up(texts)
        if "condition" in values:
            may_be_joined = "isbn" not in values and "copy_of" not in self.columns
            if may_be_joined and texts.keys() & {"authors", "handle", "variant"}:
                values["work"] = codes.made_up(texts)
            if "code" in values and values["condition"] != Condition.NEW:
                values["code"] += f"-{values['condition'].upper().replace('_', '-')}"

    def _refuse_notes(self, row: Row, texts: Texts) -> None:
        if "title" not in texts:
            raise BadRow(_("it has no title, SKU or ISBN"))
        if len(texts) == 1 < len(self.columns) and sum(map(bool, row.cells)) == 1:
            raise BadRow(_("it looks like a note: only the title is filled in"))
        if "authors" not in texts and fold(texts["title"]) in TOTALS:
            raise BadRow(_("it looks like a total, not a book"))


def _remembering(field: str, function: Callable[[str], Any]) -> Callable[[str], Any]:
    return function if field in VARIED else lru_cache(maxsize=20_000)(function)
