"""Covers from the image links of an imported file.

Each host has a key of its own and works in short turns, so a slow one holds up no other. What a
link or a host does wrong is noted on the link, for the bookseller. The consumer does not fail.
"""

import asyncio
import hashlib
import tempfile
import time
from contextlib import ExitStack
from datetime import timedelta
from typing import IO

from django.contrib.postgres.aggregates import ArrayAgg
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

import outbox
from ordering.catalog.covers import pictures
from ordering.catalog.covers.problems import BadCover, Problem
from ordering.catalog.covers.storing import set_cover
from ordering.catalog.models import CoverLink
from ordering.catalog.models import CoverState as State

AT_ONCE = 4  # requests to one host
TURN = 5  # seconds, after which a host's turn starts no more requests
PER_TURN = 200  # the most links in a turn, and the most books that one download serves
# A host is given up after this many rounds of requests in a row that had only these problems.
MAX_STRIKES = 3
HOST_PROBLEMS = {Problem.UNREACHABLE, Problem.TOO_SLOW, Problem.BUSY}
REST = timedelta(minutes=1)  # for a host that says it is busy

# A link that has given its cover is left alone. One that failed gets another try.
REQUEST = """
INSERT INTO catalog_coverlink AS link (book_id, url, host, source_id, state, problem)
SELECT DISTINCT ON (book_id) book_id, image_link,
       lower(left(regexp_replace(split_part(image_link, '/', 3), '[?#].*|.*@', '', 'g'), 260)), %s,
       CASE WHEN NOT cover.fetched THEN 'kept' ELSE 'waiting' END, ''
FROM ({links}) links LEFT JOIN catalog_cover cover USING (book_id)
WHERE image_link IS NOT NULL
ON CONFLICT (book_id) DO UPDATE SET url = excluded.url, host = excluded.host,
    source_id = excluded.source_id, state = excluded.state, problem = ''
WHERE link.url <> excluded.url OR link.state <> 'loaded'
"""


class FetchCovers(outbox.Command, type="catalogue.fetch_covers", version=1):
    """Fetch some of a host's waiting image links. Without a host, ask the same for each host."""

    host: str | None = None
    strikes: int = 0


def request_covers(links: str, import_id: int | None) -> None:
    """`links` is a query with the columns book_id and image_link. Call it in a transaction."""
    with connection.cursor() as cursor:
        cursor.execute(REQUEST.format(links=links), [import_id])
        if cursor.rowcount:
            outbox.publish(FetchCovers())


@transaction.atomic
def try_again(links: QuerySet[CoverLink]) -> None:
    if links.filter(state=State.FAILED).update(state=State.WAITING, problem=""):
        outbox.publish(FetchCovers())


def fetch(command: FetchCovers) -> None:
    waiting = CoverLink.objects.filter(state=State.WAITING)
    if command.host is not None:
        _take_turn(waiting.filter(host=command.host), command.host, command.strikes)
        return
    for host in waiting.values_list("host", flat=True).distinct():
        _ask_for_turn(host)


@transaction.atomic
def _ask_for_turn(host: str, strikes: int = 0, after: timedelta | None = None) -> None:
    key = f"covers-{hashlib.sha256(host.encode()).hexdigest()[:16]}"
    at = timezone.now() + after if after else None
    outbox.publish(FetchCovers(host=host, strikes=strikes), key=key, at=at)


def _take_turn(waiting: QuerySet[CoverLink], host: str, strikes: int) -> None:
    # In no order, so that a run of bad links does not pass for a dead host.
    wanted = list(waiting.values_list("url").annotate(ids=ArrayAgg("pk")).order_by("?")[:PER_TURN])
    until, busy = time.monotonic() + TURN, False
    while wanted and not busy and time.monotonic() < until:
        round, wanted = wanted[:AT_ONCE], wanted[AT_ONCE:]
        problems = _fetch(
            {url: waiting.filter(url=url, pk__in=ids[:PER_TURN]) for url, ids in round}
        )
        busy = Problem.BUSY in problems
        strikes = strikes + 1 if HOST_PROBLEMS.issuperset(problems) else 0
        if strikes >= MAX_STRIKES:
            _fail(waiting, problems[0])
            return
    if waiting.exists():
        _ask_for_turn(host, strikes, REST if busy else None)


def _fetch(wanted: dict[str, QuerySet[CoverLink]]) -> list[Problem | None]:
    # httpx is slow to import, and only a worker needs it.
    from ordering.catalog.covers.downloading import download

    async def download_all() -> list[BaseException | None]:
        return await asyncio.gather(*map(download, wanted, files), return_exceptions=True)

    with ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile()) for _ in wanted]
        return list(map(_record, wanted.values(), files, asyncio.run(download_all())))


def _record(
    links: QuerySet[CoverLink], file: IO[bytes], error: BaseException | None
) -> Problem | None:
    try:
        if error:
            raise error
        sizes = pictures.prepare_both(file)
    except BadCover as bad:
        if bad.problem != Problem.BUSY:
            _fail(links, bad.problem)
        return bad.problem
    for link in links.select_related("book"):
        with transaction.atomic():
            # Unless an import has changed the link meanwhile.
            wanted = links.filter(pk=link.pk).update(state=State.LOADED)
            if wanted and not set_cover(link.book, *sizes, fetched=True):
                CoverLink.objects.filter(pk=link.pk).update(state=State.KEPT)
    return None


@transaction.atomic
def _fail(links: QuerySet[CoverLink], problem: Problem | None) -> None:
    """An import that holds a link is about to ask for it again. Waiting for it could deadlock."""
    free = links.select_for_update(skip_locked=True)
    CoverLink.objects.filter(pk__in=free).update(state=State.FAILED, problem=problem)
