"""Buyers who keep ordering from a web node."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from uuid import uuid4

import httpx

from tests.support.stack import new_address, order_of


def order(client, sku, token=""):
    body, headers = order_of(sku, new_address(), token), {"Idempotency-Key": uuid4().hex}
    return client.post("/api/orders", json=body, headers=headers)


@contextmanager
def buyers(node, sku, count, *, pause=0.05, token=""):
    """Gives the list to which they add each answer."""
    answers, leaving = [], threading.Event()

    def keep_ordering():
        with node.client() as client:
            while not leaving.wait(pause):
                with suppress(httpx.TransportError):
                    answers.append(order(client, sku, token))

    with ThreadPoolExecutor(count) as threads:
        running = [threads.submit(keep_ordering) for _ in range(count)]
        try:
            yield answers
        finally:
            leaving.set()
    for buyer in running:
        buyer.result()
