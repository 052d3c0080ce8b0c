"""Endpoints for monitors. Both want `Authorization: Bearer` and OUTBOX["METRICS_TOKEN"]."""

from collections.abc import Callable, Iterable
from functools import wraps
from types import SimpleNamespace
from typing import Any, cast

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import translation
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import Metric
from prometheus_client.registry import Collector

from outbox.conf import options
from outbox.health import checks
from outbox.health.incidents import report
from outbox.health.metrics import collect


def _for_monitors(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @never_cache
    @require_safe
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        token = options().METRICS_TOKEN
        if token and scheme.lower() == "bearer" and constant_time_compare(given, token):
            with translation.override("en"):  # Programs read these.
                return view(request, **arguments)
        return HttpResponse(
            "Send the site's METRICS_TOKEN as a bearer token.\n",
            status=401,
            headers={"WWW-Authenticate": "Bearer", "Content-Type": "text/plain"},
        )

    return guarded


@_for_monitors
def status(request: HttpRequest) -> HttpResponse:
    incidents = checks.problems()
    return JsonResponse(report(incidents), status=503 if incidents else 200)


@_for_monitors
def metrics(request: HttpRequest, more: Callable[[], Iterable[Metric]] = tuple) -> HttpResponse:
    collector = cast(Collector, SimpleNamespace(collect=lambda: collect(more)))
    return HttpResponse(generate_latest(collector), content_type=CONTENT_TYPE_PLAIN_0_0_4)
