"""An uploaded file's way into the catalogue: previewed, corrected, confirmed, imported.

The file stays in PostgreSQL, and the worker is sent only its id. A preview keeps what it staged,
and confirming merges just that.
"""

import gzip
import io
import tempfile
from datetime import timedelta
from typing import IO

import psycopg
from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

import outbox
from ordering.catalog.importing.counts import SHELVES_NOW
from ordering.catalog.importing.merging import merge
from ordering.catalog.importing.report import Options, Report
from ordering.catalog.importing.staging import stage
from ordering.catalog.models import Import

State = Import.State
KEEP_UNCONFIRMED = timedelta(days=30)
BULKY = ("data", "staged", "shelves")
PIECE = 4 * 1024 * 1024  # a file travels in pieces, since the driver copies each several times


class ReadCatalogFile(outbox.Command, type="catalogue.read_file", version=1):
    """Preview an uploaded catalogue file or, once it is confirmed, import it."""

    import_id: int


@transaction.atomic
def upload(*, name: str, file: IO[bytes], by: str, language: str = "en") -> Import:
    forgotten = Import.objects.filter(created_at__lt=timezone.now() - KEEP_UNCONFIRMED)
    forgotten.exclude(state=State.DONE).defer(*BULKY).delete()
    job = Import.objects.create(
        name=name,
        data=b"",
        by=by,
        options=Options(language=language).model_dump(),
        shelves=RawSQL(SHELVES_NOW, []),
    )
    _store(job.pk, "data", file)
    _send(job.pk)
    return job


@transaction.atomic
def revise(import_id: int, options: Options) -> None:
    waiting = Import.objects.filter(pk=import_id, state__in=[State.PREVIEWED, State.REFUSED])
    if waiting.update(state=State.READING, percent=0, staged=b"", options=options.model_dump()):
        _send(import_id)


@transaction.atomic
def confirm(import_id: int, *, by: str) -> None:
    previewed = Import.objects.filter(pk=import_id, state=State.PREVIEWED)
    if previewed.update(state=State.IMPORTING, percent=0, by=by):
        _send(import_id)


def run(import_id: int) -> None:
    """Safe to repeat: the merge commits together with the mark that it is done."""
    waiting = Import.objects.filter(pk=import_id, state__in=[State.READING, State.IMPORTING])
    job = waiting.defer(*BULKY).first()
    if job is None:
        return
    unchanged = Import.objects.filter(pk=import_id, state=job.state, options=job.options)
    if job.state == State.IMPORTING and not unchanged.filter(staged=b"").exists():
        _import(job, unchanged)
    else:
        _preview(job, unchanged)


def _preview(job: Import, unchanged: QuerySet[Import]) -> None:
    options = Options(**job.options)
    with tempfile.TemporaryFile() as file, tempfile.TemporaryFile() as packed:
        _fetch(job.pk, "data", file)
        with _text(gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=1)) as staged:
            report = stage(
                file,
                options,
                staged,
                shelves=job.shelves if options.update_stock or options.recount else None,
                remembered=_last_corrections,
                progress=lambda done, total: unchanged.update(percent=100 * done // total),
            )
        with transaction.atomic():
            if unchanged.update(
                state=State.REFUSED if report.refusal else State.PREVIEWED,
                report=report.model_dump(mode="json"),
                shape=report.shape if options.columns and not report.refusal else "",
            ):
                _store(job.pk, "staged", packed)


def _import(job: Import, unchanged: QuerySet[Import]) -> None:
    with tempfile.TemporaryFile() as packed:
        _fetch(job.pk, "staged", packed)
        with _text(gzip.GzipFile(fileobj=packed, mode="rb")) as staged, transaction.atomic():
            if unchanged.update(state=State.DONE, percent=100, data=b"", staged=b"", shelves={}):
                report = Report(**job.report)
                report.overtaken_count = merge(staged, source=job.name, by=job.by, import_id=job.pk)
                if report.overtaken_count:
                    Import.objects.filter(pk=job.pk).update(report=report.model_dump(mode="json"))


def _last_corrections(shape: str) -> dict[int, str]:
    columns = Import.objects.filter(shape=shape).values_list("report__columns", flat=True)
    last = columns.order_by("id").last() or []
    return {at: field for at, (_name, field, _example) in enumerate(last)}


def _text(file: gzip.GzipFile) -> IO[str]:
    return io.TextIOWrapper(file, "utf-8", newline="")


def _store(import_id: int, column: str, file: IO[bytes]) -> None:
    file.seek(0)
    with _binary_cursor() as cursor:
        cursor.execute("CREATE TEMPORARY TABLE pieces (position serial, piece bytea)")
        cursor.execute("ALTER TABLE pieces ALTER piece SET STORAGE EXTERNAL")  # not compressed
        while piece := file.read(PIECE):
            cursor.execute("INSERT INTO pieces (piece) VALUES (%b)", [piece])
        whole = "SELECT coalesce(string_agg(piece, '' ORDER BY position), '') FROM pieces"
        cursor.execute(f"UPDATE catalog_import SET {column} = ({whole}) WHERE id = %s", [import_id])
        cursor.execute("DROP TABLE pieces")


def _fetch(import_id: int, column: str, into: IO[bytes]) -> None:
    select = f"SELECT substr({column}, %s::int, %s::int) FROM catalog_import WHERE id = %s"
    with _binary_cursor() as cursor:
        while True:
            cursor.execute(select, [into.tell() + 1, PIECE, import_id], binary=True)
            if into.write(cursor.fetchall()[0][0]) < PIECE:
                break
    into.seek(0)


def _binary_cursor() -> psycopg.Cursor:
    """Django's own would send the file as hexadecimal text, at several times its size in memory."""
    return psycopg.Cursor(connection.connection)


def _send(import_id: int) -> None:
    outbox.publish(ReadCatalogFile(import_id=import_id), key=f"import-{import_id}")
