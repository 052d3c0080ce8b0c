"""The actions on the list of books that change the prices of a selection."""

from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from bookstore.backoffice.rendering import page
from ordering.catalog.editing import prices
from ordering.catalog.models import Book
from ordering.shop.fields import DecimalFormField, MoneyFormField

SHOWN = 20


class ChangeForm(forms.Form):
    which = forms.ChoiceField(
        label=_("What to change"),
        choices={"price": _("The regular price"), "sale": _("The sale price")},
        help_text=_("Both are worked out from the regular price."),
    )
    how = forms.ChoiceField(
        label=_("How"), choices={"lower": _("Lower by"), "raise": _("Raise by"), "set": _("Set to")}
    )
    percent = DecimalFormField(
        label=_("Percent"), required=False, min_value=0, max_value=1000, decimal_places=2
    )
    amount = MoneyFormField(label=_("Or amount"), required=False)
    sale_from = forms.DateField(
        label=_("First day of the sale"), required=False, widget=forms.DateInput({"type": "date"})
    )
    sale_until = forms.DateField(
        label=_("Last day of the sale"), required=False, widget=forms.DateInput({"type": "date"})
    )

    def clean(self) -> None:
        given = self.cleaned_data
        if self.errors:
            return
        if bool(given["percent"]) == bool(given["amount"]):
            raise forms.ValidationError(_("Give either a percentage or an amount."))
        first, last = given["sale_from"], given["sale_until"]
        if (first or last) and given["which"] != "sale":
            raise forms.ValidationError(_("Only a sale price has dates."))
        if first and last and last < first:
            self.add_error("sale_until", _("The last day is before the first."))

    def change(self) -> prices.Change:
        given = self.cleaned_data
        kept, sign = {"lower": (1, -1), "raise": (1, 1), "set": (0, 1)}[given["how"]]
        return prices.Change(
            factor=kept + sign * Decimal(given["percent"] or 0) / 100,
            amount=sign * (given["amount"] or 0),
            sale=given["which"] == "sale",
            sale_from=given["sale_from"],
            sale_until=given["sale_until"],
        )


@admin.action(description=_("Change prices"), permissions=["change"])
def change_prices(
    model_admin: Any, request: HttpRequest, books: QuerySet[Book]
) -> HttpResponse | None:
    form = ChangeForm(request.POST if "how" in request.POST else None)
    context: dict[str, Any] = {"form": form, "selected": books.count()}
    if form.is_valid():
        change = form.change()
        if "apply" in request.POST:
            # The button carries what was previewed, so fields edited since are not applied unseen.
            state, _mark, seen = request.POST["apply"].partition("|")
            if seen == repr(change):
                done = prices.apply(change, books, previewed=state)
                if done is not None:
                    messages.success(request, _("Prices changed: %(count)s.") % {"count": done})
                    return None
            messages.warning(request, _("The preview was out of date. Check this one."))
        changed = prices.changed_by(change, books)
        count = changed.count()
        context |= {
            "previewed": f"{prices.state_of(books)}|{change!r}",
            "examples": changed[:SHOWN],
            "count": count,
            "left_out": context["selected"] - count,
        }
    selection = [
        (name, value)
        for name in ("action", "select_across", "_selected_action")
        for value in request.POST.getlist(name)
    ]
    return page(request, "change_prices", str(_("Change prices")), selection=selection, **context)


@admin.action(description=_("End the sale"), permissions=["change"])
def end_sale(model_admin: Any, request: HttpRequest, books: QuerySet[Book]) -> None:
    messages.success(request, _("Prices changed: %(count)s.") % {"count": prices.end_sale(books)})
