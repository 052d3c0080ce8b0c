"""The kinds of delivery and the payment methods, and which of them the shop offers."""

from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from ordering.shop.models import Postage, Shop


class DeliveryKind(models.TextChoices):
    PICKUP = "pickup", _("Pickup")
    STANDARD = "standard", _("Standard delivery")
    EXPRESS = "express", _("Express delivery")


class PaymentMethod(models.TextChoices):
    CARD = "card", _("Card")
    ON_PICKUP = "on_pickup", _("Pay on pickup")
    BANK_TRANSFER = "bank_transfer", _("Bank transfer")
    CASH_ON_DELIVERY = "cash_on_delivery", _("Cash on delivery")


PAID_AT_HANDOVER = (PaymentMethod.ON_PICKUP, PaymentMethod.CASH_ON_DELIVERY)


class Service(NamedTuple):
    """One kind of delivery in one zone."""

    price: int
    by_weight: list[list[int]]
    days: str
    free_from: int | None = None

    def price_of(self, *, grams: int, subtotal: int) -> int:
        if self.free_from is not None and subtotal >= self.free_from:
            return 0
        return next((price for over, price in self.by_weight[::-1] if grams > over), self.price)


def deliveries(shop: Shop) -> list[DeliveryKind]:
    """The kinds that are offered somewhere and can be paid for. With none, nobody can buy."""
    return [kind for kind in DeliveryKind if offers(shop, kind)]


def offers(shop: Shop, kind: str) -> bool:
    if kind == DeliveryKind.PICKUP:
        on = shop.pickup
    else:
        on = any(service(zone, kind) for zone in shop.zones.values())
    return on and bool(payment_methods(shop, kind))


def service(zone: Postage, kind: str) -> Service | None:
    """How the zone posts by this kind of delivery, if it does."""
    if kind == DeliveryKind.STANDARD and zone.standard_price is not None:
        return Service(
            zone.standard_price,
            zone.standard_by_weight,
            zone.standard_days,
            zone.free_delivery_from,
        )
    if kind == DeliveryKind.EXPRESS and zone.express_price is not None:
        return Service(zone.express_price, zone.express_by_weight, zone.express_days)
    return None


def payment_methods(shop: Shop, *kinds: str, zone: Postage | None = None) -> list[PaymentMethod]:
    """The methods that are switched on, set up, and go with any of these kinds of delivery.

    Without a `zone`, one zone that takes a method is enough.
    """
    collected = DeliveryKind.PICKUP in kinds
    posted = any(kind != DeliveryKind.PICKUP for kind in kinds)
    offered = {
        PaymentMethod.CARD: shop.pay_by_card and settings.CARD_PROVIDER,
        PaymentMethod.ON_PICKUP: shop.pay_on_pickup and collected,
        PaymentMethod.CASH_ON_DELIVERY: posted
        and any(_takes_cash(each, kinds) for each in ([zone] if zone else shop.zones.values())),
        PaymentMethod.BANK_TRANSFER: shop.pay_by_transfer and shop.bank_details.strip(),
    }
    return [method for method, on in offered.items() if on]


def _takes_cash(zone: Postage, kinds: tuple[str, ...]) -> bool:
    return zone.pay_on_delivery and any(service(zone, kind) for kind in kinds)
