from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from ordering.orders.receipt import percent
from ordering.pricing.models import DiscountCode, plain_code
from ordering.shop.money import format_money

TERMS = ("percent", "amount", "minimum", "first_day", "last_day", "max_uses")


class DiscountCodeForm(forms.ModelForm):
    def clean_code(self) -> str:
        return plain_code(self.cleaned_data["code"])


@admin.register(DiscountCode)
class DiscountCodeAdmin(admin.ModelAdmin):
    """Orders know a code by its text, so it is never renamed, nor deleted while they use it."""

    form = DiscountCodeForm
    fields = ("code", *TERMS)
    list_display = ("code", "off", "first_day", "last_day", "uses", "max_uses")
    search_fields = ("code",)
    actions = None

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return ("code",) if obj else ()

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.uses) and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: DiscountCode, form: Any, change: bool) -> None:
        # Never the uses: an order may have taken one since this request read the code.
        obj.save(update_fields=TERMS if change else None)

    @admin.display(description=_("discount"))
    def off(self, code: DiscountCode) -> str:
        return percent(code.percent) if code.percent else format_money(code.amount)
