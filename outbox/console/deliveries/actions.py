"""Retrying and skipping, for dead letters and for what is waiting."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Min, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from outbox import operations
from outbox.console import audit
from outbox.console.audit import COUNTED, DEAD, WAITING
from outbox.console.deliveries import unreadable
from outbox.console.deliveries.selection import Selection
from outbox.delivery.failures import MAX_ERROR
from outbox.health.wording import counted
from outbox.models import Delivery
from outbox.operations.deliveries import PART

LISTS = {DEAD: "admin:outbox_dead_letters", WAITING: "admin:outbox_waiting"}
GONE = {
    DEAD: gettext_lazy("Nothing changed: those are no longer dead letters."),
    WAITING: gettext_lazy("Nothing changed: those are running now, or no longer waiting."),
}
MAX_GROUPS = 100

Operation = Callable[[QuerySet[Delivery]], int]


class SkipForm(forms.Form):
    reason = forms.CharField(
        label=gettext_lazy("Reason"),
        max_length=MAX_ERROR,
        widget=forms.Textarea({"rows": 3, "autofocus": True}),
        help_text=gettext_lazy("Kept with each message, beside your name."),
    )


def retry(request: HttpRequest) -> HttpResponse:
    selection = Selection.of(request)
    count = _act(request, audit.RETRIED, DEAD, selection.letters(), operations.retry)
    if not unreadable.retry(request, selection.given) or count:
        _report(request, count, DEAD, _("%(what)s will be tried again."))
    return redirect(_back(request, DEAD))


def retry_now(request: HttpRequest) -> HttpResponse:
    waiting = Selection.of(request).waiting()
    count = _act(request, audit.RETRIED, WAITING, waiting, operations.retry_now)
    words = _(
        "%(what)s will be tried now, unless a pause, a dead letter or a missing worker is in the "
        "way."
    )
    _report(request, count, WAITING, words)
    return redirect(_back(request, WAITING))


def skip(request: HttpRequest, noun: str) -> HttpResponse | dict[str, Any]:
    selection, dead = Selection.of(request), noun == DEAD
    deliveries = selection.letters() if dead else selection.waiting()
    form = SkipForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        # The reason may name a person, so it stays out of the admin's log, which is never erased.
        signed = {"author": request.user.get_username(), "reason": form.cleaned_data["reason"]}
        operation = partial(operations.skip if dead else operations.skip_waiting, **signed)
        count = _act(request, audit.SKIPPED, noun, deliveries, operation)
        count += unreadable.skip(request, selection.given, **signed) if dead else 0
        _report(request, count, noun, _("%(what)s skipped."))
        return redirect(_back(request, noun))
    by_cause = deliveries.values("consumer", "cause", "message__type")
    ours = by_cause.annotate(count=Count("*"), a_key=Min("key")).order_by("-count")
    groups = [*ours, *(unreadable.groups(selection.given) if dead else ())]
    total = sum(group["count"] for group in groups)
    return {
        "title": _("Skip %(what)s?") % {"what": COUNTED[noun](total)},
        "tab": "dead_letters" if dead else "waiting",
        "form": form,
        "groups": groups[:MAX_GROUPS],
        "back": _back(request, noun),
    }


def _act(
    request: HttpRequest, done: str, noun: str, deliveries: QuerySet[Delivery], operation: Operation
) -> int:
    """Each part is one transaction with its log entry."""
    groups: dict[tuple[str, str], list[tuple[int, str]]] = {}
    rows = deliveries.order_by("position").values_list("consumer", "cause", "id", "key")
    for consumer, cause, id, key in rows:
        groups.setdefault((consumer, cause), []).append((id, key))
    total = 0
    for (consumer, cause), members in groups.items():
        for start in range(0, len(members), PART):
            ids, keys = zip(*members[start : start + PART], strict=True)
            named = ", ".join(keys[:5]) + (", …" if len(keys) > 5 else "")
            with transaction.atomic():
                if count := operation(Delivery.objects.filter(id__in=ids)):
                    what = done % {"what": f"{counted(count, noun)} ({named})"}
                    audit.log(request, consumer, f"{what}: {cause}." if cause else f"{what}.")
            total += count
    return total


def _report(request: HttpRequest, count: int, noun: str, what_happens: str) -> None:
    if count:
        messages.success(request, what_happens % {"what": COUNTED[noun](count)})
    else:
        messages.warning(request, GONE[noun])


def _back(request: HttpRequest, noun: str) -> str:
    """The page that had the button."""
    page = request.GET.get("back", "")
    is_ours = page.startswith("/") and url_has_allowed_host_and_scheme(page, None)
    return page if is_ours else reverse(LISTS[noun])
