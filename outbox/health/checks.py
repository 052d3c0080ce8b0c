"""What is wrong, and what to do about it. Every page, endpoint and alert asks `problems`."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from outbox.conf import options
from outbox.consumers import several
from outbox.health import database, processes
from outbox.health.database import DATABASE_ERRORS
from outbox.health.incidents import Problem, group
from outbox.health.queues import Queue, queues
from outbox.health.sources import MAX_LAG, SourceStatus, sources
from outbox.health.wording import dead_letters, figure, listed, messages, span

logger = logging.getLogger("outbox")


def problems(*, skip: Collection[str] = ()) -> list[Problem]:
    """Everything that needs a person now: one problem for each cause, with its symptoms.

    `skip` names entries of HEALTH_CHECKS, for a page that shows the same things in its own way.
    """
    return examine(skip)[0]


def examine(skip: Collection[str] = ()) -> tuple[list[Problem], dict[str, Queue]]:
    """The same, and the queues that were read for it. There are none if PostgreSQL is down."""
    if (outage := database.outage()) is database.DOWN:
        return [database.DOWN], {}
    try:
        known = queues()
        # Every heartbeat stops when nothing can be written, so the other checks would mislead.
        return [database.translated(outage)] if outage else incidents(known, skip), known
    except DATABASE_ERRORS as error:
        return [database.lost(error)], {}


def incidents(known: dict[str, Queue], skip: Collection[str] = ()) -> list[Problem]:
    own = [path for path in options().HEALTH_CHECKS if path not in skip]
    every_source = list(sources().values())
    # A broker that fails in both directions is one incident: the one that was noticed first.
    first = [source for source in every_source if _failed_before_its_forwarders(source, known)]
    found = [
        *database.missing_functions(),
        *processes.problems(),
        *database.long_transactions(),
        *(problem for queue in known.values() for problem in _of_pause(queue)),
        *(problem for source in first for problem in _of_source(source)),
        *_of_providers(known, first),
        *(problem for queue in known.values() for problem in _of_consumer(queue)),
        *(
            problem
            for source in every_source
            if source not in first
            for problem in _of_source(source)
        ),
        *(problem for path in own for problem in _run_check(path)),
    ]
    sweeper = () if processes.relay_runs(processes.heartbeats()) else ("beat",)

    def with_causes(problem: Problem) -> Problem:
        awaited = [known[name] for name in several(problem.waits_for) if name in known]
        delays = [key for queue in awaited for key in (*sweeper, *causes_of_delay(queue))]
        return replace(problem, caused_by=(*problem.caused_by, *delays))

    return group(list(map(with_causes, found)))


def verdict(known: dict[str, Queue]) -> str:
    """What to say when there is no problem. Work may be standing still all the same."""
    held = [queue.hindrance for queue in known.values() if queue.hindrance]
    return (
        _("No check is failing, but %(held)s.") % {"held": listed(held)}
        if held
        else _("All is well.")
    )


def concerning(some: Collection[Queue], found: list[Problem]) -> list[Problem]:
    """The incidents that are about these consumers, or can hold up their work."""
    keys = {"beat", "relay", *(key for queue in some for key in causes_of_delay(queue))}
    names = {queue.name for queue in some}
    return [
        incident
        for incident in (found if some else ())
        if any(one.key in keys or one.subject in names for one in incident.with_symptoms)
    ]


def causes_of_delay(queue: Queue) -> list[str]:
    """The keys of the problems that would hold up a consumer's work, the deepest first."""
    kinds = ["unknown_consumer", "pruned_log", "paused"]
    causes = [*processes.WORKERS_NEED, *(f"{kind}:{queue.name}" for kind in kinds)]
    if consumer := queue.consumer:
        causes += [f"pool:{consumer.pool}", f"provider:{consumer.circuit.name}"]
    if queue.dead and queue.parked == queue.depth:
        causes.append(f"dead_letters:{queue.name}")
    return [*causes, *(f"{kind}:{queue.name}" for kind in ("no_worker", "depth", "age"))]


def undecided(known: dict[str, Queue]) -> Iterator[str]:
    """The keys of problems that only work can show, and that no work has shown to be over."""
    for queue in known.values():
        if queue.depth and not queue.running and (queue.paused or queue.unstarted):
            yield f"no_worker:{queue.name}"
        if queue.consumer and queue.provider_down:
            yield f"provider:{queue.consumer.circuit.name}"


def of_process(name: str) -> list[Problem]:
    """Whether "beat", "relay", "receiver" or a pool's worker has stopped. It counts no backlog."""
    if outage := database.outage():
        return [outage]
    if name == "receiver":
        return [p for one in sources().values() for p in _of_source(one) if p.kind == "no_receiver"]
    found = [problem for problem in processes.problems() if problem.key in (name, f"pool:{name}")]
    for queue in queues(depths=False).values():
        if queue.consumer and queue.consumer.pool == name:
            found += [problem for problem in _of_consumer(queue) if problem.kind == "no_worker"]
    return found


def _of_pause(queue: Queue) -> Iterator[Problem]:
    """A person who pauses a consumer needs no alert. They get one when it has fallen behind."""
    if queue.pause_reason:
        yield Problem(
            "paused",
            _("%(name)s has paused itself: %(reason)s.")
            % {"name": queue.name, "reason": queue.pause_reason.rstrip(".")},
            _(
                "Its messages are kept. Mend the cause, then resume it under Consumers in the "
                "admin."
            ),
            queue.name,
        )


def _failed_before_its_forwarders(source: SourceStatus, known: dict[str, Queue]) -> bool:
    forwarders = [known[name] for name in source.forwarders if name in known]
    return any(one.provider_down and source.down_for > one.provider_down_for for one in forwarders)


def _of_providers(known: dict[str, Queue], down: list[SourceStatus]) -> Iterator[Problem]:
    """With nothing waiting there is no trial call, so nothing is known of the provider now."""
    waiting = defaultdict(list)
    for queue in known.values():
        if queue.consumer and queue.provider_down and queue.depth:
            waiting[queue.consumer.circuit.name].append(queue)
    for circuit, held in waiting.items():
        work = messages(sum(queue.depth for queue in held))
        yield Problem(
            "provider",
            _("Calls to %(circuit)s are failing: %(error)s.")
            % {"circuit": circuit, "error": held[0].provider_error},
            _(
                "Check that service and the settings for it. This holds up %(work)s of %(names)s. "
                "Delivery resumes by itself."
            )
            % {"work": work, "names": listed([queue.name for queue in held])},
            circuit,
            caused_by=(
                *(f"paused:{queue.name}" for queue in held),
                *(f"source_down:{one.label}" for one in down if circuit in one.forwarders),
            ),
        )


def _of_consumer(queue: Queue) -> Iterator[Problem]:
    name, consumer = queue.name, queue.consumer

    def problem(kind: str, summary: str, advice: str, **more: Any) -> Problem:
        return Problem(kind, summary, advice, name, **more)

    if queue.dead:
        yield problem(
            "dead_letters",
            _("%(name)s has %(dead_letters)s.")
            % {"name": name, "dead_letters": dead_letters(queue.dead)},
            _(
                "Read the cause under Dead letters in the admin, mend it, then retry or skip them. "
                "Later messages on the same keys wait until then."
            ),
            also_tell=consumer.dead_letter_emails if consumer else (),
        )
    if consumer is None:
        waiting = queue.depth + queue.scheduled
        yield problem(
            "unknown_consumer",
            ngettext(
                "%(name)s is not in the code, and has %(count)s delivery waiting.",
                "%(name)s is not in the code, and has %(count)s deliveries waiting.",
                waiting,
            )
            % {"name": name, "count": figure(waiting)},
            _(
                "Deploy the code, and give this process the settings, that declare it. If it has a "
                'new name, give that consumer `renamed_from="%(name)s"` and run `manage.py '
                "migrate`. Only if it is gone for good, run `manage.py outbox_retire %(name)s`."
            )
            % {"name": name},
        )
        return
    if not queue.subscribed:
        yield problem(
            "unsubscribed",
            _("%(name)s is in the code but not subscribed, so it gets no messages.")
            % {"name": name},
            _(
                "Run `manage.py migrate`, then `manage.py outbox_replay %(name)s` for what it "
                "missed."
            )
            % {"name": name},
        )
    if queue.lacks:
        yield problem(
            "pruned_log",
            _("%(name)s cannot read from the start: old %(types)s messages have been pruned.")
            % {"name": name, "types": ", ".join(queue.lacks)},
            _(
                "It is given nothing until you run `manage.py outbox_replay %(name)s --partial` to "
                "build it from what is left, or `--cancel` to give it only new messages."
            )
            % {"name": name},
        )
    if queue.is_unstarted:
        yield problem(
            "no_worker",
            _("%(name)s has no worker: work has waited %(time)s to be started.")
            % {"name": name, "time": span(queue.unstarted)},
            _(
                "Check that the broker and `manage.py outbox_worker %(pool)s` are running. Restart "
                "a worker that is older than this consumer."
            )
            % {"pool": consumer.pool},
            caused_by=(*processes.WORKERS_NEED, f"pool:{consumer.pool}"),
        )
    if queue.depth > consumer.alert_depth:
        yield problem(
            "depth",
            _("%(name)s has %(count)s deliveries waiting, past its limit of %(limit)s.")
            % {"name": name, "count": figure(queue.depth), "limit": figure(consumer.alert_depth)},
            _why_behind(queue),
            waits_for=name,
        )
    if queue.oldest > consumer.alert_after:
        yield problem(
            "age",
            _("%(name)s is %(time)s behind, past its limit of %(limit)s.")
            % {"name": name, "time": span(queue.oldest), "limit": span(consumer.alert_after)},
            _why_behind(queue),
            waits_for=name,
        )
    if queue.expired.recent:
        yield problem(
            "expired",
            _("%(name)s let %(messages)s expire unhandled.")
            % {"name": name, "messages": messages(queue.expired.recent)},
            _(
                "They waited past its `expires`, and are listed under Processed in the admin. Find "
                "what held it up. This ends ten minutes after the last one."
            ),
            waits_for=name,
        )


def _of_source(status: SourceStatus) -> Iterator[Problem]:
    name = status.label

    def problem(kind: str, summary: str, advice: str, *causes: str) -> Problem:
        return Problem(kind, summary, advice, name, caused_by=("database", *causes))

    if status.dead:
        yield problem(
            "dead_letters",
            _("%(name)s has %(dead_letters)s.")
            % {"name": name, "dead_letters": dead_letters(status.dead)},
            _(
                "They could not be read, and hold up nothing. Read the cause under Dead letters in "
                "the admin. Mend the code or the setting and retry them, or skip them."
            ),
        )
    if status.has_no_receiver:
        yield problem(
            "no_receiver",
            _("%(name)s has had no receiver for %(time)s.")
            % {"name": name, "time": span(status.silent)}
            if status.silent
            else _("%(name)s has had no receiver yet.") % {"name": name},
            _("Start `manage.py outbox_receive`. Until then messages wait in the broker."),
        )
    elif status.down_for:
        yield problem(
            "source_down",
            _("%(name)s has been unable to receive for %(time)s.")
            % {"name": name, "time": span(status.failing)},
            _(
                "The console and the receiver's log give the error. Check that broker and the "
                "settings for it. Receiving resumes by itself."
            ),
            *(f"provider:{circuit}" for circuit in status.forwarders),
        )
    elif status.receivers and status.lag > MAX_LAG:
        yield problem(
            "source_lag",
            _("%(name)s has not caught up for %(time)s, and has %(count)s waiting.")
            % {"name": name, "time": span(status.lag), "count": figure(status.waiting)},
            _("Check the load on PostgreSQL. On Kafka, more receivers share the partitions."),
        )


def _why_behind(queue: Queue) -> str:
    assert queue.consumer
    reasons = {
        _("It is paused. Resume it under Consumers in the admin."): queue.paused,
        _("Start its worker."): queue.has_no_worker,
        _(
            "Its provider is down (circuit %(circuit)s). Check that service and the settings for "
            "it. Delivery resumes by itself."
        )
        % {"circuit": queue.consumer.circuit.name}: queue.provider_down,
        _(
            "Its handler is failing. Read the failures under Consumers in the admin."
        ): queue.retrying,
        _("Retry or skip its dead letters, which hold back their keys."): queue.dead
        and queue.parked,
        _(
            "A replay is being queued. `manage.py outbox_replay NAME` shows what it waits for, and "
            "`--cancel` calls it off."
        ): queue.replaying,
        _(
            "It is being renamed, which waits for the old name's running work and for open "
            "transactions that have published."
        ): queue.renaming,
        _("It has a rate limit. Wait, or raise the limit."): queue.consumer.rate,
    }
    otherwise = _("If the console shows that it is not catching up, raise its concurrency.")
    return next((advice for advice, applies in reasons.items() if applies), otherwise)


def _run_check(path: str) -> Iterable[Problem]:
    """A mistake in one of the project's checks must not silence the others."""
    try:
        return list(import_string(path)())
    except DATABASE_ERRORS:
        raise
    except Exception as error:
        logger.exception("The health check %s failed", path)
        summary = _("The health check %(path)s raised %(error)s.") % {
            "path": path,
            "error": type(error).__name__,
        }
        return [Problem(f"check:{path}", summary, _("The traceback is in the log."))]
