"""The home page: what is waiting for a person, most urgent first."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from notifications.models import refused
from ordering.catalog.models import Book
from ordering.fraud.flags import flagged
from ordering.fulfilment.models import Return
from ordering.orders.models import Order, Status
from ordering.payments import attention as payments
from ordering.payments.differences import open_differences
from ordering.recovery.restores import open_restores
from ordering.shipping.packlist import PACK_WITHIN, late_preorders, overdue, to_pack
from ordering.shop.models import Shop
from outbox import health

# These health checks would count again what has entries of its own.
LISTED_UNDER_MONEY = (
    "bookstore.operations.figures.problems",
    "bookstore.operations.recovery.problems",
)
# The kinds of problem that make work wait. The others are such as an old backup.
DELAYS = (
    *("functions", "broker", "workers", "pool", "no_worker", "beat", "relay"),
    *("provider", "paused", "age", "depth", "no_receiver", "source_down", "source_lag"),
)
SEVERITIES = ("urgent", "warning", "calm")
SHOWN = 5  # of each kind; dealing with them brings up the next
ALL_SHOWN = 100  # of those that have no other page


@dataclass(frozen=True)
class TodoItem:
    title: str
    advice: str
    severity: str = "calm"
    count: int | None = None
    button: str = ""
    url: str = ""
    orders: Any = ()
    refunds: Any = ()
    returns: Any = ()
    disputes: Any = ()
    restores: Any = ()
    differences: Any = ()
    problems: Any = ()


def todo_items(request: HttpRequest) -> list[TodoItem]:
    found: list[TodoItem] = []
    for permission, find in (
        ("backoffice.refund", _lost_time),
        ("backoffice.refund", _money),
        ("outbox.view_subscription", _background_work),
        ("backoffice.pack", _packing),
        ("backoffice.manage_orders", _money_due),
        ("backoffice.manage_orders", _refusals),
        ("shop.change_shop", _opening),
    ):
        if request.user.has_perm(permission):
            found += (todo for todo in find() if todo.count != 0)
    return sorted(found, key=lambda todo: SEVERITIES.index(todo.severity))


def _lost_time() -> Iterator[TodoItem]:
    yield TodoItem(
        _("The database was restored, or a standby took over"),
        _(
            "The shop asks the payment provider, and lists here the card payments and refunds that "
            "it did not know. Only you know of the rest: look for bank transfers without an order, "
            "redo what you had packed, sent, refunded by hand or erased, and count the stock."
        ),
        "urgent",
        **_some("restores", open_restores()),
    )
    yield TodoItem(
        _("Payments and refunds that the shop did not know"),
        _(
            "Look each up in the payment provider's dashboard. Refund a payment that has no order, "
            "or ask the buyer what to send. For a refund, check whether the books have left."
        ),
        "urgent",
        **_some("differences", open_differences(), ALL_SHOWN),
    )


def _money() -> Iterator[TodoItem]:
    yield TodoItem(
        _("Stuck card payments"),
        _(
            "The payment provider has not said whether these went through. The shop keeps asking "
            "and holds the books meanwhile. Do not ask the buyer to pay again. If the provider's "
            "account was changed, open the order and press Cancel."
        ),
        "urgent",
        **_some("orders", payments.stuck_payments()),
    )
    yield TodoItem(
        _("Disputed payments"),
        _(
            "The buyer's bank questions these payments. Answer in the payment provider's dashboard "
            "before the deadline, or the dispute is lost. An order that has not left the shop is "
            "held: cancel it if the dispute is lost."
        ),
        "urgent",
        **_some("disputes", payments.disputes()),
    )
    yield TodoItem(
        _("Refunds not confirmed"),
        _(
            "The payment provider has not said whether it made these, and the shop keeps asking. "
            "Do not pay the buyer another way. If the provider's dashboard does not show one, you "
            "can refund the same amount there, and the shop will take that for this refund."
        ),
        "urgent",
        **_some("refunds", payments.stuck_refunds()),
    )
    yield TodoItem(
        _("Failed refunds"),
        _("The buyer has not got this money back. Try the card again, or pay them another way."),
        "urgent",
        **_some("refunds", payments.failed_refunds()),
    )
    yield TodoItem(
        _("Money to give back"),
        _(
            "These orders were paid, but not by card, and are cancelled. Return the money "
            "yourself, then say so here."
        ),
        "warning",
        **_some("refunds", payments.transfers_to_give_back()),
    )
    yield TodoItem(
        _("Withdrawals and returns"),
        _(
            "These buyers want to give books back. Refund when you have the books. Cancel an order "
            "that is unpaid and has not left the shop."
        ),
        "warning",
        **_some(
            "returns",
            Return.objects.open().select_related("order").prefetch_related("order__lines"),
            ALL_SHOWN,
        ),
    )


def _background_work() -> Iterator[TodoItem]:
    problems = health.problems(skip=LISTED_UNDER_MONEY)
    if outage := [problem for problem in problems if problem.kind in ("database", "web")]:
        yield TodoItem(
            _("The shop cannot take orders"),
            _(
                "No order that was placed is lost. Please pass the lines below to whoever looks "
                "after your server."
            ),
            "urgent",
            problems=outage,
        )
    if dead := [problem for problem in problems if problem.kind == "dead_letters"]:
        yield TodoItem(
            _("Some emails or other jobs have failed"),
            _(
                "They are kept as dead letters, so nothing is lost, but they will not be tried "
                "again until you say so."
            ),
            "urgent",
            button=_("See why, and try again"),
            url=reverse("admin:outbox_dead_letters"),
            problems=dead,
        )
    if delays := [problem for problem in problems if problem.kind in DELAYS]:
        yield TodoItem(
            _("Work in the background is held up"),
            _(
                "Emails, payments and the pack list may be late. No order is lost. If this does "
                "not clear by itself, pass the lines below to whoever looks after your server."
            ),
            "urgent",
            button=_("Open Background work"),
            url=reverse("admin:outbox_subscription_changelist"),
            problems=delays,
        )
    if others := [problem for problem in problems if problem not in (*outage, *dead, *delays)]:
        yield TodoItem(
            _("The shop needs looking after"),
            _(
                "If you cannot mend this yourself, pass the lines below to whoever looks after "
                "your server."
            ),
            "urgent",
            problems=others,
        )


def _packing() -> Iterator[TodoItem]:
    yield TodoItem(
        _("Flagged orders"),
        _("Unusually large, or placed after several declined cards. Look before the books leave."),
        "warning",
        **_some("orders", flagged()),
    )
    yield TodoItem(
        _("Buyers kept waiting"),
        _(
            "These were confirmed over %(days)s days ago and are not packed. They do not lapse. "
            "Pack them, or cancel those that you cannot fill."
        )
        % {"days": PACK_WITHIN.days},
        "warning",
        **_some("orders", overdue()),
    )
    yield TodoItem(
        _("Pre-orders past their date"),
        _(
            "Their books have not come. Add the copies to the stock, give the book a new release "
            "date, which is emailed to its buyers, or cancel."
        ),
        "warning",
        **_some("orders", late_preorders()),
    )
    yield TodoItem(
        _("Orders to pack"),
        _("Express orders are at the top of the list."),
        count=to_pack().count(),
        button=_("Open the pack list"),
        url=reverse("admin:pack_list"),
    )
    yield _in_state(
        Status.PACKED,
        _("Packed and waiting to leave"),
        _("Mark each as shipped or collected when it goes."),
        _("See packed orders"),
    )


def _money_due() -> Iterator[TodoItem]:
    yield _in_state(
        Status.AWAITING_TRANSFER,
        _("Bank transfers to look out for"),
        _("When the money is in your account, mark the order as paid. Unpaid orders lapse."),
        _("See these orders"),
    )
    yield TodoItem(
        _("Cash to come from the carrier"),
        _(
            "These parcels left unpaid. Record the cash when it reaches you, or that they came "
            "back."
        ),
        count=Order.objects.awaiting_cash().count(),
        button=_("See these parcels"),
        url=reverse("admin:orders_order_changelist")
        + "?status=shipped&payment_method__exact=cash_on_delivery&paid=no",
    )


def _refusals() -> Iterator[TodoItem]:
    yield TodoItem(
        _("Refused emails and texts"),
        _("These did not reach their buyers. Usually the address or the number is mistyped."),
        "warning",
        count=refused().count(),
        button=_("See why, and send again"),
        url=reverse("admin:notifications_notification_changelist"),
    )


def _opening() -> Iterator[TodoItem]:
    if not Shop.objects.exists():
        yield TodoItem(
            _("Set up your shop"),
            _("Give it a name, an address and terms of sale, and choose delivery and tax rates."),
            button=_("Open the settings"),
            url=reverse("admin:shop_shop_changelist"),
        )
    if not Book.objects.exists():
        yield TodoItem(
            _("Add your books"),
            _("Bring the spreadsheet you already have. You will see a preview first."),
            button=_("Import a spreadsheet"),
            url=reverse("admin:catalog_import_changelist"),
        )


def _some(kind: str, rows: QuerySet[Any], shown: int = SHOWN) -> dict[str, Any]:
    return {"count": rows.count(), kind: rows[:shown]}


def _in_state(status: Status, title: str, advice: str, button: str) -> TodoItem:
    url = f"{reverse('admin:orders_order_changelist')}?status={status}"
    count = Order.objects.filter(status=status).count()
    return TodoItem(title, advice, count=count, button=button, url=url)
