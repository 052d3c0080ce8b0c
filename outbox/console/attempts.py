"""The failures shown beside a delivery."""

from collections import defaultdict

from django.db.models import F, Window
from django.db.models.functions import RowNumber

from outbox.models import Failure

# An outage of days leaves hundreds on one delivery. The list of failures has them all.
SHOWN = 20


def failures_by_delivery(
    messages: list[int], **filters: str
) -> dict[tuple[int, str], list[Failure]]:
    """The latest failures of these messages, oldest first, by message and consumer."""
    newest_first = Window(RowNumber(), [F("message"), F("consumer")], "-id")
    rows = Failure.objects.filter(message__in=messages, **filters).alias(place=newest_first)
    found: dict[tuple[int, str], list[Failure]] = defaultdict(list)
    for failure in rows.filter(place__lte=SHOWN).order_by("id"):
        found[failure.message_id, failure.consumer].append(failure)
    return found
