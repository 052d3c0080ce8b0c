"""What staff can do to an order. The rules are in `ordering`; here are the buttons and forms."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from bookstore.backoffice import audit_log
from bookstore.backoffice.access import require
from bookstore.backoffice.admin.orders import correcting, refunding
from bookstore.backoffice.language import lowfirst
from bookstore.backoffice.rendering import page
from notifications.email.resend import resend
from notifications.models import Notification
from ordering.fraud.flags import clear_flags
from ordering.fulfilment import returns, steps
from ordering.fulfilment.corrections import allowed_corrections
from ordering.orders.errors import StepRefused
from ordering.orders.models import Order
from ordering.payments import refunds

RETURN_TO = {"attention": "admin:index", "pack_list": "admin:pack_list"}


class ActionForm(forms.Form):
    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, label_suffix="")
        self.order = order


class RowForm(ActionForm):
    """For a button beside one refund, return or email."""

    row = forms.IntegerField()


class ShipForm(ActionForm):
    carrier = forms.CharField(label=_("Carrier"), required=False, max_length=100)
    tracking_number = forms.CharField(label=_("Tracking number"), required=False, max_length=100)
    tracking_url = forms.URLField(
        label=_("Tracking link"),
        required=False,
        max_length=500,
        assume_scheme="https",
        widget=forms.TextInput({"inputmode": "url"}),  # A URL box would refuse example.com/t.
        help_text=_("The buyer gets these three by email. Leave out what you do not have."),
    )


class TrackForm(ShipForm):
    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, order)
        self.initial = vars(order)


class CancelForm(ActionForm):
    restock = forms.BooleanField(
        label=_("Put the books back on sale"),
        help_text=_("Untick this if they are damaged or cannot be found."),
        initial=True,
        required=False,
    )


# Each takes the order, the valid form and the staff member's name, and returns the log's entry.
Handler = Callable[[Order, Any, str], str]


class Action(NamedTuple):
    label: str | Promise
    permission: str
    handle: Handler
    form: Callable[[Any, Order], forms.Form] = ActionForm
    confirms: bool = False  # shows a page with its form before it acts


def _simply(step: Callable[..., object], summary: str) -> Handler:
    def handle(order: Order, form: ActionForm, by: str) -> str:
        step(order, **form.cleaned_data)
        return summary

    return handle


def _for_refund(step: Callable[..., object], summary: str) -> Handler:
    def handle(order: Order, form: RowForm, by: str) -> str:
        step(get_object_or_404(order.refunds, pk=form.cleaned_data["row"]))
        return summary

    return handle


def _take_back(order: Order, form: CancelForm, by: str) -> str:
    steps.take_back(order, restock=form.cleaned_data["restock"], by=by)
    return gettext_noop("Cancelled, because the parcel came back")


def _clear_flags(order: Order, form: ActionForm, by: str) -> str:
    clear_flags(order, by=by)
    return gettext_noop("Cleared the flag")


def _close_return(order: Order, form: RowForm, by: str) -> str:
    returns.close(order, [form.cleaned_data["row"]])
    return gettext_noop("Closed a return without a refund")


def _resend(order: Order, form: RowForm, by: str) -> str:
    emails = Notification.objects.filter(order_number=order.number, channel="email")
    if order.erased_at:
        raise StepRefused(_("The buyer was erased, so there is no address to write to."))
    resend(get_object_or_404(emails, pk=form.cleaned_data["row"]))
    return audit_log.RESENT


PACK, MANAGE, REFUND = "backoffice.pack", "backoffice.manage_orders", "backoffice.refund"
ACTIONS = {
    "mark_paid": Action(
        _("Mark as paid"),
        MANAGE,
        _simply(steps.mark_paid, gettext_noop("Marked as paid")),
        confirms=True,
    ),
    "pack": Action(_("Mark as packed"), PACK, _simply(steps.pack, gettext_noop("Packed"))),
    "ship": Action(
        _("Ship"), PACK, _simply(steps.ship, gettext_noop("Shipped")), ShipForm, confirms=True
    ),
    "collect": Action(
        _("Hand over"), PACK, _simply(steps.collect, gettext_noop("Handed over")), confirms=True
    ),
    "receive_cash": Action(
        _("The cash has arrived"),
        MANAGE,
        _simply(steps.receive_cash, gettext_noop("Received the cash")),
        confirms=True,
    ),
    "take_back": Action(_("The parcel came back"), MANAGE, _take_back, CancelForm, confirms=True),
    "cancel": Action(
        _("Cancel the order"),
        MANAGE,
        _simply(steps.cancel, gettext_noop("Cancelled")),
        CancelForm,
        True,
    ),
    "drop": Action(_("Drop books"), REFUND, refunding.drop, refunding.DropForm, confirms=True),
    "refund": Action(_("Refund"), REFUND, refunding.refund, refunding.RefundForm, confirms=True),
    "retry_refund": Action(
        _("Try again"),
        REFUND,
        _for_refund(refunds.retry_refund, gettext_noop("Tried a refund again")),
        RowForm,
    ),
    "not_made": Action(
        _("It is not there"),
        REFUND,
        _for_refund(refunds.mark_not_made, gettext_noop("Found no refund")),
        RowForm,
    ),
    "given_back": Action(
        _("I have paid it back"),
        REFUND,
        _for_refund(refunds.mark_given_back, gettext_noop("Paid back")),
        RowForm,
    ),
    "paid_another_way": Action(
        _("I have paid it back another way"),
        REFUND,
        _for_refund(partial(refunds.mark_given_back, at_provider=False), gettext_noop("Paid back")),
        RowForm,
    ),
    "close_return": Action(_("Close without a refund"), REFUND, _close_return, RowForm),
    "correct": Action(
        _("Correct the details"), MANAGE, correcting.correct, correcting.CorrectForm, True
    ),
    "track": Action(_("Correct the tracking"), PACK, correcting.correct, TrackForm, confirms=True),
    "note": Action(_("Add a note"), PACK, correcting.add_note, correcting.NoteForm, confirms=True),
    "clear_flags": Action(_("It looks fine"), MANAGE, _clear_flags),
    "resend": Action(_("Send again"), MANAGE, _resend, RowForm),
}


def offered(request: HttpRequest, order: Order) -> dict[str, Action]:
    names = steps.allowed_steps(order)
    return {
        name: ACTIONS[name] for name in names if request.user.has_perm(ACTIONS[name].permission)
    }


def perform(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    if name not in ACTIONS:
        raise Http404
    action = ACTIONS[name]
    require(request, action.permission)
    order = get_object_or_404(Order, pk=pk)
    origin = RETURN_TO.get(request.POST.get("from", ""))
    back = redirect(origin or reverse("admin:orders_order_change", args=[pk]))
    form = action.form(request.POST if request.method == "POST" else None, order)
    if form.is_valid():
        try:
            summary = action.handle(order, form, request.user.get_username())
        except StepRefused as refusal:
            if name != "refund":
                messages.error(request, str(refusal))
                return back
            form.add_error(None, str(refusal))
        else:
            if (
                name != "refund"
                or not audit_log.entries(order).filter(change_message=summary).exists()
            ):
                audit_log.record(request, order, summary)
            done = {"number": order.number, "done": lowfirst(audit_log.translated(summary, order))}
            messages.success(request, _("Order %(number)s: %(done)s.") % done)
            return back
    allowed = (*steps.allowed_steps(order), *allowed_corrections(order))
    if not action.confirms or not (form.is_bound or name in allowed):
        return back
    title = f"{action.label}: {order.number}"
    return page(request, "order_action", title, order=order, name=name, action=action, form=form)
