"""Columns for amounts and rates, which people type with a decimal point or a decimal comma."""

import re
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django import forms
from django.db import models

from ordering.shop.money import decimal_places, to_decimal, to_minor

if TYPE_CHECKING:
    _Column = models.PositiveBigIntegerField[Any, Any]
    _DecimalColumn = models.DecimalField[Any, Decimal]
else:
    _Column = models.PositiveBigIntegerField
    _DecimalColumn = models.DecimalField


class DecimalFormField(forms.DecimalField):
    """A text box, since Chrome's number box drops a typed comma and so turns 5,90 into 590."""

    default_error_messages = {"invalid": "Enter a number such as 1250.50, with no thousands mark."}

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
