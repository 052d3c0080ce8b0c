"""Covers from a ZIP of pictures that are named after their books.

The upload unpacks it into a row for each file, since PostgreSQL is all that the web server and the
worker share. The worker turns the rows into covers, and what is left of them is the report.
"""

import io
import zipfile
import zlib
from datetime import timedelta
from typing import IO, Any

import psycopg
from django.db import connection, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

import outbox
from ordering.catalog.covers import file_names, pictures
from ordering.catalog.covers.problems import BadCover, Problem
from ordering.catalog.covers.storing import set_cover
from ordering.catalog.models import Book, CoverArchive, CoverFile
from ordering.catalog.models import CoverState as State

MAX_BYTES = 2**30
MAX_UNPACKED = 2 * 2**30
MAX_FILES = 20_000
TOO_LARGE = _("A ZIP can have at most 1 GB and 20,000 files, and unpack to 2 GB. Split this one.")
MAX_DIRECTORY = 8 * 2**20  # bytes of the ZIP's list of files: enough for `MAX_FILES` and litter
PER_MESSAGE = 20  # files: about a second's work, which a worker finishes before it stops
KEEP_REPORTS = timedelta(days=30)
ENCRYPTED = 0x1  # a flag of the entry
# Other methods can unpack gigabytes in one step, whatever size the entry states.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
INSERT = """
INSERT INTO catalog_coverfile (archive_id, name, book_id, data, state, problem)
VALUES (%s, %s, %s, %b, 'waiting', '') RETURNING id
"""


class BadArchive(Exception):
    """Nothing of the ZIP is loaded. The text says why, for the person who chose it."""


class LoadCovers(outbox.Command, type="catalogue.load_covers", version=1):
    """Make covers of these files from an uploaded ZIP."""

    file_ids: list[int]


def upload(*, name: str, file: IO[bytes], by: str = "") -> CoverArchive:
    zipped = _open(file)
    entries = _entries(zipped)
    books = file_names.books_for([path for path, _entry in entries])
    CoverArchive.objects.filter(created_at__lt=timezone.now() - KEEP_REPORTS).delete()
    with transaction.atomic():
        archive = CoverArchive.objects.create(name=name, by=by)
        stored: dict[int, int] = {}  # each book's file
        failed = []
        # Django's own cursor would send each picture as hexadecimal text.
        with psycopg.Cursor(connection.connection) as cursor:
            for (path, entry), book_id in zip(entries, books, strict=True):
                try:
                    if book_id is None:
                        raise BadCover(
                            Problem.NO_BOOK if file_names.is_picture(path) else Problem.NO_PICTURE
                        )
                    if book_id in stored:
                        raise BadCover(Problem.REPEATED)
                    cursor.execute(INSERT, [archive.pk, path, book_id, _unpack(zipped, entry)])
                    stored[book_id] = cursor.fetchall()[0][0]
                except BadCover as bad:
                    failed.append(
                        CoverFile(
                            archive=archive, name=path, state=State.FAILED, problem=bad.problem
                        )
                    )
        CoverFile.objects.bulk_create(failed, batch_size=1000)
        ids = list(stored.values())
        for at in range(0, len(ids), PER_MESSAGE):
            outbox.publish(LoadCovers(file_ids=ids[at : at + PER_MESSAGE]))
    return archive


def load(file_id: int) -> None:
    """Safe to repeat: the cover commits together with the mark that the file is done."""
    waiting = CoverFile.objects.filter(pk=file_id, state=State.WAITING)
    if (file := waiting.first()) is None:
        return
    assert file.book_id  # or it would not wait
    try:
        sizes = pictures.prepare_both(io.BytesIO(file.data))
        with transaction.atomic():
            if waiting.update(state=State.LOADED, data=b""):
                book = Book.objects.filter(pk=file.book_id).only("edition").first()
                if not (book and set_cover(book, *sizes)):
                    raise BadCover(Problem.NO_BOOK)
    except BadCover as bad:
        waiting.update(state=State.FAILED, problem=bad.problem, data=b"")


class _ShortReads:
    """zipfile reads the list of files in one piece, and then takes ten times that in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file

    def read(self, size: int = -1) -> bytes:
        if size > MAX_DIRECTORY:
            raise BadArchive(TOO_LARGE)
        return self.file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)


def _open(file: IO[bytes]) -> zipfile.ZipFile:
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise BadArchive(TOO_LARGE)
    try:
        return zipfile.ZipFile(_ShortReads(file))
    except DAMAGE:
        raise BadArchive(_("This is not a whole ZIP file.")) from None


def _entries(zipped: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """Shorter names first: of "1.jpg" and "1 (2).jpg", the first is the cover."""
    named = ((file_names.path_of(entry), entry) for entry in zipped.infolist())
    entries = [(path, entry) for path, entry in named if not file_names.is_litter(path)]
    if not entries:
        raise BadArchive(_("There are no files in this ZIP."))
    if len(entries) > MAX_FILES or sum(e.file_size for _path, e in entries) > MAX_UNPACKED:
        raise BadArchive(TOO_LARGE)
    if any(e.flag_bits & ENCRYPTED or e.compress_type not in METHODS for _path, e in entries):
        raise BadArchive(_("Make the ZIP again, with no password and the usual compression."))
    return sorted(entries, key=lambda pair: (len(pair[0]), pair[0]))


def _unpack(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.file_size > pictures.MAX_BYTES:
        raise BadCover(Problem.TOO_LARGE)
    try:
        with zipped.open(entry) as packed:
            # In pieces, or zipfile would unpack all that is there before it heeds the stated size.
            return b"".join(iter(lambda: packed.read(2**20), b""))
    except DAMAGE:
        raise BadCover(Problem.DAMAGED) from None
