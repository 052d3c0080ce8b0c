"""Stripe's form encoding, checked against the parameters that its SDK declares."""

import re
import sys

from stripe import RequestOptions

from bookstore.sandbox.provider.store import Json


class Rejected(Exception):
    """A request that was refused before anything was done."""

    def __init__(self, code: str, message: str, status: int = 400, **more: str) -> None:
        self.status = status
        self.error = {"type": "invalid_request_error", "code": code, "message": message, **more}


def decode(form: dict[str, str]) -> Json:
    """a[b]=1 becomes {"a": {"b": "1"}}. A list is a dict keyed by position."""
    params: Json = {}
    for name, value in form.items():
        *parents, last = re.findall(r"[^\[\]]+", name) or [name]
        place = params
        for parent in parents:
            place = place.setdefault(parent, {})
        place[last] = value
    return params


def check(params: Json, declared: type) -> None:
    allowed = declared.__annotations__.keys() - RequestOptions.__annotations__.keys()
    for name, value in params.items():
        if name not in allowed:
            raise Rejected("parameter_unknown", f"Received unknown parameter: {name}")
        # The SDK names a nested type after its parent and its field.
        nested_name = declared.__name__ + name.title().replace("_", "")
        nested = getattr(sys.modules[declared.__module__], nested_name, None)
        if nested and isinstance(value, dict):
            check(value, nested)


def required(params: Json, name: str) -> str:
    if not params.get(name):
        raise Rejected("parameter_missing", f"Missing required param: {name}.")
    return str(params[name])


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise Rejected("parameter_invalid_integer", f"Invalid integer: {text}")
    return int(text)
