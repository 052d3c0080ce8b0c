"""Whether a product can be had in the shop's country, from when, and at what price.

A supplier's stock is not read: those copies are not on the shop's shelves.
"""

import re
from collections import Counter
from decimal import Decimal
from typing import NamedTuple
from xml.etree.ElementTree import Element

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ordering.catalog.importing.onix.records import coded, text, texts
from ordering.shop.countries import named
from ordering.shop.models import Shop
from ordering.shop.money import decimal_places, share, to_decimal

# List 58, best first: fixed, agency and recommended retail prices, then those before publication.
# The others are what the shop pays, or are for special sales.
WITH_TAX = ("04", "42", "02", "24", "22", "")
WITHOUT_TAX = ("03", "41", "01", "23", "21")
# List 59: for anyone, for consumers, and for export. The others are for members or libraries.
FOR_BUYERS = ("", "00", "05", "02")
PROMOTION = "08"
# List 64 for the publisher. For a supplier, list 65, and list 54 of 2.1.
PUBLISHER_SAYS = {
    **dict.fromkeys(("01", "03", "06", "07", "08", "10"), "out of print"),
    **dict.fromkeys(("11", "12", "15", "16", "17"), "withdrawn"),
}
SUPPLIER_SAYS = {
    **dict.fromkeys(("20", "21", "22", "23", "IP", "MD", "TO"), "available"),
    **dict.fromkeys(("01", "09", "40", "41", "42", "43", "47", "48", "51", "52"), "out of print"),
    **dict.fromkeys(("AB", "EX", "OF", "OI", "OP", "OR", "PP", "RM"), "out of print"),
    **dict.fromkeys(("34", "46", "49", "WS"), "withdrawn"),
}
# List 55: how many digits of each format of a date are a year, a month and a day.
DIGITS = {**dict.fromkeys(("", "00", "06", "13", "14"), 8), "01": 6, "07": 6} | dict.fromkeys(
    ("02", "03", "04", "05", "08", "09", "10", "11"), 4
)
AMOUNT = re.compile(r"[0-9]{1,12}(?:\.[0-9]{0,20}|,[0-9]{1,2})?")
HERE, ANYWHERE, ELSEWHERE = range(3)
NOTES = {
    "foreign": _(
        "Books with prices, but no retail price in %(currency)s that holds in your country today. "
        "No price is converted: %(count)s."
    ),
    "taxed": _("Prices without tax, to which your rate for books is added: %(count)s."),
    "no currency": _("Prices that name no currency, and are taken as %(currency)s: %(count)s."),
}


class Price(NamedTuple):
    rank: tuple[int, ...]  # the lowest is best
    amount: int
    first_day: str
    last_day: str
    promotional: bool
    notes: list[str]


class Market:
    """The shop's own. Its country is the first that it delivers to; with none, any will do."""

    def __init__(self) -> None:
        shop = Shop.current()
        self.country = next((code for code in named(shop.countries) if code != "EU"), "")
        self.regions = {"WORLD", "ROW", *(["ECZ"] if settings.CURRENCY == "EUR" else [])}
        self.tax_rate = shop.book_tax_rate
        self.today = f"{timezone.localdate():%Y%m%d}"
        self.noticed: Counter[str] = Counter()

    def notes(self) -> list[str]:
        return [
            NOTES[kind] % {"count": intcomma(count), "currency": settings.CURRENCY}
            for kind, count in self.noticed.items()
        ]

    def cells(self, product: Element, header: Element) -> dict[str, str]:
        markets = [
            market
            for market in product.findall("ProductSupply")
            if min(map(self._reach, market.findall("Market")), default=HERE) != ELSEWHERE
        ]
        supplies = [
            supply
            for parent in (product, *markets)
            for supply in parent.findall("SupplyDetail")
            if self._reach(supply) != ELSEWHERE
        ]
        prices = self._prices(supplies, header)
        if not prices and next(product.iter("PriceAmount"), None) is not None:
            self.noticed["foreign"] += 1
        return prices | _dates(product, markets, supplies) | {"status": _status(product, supplies)}

    def _reach(self, element: Element) -> int:
        """Where a market, a supplier or a price holds."""
        territory = element.find("Territory")
        if territory is None or not len(territory):  # in 2.1, it is a list of regions
            territory = element
        countries = texts(territory, "CountriesIncluded")
        regions = texts(territory, "RegionsIncluded") | texts(territory, "Territory")
        if self.country in texts(territory, "CountriesExcluded"):
            return ELSEWHERE
        if self.country in countries:
            return HERE
        limited = (countries or regions) and regions.isdisjoint(self.regions)
        return ELSEWHERE if limited and self.country else ANYWHERE

    def _prices(self, supplies: list[Element], header: Element) -> dict[str, str]:
        found = (self._price(each, header) for s in supplies for each in s.findall("Price"))
        prices = sorted(filter(None, found), key=lambda price: price.rank)
        if not prices:
            return {}
        regular = next((price for price in prices if not price.promotional), prices[0])
        self.noticed.update(regular.notes)
        cells = {"price": str(to_decimal(regular.amount))}
        if sale := next((p for p in prices if p.promotional and p.amount < regular.amount), None):
            cells["sale_price"] = str(to_decimal(sale.amount))
            cells["sale_from"], cells["sale_until"] = _day(sale.first_day), _day(sale.last_day)
        return cells

    def _price(self, price: Element, header: Element) -> Price | None:
        """None unless a buyer of one copy could pay it here, now or later."""
        currency = text(price, "CurrencyCode") or text(header, "DefaultCurrencyCode")
        if currency.upper() not in (settings.CURRENCY, ""):
            return None
        kind = text(price, "PriceType") or text(header, "DefaultPriceType")
        qualifier, number = text(price, "PriceQualifier"), text(price, "PriceAmount")
        reach, (first_day, last_day) = self._reach(price), _period(price)
        if (
            kind not in WITH_TAX + WITHOUT_TAX
            or qualifier not in (*FOR_BUYERS, PROMOTION)
            or reach == ELSEWHERE
            or "" < last_day < self.today[: len(last_day)]
            or _has_conditions(price)
            or not AMOUNT.fullmatch(number)
        ):
            return None
        tax = self.tax_rate if kind in WITHOUT_TAX else 0
        exact = Decimal(number.replace(",", ".")).scaleb(decimal_places())
        start = int(first_day.ljust(8, "0"))
        # A price that holds today comes before the next to begin, and the newest before an older.
        rank = (
            start if first_day > self.today else 0,
            reach,
            (WITH_TAX + WITHOUT_TAX).index(kind),
            qualifier == "02",
            -start,
        )
        notes = ["taxed"] * bool(tax) + ["no currency"] * (not currency)
        amount = share(1, exact * (100 + tax), 100)
        return Price(rank, amount, first_day, last_day, qualifier == PROMOTION, notes)


def _has_conditions(price: Element) -> bool:
    """Such as a rental, a price for each page, or one for many copies."""
    return (
        text(price, "PricePer") not in ("", "00")
        or text(price, "MinimumOrderQuantity") not in ("", "0", "1")
        or any(text(each, "PriceConditionType") != "00" for each in price.findall("PriceCondition"))
    )


def _period(price: Element) -> tuple[str, str]:
    """By list 173."""
    first, last = _date(price, "PriceEffectiveFrom"), _date(price, "PriceEffectiveUntil")
    for date in price.findall("PriceDate"):
        match text(date, "PriceDateRole"):
            case "14":
                first = _date(date)
            case "15":
                last = _date(date)
            case "24":
                first, last = _date(date), _date(date, second=True)
    return first, last


def _status(product: Element, supplies: list[Element]) -> str:
    """Empty unless the book is gone: that it is in print must not show one that the owner hid."""
    publisher = PUBLISHER_SAYS.get(text(product, "PublishingStatus"), "")
    suppliers = {
        SUPPLIER_SAYS.get(text(each, "ProductAvailability") or text(each, "AvailabilityCode"), "")
        for each in supplies
    }
    if publisher == "withdrawn":
        return publisher
    if "available" in suppliers:
        return ""
    return publisher if "" in suppliers or not suppliers else max(suppliers)


def _dates(product: Element, markets: list[Element], supplies: list[Element]) -> dict[str, str]:
    """By lists 163 and 166: 02 is an embargo, 01 the publication, 19 and 11 earlier ones."""

    def dates(parents: list[Element], name: str, *roles: str) -> list[str]:
        return [_date(d) for parent in parents for d in coded(parent, name, f"{name}Role", roles)]

    local = [detail for market in markets for detail in market.findall("MarketPublishingDetail")]
    published = [*dates([product], "PublishingDate", "01"), _date(product, "PublicationDate")]
    released = [
        *dates(supplies, "SupplyDate", "02"),
        *(_date(supply, "OnSaleDate") for supply in supplies),
        *dates(local, "MarketDate", "02"),
        *dates([product], "PublishingDate", "02"),
        *dates(local, "MarketDate", "01"),
        *published,
    ]
    years = [*published, *dates([product], "PublishingDate", "19", "11"), *released]
    return {
        "year": next(filter(None, years), "")[:4],
        "release_date": next(filter(None, map(_day, released)), ""),
    }


def _date(parent: Element, name: str = "Date", *, second: bool = False) -> str:
    """YYYYMMDD, or as much of that as is given. `second` asks for the end of a range."""
    if (date := parent.find(name)) is None:
        return ""
    length = DIGITS.get(date.get("dateformat") or text(parent, "DateFormat"), 0)
    digits = re.split("[^0-9]", (date.text or "").strip().replace("-", ""), maxsplit=1)[0]
    return digits[length * second :][:length]


def _day(date: str) -> str:
    return f"{date[:4]}-{date[4:6]}-{date[6:]}" if len(date) == 8 and date[6:] != "00" else ""
