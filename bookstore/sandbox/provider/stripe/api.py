"""Stripe's REST API: its routes, and its rules for idempotency keys."""

import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from stripe import params as sdk

from bookstore.sandbox.provider.server import HangUp, Request, Response, json_response
from bookstore.sandbox.provider.store import Json
from bookstore.sandbox.provider.stripe import ACCOUNT, PUBLISHABLE_KEY
from bookstore.sandbox.provider.stripe.params import Rejected, check
from bookstore.sandbox.provider.stripe.payments import LOST, SLOW, SLOW_SECONDS, Payments

Action = Callable[..., Json]

ROUTES: dict[str, tuple[Action, type]] = {
    r"POST /v1/payment_intents": (Payments.create, sdk.PaymentIntentCreateParams),
    r"GET /v1/payment_intents": (Payments.list_intents, sdk.PaymentIntentListParams),
    r"GET /v1/payment_intents/(\w+)": (Payments.retrieve, sdk.PaymentIntentRetrieveParams),
    r"POST /v1/payment_intents/(\w+)/confirm": (Payments.confirm, sdk.PaymentIntentConfirmParams),
    r"POST /v1/payment_intents/(\w+)/cancel": (Payments.cancel, sdk.PaymentIntentCancelParams),
    r"POST /v1/refunds": (Payments.refund, sdk.RefundCreateParams),
    r"GET /v1/refunds": (Payments.list_refunds, sdk.RefundListParams),
    r"GET /v1/disputes": (Payments.list_disputes, sdk.DisputeListParams),
    r"GET /v1/account": (Payments.account, sdk.AccountRetrieveCurrentParams),
    r"GET /v1/webhook_endpoints": (Payments.list_endpoints, sdk.WebhookEndpointListParams),
}
REPLAYED = {"Idempotent-Replayed": "true"}
BROKEN = {"error": {"type": "api_error", "message": "It went wrong."}}


class Api:
    def __init__(self, payments: Payments) -> None:
        self.payments, self.store, self.mood = payments, payments.store, payments.mood
        self.in_use: set[str] = set()
        self.in_use_lock = threading.Lock()

    def answer(self, request: Request, params: Json) -> Response:
        route, key = f"{request.method} {request.path}", request.headers.get("Idempotency-Key", "")
        if self.mood.down:
            return json_response(BROKEN, 503)
        # /api/payment_intents/retrieve: with the client's secret, the publishable key will do.
        public = request.method == "GET" and "client_secret" in params
        keys = [ACCOUNT["SECRET_KEY"], *([PUBLISHABLE_KEY] if public else [])]
        if request.headers.get("Authorization", "").removeprefix("Bearer ") not in keys:
            raise Rejected("api_key_invalid", "Invalid API key provided.", 401)
        if self.mood.locked:
            # /rate-limits#object-lock-timeouts: it has the status of a rate limit, and is none.
            raise Rejected("lock_timeout", "Another request is using this object.", 429)
        for pattern, (action, declared) in ROUTES.items():
            if match := re.fullmatch(pattern, route):
                check(params, declared)
                with self._using(key):
                    time.sleep(self.mood.delay)
                    return self._once(key, [route, params], action, params, match.groups())
        raise Rejected("url_invalid", f"Unrecognized request URL ({route}).", 404)

    @contextmanager
    def _using(self, key: str) -> Iterator[None]:
        with self.in_use_lock:
            if key and key in self.in_use:
                raise Rejected("idempotency_key_in_use", "This key is in use by a request.", 409)
            self.in_use.add(key)
        try:
            yield
        finally:
            self.in_use.discard(key)

    def _once(
        self, key: str, request: list[object], action: Action, params: Json, ids: tuple[str, ...]
    ) -> Response:
        """/error-low-level: once the work has begun, its answer is replayed, be it 400 or 500."""
        with self.store.transaction():
            if key and (first := self.store.recall(key)):
                if first["request"] != request:
                    message = "This key was first used with other parameters."
                    error = {"type": "idempotency_error", "message": message}
                    return json_response({"error": error}, 400)
                return json_response(first["body"], first["status"], **REPLAYED)
            status, body = self._do(action, params, ids)
            if key:
                self.store.remember(key, {"request": request, "status": status, "body": body})
        # The money has moved. Now the card decides how the caller hears of it.
        card = body.get("payment_method") if action is Payments.confirm else None
        if card == LOST:
            raise HangUp
        if card == SLOW:
            time.sleep(SLOW_SECONDS)
        return json_response(body, status)

    def _do(self, action: Action, params: Json, ids: tuple[str, ...]) -> tuple[int, Json]:
        if self.mood.error_before == action.__name__:
            self.mood.error_before = ""
            return 500, BROKEN
        try:
            body = action(self.payments, params, *ids)
        except Rejected as rejection:
            return rejection.status, {"error": rejection.error}
        if self.mood.error_after == action.__name__:
            self.mood.error_after = ""
            return 500, BROKEN
        return 402 if "error" in body else 200, body
