"""Import, export, search and browsing. Commands are timed as whole processes, pages over HTTP."""

import itertools
import random
import string
import threading
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import httpx
from django.db.models.functions import Now

from bookstore.sandbox.bench.books import Row, invent, write
from bookstore.sandbox.bench.measuring import (
    admin_client,
    execute,
    peak_megabytes,
    post_form,
    private_shop,
    report,
    seconds,
    time_gets,
)
from bookstore.sandbox.bench.shop import buy, settle
from bookstore.sandbox.stack import Stack
from bookstore.sandbox.waiting import wait_until
from ordering.catalog.browse.lists import PER_PAGE, Sort
from ordering.catalog.models import Book, ListRenewal


def run(scale: int) -> None:
    books = list(invent(10_000 * scale, seed=scale))
    with private_shop(CHECKOUT_RATE_LIMIT="0") as stack:
        file = write(stack.folder / "books.csv", books)
        _time_command(stack, f"import {len(books):,} books, CSV", "import_books", file)
        wait_until(lambda: not ListRenewal.objects.filter(due_at__lte=Now()).exists())
        _pages(stack, books)
        _time_command(stack, "export", "export_books")
        _time_command(stack, "import the same file again", "import_books", file)
        _reprice_while_selling(stack, books)
        _empty()
        workbook = write(stack.folder / "books.xlsx", books)
        _time_command(stack, f"import {len(books):,} books, xlsx", "import_books", workbook)
        _empty()
        for some in (books[: len(books) // 10], books):
            feed = write(stack.folder / "books.xml", some)
            _time_command(stack, f"import {len(some):,} books, ONIX", "import_books", feed)
            _empty()
        _import_in_the_admin(stack, file)


def _empty() -> None:
    settle()
    execute("TRUNCATE catalog_book, catalog_word CASCADE")
    execute("CHECKPOINT")


def _time_command(stack: Stack, what: str, *arguments: object) -> None:
    process, peak, began = stack.command("timed", *arguments), 0, time.perf_counter()
    process.spawn()
    while process.alive:
        peak = max(peak, peak_megabytes(process.pid))
        time.sleep(0.02)
    report(what, f"{time.perf_counter() - began:7.1f} s, {peak} MB")
    if process.wait(1):
        raise RuntimeError(process.output(2000))
    process.kill()


def _pages(stack: Stack, books: list[Row]) -> None:
    dice = random.Random(2)
    some = dice.sample(books, 60)

    def with_a_typo(text: str) -> str:
        word = max(text.split(), key=len)
        at = dice.randrange(len(word))
        return text.replace(word, word[:at] + "q" + word[at + 1 :])

    authors = [book.authors.split(";")[0] for book in some]
    searches = {
        "title": [book.title for book in some],
        "one word": [dice.choice(book.title.split()) for book in some],
        "start of a word": [book.title[:3] for book in some],
        "author": authors,
        "publisher": [book.publisher for book in some],
        "ISBN": [f"{book.isbn[:3]}-{book.isbn[3:]}" for book in some],
        "with a typo": [with_a_typo(book.title) for book in some],
    }
    with stack.web.client() as client:

        def time_each(what: str, path: str, name: str, values: Iterable[Any]) -> None:
            time_gets(what, client, [httpx.URL(path, params={name: value}) for value in values])

        settle()
        client.get("/")
        for kind, texts in searches.items():
            time_each(f"search API, {kind}", "/api/books", "q", texts)
        time_each("search page, all of those", "/", "q", [*itertools.chain(*searches.values())])
        time_gets("front page", client, ["/"] * 40)
        lists: dict[str, list[dict[str, str]]] = {
            "book list": [{}] * 60,
            "a category": [{"category": book.category} for book in some],
            "an author": [{"author": author} for author in authors],
            "a search": [{"q": word} for word in searches["one word"]],
        }
        for what, each in lists.items():
            for sort in Sort.values:
                # A number past the end gives the last page.
                pages = [int((len(books) / PER_PAGE) ** dice.random()) for _ in each]
                urls = [
                    httpx.URL("/", params={**one, "sort": sort, "in_stock": n % 2, "page": page})
                    for n, (one, page) in enumerate(zip(each, pages, strict=True))
                ]
                time_gets(f"{what}, sort={sort}, any page and filter", client, urls)
        time_each("index of authors", "/authors/", "page", range(1, 200, 5))
        time_each("index of authors, one letter", "/authors/", "initial", string.ascii_uppercase)
        time_gets("index of categories", client, ["/categories/"] * 20)
        time_each("sitemap", "/sitemap-books.xml", "p", range(1, len(books) // 1000 + 1))
        shown = Book.objects.filter(isbn__in=[book.isbn for book in some])
        time_gets("book page", client, [f"/books/{book.pk}/{book.slug}/" for book in shown])


def _reprice_while_selling(stack: Stack, books: list[Row]) -> None:
    dearer = [book._replace(price=round(book.price + 1, 2)) for book in books]
    file, done = write(stack.folder / "prices.csv", dearer), threading.Event()

    def keep_buying() -> list[float]:
        skus = (book.isbn for book in books if book.stock)
        with stack.web.client() as client:
            return [buy(client, next(skus)) for _ in iter(lambda: done.wait(0.1), True)]

    with ThreadPoolExecutor() as threads:
        waits = threads.submit(keep_buying)
        try:
            _time_command(stack, "import with every price changed", "import_books", file)
        finally:
            done.set()
    report(f"  slowest of {len(waits.result())} orders meanwhile", f"{max(waits.result()):7.2f} s")


def _import_in_the_admin(stack: Stack, file: Path) -> None:
    with admin_client(stack) as client:

        def wait_for(text: str) -> None:
            took = seconds(
                lambda: wait_until(lambda: text in client.get(job).text, 300, interval=0.5)
            )
            report(f"admin import, until {text!r}", f"{took:7.1f} s")

        upload = {"file": (file.name, file.read_bytes())}
        job = post_form(client, "/admin/catalog/import/", files=upload).headers["Location"]
        wait_for("How the file was read")
        columns = {f"column_{at}": field for at, field in enumerate(Row._fields)}
        post_form(client, job, columns | {"confirm": ""})
        wait_for("See your books")
    peak = max(peak_megabytes(process.pid) for process in stack.worker.family())
    report("  the largest worker process", f"{peak:7} MB")
