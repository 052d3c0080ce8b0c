"""The overview of all consumers, the page of one, and pausing."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from outbox import operations
from outbox.console import audit, sources
from outbox.console.charts import Chart, chart
from outbox.console.links import timeline_url
from outbox.consumers import Consumer
from outbox.health import checks, history, processes
from outbox.health.queues import Queue
from outbox.health.wording import figure, span
from outbox.models import Failure, ProcessedMessage, Subscription


@dataclass(frozen=True)
class Row:
    queue: Queue
    # Words for its state, each with a tone: good, warn, bad or plain.
    badges: list[tuple[str, str]]
    oldest: str
    late: bool
    rate: float
    failures: int
    clears: str
    chart: Chart


def overview(request: HttpRequest) -> dict[str, Any]:
    problems, known = checks.examine()
    return {
        "title": _("Consumers"),
        "rows": _rows(known),
        "sources": sources.rows(),
        "problems": problems,
        "verdict": checks.verdict(known),
        "all_is_well": not any(queue.hindrance for queue in known.values()),
        "processes": [
            (name, span(age), "bad" if processes.is_silent(age) else "good")
            for name, age in sorted(processes.heartbeats().items())
        ],
        "actions": audit.recent(),
    }


def detail(request: HttpRequest, name: str) -> dict[str, Any]:
    problems, known = checks.examine()
    if not (queue := known.get(name)):
        raise Http404("There is no such consumer.")
    failures = Failure.objects.filter(consumer=name).prefetch_related("message")
    return {
        "title": name,
        "row": _rows({name: queue})[0],
        "problems": checks.concerning([queue], problems),
        "declared": _declared(queue.consumer) if queue.consumer else {},
        "failures": [(f, timeline_url(f.message)) for f in failures.order_by("-time")[:10]],
        "actions": audit.recent(name),
    }


def set_paused(request: HttpRequest, name: str, paused: bool) -> HttpResponse:
    get_object_or_404(Subscription, name=name)
    with transaction.atomic():
        (operations.pause if paused else operations.resume)(name)
        audit.log(request, name, audit.PAUSED if paused else audit.RESUMED)
    if paused:
        messages.success(
            request,
            _("%(name)s is paused. Its messages are kept until it is resumed.") % {"name": name},
        )
    else:
        messages.success(request, _("%(name)s is running again.") % {"name": name})
    return redirect("admin:outbox_subscription_changelist")


def _rows(known: dict[str, Queue]) -> list[Row]:
    now, hour, rates = history.now(), history.last_hour(), history.per_minute(ProcessedMessage)
    failures, rows = history.counts(Failure, now - history.HOUR, now), []
    for name, queue in known.items():
        rate = rates.get(name, 0)
        left = history.clears_in(queue, rate, hour[name], now)
        rows.append(
            Row(
                queue=queue,
                badges=_badges(queue),
                oldest=span(queue.oldest) if queue.depth else "",
                late=bool(queue.consumer and queue.oldest > queue.consumer.alert_after),
                rate=rate,
                failures=failures.get(name, 0),
                clears=_clears(queue, left),
                chart=chart(hour[name], queue.depth, now),
            )
        )
    return rows


def _clears(queue: Queue, left: timedelta | None) -> str:
    if left:
        return _("in %(time)s") % {"time": span(left)}
    return _("not falling") if queue.depth else ""


def _badges(queue: Queue) -> list[tuple[str, str]]:
    states = {
        (_("Not in the code"), "bad"): queue.consumer is None,
        (_("Not subscribed"), "bad"): not queue.subscribed,
        (_("No worker"), "bad"): queue.has_no_worker,
        (_("Circuit open"), "bad"): queue.circuit_open,
        (_("Calls failing"), "bad"): queue.provider_down and not queue.circuit_open,
        (_("Dead letters"), "bad"): queue.dead,
        (_("Log pruned"), "bad"): queue.lacks,
        (
            _("%(count)s expired") % {"count": figure(queue.expired.recent)},
            "bad",
        ): queue.expired.recent,
        (
            _("%(number)s dropped") % {"number": figure(queue.dropped.recent)},
            "warn",
        ): queue.dropped.recent,
        (_("Paused itself"), "bad"): queue.pause_reason,
        (_("Paused"), "warn"): queue.paused and not queue.pause_reason,
        (_("Retrying"), "warn"): (queue.retrying or queue.failing) and not queue.provider_down,
        (_("Replaying"), "plain"): queue.replaying and not queue.lacks,
        (_("Being renamed"), "plain"): queue.renaming,
    }
    unusual = [badge for badge, applies in states.items() if applies]
    return unusual or [(_("Working") if queue.depth else _("Up to date"), "good")]


def _declared(consumer: Consumer) -> dict[str, object]:
    handler = consumer.handler
    return {
        _("Handler"): f"{handler.__module__}.{getattr(handler, '__name__', '')}",
        _("Topics"): ", ".join(consumer.patterns),
        _("Runs"): _("outside any transaction, at least once")
        if consumer.external
        else _("in a transaction, exactly once"),
        _("Worker pool"): consumer.pool,
        _("Calls at once") if consumer.external else _("Batches at once"): consumer.concurrency,
        _("Attempts"): consumer.attempts,
        _("Time limit"): span(consumer.time_limit),
        _("Rate limit"): _("one every %(time)s") % {"time": span(consumer.rate.interval)}
        if consumer.rate
        else _("none"),
        _("Messages expire"): _("after %(time)s") % {"time": span(consumer.expires)}
        if consumer.expires
        else _("never"),
        _("Backlog"): _("the newest %(count)s") % {"count": figure(consumer.max_backlog)}
        if consumer.max_backlog
        else _("unbounded"),
        _("Circuit"): consumer.circuit.name if consumer.external else _("none"),
        _("Alert"): _("%(time)s behind, or %(count)s waiting")
        % {"time": span(consumer.alert_after), "count": figure(consumer.alert_depth)},
        _("Told of dead letters"): ", ".join([_("the operator"), *consumer.dead_letter_emails]),
    }
