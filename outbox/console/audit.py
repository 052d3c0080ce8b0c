"""Who did what to a consumer, in the admin's own log."""

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet
from django.http import HttpRequest

from outbox.models import Subscription


def log(request: HttpRequest, consumer: str, what: str) -> None:
    """Call it in the action's transaction, so that there is never one without the other."""
    assert request.user.pk is not None
    LogEntry.objects.log_actions(request.user.pk, [Subscription(name=consumer)], CHANGE, what)


def recent(consumer: str = "") -> QuerySet[LogEntry]:
    entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Subscription))
    if consumer:
        entries = entries.filter(object_id=consumer)
    return entries.select_related("user")[:10]
