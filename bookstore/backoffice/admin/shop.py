from typing import Any

from django.contrib import admin, messages
from django.db import models
from django.forms import ModelForm, Textarea, ValidationError
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from bookstore.backoffice.admin.one_row import OneRowAdmin
from ordering.pricing import options
from ordering.shop.countries import by_country
from ordering.shop.models import CountryTax, Shop, Zone
from ordering.shop.money import format_money

PRICES = ("standard_price", "free_delivery_from", "express_price")
WEIGHT_AND_DAYS = (
    "standard_by_weight",
    "express_by_weight",
    "max_weight",
    "standard_days",
    "express_days",
)
OTHER_RATES = ("periodical_tax_rate", "other_tax_rate")
NO_WAY_TO_BUY = _(
    "With these settings nobody could buy. Offer pickup or name a country to deliver "
    "to, and accept a way of paying that goes with it."
)


class ShopForm(ModelForm):
    def clean(self) -> None:
        super().clean()
        if not self.errors and not options.deliveries(Shop(**self.cleaned_data)):
            raise ValidationError(NO_WAY_TO_BUY)


class ZoneForm(ModelForm):
    def clean(self) -> None:
        super().clean()
        if not self.errors and _closes_the_shop(self.instance, Zone(**self.cleaned_data)):
            raise ValidationError(NO_WAY_TO_BUY)


def _closes_the_shop(old: Zone, *new: Zone) -> bool:
    """Whether somebody can buy now, and nobody could with `new` in the place of `old`."""
    shop = Shop.current()
    shop.zones = by_country([shop, *Zone.objects.exclude(pk=old.pk), *new])
    return not options.deliveries(shop) and bool(options.deliveries(Shop.current()))


@admin.register(Shop)
class ShopAdmin(OneRowAdmin):
    form = ShopForm
    readonly_fields = ("on_offer",)
    fieldsets = (
        (_("Your shop"), {"fields": ("name", "email", "phone", "address")}),
        (
            _("Delivery"),
            {
                "description": _("For countries with other prices, add delivery zones."),
                "fields": ("pickup", "countries", *PRICES),
            },
        ),
        (
            _("Weight and delivery times (optional)"),
            {"classes": ["collapse"], "fields": ("default_weight", *WEIGHT_AND_DAYS)},
        ),
        (
            _("Tax"),
            {
                "description": _("Prices include tax. A new rate applies to new orders only."),
                "fields": ("book_tax_rate", "delivery_tax_rate"),
            },
        ),
        (_("Tax on other goods (optional)"), {"classes": ["collapse"], "fields": OTHER_RATES}),
        (
            _("Payment"),
            {
                "fields": (
                    "on_offer",
                    "pay_by_card",
                    "pay_on_delivery",
                    "pay_on_pickup",
                    "pickup_days",
                    "pay_by_transfer",
                    "bank_details",
                    "transfer_days",
                )
            },
        ),
        (_("Warnings"), {"fields": ("flag_above", "low_stock_at")}),
    )
    formfield_overrides = {models.TextField: {"widget": Textarea({"rows": 4})}}

    @admin.display(description=_("Offered now"))
    def on_offer(self, edited: Shop) -> str:
        shop = Shop.current()
        lines = [
            f"{kind.label}: {', '.join(str(m.label) for m in options.payment_methods(shop, kind))}"
            for kind in options.deliveries(shop)
        ]
        return "\n".join(lines) or str(_("Nothing: nobody can buy."))

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Shop:
        return Shop.current()


@admin.register(Zone)
class ZoneAdmin(admin.ModelAdmin):
    form = ZoneForm
    actions = None
    list_display = ("name", "countries", "standard", "express")
    fieldsets = (
        (
            None,
            {
                "description": _("These prices replace those in Settings for these countries."),
                "fields": ("name", "countries", *PRICES, "pay_on_delivery"),
            },
        ),
        (_("Weight and delivery times (optional)"), {"fields": WEIGHT_AND_DAYS}),
    )

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        zone = self.get_object(request, object_id)
        if zone and self.has_delete_permission(request) and _closes_the_shop(zone):
            messages.error(request, NO_WAY_TO_BUY)
            return redirect("admin:shop_zone_change", zone.pk)
        return super().delete_view(request, object_id, extra_context)

    @admin.display(description=_("standard delivery"))
    def standard(self, zone: Zone) -> str | None:
        return None if zone.standard_price is None else format_money(zone.standard_price)

    @admin.display(description=_("express delivery"))
    def express(self, zone: Zone) -> str | None:
        return None if zone.express_price is None else format_money(zone.express_price)


@admin.register(CountryTax)
class CountryTaxAdmin(admin.ModelAdmin):
    list_display = ("countries", "book_tax_rate", "delivery_tax_rate", *OTHER_RATES)
    fieldsets = (
        (
            None,
            {
                "description": _(
                    "These rates replace those in Settings for parcels to these countries. "
                    "The buyer pays the same price."
                ),
                "fields": list_display,
            },
        ),
    )
