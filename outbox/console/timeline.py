"""Everything that one request led to, as a tree by cause."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.db.models import Q
from django.http import HttpRequest
from django.utils.translation import gettext as _

from outbox.console.attempts import failures_by_delivery
from outbox.console.audit import BY_STAFF
from outbox.console.deliveries.selection import only
from outbox.console.outcomes import Explainer, Outcome, of_given_up, of_processed
from outbox.health import checks, history
from outbox.health.queues import Queue
from outbox.health.wording import retold, span
from outbox.models import Delivery, Message, ProcessedMessage
from outbox.operations.deliveries import WAITING
from outbox.operations.models import Edit, GivenUp

MAX_MESSAGES = 200
# Messages with no cause are taken to come from one request if they follow this closely.
SAME_REQUEST = timedelta(seconds=10)
MAX_INDENT = 10


class Wanted(forms.Form):
    # Finds the later steps even when the first request's messages have been pruned.
    key = forms.CharField(required=False)
    # The message that the operator came for, which is shown however many others there are.
    message = forms.IntegerField(required=False)


@dataclass
class Row:
    depth: int
    began: datetime
    ended: datetime
    message: Message | None = None
    outcome: Outcome | None = None
    # Its bar, in thousandths of the branch's length, and its time since the branch began.
    left: int = 0
    width: int = 0
    offset: str = ""

    @property
    def levels(self) -> range:
        return range(min(self.depth, MAX_INDENT))


@dataclass
class Branch:
    """One request, task or command, and all that followed from it."""

    first: Message
    rows: list[Row] = field(default_factory=list)
    length: str = ""

    @property
    def title(self) -> str:
        return re.sub(r"<[^<>/]*>", "…", retold(self.first.origin, [BY_STAFF])) or _(
            "A task or command"
        )


def page(request: HttpRequest, correlation: str) -> dict[str, Any]:
    wanted = Wanted(request.GET)
    if not wanted.is_valid():
        raise BadRequest(f"Invalid {', '.join(wanted.errors)}.")
    messages = related_messages(correlation, **wanted.cleaned_data)
    now = history.now()
    problems, queues = checks.examine()
    outcomes = _outcomes(messages, queues, now)
    open_questions = [o for m in messages for o in outcomes[m.id] if o.tone in ("warn", "bad")]
    unfinished = [o for m in messages for o in outcomes[m.id] if o.ended is None]
    awaited = {outcome.consumer for outcome in unfinished} & queues.keys()
    here = checks.concerning([queues[name] for name in awaited], problems)
    key = wanted.cleaned_data["key"] or (messages[0].key if messages else "")
    pruned = GivenUp.objects.filter(Q(correlation_id=correlation) | Q(key=key)).order_by("time")
    open_questions += map(of_given_up, pruned[:MAX_MESSAGES])
    return {
        "title": _("Timeline of %(key)s") % {"key": key} if key else _("Timeline"),
        "correlation": correlation,
        "branches": _branches(messages, outcomes, now),
        "open_questions": sorted(open_questions, key=lambda outcome: outcome.tone != "bad"),
        "problems": here,
        "elsewhere": [problem for problem in problems if problem not in here],
        "running": any(outcome.message.due_at <= now for outcome in unfinished),
        "cut_short": MAX_MESSAGES if len(messages) >= MAX_MESSAGES else 0,
    }


def related_messages(correlation: str, key: str = "", message: int | None = None) -> list[Message]:
    """The correlation's messages, what other requests published on their keys, and its effects."""
    found: dict[int, Message] = {}

    def add(condition: Q) -> list[Message]:
        # Ordered by a column that no index has, or PostgreSQL may walk the whole log in order.
        rows = Message.objects.filter(condition).exclude(id__in=list(found)).order_by("time", "id")
        new = list(rows[: max(MAX_MESSAGES - len(found), 0)])
        found.update({row.id: row for row in new})
        return new

    if message is not None:
        add(Q(id=message))
    add(Q(correlation_id=correlation))
    keys = {row.key for row in found.values() if not row.causation_id}
    new = add(Q(key__in=[key] if key else keys))
    while new:
        causes, correlations = [row.envelope_id for row in new], {row.correlation_id for row in new}
        new = add(Q(correlation_id__in=correlations, causation_id__in=causes))
    return sorted(found.values(), key=lambda row: row.id)


def _outcomes(
    messages: list[Message], queues: dict[str, Queue], now: datetime
) -> dict[int, list[Outcome]]:
    by_id = {message.id: message for message in messages}
    # Deliveries are read first: one that finishes in between is then seen twice, never missed.
    deliveries = list(Delivery.objects.filter(message__in=by_id))
    explainer = Explainer(deliveries, queues, now)
    found = {
        (d.message_id, d.consumer): explainer.explain(by_id[d.message_id], d) for d in deliveries
    }
    for delivery in deliveries:
        if delivery.state in WAITING:
            found[delivery.message_id, delivery.consumer].waiting = only(delivery)
    for done in ProcessedMessage.objects.filter(message__in=by_id):
        found[done.message_id, done.consumer] = of_processed(by_id[done.message_id], done)
    edits = Edit.objects.filter(message__in=by_id).order_by("id")
    for id, consumer, author in edits.values_list("message", "consumer", "author"):
        if outcome := found.get((id, consumer)):
            outcome.editors.append(author)
    failures, by_message = failures_by_delivery(list(by_id)), defaultdict(list)
    for (id, consumer), outcome in sorted(found.items()):
        outcome.failures = failures[id, consumer]
        by_message[id].append(outcome)
    return by_message


def _branches(
    messages: list[Message], outcomes: dict[int, list[Outcome]], now: datetime
) -> list[Branch]:
    # A message hangs under the consumer that published it, at the message that it was handling.
    places = {(m.envelope_id, outcome.consumer) for m in messages for outcome in outcomes[m.id]}
    effects: dict[tuple[str, str], list[Message]] = defaultdict(list)
    roots: list[Message] = []
    for message in messages:
        place = (message.causation_id, message.origin)
        (effects[place] if place in places else roots).append(message)

    def rows(message: Message, depth: int) -> list[Row]:
        found = [Row(depth, message.time, message.time, message=message)]
        for outcome in outcomes[message.id]:
            began = min(message.due_at, now)
            found.append(Row(depth + 1, began, outcome.ended or now, outcome=outcome))
            for effect in effects[message.envelope_id, outcome.consumer]:
                found += rows(effect, depth + 2)
        return found

    branches: list[Branch] = []
    for root in roots:
        if not branches or not _same_request(branches[-1].first, root):
            branches.append(Branch(root))
        branches[-1].rows += rows(root, 0)
    for branch in branches:
        start = branch.first.time
        length = max(max(row.ended for row in branch.rows) - start, timedelta(milliseconds=1))
        branch.length = span(length)
        for row in branch.rows:
            row.left = min(max(round(1000 * ((row.began - start) / length)), 0), 990)
            row.width = max(round(1000 * ((row.ended - row.began) / length)), 10)
            row.offset = span(row.ended - start)
    return branches


def _same_request(first: Message, other: Message) -> bool:
    same_start = (first.correlation_id, first.origin) == (other.correlation_id, other.origin)
    return same_start and other.time - first.time < SAME_REQUEST
