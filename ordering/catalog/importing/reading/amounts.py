"""A file's prices, copies and weights. What one of them means may depend on all the others."""

from decimal import Decimal

from django.conf import settings
from django.utils.translation import gettext as _

from ordering.catalog.importing.errors import BadCell, BadRow
from ordering.catalog.importing.reading import cells, numbers
from ordering.catalog.models import MAX_COPIES, MAX_PRICE, MAX_WEIGHT
from ordering.catalog.search.words import fold, words
from ordering.shop.money import to_decimal

FLOAT_NOISE = Decimal("0.0001")  # of a minor unit: 8.9900000000000002 is 8.99
IN_STOCK = cells.YES | {"in stock", "instock", "available", "stokta", "stokta var", "mevcut"}
SOLD_OUT = cells.NO | {"out of stock", "outofstock", "sold out", "tukendi", "stokta yok"}
COUNT_UNITS = {"ADET", "AD", "PCS", "COPY", "COPIES"}
GRAMS = {
    **dict.fromkeys(("G", "GR", "GRAM", "GRAMS"), Decimal(1)),
    **dict.fromkeys(("KG", "KILOGRAMS"), Decimal(1000)),
    **dict.fromkeys(("LB", "LBS", "POUND", "POUNDS"), Decimal("453.592")),
    **dict.fromkeys(("OZ", "OUNCES"), Decimal("28.3495")),
}
LIGHTEST = 10  # grams; a lower number without a unit may be kilograms or pounds


class Amounts:
    def __init__(self, *, prices: set[str], others: set[str], decimal_mark: str) -> None:
        self.mark = decimal_mark or numbers.decimal_mark(prices | others)
        self.signs = {numbers.readings(price)[1] for price in prices} & numbers.currency_signs()
        self.foreign_signs = self.signs - numbers.signs_of(settings.CURRENCY)
        self.minor_unit = to_decimal(1)

    def price(self, text: str) -> int | None:
        if text.lower() == "variable":  # Square's "ask at the till"
            return None
        cell = {"what": _("price"), "text": text, "currency": settings.CURRENCY}
        if len(self.signs) > 1 and numbers.readings(text)[1] in self.foreign_signs:
            raise BadRow(_("the file mixes currencies, and “%(text)s” is not %(currency)s"), **cell)
        amount = numbers.parse(text, what=cell["what"], mark=self.mark, units=self.signs)
        minor = amount / self.minor_unit
        if minor > MAX_PRICE:
            raise _too_high(**cell)
        if abs(minor - round(minor)) > FLOAT_NOISE:
            raise BadRow(_("the price “%(text)s” has more decimals than %(currency)s has"), **cell)
        return round(minor)

    def copies(self, text: str, *, is_flag: bool = False) -> int | None:
        """None for "in stock", which does not say how many."""
        if is_flag or text[0].isalpha():
            if fold(text) in SOLD_OUT:
                return 0
            if fold(text) in IN_STOCK:
                return None
        cell = {"what": _("stock"), "text": text}
        copies = numbers.parse(text, what=cell["what"], mark=self.mark, units=COUNT_UNITS)
        if copies > MAX_COPIES:
            raise _too_high(**cell)
        if copies % 1:
            raise BadRow(_("the stock “%(text)s” is not a whole number"), **cell)
        return int(copies)

    def weight(self, text: str, *, column: str) -> int | None:
        """In grams. The unit is in the cell, or in the column's name."""
        units = [numbers.readings(text)[1], *map(str.upper, words(column))]
        unit = next((GRAMS[unit] for unit in units if unit in GRAMS), None)
        try:
            amount = numbers.parse(text, what=_("weight"), mark=self.mark, units=GRAMS)
        except BadRow as reason:
            raise BadCell(str(reason)) from None
        grams = amount * (unit or 1)
        if grams > MAX_WEIGHT or (unit is None and 0 < grams < LIGHTEST):
            raise BadCell(_("the weight “%(text)s” is left out; give it in grams"), text=text)
        return round(grams) or None


def _too_high(**cell: object) -> BadRow:
    return BadRow(_("the %(what)s “%(text)s” is too high; is it in the right column?"), **cell)
