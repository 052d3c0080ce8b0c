"""The sources of OUTBOX["RECEIVE"], for the overview."""

from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from outbox.health.sources import MAX_LAG, SourceStatus, sources
from outbox.health.wording import span


class Row(NamedTuple):
    status: SourceStatus
    badges: list[tuple[str, str]]
    lag: str
    late: bool


def rows() -> list[Row]:
    return [
        Row(status, [_badge(status)], span(status.lag) if status.lag else "", status.lag > MAX_LAG)
        for status in sources().values()
    ]


def _badge(status: SourceStatus) -> tuple[str, str]:
    if status.source is None:
        return _("Not in the settings"), "plain"
    if not status.is_broker:
        return _("Endpoint"), "plain"
    if not status.receivers:
        return _("No receiver"), "bad" if status.has_no_receiver else "warn"
    if status.error:
        return _("Cannot receive"), "bad"
    words = ngettext("%(count)s receiver", "%(count)s receivers", status.receivers)
    return words % {"count": status.receivers}, "good"
