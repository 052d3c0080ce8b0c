"""A column of minor units that people edit as an ordinary amount."""

from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django import forms
from django.db import models

from ordering.shop.money import decimal_places, to_decimal, to_minor

if TYPE_CHECKING:
    _Column = models.PositiveBigIntegerField[Any, Any]
else:
    _Column = models.PositiveBigIntegerField


class MoneyFormField(forms.DecimalField):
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
        # The admin would pass its integer widget, which refuses decimals in the browser.
        return super().formfield(
            **{**kwargs, "form_class": MoneyFormField, "widget": forms.NumberInput}
        )
