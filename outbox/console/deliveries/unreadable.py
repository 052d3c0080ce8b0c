"""The dead letters that never became messages, for the page that shows all dead letters."""

import json
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, F, Max, Min, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat
from django.http import HttpRequest
from django.utils.translation import gettext as _

from outbox.bridges.receiving import dead_letters, label
from outbox.console import audit
from outbox.health import wording
from outbox.inbox.models import UnreadableMessage

SHOWN_BYTES = 4000
LOOKUPS = {"unreadable": "id", "consumer": "consumer", "cause": "cause", "seen": "time__lte"}


def selected(given: dict[str, Any]) -> QuerySet[UnreadableMessage]:
    consumer = Concat(Value(label("")), F("via"), output_field=TextField())
    found = dead_letters.unreadable().annotate(consumer=consumer)
    found = found.filter(**{LOOKUPS[name]: given[name] for name in given.keys() & LOOKUPS})
    if text := given.get("q"):
        found = found.filter(Q(consumer=text) | Q(cause__icontains=text) | Q(error__icontains=text))
    return found.none() if "id" in given else found


def groups(given: dict[str, Any]) -> list[Any]:
    by_cause: Any = selected(given).values("consumer", "cause")  # type: ignore[misc]
    found = by_cause.annotate(
        count=Count("*"), first=Min("time"), last=Max("time"), example=Max("error")
    )
    return [group | {"sample": None} for group in found.order_by("-count", "consumer", "cause")]


def details(letters: Any, seen: str) -> list[dict[str, Any]]:
    return [
        {
            "letter": letter,
            "headers": _visible("\n".join(map(": ".join, json.loads(letter.headers).items()))),
            "key": _text(letter.key or b""),
            "body": _text(letter.body),
            "shortened": letter.size > SHOWN_BYTES,
            "selection": urlencode({"unreadable": letter.id, "seen": seen}),
        }
        for letter in letters
    ]


def retry(request: HttpRequest, given: dict[str, Any]) -> bool:
    """Returns whether the selection had any of these."""
    read = still_dead = 0
    for group in (found := groups(given)):
        count = dead_letters.retry(_of(group, given))
        _log(request, audit.RETRIED, group["count"], group)
        read, still_dead = read + count, still_dead + group["count"] - count
    if read:
        messages.success(
            request, _("%(what)s could now be read.") % {"what": wording.dead_letters(read)}
        )
    if still_dead:
        messages.warning(
            request,
            _("%(what)s still cannot be read.") % {"what": wording.dead_letters(still_dead)},
        )
    return bool(found)


@transaction.atomic
def skip(request: HttpRequest, given: dict[str, Any], *, author: str, reason: str) -> int:
    total = 0
    for group in groups(given):
        total += (count := dead_letters.skip(_of(group, given), author=author, reason=reason))
        _log(request, audit.SKIPPED, count, group)
    return total


def _of(group: dict[str, Any], given: dict[str, Any]) -> QuerySet[UnreadableMessage]:
    return selected(given | {"consumer": group["consumer"], "cause": group["cause"]})


def _log(request: HttpRequest, done: str, count: int, group: dict[str, Any]) -> None:
    what = f"{wording.counted(count, audit.DEAD)}: {group['cause']}."
    audit.log(request, group["consumer"], done % {"what": what})


def _text(raw: bytes | memoryview) -> str:
    return _visible(bytes(raw[:SHOWN_BYTES]).decode(errors="backslashreplace"))


def _visible(text: str) -> str:
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)
