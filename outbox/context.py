"""Correlation and causation, carried from a request through every handler and log line."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import uuid4

from django.http import HttpRequest, HttpResponseBase

# The correlation id, and the id of the message being handled.
cause: ContextVar[tuple[str, str]] = ContextVar("outbox_cause", default=("", ""))

View = Callable[[HttpRequest], HttpResponseBase]


def correlation_id() -> str:
    """The id shared by everything that the current request or message leads to, or ""."""
    return cause.get()[0]


@contextmanager
def correlated(correlation: str = "") -> Iterator[str]:
    """Carry on an earlier story under its correlation id, or start a new one."""
    correlation = correlation or uuid4().hex
    token = cause.set((correlation, ""))
    try:
        yield correlation
    finally:
        cause.reset(token)


def correlation_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        # The id is never read from the request: a caller could join somebody else's timeline.
        with correlated() as correlation:
            request.META["outbox.correlation_id"] = correlation
            response = get_response(request)
        response["X-Correlation-ID"] = correlation
        return response

    return middleware


class LogFilter(logging.Filter):
    """Adds `correlation_id` and `causation_id` to each record."""

    def filter(self, record: logging.LogRecord) -> bool:
        correlation, causation = cause.get()
        # Django logs a 4xx or 5xx answer after the middleware has returned.
        meta = getattr(getattr(record, "request", None), "META", {})
        record.correlation_id = correlation or meta.get("outbox.correlation_id", "")
        record.causation_id = causation
        return True
