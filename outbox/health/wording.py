"""Counts and lengths of time, as a person would say them in the active language."""

import re
from collections.abc import Callable, Iterable
from datetime import timedelta

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext


def span(time: timedelta | float) -> str:
    seconds = time.total_seconds() if isinstance(time, timedelta) else time
    for words, size in (_("%(n)s days"), 86400), (_("%(n)s h"), 3600), (_("%(n)s min"), 60):
        if seconds >= 2 * size:
            return words % {"n": f"{seconds / size:.0f}"}
    amount, words = (
        (seconds, _("%(n)s s")) if seconds >= 1 else (max(seconds, 0) * 1000, _("%(n)s ms"))
    )
    return words % {"n": number_format(f"{round(amount, 1 if amount < 10 else 0):g}")}


def figure(number: int) -> str:
    return number_format(number, force_grouping=True)


def messages(count: int) -> str:
    return ngettext("%(count)s message", "%(count)s messages", count) % {"count": figure(count)}


def dead_letters(count: int) -> str:
    words = ngettext("%(count)s dead letter", "%(count)s dead letters", count)
    return words % {"count": figure(count)}


def waiting_messages(count: int) -> str:
    words = ngettext("%(count)s waiting message", "%(count)s waiting messages", count)
    return words % {"count": figure(count)}


def counted(number: int, one: str, many: str = "") -> str:
    """For what is always in English: stored records, and the output of commands."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listed(words: list[str]) -> str:
    if len(words) == 1:
        return words[0]
    return _("%(others)s and %(last)s") % {"others": ", ".join(words[:-1]), "last": words[-1]}


def retold(stored: str, sentences: Iterable[str], **convert: Callable[[str], str]) -> str:
    """A record is stored in English, whoever made it. This gives it in the reader's language.

    It was made from one of `sentences`, or else is left as it is. `convert` has a function for each
    placeholder whose value depends on the language too.
    """
    for sentence in sentences:
        pattern = re.sub(r"%\\\((\w+)\\\)s", r"(?P<\1>.+)", re.escape(sentence))
        if found := re.fullmatch(pattern, stored, re.DOTALL):
            values = found.groupdict().items()
            return _(sentence) % {name: convert.get(name, str)(value) for name, value in values}
    return stored
