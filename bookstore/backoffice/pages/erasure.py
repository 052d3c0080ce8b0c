"""Erasing a buyer. The address travels only in POST bodies, and is repeated in no log."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from bookstore.backoffice import audit_log
from bookstore.backoffice.access import require
from bookstore.backoffice.rendering import page
from ordering.fulfilment.erasure import erase_buyer, orders_to_erase, owed
from ordering.orders.contact import MAX_EMAIL
from ordering.orders.errors import StepRefused
from ordering.orders.models import FINISHED, Order

ERASED = gettext_noop("Erased the buyer")
ASKED = gettext_noop("Asked for the buyer to be erased")


class EraseForm(forms.Form):
    # Not an EmailField, which refuses an address as it is pasted, and some that old orders have.
    email = forms.CharField(
        label=gettext_lazy("The buyer's email address"),
        max_length=MAX_EMAIL,
        help_text=gettext_lazy("For an order without one, enter the order's number."),
    )
    cancel_open = forms.BooleanField(
        label=gettext_lazy("Cancel their open orders, and refund what they paid for them"),
        help_text=gettext_lazy(
            "They are emailed first, and erased from these orders once they have their money."
        ),
        required=False,
    )


def erase(request: HttpRequest) -> HttpResponse:
    require(request, "backoffice.erase")
    form = EraseForm(request.POST or None)
    orders = []
    if form.is_valid():
        orders = list(orders_to_erase(form.cleaned_data["email"]).order_by("pk"))
        if not orders:
            form.add_error(
                "email", _("No order has this address. It may have been erased already.")
            )
        elif "confirm" in request.POST:
            try:
                erase_buyer(**form.cleaned_data)
            except StepRefused as refusal:
                form.add_error(None, str(refusal))
            else:
                _report(request, orders)
                return redirect("admin:orders_order_changelist")
    return page(
        request,
        "erase",
        _("Erase a buyer"),
        form=form,
        orders=orders,
        any_open=any(order.status not in FINISHED for order in orders),
        debts=[(order, amount) for order in orders if (amount := owed(order))],
    )


def _report(request: HttpRequest, orders: list[Order]) -> None:
    erased, later = list[str](), list[str]()
    for order in orders:
        order.refresh_from_db()
        (erased if order.erased_at else later).append(order.number)
        audit_log.record(request, order, ERASED if order.erased_at else ASKED)
    if erased:
        messages.success(
            request, _("The buyer is erased from %(numbers)s.") % {"numbers": ", ".join(erased)}
        )
    if later:
        text = _(
            "The buyer will be erased from %(numbers)s once they have been told, and have any "
            "money that you owe them."
        )
        messages.warning(request, text % {"numbers": ", ".join(later)})
