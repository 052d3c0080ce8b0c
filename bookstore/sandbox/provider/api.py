"""Stripe's REST API: its routes, and its rules for idempotency keys."""

import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from stripe import params as sdk

from bookstore.sandbox.provider import SECRET_KEY
from bookstore.sandbox.provider.params import Rejected, check
from bookstore.sandbox.provider.payments import LOST, SLOW, SLOW_SECONDS, Payments
from bookstore.sandbox.provider.store import Json

Action = Callable[..., Json]

ROUTES: dict[str, tuple[Action, type]] = {
    r"POST /v1/payment_intents": (Payments.create, sdk.PaymentIntentCreateParams),
    r"GET /v1/payment_intents": (Payments.list_intents, sdk.PaymentIntentListParams),
    r"GET /v1/payment_intents/(\w+)": (Payments.retrieve, sdk.PaymentIntentRetrieveParams),
    r"POST /v1/payment_intents/(\w+)/confirm": (Payments.confirm, sdk.PaymentIntentConfirmParams),
    r"POST /v1/payment_intents/(\w+)/cancel": (Payments.cancel, sdk.PaymentIntentCancelParams),
    r"POST /v1/refunds": (Payments.refund, sdk.RefundCreateParams),
    r"GET /v1/refunds": (Payments.list_refunds, sdk.RefundListParams),
}


class Reply(NamedTuple):
    status: int
    body: Json
    replayed: bool = False


class HangUp(Exception):
    """Close the connection without an answer."""


class Api:
    def __init__(self, payments: Payments) -> None:
        self.payments, self.store, self.mood = payments, payments.store, payments.mood
        self.in_use: set[str] = set()
        self.in_use_lock = threading.Lock()

    def answer(self, route: str, params: Json, *, authorization: str, key: str) -> Reply:
        if self.mood.down:
            return Reply(503, {"error": {"type": "api_error", "message": "The sandbox is down."}})
        if authorization != f"Bearer {SECRET_KEY}":
            raise Rejected("api_key_invalid", "Invalid API key provided.", 401)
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
    ) -> Reply:
        with self.store.transaction():
            if key and (first := self.store.recall(key)):
                if first["request"] != request:
                    message = "This key was first used with other parameters."
                    return Reply(400, {"error": {"type": "idempotency_error", "message": message}})
                return Reply(first["status"], first["body"], replayed=True)
            broken = {"error": {"type": "api_error", "message": "It went wrong."}}
            if self.mood.error_before == action.__name__:
                self.mood.error_before = ""
                self.store.remember(key, {"request": request, "status": 500, "body": broken})
                return Reply(500, broken)
            body = action(self.payments, params, *ids)
            status = 402 if "error" in body else 200
            if self.mood.error_after == action.__name__:
                self.mood.error_after = ""
                status, body = 500, broken
            if key:
                self.store.remember(key, {"request": request, "status": status, "body": body})
        # The money has moved. Now the card decides how the caller hears of it.
        card = body.get("payment_method") if action is Payments.confirm else None
        if card == LOST:
            raise HangUp
        if card == SLOW:
            time.sleep(SLOW_SECONDS)
        return Reply(status, body)
