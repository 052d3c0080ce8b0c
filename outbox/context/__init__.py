"""Correlation and causation, carried from a request through every handler and log line."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple
from uuid import uuid4

from asgiref.sync import iscoroutinefunction
from django.http import HttpRequest, HttpResponseBase
from django.utils.decorators import sync_and_async_middleware

View = Callable[[HttpRequest], HttpResponseBase]


class Cause(NamedTuple):
    """Why the current code is running."""

    correlation: str = ""
    # The message being handled, and by which consumer.
    message: str = ""
    consumer: str = ""
    headers: Mapping[str, str] = {}
    # See `Delivery.replay`.
    replay: str = ""
    request: HttpRequest | None = None

    @property
    def origin(self) -> str:
        """The consumer, the user of the admin, or the route. Never a path: it may hold a secret."""
        if not (self.request and (match := self.request.resolver_match)):
            return self.consumer
        if match.app_name == "admin":
            return f"Staff action by {self.request.user.get_username()}"
        return f"{self.request.method} /{match.route}"


cause: ContextVar[Cause] = ContextVar("outbox_cause", default=Cause())  # noqa: B039


def correlation_id() -> str:
    """The id shared by everything that the current request or message leads to, or ""."""
    return cause.get().correlation


@contextmanager
def correlated(correlation: str = "", request: HttpRequest | None = None) -> Iterator[str]:
    """Run under an earlier correlation id, or under a new one."""
    correlation = correlation or uuid4().hex
    before = cause.get()
    token = cause.set(before._replace(correlation=correlation, request=request or before.request))
    try:
        yield correlation
    finally:
        cause.reset(token)


@sync_and_async_middleware
def correlation_middleware(get_response: Callable[[HttpRequest], Any]) -> Callable[..., Any]:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        with _request_correlated(request) as correlation:
            return _labelled(get_response(request), correlation)

    async def async_middleware(request: HttpRequest) -> HttpResponseBase:
        with _request_correlated(request) as correlation:
            return _labelled(await get_response(request), correlation)

    return async_middleware if iscoroutinefunction(get_response) else middleware


def _request_correlated(request: HttpRequest) -> AbstractContextManager[str]:
    # The id is never read from the request: a caller could join somebody else's timeline.
    request.META["outbox.correlation_id"] = correlation = uuid4().hex
    return correlated(correlation, request)


def _labelled(response: HttpResponseBase, correlation: str) -> HttpResponseBase:
    response["X-Correlation-ID"] = correlation
    return response


class LogFilter(logging.Filter):
    """Adds `correlation_id` and `causation_id` to each record."""

    def filter(self, record: logging.LogRecord) -> bool:
        current = cause.get()
        # Django logs a 4xx or 5xx answer after the middleware has returned.
        meta = getattr(getattr(record, "request", None), "META", {})
        record.correlation_id = current.correlation or meta.get("outbox.correlation_id", "")
        record.causation_id = current.message
        return True
