"""One running shop, shared by the end-to-end tests."""

import re
from contextlib import contextmanager
from uuid import uuid4

import pytest
from django.conf import global_settings
from django.db import connection

from bookstore.sandbox.buying import order_body
from bookstore.sandbox.environment import NO_OUTSIDERS
from bookstore.sandbox.processes import start_all, stop_all
from bookstore.sandbox.stack import DATABASE, Stack
from bookstore.sandbox.waiting import wait_until

# Makes a shop forget that a test has broken a provider, or replaced its database.
FORGET = """
DELETE FROM outbox_circuitstate;
UPDATE recovery_copy SET identity = recovery_identity(), whole_until = NULL;
UPDATE recovery_numbering SET server = recovery_server()
"""


@pytest.fixture(scope="session")
def running_stack(tmp_path_factory):
    env = NO_OUTSIDERS | {"CHECKOUT_RATE_LIMIT": "0"}
    with Stack(tmp_path_factory.mktemp("stack"), env=env) as stack:
        yield stack


@pytest.fixture
def stack(running_stack, settings, django_db_blocker):
    """The running shop, with the demo books and whatever earlier tests left in it.

    The test's own ORM calls go to that shop's database, so do not ask for `db` as well. Whatever
    the test stops, kills or freezes is brought back afterwards.
    """
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    settings.SECRET_KEY = running_stack.env["SECRET_KEY"]
    settings.SITE_URL = running_stack.url
    with django_db_blocker.unblock(), connected_to(running_stack.postgres):
        yield running_stack
    running_stack.heal()
    running_stack.sql(FORGET)


@contextmanager
def connected_to(postgres):
    connection.close()
    before = dict(connection.settings_dict)
    connection.settings_dict.update(NAME=DATABASE, PORT=postgres.port, PASSWORD=postgres.password)
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict.update(before)


@contextmanager
def variant(processes, **env):
    """Restart some of the shop's processes with other variables. Cheaper than a shop of its own."""
    usual = [process.env for process in processes]
    stop_all(processes)
    for process in processes:
        process.env = process.env | env
    try:
        start_all(processes)
        yield
    finally:
        stop_all(processes)
        for process, before in zip(processes, usual, strict=True):
            process.env = before


def new_address():
    """An email address that no other test has used."""
    return f"reader-{uuid4().hex[:12]}@example.com"


def order_of(sku, email, token=""):
    """The body of an order for one copy: by card if there is a `token`, else paid on pickup."""
    return order_body({sku: 1}, email, token=token)


def buy(stack, *, email=None, token="", key=None, sku=None, headers=None):
    """POST an order to the running shop. Without a `sku`, for the book with the most copies."""
    with stack.web.client() as client:
        if sku is None:
            books = client.get("/api/books").json()["items"]
            sku = max(books, key=lambda book: book["available"])["sku"]
        body = order_of(sku, email or new_address(), token)
        headers = {"Idempotency-Key": key or uuid4().hex, **(headers or {})}
        return client.post("/api/orders", json=body, headers=headers)


def emails_to(stack, address, count=1):
    """Wait for `count` emails to `address`, then until the shop has no more to send.

    Invoices and credit notes are left out.
    """

    def emails():
        documents = re.compile(r"\b(INV|CN)-\d")
        return [e for e in stack.mailpit.emails(to=address) if not documents.search(e.subject)]

    wait_until(lambda: len(emails()) >= count, 90, what=f"{count} emails")
    waiting = """
        SELECT FROM outbox_delivery JOIN orders_order ON number = outbox_delivery.key
        WHERE consumer = 'mail.buyers' AND email = %s
    """
    wait_until(lambda: not stack.sql(waiting, address), 90, what="the last email")
    return emails()
