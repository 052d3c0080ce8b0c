"""Import, export, search and browsing with a large catalogue, on a private shop.

    .venv/bin/python benchmarks/catalogue.py [--books 100000] [--xlsx] [--admin]

Commands are timed as whole processes, start-up included, and pages over HTTP.
"""

import argparse
import csv
import itertools
import os
import random
import statistics
import subprocess
import tempfile
import threading
import time
import uuid
from pathlib import Path

import openpyxl
from stdnum import ean

from bookstore.sandbox.environment import NO_OUTSIDERS
from bookstore.sandbox.stack import PYTHON, Stack, start_all
from bookstore.sandbox.waiting import wait_until

HEADER = ["ISBN", "Title", "Author", "Publisher", "Year", "Category", "Description", "Price", "Qty"]
FIELDS = "isbn title authors publisher year category description price stock".split()  # noqa: SIM905
COMMON = "the of and a in to history life new world love war night house ve bir aşk gece".split()  # noqa: SIM905
ONSETS = [*"bcçdfgğhjklmnprsştvyz", "th", "st", "br", "gr", "ch", "pl", ""]
VOWELS = [*"aaeeiioouıöüé", "ai", "ou"]
CODAS = [*"nrlstmk", "", "", "", "", "nd", "ng"]


def generate(count, seed=1):
    """Invented books. Words, authors and publishers follow Zipf's law, as real ones do."""
    dice = random.Random(seed)

    def word():
        syllables = range(dice.choice((1, 2, 2, 2, 3, 3)))
        return "".join(dice.choice(part) for _ in syllables for part in (ONSETS, VOWELS, CODAS))

    def zipf(things, offset=1):
        weights = list(itertools.accumulate(1 / (rank + offset) for rank in range(len(things))))
        return lambda k=1: dice.choices(things, cum_weights=weights, k=k)

    words = zipf(COMMON + [word() for _ in range(count // 2)])
    forenames = zipf([word().title() for _ in range(2000)], 5)
    authors = zipf([f"{forenames()[0]} {word().title()}" for _ in range(count // 3 + 1)], 20)
    publishers = zipf([f"{word().title()} {dice.choice(('Press', 'Books'))}" for _ in range(800)])
    categories = zipf([word().title() for _ in range(60)])
    for number in dice.sample(range(10**6, 10**9), count):
        stem = f"978{number:09}"
        yield [
            stem + ean.calc_check_digit(stem),
            " ".join(words(dice.randint(1, 8))).capitalize(),
            "; ".join(authors(dice.choice((1, 1, 1, 1, 2, 3)))),
            *publishers(),
            dice.randint(1900, 2026),
            *categories(),
            " ".join(words(dice.randint(0, 80))),
            dice.randint(199, 9999) / 100,
            dice.randint(0, 20),
        ]


def write(path, books):
    if path.suffix == ".xlsx":
        workbook = openpyxl.Workbook()
        sheet = workbook.active
        for row in [HEADER, *books]:
            sheet.append(row)
        workbook.save(path)
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([HEADER, *books])
    return path


def time_command(stack, label, *arguments):
    started = time.perf_counter()
    process = subprocess.Popen(
        [*PYTHON, "django", *arguments], env=os.environ | stack.env, stdout=subprocess.DEVNULL
    )
    peak = 0
    while process.poll() is None:
        peak = max(peak, high_water_mark(process.pid))
        time.sleep(0.02)
    print(f"{label:34}{time.perf_counter() - started:7.1f} s {peak / 1024:6.0f} MB", flush=True)
    assert process.returncode == 0, f"{label} failed"


def high_water_mark(pid):
    """The process's peak resident memory in kB, as Linux reports it."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) for line in lines if line.startswith("VmHWM")), 0)


def time_pages(client, label, path, queries):
    times = []
    for query in queries:
        started = time.perf_counter()
        client.get(path, params=query).raise_for_status()
        times.append(1000 * (time.perf_counter() - started))
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"{label:34}{statistics.median(times):7.1f} ms p50 {p95:6.1f} ms p95", flush=True)


def searches(books, dice):
    def typo(text):
        word = max(text.split(), key=len)
        at = dice.randrange(len(word))
        return text.replace(word, word[:at] + "q" + word[at + 1 :])

    some = dice.sample(books, 60)
    return {
        "title": [book[1] for book in some],
        "one word": [dice.choice(book[1].split()) for book in some],
        "start of a word": [book[1][:3] for book in some],
        "author": [book[2].split(";")[0] for book in some],
        "publisher": [book[3] for book in some],
        "ISBN": [f"{book[0][:3]}-{book[0][3:]}" for book in some],
        "with a typo": [typo(book[1]) for book in some],
    }


def time_admin_import(stack, file):
    """Upload, preview and confirm, as the owner's browser would."""
    start_all([stack.broker, stack.worker, stack.relay])
    with stack.web.client() as client:

        def post(path, form, **files):
            token = {"csrfmiddlewaretoken": client.cookies["csrftoken"]}
            return client.post(path, data=form | token, files=files).headers["Location"]

        def time_until(label, text, path):
            wait_until(lambda: text in client.get(path).text or time.sleep(0.5), 300)
            print(f"{label:34}{time.perf_counter() - started:7.1f} s", flush=True)

        client.get("/admin/login/")
        post("/admin/login/", stack.admin)
        started = time.perf_counter()
        job = post("/admin/catalog/import/", {}, file=(file.name, file.read_bytes()))
        time_until("upload and preview", "How the file was read", job)
        started = time.perf_counter()
        post(job, {f"column_{at}": field for at, field in enumerate(FIELDS)} | {"confirm": ""})
        time_until("import", "See your books", job)
    peak = max(high_water_mark(process.pid) for process in stack.worker.family())
    print(f"{'largest worker process':44}{peak / 1024:6.0f} MB")


def keep_buying(stack, skus, done, waits):
    with stack.web.client() as client:
        for sku in itertools.cycle(skus):
            order = {
                "name": "Ada Reader",
                "email": "ada@example.com",
                "delivery": "pickup",
                "accept_terms": True,
                "lines": [{"sku": sku, "quantity": 1}],
                "payment": {"method": "on_pickup"},
            }
            key = {"Idempotency-Key": uuid.uuid4().hex}
            answer = client.post("/api/orders", json=order, headers=key)
            waits.append((answer.elapsed.total_seconds(), answer.status_code))
            if done.wait(0.1):
                return


def measure_pages(stack, books):
    dice = random.Random(2)
    with stack.web.client() as client:
        client.get("/")
        kinds = searches(books, dice)
        for kind, texts in kinds.items():
            time_pages(client, f"search API, {kind}", "/api/books", [{"q": q} for q in texts])
        mixed = [{"q": text} for texts in kinds.values() for text in texts[:30]]
        time_pages(client, "search page, all kinds", "/", mixed)
        some = dice.sample(books, 20)
        time_pages(client, "first page", "/", [{}] * 20)
        time_pages(client, "a category", "/", [{"category": book[5]} for book in some])
        time_pages(client, "an author", "/", [{"author": book[2].split(";")[0]} for book in some])
        time_pages(client, "list of authors", "/authors/", [{}] * 5)


def measure_updates(stack, books, file):
    time_command(stack, "export", "export_books")
    time_command(stack, "the same file again", "import_books", file)

    dearer = write(
        file.with_name("prices.csv"), [[*b[:7], round(b[7] + 1, 2), b[8]] for b in books]
    )
    done, waits = threading.Event(), []
    skus = [book[0] for book in books[:2000] if book[8] > 5]
    buyer = threading.Thread(target=keep_buying, args=(stack, skus, done, waits))
    buyer.start()
    try:
        time_command(stack, "every price changed", "import_books", dearer)
    finally:
        done.set()
        buyer.join()
    taken = sum(status == 201 for _, status in waits)
    print(
        f"meanwhile {taken} of {len(waits)} orders were taken, the slowest in {max(waits)[0]:.2f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--books", type=int, default=100_000)
    parser.add_argument("--xlsx", action="store_true", help="time only the import, of a workbook")
    parser.add_argument("--admin", action="store_true", help="time only the back office's import")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        stack = Stack(folder / "shop", demo=False, env=NO_OUTSIDERS | {"CHECKOUT_RATE_LIMIT": "0"})
        try:
            start_all([stack.postgres])
            stack.set_up_database()
            start_all([stack.web])
            books = list(generate(options.books))
            file = write(folder / ("books.xlsx" if options.xlsx else "books.csv"), books)
            print(f"{len(books):,} books in {file.name}, {file.stat().st_size / 2**20:.0f} MB")
            if options.admin:
                time_admin_import(stack, file)
            else:
                time_command(stack, "import", "import_books", file)
            if not (options.admin or options.xlsx):
                measure_pages(stack, books)
                measure_updates(stack, books, file)
        finally:
            stack.stop()


if __name__ == "__main__":
    main()
