"""Which column holds what."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from django.utils.translation import gettext as _

from ordering.catalog.importing.errors import BadFile
from ordering.catalog.importing.names import FIELDS, NAMES, PROGRAMS, REPEATABLE, Program
from ordering.catalog.importing.text import short
from ordering.catalog.search.words import fold

# "Price (EUR, incl. VAT)" is the price. "Price (cents)" and "Price ex VAT" are not.
QUALIFIERS = re.compile(
    r"\b(eur|euro|usd|gbp|try|tl|chf|cad|aud|jpy|pcs|units|kg|gr?|lbs?|oz"
    r"|(?:incl?|including) (?:vat|tax)|(?:vat|tax|kdv) (?:incl?|included|dahil))\b"
    r"|(?<=^current quantity).*"  # Square adds the name of the shop
)
# What may stand around a known name: kitap_yazar, "Meta: _isbn", "Option1 Value", and Shopify's
# "Author (product.metafields.custom.author)".
EXTRAS = re.compile(r"^(?:(?:meta|kitap|kitabin|book|urun|product|item) )+|\d| \w+ metafields .*")

Columns = dict[str, list[int]]  # for each field, the positions of its columns


@lru_cache(maxsize=1024)
def keys(name: str) -> tuple[str, str]:
    """The name as it is compared, with and without its extras."""
    words = QUALIFIERS.sub("", fold(name[:100]))
    return words.replace(" ", ""), EXTRAS.sub("", words).replace(" ", "")


def _keys_of(names: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(keys(name)[0], field) for field, text in names.items() for name in text.split(",")]


KEYS = _keys_of(NAMES)
FIELD_OF = dict(KEYS)


def field_named(name: str) -> str:
    whole, bare = keys(name[:100])
    return FIELD_OF.get(whole) or FIELD_OF.get(bare, "")


def likeness(cells: Sequence[str]) -> int:
    """How many fields a row names: the header is the row that names most."""
    return len(set(map(field_named, cells)) - {""})


def program_of(header: Sequence[str]) -> Program:
    present = {keys(name)[0] for name in header}
    for program in PROGRAMS:
        for mark in program.marks.split(","):
            if {keys(name)[0] for name in mark.split("+")} <= present:
                return program
    return Program()


def recognise(header: Sequence[str], corrections: Mapping[int, str]) -> Columns:
    """`corrections` gives the field of a column by position, or "" to leave the column out."""
    free = {at: keys(name) for at, name in enumerate(header) if at not in corrections}
    columns: Columns = {}
    for at, field in sorted(corrections.items()):
        if at < len(header):
            columns.setdefault(field, []).append(at)
    for bare, known in ((False, _keys_of(program_of(header).names) + KEYS), (True, KEYS)):
        for key, field in known:
            found = [at for at in free if free[at][bare] == key]
            for at in found:
                del free[at]
            if found and field in REPEATABLE:
                columns.setdefault(field, []).extend(found)
            elif found and field not in columns:
                columns[field] = found[:1] if bare else found
    columns.pop("", None)
    if "price" not in columns and "sale_price" in columns.keys() - corrections.values():
        columns["price"] = columns.pop("sale_price")  # what the book sells for
    return columns


def attribute_pairs(header: Sequence[str], columns: Columns) -> list[tuple[int | None, int]]:
    """The positions of each attribute's name and value. Both columns carry its number."""
    numbers = [re.sub(r"\D", "", name) for name in header]
    names = {numbers[at]: at for at in columns.get("attribute", [])}
    values = sorted(columns.get("attribute_value", []), key=lambda at: numbers[at])
    return [(names.get(numbers[at]), at) for at in values]


def carry_over(
    corrections: Mapping[int, str], made_for: Sequence[str], header: Sequence[str]
) -> dict[int, str]:
    """Corrections that were made for another sheet or file, for the columns of the same names."""
    if not made_for or list(made_for) == list(header):
        return dict(corrections)
    if len(made_for) == len(header) and not (any(made_for) and any(header)):
        return dict(corrections)  # the first row has turned from names into a book, or back
    by_name = {made_for[at]: field for at, field in corrections.items() if made_for[at]}
    return {at: by_name[name] for at, name in enumerate(header) if name in by_name}


def check(header: Sequence[str], columns: Columns) -> None:
    for field, positions in columns.items():
        if len(positions) > 1 and field not in REPEATABLE:
            raise BadFile(
                _("Each of the columns %(names)s could be the %(field)s. Choose one of them."),
                names=", ".join(f"{at + 1} (“{short(header[at])}”)" for at in positions),
                field=FIELDS[field],
            )
    if not columns.keys() & {"title", "sku", "isbn", "barcode"}:
        raise BadFile(
            _(
                "No column is named as a title, SKU or ISBN. Say which column is which, or put a "
                "row of names such as Title, Author, ISBN, Price and Stock above the books."
            )
        )
