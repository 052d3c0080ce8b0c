"""An order's amounts and address as the buyer reads them, by email and on the order page."""

from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any

from babel import Locale
from babel.numbers import format_percent
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from ordering.orders.models import Order, OrderLine
from ordering.pricing.options import DeliveryKind, PaymentMethod
from ordering.shop.models import Shop
from ordering.shop.money import format_money

Row = tuple[str, str]


@dataclass(frozen=True)
class Receipt:
    books: list[str]
    items: list[Row]
    total: str
    notes: list[Row]
    destination_title: str
    destination: list[str]


def receipt_of(order: Order, shop: Shop) -> Receipt:
    money = partial(format_money, currency=order.currency)
    lines = order.read_lines()
    items = [(_line_name(line), money(line.total)) for line in lines]
    books = [name for name, _amount in items]
    items.append(
        (order.get_delivery_display(), price_or_free(order.delivery_price, order.currency))
    )
    if order.discount:
        items.append((_("Discount"), money(-order.discount)))
    notes = tax_rows(
        *((line.tax_rate, line.tax) for line in lines),
        (order.delivery_tax_rate, order.delivery_tax),
        currency=order.currency,
    )
    payment = (
        getattr(order, "payment", None) if order.payment_method == PaymentMethod.CARD else None
    )
    if payment and payment.instalments > 1:
        label = _("Charged in %(count)s instalments") % {"count": payment.instalments}
        notes.append((label, money(order.total + payment.surcharge)))
    if order.refunded:
        notes.append((_("Refunded"), money(order.refunded)))
    if order.delivery == DeliveryKind.PICKUP:
        title, place = _("Collect from"), [shop.name, *shop.address.splitlines()]
    else:
        title, place = _("Deliver to"), [order.name, *address_lines(order)]
    return Receipt(books, items, money(order.total), notes, title, [line for line in place if line])


def _line_name(line: OrderLine) -> str:
    name = item_name(line.name, line.quantity)
    if not line.dropped:
        return name
    return _("%(books)s (%(count)s removed)") % {"books": name, "count": line.dropped}


def address_lines(place: Any) -> list[str]:
    """Of an order, or of anything else that has its address fields."""
    town = f"{place.postcode} {place.city}".strip()
    lines = (place.line1, place.line2, town, place.region, country_name(place.country))
    return [line for line in lines if line]


def item_name(title: str, quantity: int) -> str:
    return title if quantity == 1 else f"{quantity} \N{MULTIPLICATION SIGN} {title}"


def price_or_free(amount: int, currency: str | None = None) -> str:
    return format_money(amount, currency) if amount else _("Free")


def tax_rows(*taxes: tuple[Decimal, int], currency: str | None = None) -> list[Row]:
    """One row for each rate, from pairs of rate and amount."""
    by_rate: dict[Decimal, int] = {}
    for rate, amount in taxes:
        by_rate[rate] = by_rate.get(rate, 0) + amount
    return [
        (_("Includes %(rate)s tax") % {"rate": percent(rate)}, format_money(tax, currency))
        for rate, tax in by_rate.items()
        if tax
    ]


def percent(rate: Decimal) -> str:
    return format_percent(rate / 100, locale=_locale(), decimal_quantization=False)


def country_name(code: str) -> str:
    return str(_locale().territories.get(code, code))


def _locale() -> Locale:
    return Locale.parse(translation.to_locale(translation.get_language() or settings.LANGUAGE_CODE))
