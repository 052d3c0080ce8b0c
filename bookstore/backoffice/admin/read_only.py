from contextlib import suppress
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest
from django.utils.functional import Promise, cached_property

from outbox.console import tables


class ReadOnlyAdmin(tables.ReadOnlyAdmin):
    """For rows that change only through the shop's own functions, never through Django's forms."""

    # Every row can be paged to and sorted, not only the latest ten thousand.
    paginator = Paginator  # type: ignore[assignment]
    sortable_by = None  # type: ignore[assignment]
    list_title: str | Promise = ""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": self.list_title, **(extra_context or {})})

    def find(self, request: HttpRequest, object_id: str) -> Any:
        if (found := self.get_object(request, object_id)) is None:
            raise Http404
        return found


class LookAheadPaginator(Paginator):
    """Counts only some way past the present page, and so reaches every row in the end."""

    most = 2000

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.values("pk")[: self.most].count())


class HistoryAdmin(ReadOnlyAdmin):
    """For a list that grows without end, and so is never counted or sorted whole."""

    sortable_by_index: tuple[str, ...] = ()

    def get_paginator(
        self, request: HttpRequest, queryset: Any, per_page: int, *args: Any, **kw: Any
    ) -> Paginator:
        paginator = LookAheadPaginator(queryset, per_page)
        with suppress(ValueError):
            paginator.most += per_page * min(abs(int(request.GET.get("p", ""))), 10**9)
        return paginator

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listed: Any = super().get_changelist_instance(request)
        if listed.result_count == listed.paginator.most:
            listed.sortable_by = self.sortable_by_index
        return listed
