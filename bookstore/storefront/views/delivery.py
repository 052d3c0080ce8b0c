"""The page that lists the delivery zones and their prices."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from bookstore.storefront.pages import page
from bookstore.storefront.prices import working_days
from ordering.catalog.search.words import fold
from ordering.orders.receipt import country_name
from ordering.pricing import options
from ordering.shop.models import Postage, Shop


@require_safe
def delivery(request: HttpRequest) -> HttpResponse:
    shop = Shop.current()
    kinds = options.deliveries(shop)
    countries = defaultdict(list)
    for code, zone in shop.zones.items():
        countries[zone].append(country_name(code))
    zones = [
        (sorted(names, key=fold), zone, services)
        for zone, names in countries.items()
        if (services := _services(shop, zone, kinds))
    ]
    zones.sort(key=lambda zone: len(zone[0]))
    return page(request, "delivery_prices", {"shop": shop, "kinds": kinds, "zones": zones})


def _services(
    shop: Shop, zone: Postage, kinds: list[options.DeliveryKind]
) -> list[tuple[Any, ...]]:
    payable = (kind for kind in kinds if options.payment_methods(shop, kind, zone=zone))
    offered = ((kind, options.service(zone, kind)) for kind in payable)
    return [(kind, service, working_days(service.days)) for kind, service in offered if service]
