"""The forms in which staff choose an order's lines, to refund them or to drop them."""

from collections.abc import Iterator
from typing import Any
from uuid import uuid4

from django import forms
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bookstore.backoffice import audit_log
from ordering.accounting.parts import DELIVERY
from ordering.fulfilment import dropping, returns
from ordering.orders.models import FULFILLED, UNDELIVERED, Order
from ordering.payments import refunds
from ordering.payments.refunds import selecting
from ordering.shop.fields import MoneyFormField
from ordering.shop.money import decimal_places, format_money


class LinesForm(forms.Form):
    """It leaves the limits to the step, which knows a second press from a second wish."""

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, label_suffix="")
        self.order, self.lines = order, list(order.lines.all())
        self.open = selecting.open_lines(order)
        self.decimals = decimal_places(order.currency)
        copies = selecting.open_copies(order, self.open)
        for line in self.lines:
            self.fields[f"copies_{line.pk}"] = _count(
                _("Copies of “%(title)s”") % {"title": line.name}, most=copies[line.sku]
            )

    def rows(self) -> Iterator[dict[str, Any]]:
        for line in self.lines:
            restock = f"restock_{line.pk}"
            yield {
                "line": line,
                "open": self.open.get(line.sku),
                "copies": self[f"copies_{line.pk}"],
                "restock": self[restock] if restock in self.fields else None,
            }

    def counts(self, of: str) -> dict[str, int]:
        given = self.cleaned_data
        return {line.sku: n for line in self.lines if (n := given.get(f"{of}_{line.pk}"))}


def _count(label: str, *, most: int) -> forms.IntegerField:
    widget = forms.NumberInput({"max": most, "aria-label": label})
    return forms.IntegerField(label=label, widget=widget, min_value=0, initial=0, required=False)


class DropForm(LinesForm):
    out_of = forms.IntegerField(widget=forms.HiddenInput)
    restock = forms.BooleanField(
        label=gettext_lazy("Put these copies back on sale"),
        help_text=gettext_lazy("Untick this if they are damaged or cannot be found."),
        initial=True,
        required=False,
    )

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, order)
        self.initial["out_of"] = sum(line.to_deliver for line in self.lines)
        self.everything = refunds.refundable(order) if order.paid_at else order.total


class RefundForm(LinesForm):
    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)
    delivery = forms.BooleanField(required=False)
    amount = MoneyFormField(label=gettext_lazy("Or a plain amount"), required=False)

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, order)
        left = refunds.refundable(order)
        self.fields["amount"].help_text = _(
            "Up to %(most)s. It is spread over all the lines, and takes no book off the order."
        ) % {"most": format_money(left, order.currency)}
        self.postage = self.open.get(DELIVERY)
        # What choosing every book refunds, where that cancels the order.
        self.everything = left if order.status in UNDELIVERED else None
        self.delivered = order.status in FULFILLED
        for line in self.lines if self.delivered else ():
            self.fields[f"restock_{line.pk}"] = _count(
                _("Copies of “%(title)s” to put back on sale") % {"title": line.name},
                most=line.to_deliver - line.restocked,
            )
        self._start_from_returns()

    def _start_from_returns(self) -> None:
        self.fields["closes"] = forms.ModelMultipleChoiceField(
            self.order.returns.all(), required=False
        )
        self.returns = list(self.order.returns.open())
        declared = returns.copies_in(self.returns)
        for line in self.lines:
            if part := self.open.get(line.sku):
                copies = min(declared[line.sku], part.quantity)
                self.initial[f"copies_{line.pk}"] = self.initial[f"restock_{line.pk}"] = copies

    def clean(self) -> None:
        given = self.cleaned_data
        if not (self.errors or self.counts("copies") or given["delivery"] or given["amount"]):
            raise forms.ValidationError(_("Choose what to refund, or enter an amount."))


@transaction.atomic
def refund(order: Order, form: RefundForm, by: str) -> str:
    given = form.cleaned_data
    made = refunds.refund(
        order,
        key=given["key"],
        lines=form.counts("copies"),
        delivery=given["delivery"],
        amount=given["amount"] or None,
        restock=form.counts("restock"),
        by=by,
    )
    returns.close(order, [each.pk for each in given["closes"]])
    amount = format_money(made.amount, order.currency, "en")
    return audit_log.REFUNDED % {"number": made.pk, "amount": amount}


def drop(order: Order, form: DropForm, by: str) -> str:
    given, copies = form.cleaned_data, form.counts("copies")
    dropping.drop(order, copies, out_of=given["out_of"], restock=given["restock"])
    books = (f"{copies[line.sku]} × {line.title}" for line in form.lines if line.sku in copies)
    return audit_log.DROPPED % {"books": ", ".join(books)}
