"""Orders by state, and the page of one order."""

from datetime import datetime
from typing import Any

from django.contrib import admin
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from bookstore.backoffice import audit_log, order_search
from bookstore.backoffice.access import require
from bookstore.backoffice.admin.orders import actions
from bookstore.backoffice.admin.read_only import HistoryAdmin
from bookstore.backoffice.rendering import page
from bookstore.backoffice.templatetags.backoffice import status_badge
from notifications.models import Notification
from ordering.fraud.flags import open_flags
from ordering.fulfilment.corrections import allowed_corrections
from ordering.orders.models import FINISHED, UNFINISHED, Order, Status
from ordering.payments import attention
from ordering.shop.money import format_money


class PaidFilter(admin.SimpleListFilter):
    title, parameter_name = _("paid"), "paid"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("Paid")), ("no", _("Not paid"))]

    def queryset(self, request: HttpRequest, orders: QuerySet[Order]) -> QuerySet[Order]:
        return orders.filter(paid_at__isnull=self.value() == "no") if self.value() else orders


@admin.register(Order)
class OrderAdmin(HistoryAdmin):
    list_title = _("Orders")
    list_display = ("link", "placed", "buyer", "state", "delivery", "payment_method", "amount")
    list_filter = ("delivery", "payment_method", PaidFilter, "placed_at")
    sortable_by_index = ("link", "placed")
    search_fields = ("number",)  # Shows the box. The search itself is below.
    search_help_text = _("Order number, buyer's name or email, or tracking number")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(actions.perform)
        return [path("<int:pk>/do/<slug:name>/", view, name="order_action"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Order]:
        return Order.objects.annotate(flagged=Exists(open_flags().filter(order=OuterRef("pk"))))

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        if not search_term.strip():
            return queryset, False
        return queryset.filter(pk__in=order_search.matching_ids(queryset, search_term)), False

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        """Django would filter by any column, and so let a packer spell out an order's token."""
        return lookup.split("__")[0] in ("status", "paid", *self.list_filter)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        # Finished orders are not counted, since there is no end to them.
        unfinished = Order.objects.filter(status__in=UNFINISHED)
        counts = dict(unfinished.values_list("status").annotate(orders=Count("*")).order_by())
        states: list[tuple[str, object, int | None]] = [("", _("All"), None)]
        states += [
            (value, label, counts.get(value))
            for value, label in Status.choices
            if value in (*counts, *FINISHED)
        ]
        context = {"states": states, "most_found": order_search.MAX_RESULTS}
        return super().changelist_view(request, context)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kw: Any) -> Any:
        require(request, "orders.view_order")
        order = self.find(request, object_id)
        owed = attention.failed_refunds() | attention.transfers_to_give_back()
        return page(
            request,
            "order",
            _("Order %(number)s") % {"number": order.number},
            order=order,
            actions=actions.offered(request, order),
            flags=open_flags().filter(order=order),
            corrections=allowed_corrections(order),
            returns=order.returns.all(),
            open_returns=order.returns.open(),
            refunds=order.refunds.all(),
            owed=owed.filter(order=order),
            notifications=Notification.objects.filter(order_number=order.number).order_by("pk"),
            audit_log=audit_log.entries(order),
        )

    @admin.display(description=_("placed"), ordering="id")
    def placed(self, order: Order) -> datetime:
        return order.placed_at

    @admin.display(description=_("order"), ordering="id")
    def link(self, order: Order) -> str:
        return order.number

    @admin.display(description=_("Buyer"), ordering="name")
    def buyer(self, order: Order) -> str:
        return str(_("(erased)")) if order.erased_at else order.name

    @admin.display(description=_("state"), ordering="status")
    def state(self, order: Any) -> str:
        flag = '{} <span class="badge flag">{}</span>' if order.flagged else "{}"
        return format_html(flag, status_badge(order), _("Flagged"))

    @admin.display(description=_("total"), ordering="total")
    def amount(self, order: Order) -> str:
        return format_money(order.total, order.currency)
