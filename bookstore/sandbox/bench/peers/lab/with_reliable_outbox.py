"""django-reliable-outbox commits a handler's writes together with its acknowledgement."""

import time
from typing import Any

import reliable_outbox  # type: ignore[import-not-found]

from bookstore.sandbox.bench.peers.lab import work


@reliable_outbox.handler("lab.write")
def write(envelope: Any) -> None:
    work.write(**envelope.payload)


@reliable_outbox.handler("lab.call")
def call(envelope: Any) -> None:
    work.call(**envelope.payload)


def publish_write(n: int) -> None:
    reliable_outbox.publish("lab.write", {"n": n, "sent": time.time()})


def publish_call(n: int) -> None:
    reliable_outbox.publish("lab.call", {"n": n})
