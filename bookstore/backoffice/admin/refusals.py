"""The emails and texts that were refused, to send again or dismiss together."""

from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from bookstore.backoffice import audit_log
from bookstore.backoffice.admin.read_only import ReadOnlyAdmin
from notifications.email.resend import resend_refused
from notifications.models import Notification, refused
from outbox.health.wording import figure

# Emails in one transaction, which holds a lock on each one's order.
PART = 200


@admin.register(Notification)
class RefusalAdmin(ReadOnlyAdmin):
    list_title = _("Refused emails and texts")
    list_display = ("link", "reason", "kind", "channel", "time")
    list_display_links = None
    search_fields = ("order_number", "detail")
    search_help_text = _("Order number, or part of the reason")
    actions = ("send_again", "dismiss")  # type: ignore[assignment]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Notification]:
        return refused()

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("backoffice.manage_orders")

    @admin.action(description=_("Send again"), permissions=["view"])
    def send_again(self, request: HttpRequest, chosen: QuerySet[Notification]) -> None:
        ids, sent = list(chosen.order_by("order_number").values_list("id", flat=True)), 0
        for start in range(0, len(ids), PART):
            with transaction.atomic():
                for order in resend_refused(ids[start : start + PART]):
                    audit_log.record(request, order, audit_log.RESENT)
                    sent += 1
        words = ngettext(
            "%(count)s email will be sent again.", "%(count)s emails will be sent again.", sent
        )
        messages.success(request, words % {"count": figure(sent)})
        if chosen.exists():
            messages.warning(
                request, _("Texts are not sent again. Dismiss them once you have read why.")
            )

    @admin.action(description=_("Dismiss"), permissions=["view"])
    def dismiss(self, request: HttpRequest, chosen: QuerySet[Notification]) -> None:
        count = chosen.update(dealt_with=True)
        messages.success(
            request,
            _("Dismissed %(count)s. Each stays on its order's page.") % {"count": figure(count)},
        )

    @admin.display(description=_("order"))
    def link(self, entry: Notification) -> str:
        orders = reverse("admin:orders_order_changelist")
        return format_html('<a href="{0}?q={1}">{1}</a>', orders, entry.order_number)

    @admin.display(description=_("time"))
    def time(self, entry: Notification) -> object:
        return entry.created_at

    @admin.display(description=_("reason"))
    def reason(self, entry: Notification) -> str:
        return entry.detail
