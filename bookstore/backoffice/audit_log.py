"""Who did what to an order, kept in the admin's log. It never holds anything about the buyer.

Entries are stored in English, whoever made them, and translated when they are read.
"""

import re

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext, gettext_noop

from ordering.orders.models import Order
from ordering.shop.money import format_money
from outbox.health.wording import retold

REFUNDED = gettext_noop("Made refund %(number)s of %(amount)s")
DROPPED = gettext_noop("Dropped %(books)s")
CORRECTED = gettext_noop("Corrected the %(parts)s")
RESENT = gettext_noop("Asked for an email to be sent again")


def record(request: HttpRequest, order: Order, message: str) -> None:
    assert request.user.pk is not None
    LogEntry.objects.log_actions(request.user.pk, [order], CHANGE, message, single_object=True)


def entries(order: Order) -> QuerySet[LogEntry]:
    return (
        LogEntry.objects.filter(
            content_type=ContentType.objects.get_for_model(Order), object_id=str(order.pk)
        )
        .select_related("user")
        .order_by("pk")
    )


def translated(entry: str, order: Order) -> str:
    words = retold(
        entry,
        (REFUNDED, DROPPED, CORRECTED),
        amount=lambda money: format_money(int(re.sub(r"\D", "", money)), order.currency),
        parts=lambda parts: ", ".join(map(gettext, parts.split(", "))),
    )
    return gettext(entry) if words == entry else words
