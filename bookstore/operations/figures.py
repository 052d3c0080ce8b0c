"""The shop's own part of the health check and the metrics."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from prometheus_client.core import GaugeMetricFamily, Metric

from ordering.fraud.flags import flagged
from ordering.orders.models import CARD_UNSETTLED, Order
from ordering.payments.attention import (
    account_fault,
    disputes,
    failed_refunds,
    stuck_payments,
    stuck_refunds,
    transfers_to_give_back,
)
from ordering.payments.commands import names_for_all
from ordering.payments.models import Dispute
from ordering.payments.providers import get_provider
from ordering.shipping.packlist import to_pack
from outbox.health import Problem
from outbox.health.wording import figure


def problems() -> Iterator[Problem]:
    if stuck := stuck_payments().count():
        yield Problem(
            "stuck_payments",
            ngettext(
                "%(count)s card payment should have been settled by now.",
                "%(count)s card payments should have been settled by now.",
                stuck,
            )
            % {"count": figure(stuck)},
            _(
                "Check that the payment provider and the worker of the payments pool are up. The "
                "orders are under Needs attention in the admin. Do not ask the buyers to pay again."
            ),
            waits_for=names_for_all("payments.reconcile"),
        )
    if failed := failed_refunds().count():
        yield Problem(
            "failed_refunds",
            ngettext(
                "%(count)s refund failed at the payment provider.",
                "%(count)s refunds failed at the payment provider.",
                failed,
            )
            % {"count": figure(failed)},
            _("Under Needs attention in the admin, try again or give the money back another way."),
        )
    if unconfirmed := stuck_refunds().count():
        yield Problem(
            "stuck_refunds",
            ngettext(
                "%(count)s refund should have been made by now.",
                "%(count)s refunds should have been made by now.",
                unconfirmed,
            )
            % {"count": figure(unconfirmed)},
            _("See Needs attention in the admin. Do not give the money back another way."),
            waits_for=names_for_all("payments.refunds"),
        )
    if unanswered := disputes().filter(state=Dispute.State.OPEN).count():
        yield Problem(
            "disputes",
            ngettext(
                "%(count)s disputed payment must be answered.",
                "%(count)s disputed payments must be answered.",
                unanswered,
            )
            % {"count": figure(unanswered)},
            _("The deadlines are under Needs attention in the admin."),
        )


def account_problems() -> Iterator[Problem]:
    if refused := account_fault():
        provider = get_provider(refused.provider).title
        yield Problem(
            "payment_account",
            _(
                "%(provider)s refused a card payment as “%(fault)s”, which is no fault of the "
                "card, and none has succeeded since."
            )
            % {"provider": provider, "fault": refused.fault},
            _(
                "Look for order %(order)s in %(provider)s's dashboard. Check that the account is "
                "activated and takes this currency, and that all the shop's keys belong to it."
            )
            % {"order": refused.order, "provider": provider},
        )


def metrics() -> Iterator[Metric]:
    unsettled = Order.objects.filter(status__in=CARD_UNSETTLED)
    for name, help, rows in (
        ("unsettled_payments", "Card payments whose outcome is not known yet.", unsettled),
        ("stuck_payments", "Card payments that should have been settled.", stuck_payments()),
        ("failed_refunds", "Refunds that the provider could not make.", failed_refunds()),
        ("transfers_to_give_back", "Refunds to be made by hand.", transfers_to_give_back()),
        ("flagged_orders", "Open orders with a fraud flag.", flagged()),
        ("orders_to_pack", "Orders on the pack list.", to_pack()),
    ):
        yield GaugeMetricFamily(f"bookstore_{name}", help, rows.count())
