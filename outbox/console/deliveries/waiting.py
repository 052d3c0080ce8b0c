"""The deliveries that are due and unfinished, each with the reason why."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from django.utils.translation import gettext as _

from outbox.console.attempts import failures_by_delivery
from outbox.console.deliveries.selection import Selection, only
from outbox.console.links import timeline_url
from outbox.console.outcomes import Explainer
from outbox.console.tables import CappedPaginator
from outbox.health import history
from outbox.health.queues import queues

PER_PAGE = 20


def page(request: HttpRequest) -> dict[str, Any]:
    selection = Selection.of(request)
    chosen = urlencode(selection.as_seen_now())
    oldest_first = selection.waiting().order_by("id").prefetch_related("message")
    shown = CappedPaginator(oldest_first, PER_PAGE).get_page(request.GET.get("page"))
    deliveries = list(shown)
    explainer = Explainer(deliveries, queues(depths=False), history.now())
    failures = failures_by_delivery([delivery.message_id for delivery in deliveries])
    rows = [
        {
            "delivery": delivery,
            "outcome": explainer.explain(delivery.message, delivery),
            "failures": failures[delivery.message_id, delivery.consumer],
            "selection": only(delivery),
            "timeline": timeline_url(delivery.message),
        }
        for delivery in deliveries
    ]
    return {
        "title": _("Waiting"),
        "given": selection.given,
        "selection": chosen,
        "page": shown,
        "rows": rows,
    }
