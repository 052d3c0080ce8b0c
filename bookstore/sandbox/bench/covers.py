"""A ZIP of covers, from the start of its upload in the back office to its report."""

import random
import time
import zipfile
from pathlib import Path

from PIL import Image

from bookstore.sandbox.bench.books import Row, invent, write
from bookstore.sandbox.bench.measuring import (
    admin_client,
    peak_megabytes,
    post_form,
    private_shop,
    report,
    time_gets,
)
from bookstore.sandbox.waiting import wait_until
from ordering.catalog import covers
from ordering.catalog.models import Book

WIDTH, HEIGHT = 1000, 1500


def run(scale: int) -> None:
    books = list(invent(100 * scale, seed=scale))
    with private_shop() as stack, admin_client(stack) as client:
        stack.manage("import_books", write(stack.folder / "books.csv", books))
        file = _write_zip(stack.folder / "covers.zip", books)
        began = time.perf_counter()
        with file.open("rb") as opened:
            answer = post_form(client, "/admin/catalog/import/covers/", files={"file": opened})
        what = f"upload {len(books):,} covers, {file.stat().st_size >> 20} MB"
        report(what, f"{time.perf_counter() - began:7.1f} s")
        page = answer.headers["Location"]
        wait_until(lambda: "<progress" not in client.get(page).text, 600, interval=1)
        report("  until all are loaded", f"{time.perf_counter() - began:7.1f} s")
        if Book.objects.filter(cover_version="").exists():
            raise RuntimeError("Some books got no cover.")
        for process in stack.web, stack.worker:
            peak = max(peak_megabytes(member.pid) for member in process.family())
            report(f"  the largest {process.name} process", f"{peak:7} MB")
        small = [covers.url(book, small=True) for book in Book.objects.all()[:100]]
        time_gets("a small cover", client, small)


def _write_zip(path: Path, books: list[Row]) -> Path:
    """Each cover is another part of a picture that has detail at every scale, as photos do."""
    size, dice = (2 * WIDTH, 2 * HEIGHT), random.Random(1)
    photo = Image.new("RGB", size)
    for grain, share in (256, 1), (64, 0.4), (16, 0.3), (4, 0.2), (2, 0.12), (1, 0.06):
        coarse = (size[0] // grain, size[1] // grain)
        noise = Image.frombytes("RGB", coarse, dice.randbytes(3 * coarse[0] * coarse[1]))
        photo = Image.blend(photo, noise.resize(size), share)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for book in books:
            left, top = dice.randrange(WIDTH), dice.randrange(HEIGHT)
            with zipped.open(f"covers/{book.isbn}.jpg", "w") as entry:
                photo.crop((left, top, left + WIDTH, top + HEIGHT)).save(entry, "JPEG", quality=90)
    return path
