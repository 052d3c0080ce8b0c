from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest
from django.utils.functional import Promise

from outbox.console import tables


class ReadOnlyAdmin(tables.ReadOnlyAdmin):
    """For rows that change only through the shop's own functions, never through Django's forms."""

    # Every order can be paged to and sorted, not only the latest ten thousand.
    paginator = Paginator  # type: ignore[assignment]
    sortable_by = None  # type: ignore[assignment]
    list_title: str | Promise = ""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": self.list_title, **(extra_context or {})})

    def find(self, request: HttpRequest, object_id: str) -> Any:
        if (found := self.get_object(request, object_id)) is None:
            raise Http404
        return found
