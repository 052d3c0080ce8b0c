"""CSV downloads: the catalogue, and orders and refunds for the accountant."""

from collections.abc import Iterable
from datetime import datetime
from itertools import chain
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from bookstore.backoffice.access import require
from ordering.catalog.exporting import export_books
from ordering.catalog.spreadsheet import as_csv
from ordering.orders.models import Order
from ordering.payments.models import Refund
from ordering.shop.money import to_decimal

ORDER_COLUMNS = (
    *("number", "placed_at", "paid_at", "status", "name", "email", "country", "delivery"),
    *("payment_method", "provider_id", "currency", "copies", "subtotal", "delivery_price"),
    *(
        "total",
        "book_tax_rate",
        "book_tax",
        "delivery_tax_rate",
        "delivery_tax",
        "total_tax",
        "refunded",
    ),
)
REFUND_COLUMNS = ("number", "made_at", "payment_method", "provider_id", "currency", "amount", "tax")
AMOUNTS = {
    *("subtotal", "delivery_price", "total", "book_tax", "delivery_tax", "tax"),
    *("total_tax", "refunded", "amount"),
}


class PeriodForm(forms.Form):
    first = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    last = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and first > last:
            raise forms.ValidationError("The first day is after the last.")


def books(request: HttpRequest) -> HttpResponseBase:
    require(request, "backoffice.export")
    return _download("books", export_books())


def orders(request: HttpRequest) -> HttpResponseBase:
    """Orders that never were confirmed or paid, such as declined cards, are no sales."""
    sales = Order.objects.filter(Q(confirmed_at__isnull=False) | Q(paid_at__isnull=False)).annotate(
        provider_id=F("payment__intent_id"), total_tax=F("book_tax") + F("delivery_tax")
    )
    return _export(request, "orders", sales, ORDER_COLUMNS, dated_by="placed_at")


def refunds(request: HttpRequest) -> HttpResponseBase:
    made = Refund.objects.filter(state=Refund.State.SUCCEEDED).annotate(
        **{name: F(f"order__{name}") for name in ("number", "payment_method", "currency")}
    )
    return _export(request, "refunds", made, REFUND_COLUMNS, dated_by="made_at")


def _export(
    request: HttpRequest, name: str, rows: QuerySet[Any], columns: tuple[str, ...], *, dated_by: str
) -> HttpResponseBase:
    require(request, "backoffice.export")
    period = PeriodForm(request.GET)
    if not period.is_valid():
        messages.error(request, "Choose two real dates, the earlier one first.")
        return redirect("admin:sales")
    for field, lookup in (("first", "gte"), ("last", "lte")):
        if day := period.cleaned_data[field]:
            rows = rows.filter(**{f"{dated_by}__date__{lookup}": day})
    found = rows.order_by(dated_by, "pk").values(*columns).iterator()
    return _download(name, as_csv(columns, ([_cell(row, c) for c in columns] for row in found)))


def _cell(row: dict[str, Any], column: str) -> object:
    value = row[column]
    if isinstance(value, datetime):
        return f"{timezone.localtime(value):%Y-%m-%d %H:%M:%S}"
    return to_decimal(value, row["currency"]) if column in AMOUNTS else value


def _download(name: str, chunks: Iterable[str]) -> StreamingHttpResponse:
    # Without the byte-order mark, Excel misreads every accented letter.
    return StreamingHttpResponse(
        chain(["\ufeff"], chunks),
        content_type="text/csv; charset=utf-8",
        headers={
            "Content-Disposition": f'attachment; filename="{name}-{timezone.localdate()}.csv"'
        },
    )
