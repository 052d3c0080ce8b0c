"""A frozen process, or a frozen database, holds up no more than it must."""

import time
from contextlib import ExitStack
from uuid import uuid4

import pytest

from bookstore.sandbox.faults import (
    SILENT_HOLDERS,
    WAITING_FOR_A_BOOK,
    book_locked,
    frozen_in_checkout,
)
from bookstore.sandbox.processes import start_all
from bookstore.sandbox.servers.postgres import PgBouncer
from bookstore.sandbox.stack import DATABASE
from bookstore.sandbox.waiting import wait_until
from tests.support.nodes import buyers, order
from tests.support.shop import counts, make_book

pytestmark = pytest.mark.slow

UNCOLLECTED = "UPDATE orders_order SET status = 'packed', hold_until = now() WHERE number = %s"
LAPSE_HOLDS = "from bookstore.celery import app; app.send_task('orders.lapse_holds')"


@pytest.fixture(params=["pooled", pytest.param("direct", marks=pytest.mark.extra)])
def start_nodes(request, stack):
    with ExitStack() as running:
        server = stack.postgres
        if request.param == "pooled":
            server = running.enter_context(PgBouncer(stack.folder, server))

        def start(*names):
            env = {"WEB_PROCESSES": "1", "DATABASE_URL": server.url(DATABASE)}
            nodes = [stack.web_node(name, **env) for name in names]
            for node in nodes:
                running.callback(node.kill)
            start_all(nodes)
            return nodes

        yield start


@pytest.fixture
def book(stack):
    book = make_book(sku=uuid4().hex, stock=10_000)
    yield book
    stack.heal()
    stack.sql("UPDATE catalog_book SET listed = false WHERE id = %s", book.pk)


def test_a_node_frozen_inside_checkout_stops_neither_pages_nor_that_book(stack, start_nodes, book):
    frozen, healthy = start_nodes("frozen", "healthy")
    with healthy.client() as client:
        assert client.get("/").status_code == 200
        with (
            buyers(frozen, book.sku, 8, pause=0) as theirs,
            frozen_in_checkout(stack, frozen, book.sku, waiting=3),
            buyers(healthy, book.sku, 12) as ours,
        ):
            began = time.monotonic()
            while not any(answer.status_code == 201 for answer in ours):
                assert client.get("/").status_code == 200
                assert time.monotonic() - began < 10
    answers = [answer.status_code for answer in theirs + ours]
    assert set(answers) == {201, 503}
    assert counts(book) == (10_000 - answers.count(201), answers.count(201))


def test_a_worker_frozen_while_it_releases_a_book_does_not_keep_it(stack, book):
    with stack.web.client() as client:
        number = order(client, book.sku).json()["number"]
        with book_locked(stack, book.sku):
            stack.sql(UNCOLLECTED, number)
            stack.manage("shell", "-c", LAPSE_HOLDS)
            wait_until(lambda: stack.sql(WAITING_FOR_A_BOOK))
            stack.worker.freeze()
        wait_until(lambda: stack.sql(SILENT_HOLDERS, book.sku))
        wait_until(lambda: order(client, book.sku).status_code == 201, 10)


def test_a_book_that_stays_locked_takes_one_thread_and_no_other_sale(stack, start_nodes, book):
    [node], other = start_nodes("web-2"), make_book(sku=uuid4().hex, stock=1)
    with (
        book_locked(stack, book.sku),
        buyers(node, book.sku, 12) as answers,
        node.client() as client,
    ):
        wait_until(lambda: len(answers) > 50)
        while len(answers) < 100:
            assert len(stack.sql(WAITING_FOR_A_BOOK)) <= 2  # One may be left from the first wait.
        assert order(client, other.sku).status_code == 201
    assert {answer.status_code for answer in answers} == {503}


def test_a_frozen_or_absent_database_is_a_503_until_it_is_back(stack, start_nodes, book):
    [node] = start_nodes("web-2")
    with node.client() as client:

        def refuses():
            page, answer = client.get("/"), order(client, book.sku)
            assert page.status_code == 503 and "cannot answer just now" in page.text
            assert answer.json()["code"] == "unavailable" and answer.headers["Retry-After"]

        assert order(client, book.sku).status_code == 201
        with stack.postgres.frozen(), buyers(node, book.sku, 12) as answers:
            # More than eight threads could answer in the time, if each had to wait.
            wait_until(lambda: len(answers) > 100, 25)
            refuses()
        wait_until(lambda: order(client, book.sku).status_code == 201)
        stack.postgres.stop()
        refuses()
