"""Who did what to a consumer, in the admin's own log. It is stored in English."""

import re

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.http import HttpRequest
from django.utils.translation import gettext_noop

from outbox.health import wording
from outbox.models import Subscription

PAUSED, RESUMED = gettext_noop("Paused."), gettext_noop("Resumed.")
RETRIED, SKIPPED = gettext_noop("Retried %(what)s"), gettext_noop("Skipped %(what)s")
EDITED = gettext_noop("Edited and retried %(message)s.")
# A message's origin, as `outbox.context` writes it. That module loads before the settings do.
BY_STAFF = gettext_noop("Staff action by %(user)s")
DEAD, WAITING = "dead letter", "waiting message"
COUNTED = {DEAD: wording.dead_letters, WAITING: wording.waiting_messages}


def log(request: HttpRequest, consumer: str, what: str) -> None:
    """Call it in the action's transaction, so that there is never one without the other."""
    assert request.user.pk is not None
    LogEntry.objects.log_actions(request.user.pk, [Subscription(name=consumer)], CHANGE, what)


def recent(consumer: str = "") -> list[tuple[LogEntry, str]]:
    """The latest entries, each with its words in the reader's language."""
    entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Subscription))
    if consumer:
        entries = entries.filter(object_id=consumer)
    sentences = PAUSED, RESUMED, RETRIED, SKIPPED, EDITED
    return [
        (entry, wording.retold(entry.change_message, sentences, what=_recounted))
        for entry in entries.select_related("user")[:10]
    ]


def _recounted(what: str) -> str:
    start = rf"^([\d,]+) ({DEAD}|{WAITING})s?"
    return re.sub(start, lambda found: COUNTED[found[2]](int(found[1].replace(",", ""))), what)
