"""Columns for amounts and rates, which people type with a decimal point or a decimal comma."""

import re
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django import forms
from django.db import models
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from ordering.shop.money import decimal_places, to_decimal, to_minor

if TYPE_CHECKING:
    _Column = models.PositiveBigIntegerField[Any, Any]
    _DecimalColumn = models.DecimalField[Any, Any]
else:
    _Column = models.PositiveBigIntegerField
    _DecimalColumn = models.DecimalField

WEIGHT_AND_PRICE = re.compile(r"\s*([0-9]{1,7})\s*g?[\s:]+(\S+)\s*")


class DecimalFormField(forms.DecimalField):
    """A text box, since Chrome's number box drops a typed comma and so turns 5,90 into 590."""

    default_error_messages = {
        "invalid": _("Enter a number such as 1250.50, with no thousands mark.")
    }

    def __init__(self, **kwargs: Any) -> None:
        widget = forms.TextInput({"inputmode": "decimal", "size": 12})
        super().__init__(**{**kwargs, "widget": widget})

    def to_python(self, value: Any) -> Any:
        # A comma before three digits may mark thousands, so it is left to be refused.
        if isinstance(value, str):
            value = re.sub(r",(?=\d\d?\s*$)", ".", value)
        return super().to_python(value)


class MoneyFormField(DecimalFormField):
    """Shows and accepts 12.50; its initial and cleaned values are 1250."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(
            **{"min_value": 0, "max_digits": 12, "decimal_places": decimal_places(), **kwargs}
        )

    def prepare_value(self, value: Any) -> Any:
        return to_decimal(value) if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        amount: Decimal | None = super().clean(value)
        return None if amount is None else to_minor(amount)

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)


class MoneyField(_Column):
    def formfield(self, *args: Any, **kwargs: Any) -> Any:
        return super().formfield(**{**kwargs, "form_class": MoneyFormField})


class RateField(_DecimalColumn):
    def formfield(self, *args: Any, **kwargs: Any) -> Any:
        return super().formfield(**{**kwargs, "form_class": DecimalFormField})


class WeightPricesFormField(forms.Field):
    """Shows and accepts lines such as "1000 7.90"; its values are pairs such as [1000, 790]."""

    widget = forms.Textarea({"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, list):
            return "\n".join(f"{grams} {to_decimal(price)}" for grams, price in value)
        return value

    def to_python(self, value: Any) -> list[list[int]]:
        prices: dict[int, Any] = {}
        for line in filter(str.strip, (value or "").splitlines()):
            found = WEIGHT_AND_PRICE.fullmatch(line)
            if not found or int(found[1]) in prices:
                message = _("Give each weight once, in grams, and then its price. See “%(line)s”.")
                raise forms.ValidationError(message, params={"line": line[:40]})
            prices[int(found[1])] = MoneyFormField().clean(found[2])
        return sorted(map(list, prices.items()))


class WeightPricesField(models.JSONField):
    """Pairs of grams and the price of a parcel that weighs more than that, lightest first."""

    def __init__(self, verbose_name: Any = None, **options: Any) -> None:
        help_text = _("A line for each step: 1000 7.90 means that over 1000 g it costs 7.90.")
        options |= {"default": list, "db_default": [], "blank": True, "help_text": help_text}
        super().__init__(verbose_name, **options)

    def formfield(self, *args: Any, **kwargs: Any) -> Any:
        label = capfirst(self.verbose_name)
        return WeightPricesFormField(label=label, help_text=self.help_text, required=False)
