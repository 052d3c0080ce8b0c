"""Adding a used copy of a book, and putting several books in a category."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.models import ADDITION, LogEntry
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from bookstore.backoffice.access import require
from bookstore.backoffice.admin.catalog.book_form import (
    CATEGORIES_HELP,
    CategoriesField,
    UsedCopyForm,
)
from bookstore.backoffice.rendering import page
from ordering.catalog import covers, editing, stock
from ordering.catalog.models import Book, Condition


@transaction.atomic
def add_used_copy(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, "catalog.add_book")
    book = get_object_or_404(Book, pk=pk)
    copy = editing.new_copy(book)
    copy.condition = Condition.GOOD
    form = UsedCopyForm(request.POST or None, request.FILES or None, instance=copy)
    if not form.is_valid():
        return page(request, "used_copy", str(_("Add a used copy")), book=book, form=form)
    form.save()
    given, user = form.cleaned_data, request.user
    stock.correct(copy.pk, change=given["copies"], reason="First stock", by=user.get_username())
    if given["picture"]:
        covers.set_cover(copy, given["picture"])
    assert user.pk is not None
    LogEntry.objects.log_actions(user.pk, [copy], ADDITION, [{"added": {}}], single_object=True)
    messages.success(request, _("The used copy is on sale as %(sku)s.") % {"sku": copy.sku})
    return redirect("admin:catalog_book_change", pk)


class CategoriesForm(forms.Form):
    add = CategoriesField(
        label=_("Put them in"), help_text=CATEGORIES_HELP, required=False, max_length=2000
    )
    remove = CategoriesField(
        label=_("Take them out of"),
        help_text=_("To rename a category, select all its books and fill in both boxes."),
        required=False,
        max_length=2000,
    )


@admin.action(description=_("Change the categories"), permissions=["change"])
def change_categories(model_admin: Any, request: HttpRequest, books: QuerySet[Book]) -> Any:
    form, count = CategoriesForm(request.POST if "add" in request.POST else None), books.count()
    if not form.is_valid():
        names = ("action", "select_across", "_selected_action")
        selection = [(name, value) for name in names for value in request.POST.getlist(name)]
        title = str(_("Change the categories"))
        return page(request, "categories", title, form=form, selection=selection, count=count)
    editing.change_categories(books, **form.cleaned_data)
    messages.success(request, _("Books changed: %(count)s.") % {"count": count})
    return None
