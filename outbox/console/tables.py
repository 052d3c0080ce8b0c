"""Read-only lists of the outbox's tables, which stay quick at millions of rows."""

import json
from contextlib import suppress
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.functional import cached_property
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from outbox import messages
from outbox.console.audit import BY_STAFF
from outbox.console.links import timeline_url
from outbox.console.search import messages_named
from outbox.health.wording import retold, span
from outbox.models import Failure, Message, ProcessedMessage, Subscription

MAX_LISTED = 10_000


def indented(payload: str) -> str:
    with suppress(ValueError):  # One that cannot be decoded is shown as it is.
        return json.dumps(json.loads(payload), indent=2, ensure_ascii=False)
    return payload


class CappedPaginator(Paginator):
    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.order_by().values("pk")[:MAX_LISTED].count())

    @property
    def capped(self) -> bool:
        return self.count == MAX_LISTED


class ReadOnlyAdmin(admin.ModelAdmin):
    ordering = ("-pk",)
    sortable_by = ()
    actions = None
    paginator = CappedPaginator
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        title = capfirst(str(self.opts.verbose_name_plural))
        return super().changelist_view(request, {"title": title, **(extra_context or {})})

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class _ConsumerFilter(admin.SimpleListFilter):
    """Its choices come from a small table. Django's own filter would read every row for them."""

    title, parameter_name = _("consumer"), "consumer"

    def choices_of(self) -> list[str]:
        return list(Subscription.objects.values_list("name", flat=True))

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [(name, name) for name in sorted(self.choices_of())]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if not (chosen := self.value()):
            return queryset
        return queryset.none() if "\0" in chosen else queryset.filter((self.parameter_name, chosen))


class _TypeFilter(_ConsumerFilter):
    title, parameter_name = _("type"), "type"

    def choices_of(self) -> list[str]:
        return list(messages.declared)


class _LogAdmin(ReadOnlyAdmin):
    change_list_template = "outbox/table.html"
    change_form_template = "outbox/row.html"
    search_fields = ("pk",)  # Shows the box. The search itself is below.
    search_help_text = _("A whole key, a message's number or id, or a correlation id.")
    # The column that holds the message's id.
    message_column = "message"

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        if not (term := search_term.strip()):
            return queryset, False
        found = messages_named(term).values("pk")
        return queryset.filter((f"{self.message_column}__in", found)), False

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        rows = super().get_queryset(request)
        return rows if self.model is Message else rows.prefetch_related("message")

    def get_list_select_related(self, request: HttpRequest) -> tuple[()]:
        return ()

    @admin.display(description=_("Timeline"))
    def timeline(self, row: Any) -> str:
        message = row if self.model is Message else row.message
        return format_html('<a href="{}">{}</a>', timeline_url(message), _("Timeline"))


class MessageAdmin(_LogAdmin):
    message_column = "pk"
    list_display = ("topic", "key", "number", "time", "publisher", "timeline")
    list_filter = (_TypeFilter,)
    fields = (
        *("topic", "version", "key", "payload", "edits", "timeline", "time", "due_at", "publisher"),
        *("message_id", "source", "correlation_id", "causation_id", "traceparent", "headers"),
    )

    @admin.display(description=_("Number"))
    def number(self, message: Message) -> str:
        return str(message.pk)

    @admin.display(description=_("origin"))
    def publisher(self, message: Message) -> str:
        return retold(message.origin, [BY_STAFF])

    @admin.display(description=_("Message id"))
    def message_id(self, message: Message) -> str:
        return message.envelope_id

    @admin.display(description=_("Payload"))
    def payload(self, message: Message) -> str:
        return format_html("<pre>{}</pre>", indented(message.data))

    @admin.display(description=_("Edits"))
    def edits(self, message: Message) -> str:
        edits = [(edit, indented(edit.data)) for edit in message.edits.order_by("id")]
        return render_to_string("outbox/parts/edits.html", {"edits": edits})


class DeliveryAdmin(_LogAdmin):
    list_display = ("message", "consumer", "state", "since", "attempts", "timeline")
    list_filter = ("state", _ConsumerFilter)
    fields = ("message", "consumer", "state", "since", "due_at", "attempts", "cause", "timeline")


class ProcessedMessageAdmin(_LogAdmin):
    list_display = ("message", "consumer", "outcome", "time", "took", "timeline")
    list_filter = ("outcome", _ConsumerFilter)
    fields = ("message", "consumer", "outcome", "time", "took", "author", "reason", "timeline")

    @admin.display(description=_("Took"))
    def took(self, processed: ProcessedMessage) -> str:
        return span(processed.seconds)


class FailureAdmin(_LogAdmin):
    list_display = ("message", "consumer", "time", "attempt", "cause", "timeline")
    list_filter = (_ConsumerFilter,)
    fields = ("message", "consumer", "time", "attempt", "cause", "error", "trace", "timeline")

    @admin.display(description=_("Traceback"))
    def trace(self, failure: Failure) -> str:
        return format_html("<pre>{}</pre>", failure.traceback)
