"""The shop and django-oscar: the same books, gunicorn, PostgreSQL server and mail server."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import cycle, islice

from django.conf import settings
from django.urls import reverse

from bookstore.sandbox.bench import books
from bookstore.sandbox.bench.browsing import Buyer, OverHttp
from bookstore.sandbox.bench.measuring import execute, private_shop, seconds
from bookstore.sandbox.bench.peers.oscar_shop.buyers import OscarBuyer
from bookstore.sandbox.bench.peers.scripts import run_module
from bookstore.sandbox.bench.peers.table import OURS, Row
from bookstore.sandbox.bench.shop import settle
from bookstore.sandbox.forking import PYTHON
from bookstore.sandbox.processes import HOST, Process, free_port
from bookstore.sandbox.stack import DATABASE, Server, Stack
from ordering.catalog.models import Book

PEER, OSCAR = "django-oscar", f"{__package__}.oscar_shop"
BOOKS, ORDERS, PAGES = 1000, 192, 600


@dataclass
class Contender:
    name: str
    web: Server
    buyer: type[Buyer]
    # The id and path of each book, again and again.
    books: Iterator[tuple[int, str]]
    database: str
    orders_table: str
    # They have no part in this shop's work, and are frozen while it is timed.
    others: list[Process]

    def buyers(self, count: int) -> list[Buyer]:
        return [self.buyer(OverHttp(self.web.port), *book) for book in islice(self.books, count)]


def selling() -> list[Row]:
    with _shops() as (stack, shops):
        for shop in shops:
            _sell(stack, shop, 1, at_once=1)  # Oscar's first page must be made alone.
            _sell(stack, shop, 24, at_once=24)  # Every thread has now loaded its code.
        return [*_over_http(stack, shops), *_in_process(stack, shops)]


def _over_http(stack: Stack, shops: list[Contender]) -> list[Row]:
    rates: dict[str, dict[str, float]] = defaultdict(dict)
    for at_once in 8, 64:
        for shop in shops:
            with _frozen(shop.others):
                for what, took in _sell(stack, shop, ORDERS, at_once).items():
                    rates[f"{at_once} buyers: {what}"][shop.name] = ORDERS / took
    for shop in shops:
        with _frozen(shop.others):
            took = _side_by_side(shop.buyers(PAGES), Buyer.look, 8)
        rates["8 visitors: book pages"][shop.name] = PAGES / took
    return [Row(what, "/s", figures) for what, figures in rates.items()]


def _in_process(stack: Stack, shops: list[Contender]) -> list[Row]:
    times: dict[str, dict[str, float]] = defaultdict(dict)
    with _frozen(stack.services):
        for shop in shops:
            buyer = f"{shop.buyer.__module__}.{shop.buyer.__name__}"
            some = json.dumps([*islice(shop.books, 70)])
            printed = run_module(shop.web.env, f"{__package__}.in_process", buyer, some)
            for what, took in json.loads(printed).items():
                times[f"in process: {what}"][shop.name] = took * 1e3
    return [Row(what, "ms", figures) for what, figures in times.items()]


def _sell(stack: Stack, shop: Contender, orders: int, at_once: int) -> dict[str, float]:
    """All the buyers take one stage before any takes the next, so that each can be timed."""

    def stored() -> int:
        with stack.postgres.connect(shop.database) as connection:
            return connection.execute(f"SELECT FROM {shop.orders_table}").rowcount

    buyers, before = shop.buyers(orders), stored()
    stack.mailpit.clear()
    filling_in = _side_by_side(buyers, shop.buyer.fill_in, at_once)
    ordering = _side_by_side(buyers, shop.buyer.order, at_once)
    # Oscar sends its email within the request, and has nothing left to do.
    finishing = seconds(settle) if shop.name == OURS else 0
    reading = _side_by_side(buyers, shop.buyer.read_receipt, at_once)
    mailed = Counter(email.to for email in stack.mailpit.emails())
    if stored() - before != orders or any(mailed[buyer.email] != 1 for buyer in buyers):
        raise RuntimeError(f"{shop.name} did not store and confirm each of {orders} orders once.")
    return {
        "orders answered": ordering,
        "orders, until all their work is done": ordering + finishing,
        "whole purchases": filling_in + ordering + finishing + reading,
    }


def _side_by_side(buyers: list[Buyer], step: Callable[[Buyer], None], at_once: int) -> float:
    with ThreadPoolExecutor(at_once) as threads:
        return seconds(lambda: list(threads.map(step, buyers)))


@contextmanager
def _frozen(processes: list[Process]) -> Iterator[None]:
    with ExitStack() as frozen:
        for process in processes:
            frozen.enter_context(process.frozen())
        yield


@contextmanager
def _shops() -> Iterator[tuple[Stack, list[Contender]]]:
    with private_shop(TRUSTED_PROXIES=HOST) as stack:
        rows = [row._replace(category="", stock=1000) for row in books.invent(BOOKS, seed=1)]
        file = books.write(stack.folder / "books.csv", rows)
        stack.manage("import_books", file)
        ours = [
            (book.pk, reverse("storefront:book", args=[book.pk, book.slug]))
            for book in Book.objects.order_by("pk")
        ]

        port = free_port()
        env = stack.env | {
            "DJANGO_SETTINGS_MODULE": f"{OSCAR}.settings",
            "DATABASE_URL": stack.postgres.create_database("oscar"),
            "MEDIA_ROOT": str(stack.folder / "media"),
        }
        gunicorn = [*PYTHON, "gunicorn", "-c", f"python:{OSCAR}.gunicorn", "-b", f"{HOST}:{port}"]
        gunicorn += [f"--workers={settings.WEB_PROCESSES}", f"--threads={settings.WEB_THREADS}"]
        web = Server("oscar", gunicorn, stack.folder, env=env, port=port)
        theirs = json.loads(run_module(env, OSCAR, file))
        settle()
        execute("ANALYZE")
        shops = [
            Contender(OURS, stack.web, Buyer, cycle(ours), DATABASE, "orders_order", [web]),
            Contender(PEER, web, OscarBuyer, cycle(theirs), "oscar", "order_order", stack.services),
        ]
        with web:
            yield stack, shops
