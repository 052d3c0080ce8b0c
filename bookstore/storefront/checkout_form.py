"""The checkout page: the choices on offer, each with its full price, and what was typed so far."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bookstore.storefront import billing, prices
from bookstore.storefront.cart import Cart, release_notices
from bookstore.storefront.offer import ADDRESS, Offer
from bookstore.storefront.pages import POLICY, page
from notifications.sms import buyers as texts
from ordering.catalog.search.words import fold
from ordering.checkout.errors import CheckoutError
from ordering.legal.models import Version
from ordering.orders import receipt
from ordering.orders.contact import needs_region
from ordering.orders.digests import client_of
from ordering.orders.models import Order
from ordering.payments.providers import get_provider
from ordering.payments.providers.records import CardForm
from ordering.pricing import options
from ordering.pricing.models import DiscountCode
from ordering.pricing.options import PaymentMethod
from ordering.pricing.quotes import subtotal_of
from ordering.shop.models import Shop

# Long enough to come back from the bank; the next user of a shared computer comes later.
REMEMBER_ADDRESS = timedelta(hours=1)

LABELS = {
    "name": _("Full name"),
    "email": _("Email address"),
    **billing.LABELS,
    "delivery": _("Delivery"),
    "line1": _("Street and number"),
    "line2": _("Flat, floor or district (optional)"),
    "postcode": _("Postcode"),
    "city": _("Town or city"),
    "country": _("Country"),
    "region": _("State or province"),
    "phone": _("Phone number"),
    "method": _("Payment"),
    "token": _("Card"),
    "discount_code": _("Discount code"),
    "accept_terms": _("Terms of sale"),
}


def show_form(
    request: HttpRequest, cart: Cart, *, error: CheckoutError | None = None, status: int = 200
) -> HttpResponse:
    items, changes = cart.fit_to_stock()
    if not items:
        if error:
            messages.error(request, error.message)
        for change in changes:
            messages.warning(request, change)
        return redirect("storefront:cart")
    shop = Shop.current()
    kinds = options.deliveries(shop)
    methods = options.payment_methods(shop, *kinds)
    values = {
        "delivery": next(iter(kinds), ""),
        "method": next(iter(options.payment_methods(shop, *kinds[:1])), ""),
        **(request.POST.dict() or _last_try(cart)),
    }
    lines = [item.line for item in items]
    typed, client = str(values.get("discount_code", "")), client_of(request.META["REMOTE_ADDR"])
    code, wrong_code = prices.usable_code(typed, client, subtotal_of(lines))
    country = str(values.get("country", ""))
    deliveries = [prices.priced(shop, kind, lines, country, code) for kind in kinds]
    offer = Offer(
        cart.key,
        {item.book.sku: item.quantity for item in items},
        {delivery.kind.value: delivery.quote.total for delivery in deliveries if delivery.quote},
    )
    countries = [(iso, receipt.country_name(iso), needs_region(iso)) for iso in shop.zones]
    errors = _by_field(error.fields if error else {})
    if wrong_code:
        errors["discount_code"] = wrong_code
    card_form = CardForm()
    if PaymentMethod.CARD in methods:
        card_form = get_provider(settings.CARD_PROVIDER).card_form(offer.totals, settings.CURRENCY)
    context = {
        "shop": shop,
        "cart": cart,
        "items": [(receipt.item_name(i.book.name, i.quantity), i) for i in items],
        "changes": changes,
        "release_notices": release_notices(items),
        "offer": offer.sign(),
        "deliveries": deliveries,
        "differ_by_country": prices.differ_by_country(shop),
        "takes_codes": typed or DiscountCode.objects.current().with_uses_left().exists(),
        "code": code,
        "methods": methods,
        "countries": sorted(countries, key=lambda country: fold(country[1])),
        "texts": texts.offered(),
        "billing": billing.shown(values),
        "terms_version": str(Version.current(texts=False).number),
        "labels": LABELS,
        "values": values,
        "error": error,
        "errors": errors,
        "error_summary": [(name, LABELS[name], errors[name]) for name in LABELS if name in errors],
        "card_form": card_form,
    }
    # There is no form-action, which browsers would also apply to the redirect to the buyer's bank.
    policy = "; ".join(filter(None, [POLICY, card_form.policy]))
    response = page(request, "checkout", context, status=status, policy=policy)
    for name, value in card_form.headers.items():
        response[name] = value
    return response


def _last_try(cart: Cart) -> dict[str, Any]:
    """The details of a payment that has just failed. They are kept nowhere but on its order."""
    if cart.failed_order is None:
        return {}
    since = timezone.now() - REMEMBER_ADDRESS
    recent = Order.objects.filter(pk=cart.failed_order, cancelled_at__gt=since)
    names = ("name", "email", "phone", "sms", "delivery", "discount_code", *ADDRESS)
    details = recent.values(*names).first() or {}
    billed = billing.stored_with(cart.failed_order) if details else {}
    return {name: value for name, value in {**details, **billed}.items() if value}


def _by_field(errors: Mapping[str, str]) -> dict[str, str]:
    """The request's `address.city` is the form's `city`, or under `billing` its `billing_city`."""
    return {
        billing.PREFIX * path.startswith("billing.") + path.rpartition(".")[2]: message
        for path, message in errors.items()
    }
