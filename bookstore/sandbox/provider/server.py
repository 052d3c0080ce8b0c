"""The provider's HTTP face: the API, the 3-D Secure page, the ledger and the fault switches."""

import dataclasses
import html
import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlencode, urlsplit

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from bookstore.sandbox.provider.api import Api, HangUp
from bookstore.sandbox.provider.params import Rejected, decode, required
from bookstore.sandbox.provider.payments import Mood, Payments
from bookstore.sandbox.provider.store import Json, Store

MOOD = TypeAdapter(with_config(ConfigDict(extra="forbid"))(Mood))

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>3-D Secure (sandbox)</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<body style="font: 1.1rem/1.5 system-ui, sans-serif; max-width: 26rem; margin: 15vh auto;
  padding: 0 1rem">
<main><h1>3-D Secure</h1>
<p>This page stands in for the buyer's bank. No real money moves.</p>
<p><strong>{description}</strong></p>
<form method="post">
<button name="answer" value="pass" style="font: inherit; padding: .5rem 1rem">Approve</button>
<button name="answer" value="fail" style="font: inherit; padding: .5rem 1rem">Refuse</button>
</form></main></body></html>
"""


class Provider(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, port: int, store: Store) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.store, self.mood = store, Mood()
        self.payments = Payments(store, self.mood, f"http://127.0.0.1:{self.server_port}")
        self.api = Api(self.payments)

    def handle_error(self, request: Any, client_address: Any) -> None:
        # Callers that stop waiting are what this server is for.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    server: Provider
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        params = decode(url.query) | decode(body)
        try:
            if url.path.startswith("/v1/"):
                self.send_json(
                    *self.server.api.answer(
                        f"{self.command} {url.path}",
                        params,
                        authorization=self.headers.get("Authorization", ""),
                        key=self.headers.get("Idempotency-Key", ""),
                    )
                )
            elif url.path.startswith("/3ds/"):
                self.three_d_secure(url.path.removeprefix("/3ds/"), params)
            else:
                with self.server.store.transaction():
                    answer = self.control(url.path, params)
                self.send_json(200, answer)
        except Rejected as rejection:
            self.send_json(rejection.status, {"error": rejection.error})
        except HangUp:
            self.close_connection = True

    do_POST = do_GET

    def three_d_secure(self, id: str, params: Json) -> None:
        with self.server.store.transaction():
            intent = self.server.payments.retrieve({}, id)
            if self.command == "POST":
                self.server.payments.authenticate(id, passed=params.get("answer") == "pass")
        return_url = intent.get("return_url", "")
        if self.command == "GET" and intent["status"] == "requires_action":
            page = PAGE.format(description=html.escape(intent["description"] or ""))
            self.send(200, page, {"Content-Type": "text/html; charset=utf-8"})
        else:
            query = {"payment_intent": id, "payment_intent_client_secret": intent["client_secret"]}
            self.send(303, "", {"Location": f"{return_url}?{urlencode(query)}"})

    def control(self, path: str, params: Json) -> object:
        provider = self.server
        match self.command, path.strip("/").split("/"):
            case "GET", ["ledger"] | [""]:
                return provider.payments.ledger()
            case "GET", ["webhooks"]:
                return provider.store.webhooks()
            case "POST", ["mood"]:
                try:
                    vars(provider.mood).update(vars(MOOD.validate_python(params)))
                except ValidationError as error:
                    raise Rejected("parameter_invalid", str(error)) from None
                return dataclasses.asdict(provider.mood)
            case "POST", ["refunds", id]:
                return provider.payments.settle_refund(id, required(params, "status"))
            case "POST", ["forget-keys"]:
                provider.store.forget_keys()
                return {}
        raise Rejected("url_invalid", "Not found.", 404)

    def send_json(self, status: int, body: object, replayed: bool = False) -> None:
        marks = {"Idempotent-Replayed": "true"} if replayed else {}
        self.send(status, json.dumps(body), {"Content-Type": "application/json", **marks})

    def send(self, status: int, text: str, headers: dict[str, str]) -> None:
        body = text.encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """The 3-D Secure address holds a secret, and the ledger is a better record."""
