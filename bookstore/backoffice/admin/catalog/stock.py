"""Stock corrections and their history."""

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from bookstore.backoffice.access import require
from bookstore.backoffice.admin.read_only import HistoryAdmin
from bookstore.backoffice.rendering import page
from ordering.accounting import low_stock
from ordering.catalog import stock
from ordering.catalog.models import MAX_COPIES, Book, StockChange
from outbox.health.wording import retold

KINDS = {
    "sold": "Sold at the counter",
    "received": "New copies arrived",
    "lost": "Damaged or lost",
    "counted": "Counted the shelf",
}
# The history is stored in English, whoever wrote it, and each reader gets their own language.
REASONS = {
    "Sold at the counter": _("Sold at the counter"),
    "New copies arrived": _("New copies arrived"),
    "Damaged or lost": _("Damaged or lost"),
    "Counted the shelf": _("Counted the shelf"),
    "First stock": _("First stock"),
    "Received at the warehouse": _("Received at the warehouse"),
}
REASONS_WITH_NAME = (
    gettext_noop("Imported from %(name)s"),
    gettext_noop("Returned from order %(name)s"),
    gettext_noop("Written off from order %(name)s"),
)


def in_own_words(reason: str) -> str:
    kind, colon, note = reason.partition(": ")
    if kind in REASONS:
        return f"{REASONS[kind]}{colon}{note}"
    return retold(reason, REASONS_WITH_NAME)


class CorrectionForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("What happened?"),
        choices={kind: REASONS[reason] for kind, reason in KINDS.items()},
        initial="sold",
        widget=forms.RadioSelect,
    )
    copies = forms.IntegerField(
        label=_("Copies"),
        min_value=0,
        max_value=MAX_COPIES,
        initial=1,
        help_text=_("For a count, give every copy in the shop, also those set aside for orders."),
    )
    note = forms.CharField(
        label=_("Note"), required=False, max_length=200, help_text=_("Optional. No buyers' names.")
    )
    # The latest entry of the history when the form was shown, so that it cannot count twice.
    seen = forms.IntegerField(widget=forms.HiddenInput)

    def clean(self) -> None:
        if self.cleaned_data.get("copies") == 0 and self.cleaned_data.get("kind") != "counted":
            self.add_error("copies", _("Enter at least 1."))


def correct_stock(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, "backoffice.correct_stock")
    with transaction.atomic():
        books = Book.objects.select_for_update(no_key=True) if request.POST else Book.objects
        book = get_object_or_404(books, pk=pk)
        history = list(book.stock_changes.order_by("-id")[:30])
        latest = history[0].pk if history else 0
        form = CorrectionForm(request.POST or None, initial={"seen": latest})
        if form.is_valid() and form.cleaned_data["seen"] != latest:
            messages.warning(
                request,
                _(
                    "The stock was corrected a moment ago, perhaps by a double click. "
                    "Check the history below before you enter it again."
                ),
            )
            return redirect(request.path)
        if form.is_valid():
            try:
                made = _apply(book, form, by=request.user.get_username())
            except stock.CorrectionRefused as refusal:
                form.add_error("copies", str(refusal))
            else:
                text = _("Saved. Copies free to sell: %(copies)s.")
                messages.success(request, text % {"copies": made.stock_after})
                return redirect(request.path)
    shown = [(entry, in_own_words(entry.reason)) for entry in history]
    return page(request, "stock", str(_("Correct the stock")), book=book, form=form, history=shown)


def _apply(book: Book, form: CorrectionForm, *, by: str) -> StockChange:
    kind, copies, note = (form.cleaned_data[name] for name in ("kind", "copies", "note"))
    reason = f"{KINDS[kind]}: {note}" if note else KINDS[kind]
    if kind == "counted":
        return stock.recount(book.pk, on_shelf=copies, reason=reason, by=by)
    change = copies if kind == "received" else -copies
    made = stock.correct(book.pk, change=change, reason=reason, by=by)
    if kind == "sold":
        low_stock.note_sale([book.sku])
    return made


@admin.register(StockChange)
class StockChangeAdmin(HistoryAdmin):
    list_title = _("Stock history")
    list_display = ("time", "book", "change", "stock_after", "why", "by")
    list_display_links = None
    list_select_related = ("book",)
    search_fields = ("book__title", "=book__sku", "reason")

    @admin.display(description=_("reason"), ordering="reason")
    def why(self, entry: StockChange) -> str:
        return in_own_words(entry.reason)
