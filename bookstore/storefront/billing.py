"""The checkout form's optional billing details."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django.utils.html import format_html_join
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from ordering.catalog.search.words import fold
from ordering.invoicing.models import BillingDetails
from ordering.orders.contact import COUNTRIES
from ordering.orders.receipt import country_name

PREFIX = "billing_"
LABELS = {
    "billing_company": _("Company"),
    "billing_tax_number": _("Tax number"),
    "billing_line1": _("Billing address"),
    "billing_line2": _("Billing address, second line"),
    "billing_postcode": _("Billing postcode"),
    "billing_city": _("Billing town"),
    "billing_region": _("Billing state or province"),
    "billing_country": _("Billing country"),
}


def typed_in(form: Mapping[str, Any]) -> dict[str, Any] | None:
    """The `billing` of an order's request."""
    typed = {name.removeprefix(PREFIX): form[name] for name in LABELS if form.get(name, "").strip()}
    details: dict[str, Any] = {
        name: typed.pop(name) for name in ("company", "tax_number") if name in typed
    }
    if typed.keys() - {"country"}:  # A browser may choose a country by itself.
        details["address"] = {"postcode": "", **typed}
    return details or None


def stored_with(order_id: int) -> dict[str, Any]:
    stored: Mapping[str, Any] = BillingDetails.objects.filter(order=order_id).values().first() or {}
    return {name: stored.get(name.removeprefix(PREFIX)) for name in LABELS}


def shown(values: Mapping[str, Any]) -> dict[str, Any]:
    countries = _options(get_language(), values.get("billing_country", "")[:2])
    return {"open": any(map(values.get, LABELS)), "countries": countries}


@lru_cache(maxsize=16)  # Naming and sorting every country takes longer than the rest of the page.
def _options(language: str, chosen: str) -> str:
    names = {code: country_name(code) for code in COUNTRIES}
    codes = sorted(names, key=lambda code: fold(names[code]))
    options = ((code, " selected" * (code == chosen), names[code]) for code in codes)
    return format_html_join("", '<option value="{}"{}>{}</option>', options)
