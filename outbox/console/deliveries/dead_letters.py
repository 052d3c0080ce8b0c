"""Dead letters by consumer, cause and kind of error."""

from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.db.models import Count, F, Max, Min, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from outbox.console.attempts import failures_by_delivery
from outbox.console.deliveries import unreadable
from outbox.console.deliveries.actions import MAX_GROUPS
from outbox.console.deliveries.selection import Selection, only
from outbox.console.links import timeline_url
from outbox.models import Delivery

PER_PAGE = 20


def page(request: HttpRequest) -> dict[str, Any]:
    selection = Selection.of(request)
    chosen, letters = selection.as_seen_now(), selection.letters()
    groups: list[Any] = list(
        letters.annotate(kind=F("kind"))
        .values("consumer", "cause", "kind")
        .annotate(count=Count("*"), first=Min("due_at"), last=Max("due_at"), sample=Max("id"))
        .order_by("-count", "consumer", "cause", "kind")
    )
    groups += (from_sources := unreadable.groups(selection.given))
    total = sum(group["count"] for group in groups)
    context = {
        "title": _("Dead letters"),
        "given": selection.given,
        "selection": urlencode(chosen),
        "total": total,
        "more_groups": max(len(groups) - MAX_GROUPS, 0),
        "groups": _described(groups[:MAX_GROUPS], letters, chosen),
    }
    if len(groups) == 1 and from_sources:
        kept = Paginator(unreadable.selected(selection.given).order_by("id"), PER_PAGE)
        part = kept.get_page(request.GET.get("page"))
        context |= {"page": part, "unreadable": unreadable.details(part, chosen["seen"])}
    elif len(groups) == 1:
        # Letters on one key die one after another, so this is also the order of their key.
        paginator = Paginator(letters.order_by("due_at", "id"), PER_PAGE)
        paginator.count = total
        shown = paginator.get_page(request.GET.get("page"))
        context |= {"page": shown, "letters": _with_details(shown.object_list, chosen["seen"])}
    return context


def _described(groups: list[Any], letters: QuerySet[Delivery], chosen: dict[str, Any]) -> list[Any]:
    samples = letters.filter(id__in=[group["sample"] for group in groups])
    errors = dict(samples.values_list("id", F("error")))
    for group in groups:
        names = {name: group[name] for name in ("consumer", "cause", "kind") if name in group}
        group["error"] = errors.get(group["sample"], group.get("example", ""))
        group["link"] = urlencode({"q": chosen.get("q", "")} | names)
        group["selection"] = urlencode(chosen | names)
    return groups


def _with_details(letters: Any, seen: str) -> list[dict[str, Any]]:
    found = list(letters.prefetch_related("message"))
    if not found:
        return []
    consumer = found[0].consumer
    tries = failures_by_delivery([letter.message_id for letter in found], consumer=consumer)
    behind: dict[str, list[tuple[str, int]]] = {}
    waiting = (
        Delivery.objects.filter(consumer=consumer, key__in=[letter.key for letter in found])
        .exclude(state="delayed")
        .exclude(state="dead")
        .values_list("key", "message__type")
        .annotate(count=Count("*"), first=Min("position"))
        .order_by("first")
    )
    for key, type, count, _first in waiting:
        behind.setdefault(key, []).append((type, count))
    return [
        {
            "delivery": letter,
            "timeline": timeline_url(letter.message),
            "failures": tries.get((letter.message_id, consumer), []),
            "behind": behind.get(letter.key, []),
            "selection": only(letter, seen=seen),
        }
        for letter in found
    ]
