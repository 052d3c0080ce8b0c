"""The forms that correct an order. What they log names the part, and never its value."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy, gettext_noop

from bookstore.backoffice import audit_log
from bookstore.backoffice.order_details import ADDRESS, DetailsForm
from ordering.checkout.errors import Invalid
from ordering.checkout.request import StaffDetails, clean_details, parse
from ordering.fulfilment import corrections
from ordering.orders.contact import needs_region
from ordering.orders.models import Order
from ordering.shop.models import Shop


class CorrectForm(DetailsForm):
    country = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, initial=vars(order), label_suffix="")
        self.order = order
        if order.delivery == "pickup":
            for name in ADDRESS:
                del self.fields[name]
        elif not needs_region(order.country):
            self.fields["region"].widget = forms.HiddenInput()

    def clean(self) -> dict[str, Any] | None:
        if self.errors:
            return None
        try:
            typed = parse(StaffDetails, self.details(self.order.delivery))
            details = clean_details(typed, list(Shop.current().zones))
        except Invalid as invalid:
            self.add_errors(invalid.fields)
            return None
        address = details.address.model_dump() if details.address else {}
        return {**details.model_dump(include={"name", "email", "phone"}), **address}


class NoteForm(forms.Form):
    text = forms.CharField(
        label=gettext_lazy("Note"), widget=forms.Textarea({"rows": 2}), max_length=2000
    )

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, label_suffix="")


def correct(order: Order, form: forms.Form, by: str) -> str:
    names = {
        "address": gettext_noop("name or address"),
        "email": gettext_noop("email address"),
        "phone": gettext_noop("phone number"),
        "tracking": gettext_noop("tracking details"),
    }
    if not (parts := corrections.correct(order, **form.cleaned_data)):
        return gettext_noop("Changed nothing")
    return audit_log.CORRECTED % {"parts": ", ".join(names[part] for part in parts)}


def add_note(order: Order, form: NoteForm, by: str) -> str:
    corrections.add_note(order, form.cleaned_data["text"], by=by)
    return gettext_noop("Added a note")
