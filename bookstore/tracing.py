"""A span and a log line for each request, and the export of spans over OTLP."""

import logging
import os
import time

from django.http import HttpRequest, HttpResponseBase
from opentelemetry import propagate, trace

from outbox.context import View

logger = logging.getLogger("bookstore.request")
tracer = trace.get_tracer("bookstore")


def configure() -> None:
    """Export spans if the standard OpenTelemetry variables name a collector."""
    if not any(os.getenv(f"OTEL_EXPORTER_OTLP_{name}") for name in ("ENDPOINT", "TRACES_ENDPOINT")):
        return
    if not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
        return
    # Imported here, since most shops have no collector and every process would pay for them.
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    os.environ.setdefault("OTEL_SERVICE_NAME", "bookstore")
    provider = TracerProvider()
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)


def flush(**signal: object) -> None:
    """For a worker's child, which exits without running the exporter's own exit hook."""
    if force_flush := getattr(trace.get_tracer_provider(), "force_flush", None):
        force_flush(2000)


def request_middleware(get_response: View) -> View:
    """Records the route, never the address: that of an order's page is the buyer's secret."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        parent = propagate.extract({"traceparent": request.META.get("HTTP_TRACEPARENT", "")})
        with tracer.start_as_current_span("request", parent, trace.SpanKind.SERVER) as span:
            response = get_response(request)
            route = f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
            name, status = f"{request.method} {route}", response.status_code
            span.update_name(name)
            span.set_attributes(
                {
                    "http.request.method": str(request.method),
                    "http.route": route,
                    "http.response.status_code": status,
                }
            )
            if status >= 500:
                span.set_status(trace.StatusCode.ERROR)
            milliseconds = round((time.perf_counter() - started) * 1000, 1)
            logger.info("%s", name, extra={"status": status, "milliseconds": milliseconds})
        return response

    return middleware
