"""Money is an integer of minor units. This module converts, divides and prints it."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import format_currency, get_currency_symbol
from django.conf import settings
from django.utils import translation

# Other currencies have two. Stored amounts depend on these, so they never change and are not asked
# of Babel, whose next release may differ. They are those of Babel 2.19, and not all ISO 4217's.
CURRENCIES_BY_DECIMALS = {
    0: "ADP AFN ALL BIF BYR CLP COP DJF ESP GNF HUF IDR IQD IRR ISK ITL JPY KMF KPW KRW LAK LBP LUF"
    " MGA MGF MMK MRO PYG RWF SLL SOS STD SYP TMM TRL UGX UYI VND VUV XAF XOF XPF YER ZMK ZWD",
    3: "BHD JOD KWD LYD OMR TND",
    4: "CLF UYW",
}
DECIMALS = {code: n for n, codes in CURRENCIES_BY_DECIMALS.items() for code in codes.split()}


def decimal_places(currency: str | None = None) -> int:
    return DECIMALS.get(currency or settings.CURRENCY, 2)


def to_decimal(amount: int, currency: str | None = None) -> Decimal:
    """1250 -> Decimal("12.50")."""
    return Decimal(amount).scaleb(-decimal_places(currency))


def to_minor(amount: Decimal, currency: str | None = None) -> int:
    """Decimal("12.5") -> 1250. Raises ValueError rather than round."""
    minor = amount.scaleb(decimal_places(currency))
    if not minor.is_finite() or minor != minor.to_integral_value():
        raise ValueError(f"{amount} is not a whole number of minor units")
    return int(minor)


def format_money(amount: int, currency: str | None = None, language: str | None = None) -> str:
    """1250 -> "€12.50" in English and "€12,50" in Turkish. Defaults to the active language."""
    currency = currency or settings.CURRENCY
    locale = translation.to_locale(language or translation.get_language() or settings.LANGUAGE_CODE)
    return _formatted(amount, currency, locale)


@lru_cache(maxsize=4096)  # Babel is slow, and a shop has few different prices.
def _formatted(amount: int, currency: str, locale: str) -> str:
    style = _style(currency, locale)
    fraction = "." + "0" * decimal_places(currency)
    pattern = style.currency_formats["standard"].pattern.replace(".00", fraction.rstrip("."))
    if get_currency_symbol(currency, style)[-1].isalpha():
        pattern = pattern.replace("¤#", "¤\N{NO-BREAK SPACE}#")
    return format_currency(
        to_decimal(amount, currency), currency, pattern, style, currency_digits=False
    )


def _style(currency: str, locale: str) -> Locale:
    """The reader's, or where that has no sign for the currency, its own country's: ₺210,00."""
    at_home = get_global("likely_subtags").get(f"und_{currency[:2]}", "")
    if get_currency_symbol(currency, locale) == currency and "_Latn_" in at_home:
        with suppress(UnknownLocaleError):
            return Locale.parse(at_home)
    return Locale.parse(locale)


def share(amount: int, part: int | Decimal, whole: int | Decimal) -> int:
    """`amount` * `part` / `whole`, exactly, then rounded half up."""
    (a, b), (c, d) = part.as_integer_ratio(), whole.as_integer_ratio()
    return rounded(Fraction(amount * a * d, b * c))


def rounded(exact: Fraction) -> int:
    return int(exact + Fraction(1, 2))


def split(amount: int, weights: Sequence[int]) -> list[int]:
    """`amount` in proportion to `weights`, in parts that add up to it."""
    whole = sum(weights) or 1
    marks = [share(amount, so_far, whole) for so_far in accumulate(weights, initial=0)]
    return [after - before for before, after in pairwise(marks)]


def tax_within(gross: int, percent: Decimal) -> int:
    """The tax contained in a price that includes it."""
    return share(gross, percent, 100 + percent)
