"""The details that a page can ask for, as in "Sold to {{ buyer_name }}"."""

import re
from collections.abc import Mapping

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from ordering.orders.models import Order
from ordering.orders.receipt import address_lines, receipt_of
from ordering.shop.models import Shop

PATTERN = re.compile(r"\{\{\s*(\w+)\s*\}\}")
PERSONAL = {
    "buyer_name": _("the buyer's name"),
    "buyer_email": _("the buyer's email address"),
    "buyer_phone": _("the buyer's phone number"),
    "buyer_address": _("the delivery address"),
}
LABELS = {
    "shop_name": _("the shop's name"),
    "shop_address": _("the shop's address"),
    "shop_email": _("the shop's email address"),
    "shop_phone": _("the shop's phone number"),
    **PERSONAL,
    "order_number": _("the order's number"),
    "order_date": _("the order's date"),
    "items": _("the books and the delivery, with their prices"),
    "total": _("the total, with tax"),
    "delivery": _("the kind of delivery"),
    "payment": _("the way of paying"),
}


def fill(text: str, details: Mapping[str, str]) -> str:
    """A placeholder that `details` lacks says, in brackets, what it stands for."""

    def detail(found: re.Match[str]) -> str:
        name = found[1]
        return details.get(name, f"[{LABELS[name]}]" if name in LABELS else found[0])

    return PATTERN.sub(detail, text)


def of_shop(shop: Shop) -> dict[str, str]:
    return {
        "shop_name": shop.name,
        "shop_address": ", ".join(shop.address.splitlines()),
        "shop_email": shop.email,
        "shop_phone": shop.phone,
    }


def of_order(order: Order, shop: Shop) -> dict[str, str]:
    receipt = receipt_of(order, shop)
    return of_shop(shop) | {
        "buyer_name": order.name,
        "buyer_email": order.email,
        "buyer_phone": order.phone,
        "buyer_address": ", ".join(address_lines(order)),
        "order_number": order.number,
        "order_date": date_format(timezone.localdate(order.placed_at), "j F Y"),
        "items": "\n".join(f"{name}: {amount}" for name, amount in receipt.items),
        "total": receipt.total,
        "delivery": order.get_delivery_display(),
        "payment": order.get_payment_method_display(),
    }
