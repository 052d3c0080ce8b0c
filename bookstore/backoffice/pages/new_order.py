"""An order taken by phone or at the counter. The page holds its cart, and checkout prices it."""

import re
from typing import Any
from uuid import uuid4

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from bookstore.backoffice import audit_log
from bookstore.backoffice.access import require
from bookstore.backoffice.order_details import ADDRESS, DetailsForm
from bookstore.backoffice.rendering import page
from ordering.catalog.browse import search
from ordering.catalog.models import Book
from ordering.checkout.checkout import checkout
from ordering.checkout.errors import CheckoutError, KeyReused, TotalChanged
from ordering.checkout.request import StaffOrderRequest, parse
from ordering.orders.models import Order
from ordering.orders.receipt import country_name
from ordering.pricing import options
from ordering.pricing.options import DeliveryKind, PaymentMethod
from ordering.shop.models import Shop

COPIES = re.compile("copies_([0-9]{1,18})")
MATCHES_SHOWN = 8


class NewOrderForm(DetailsForm):
    key = forms.UUIDField(widget=forms.HiddenInput)
    find = forms.CharField(label=gettext_lazy("Title, author, ISBN or SKU"), required=False)
    add = forms.IntegerField(required=False)
    country = forms.ChoiceField(label=gettext_lazy("Country"), required=False)
    language = forms.ChoiceField(label=gettext_lazy("Language"), choices=settings.LANGUAGES)
    delivery = forms.ChoiceField(label=gettext_lazy("Delivery"))
    method = forms.ChoiceField(label=gettext_lazy("Payment"))
    discount_code = forms.CharField(label=gettext_lazy("Discount code (optional)"), required=False)
    # The total that staff have seen. Checkout answers any other with the right one.
    total = forms.IntegerField(min_value=0, required=False)

    def __init__(self, data: Any, shop: Shop) -> None:
        initial = {"key": uuid4(), "language": settings.LANGUAGE_CODE}
        super().__init__(data, initial=initial, label_suffix="")
        kinds = dict.fromkeys([DeliveryKind.PICKUP, *options.deliveries(shop)])
        methods = dict.fromkeys([PaymentMethod.ON_PICKUP, *options.payment_methods(shop, *kinds)])
        fields: Any = self.fields
        fields["delivery"].choices = [(kind, kind.label) for kind in kinds]
        fields["method"].choices = [(m, m.label) for m in methods if m != PaymentMethod.CARD]
        fields["country"].choices = [(code, country_name(code)) for code in shop.zones]
        ids = [match[1] for name in self.data if (match := COPIES.fullmatch(name))]
        books = Book.objects.in_bulk(ids)
        self.books = {f"copies_{pk}": books[int(pk)] for pk in ids if int(pk) in books}
        for name in self.books:
            self.fields[name] = forms.IntegerField(min_value=0, required=False)

    def address(self) -> list[forms.BoundField]:
        return [self[name] for name in ADDRESS]

    def cart(self) -> dict[Book, int]:
        given = self.cleaned_data if self.is_bound else {}
        return {book: n for name, book in self.books.items() if (n := given.get(name))}


def take_order(request: HttpRequest) -> HttpResponse:
    require(request, "backoffice.manage_orders")
    form = NewOrderForm(request.POST or None, Shop.current())
    valid, cart = form.is_valid(), form.cart()
    context: dict[str, Any] = {"form": form, "cart": cart}
    if valid and "total" not in request.POST:
        context |= _add_book(cart, form.cleaned_data["add"], form.cleaned_data["find"])
    elif valid and not cart:
        form.add_error(None, _("Choose at least one book."))
    elif valid:
        try:
            order = _place(form, cart)
        except TotalChanged as changed:
            context["total"] = changed.total
        except KeyReused as reused:
            text = _("This form has already placed %(number)s. Start again for another order.")
            messages.error(request, text % {"number": reused.order.number})
            return redirect("admin:orders_order_change", reused.order.pk)
        except CheckoutError as error:
            form.add_errors(error.fields or {"": error.message})
        else:
            if not audit_log.entries(order).exists():
                audit_log.record(request, order, gettext_noop("Took the order"))
            messages.success(request, _("Order %(number)s is placed.") % {"number": order.number})
            return redirect("admin:orders_order_change", order.pk)
    return page(request, "new_order", _("Take an order"), **context)


def _add_book(cart: dict[Book, int], chosen: int | None, typed: str) -> dict[str, Any]:
    """A single match, as of a scanned ISBN, goes straight into the cart."""
    if chosen:
        found = list(Book.objects.filter(pk=chosen))
    elif not (found := list(Book.objects.filter(sku=typed))) and typed:
        found = list(search(typed, per_page=MATCHES_SHOWN))
    if len(found) == 1 and found[0].available:
        cart[found[0]] = cart.get(found[0], 0) + 1
        return {}
    return {"matches": found, "searched": typed}


def _place(form: NewOrderForm, cart: dict[Book, int]) -> Order:
    given = form.cleaned_data
    body = {
        **form.details(given["delivery"]),
        "language": given["language"],
        "lines": [{"sku": book.sku, "quantity": copies} for book, copies in cart.items()],
        "payment": {"method": given["method"]},
        "discount_code": given["discount_code"],
        "accept_terms": True,
        "expected_total": given["total"] or 0,
    }
    return checkout(request=parse(StaffOrderRequest, body), key=str(given["key"]), remote_addr="")
