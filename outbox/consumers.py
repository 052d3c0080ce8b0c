"""Consumers, as the code declares them."""

import inspect
import random
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from outbox import messages
from outbox.circuits import Circuit
from outbox.conf import options
from outbox.messages import Payload, topics

Handler = TypeVar("Handler", bound=Callable[[Any], Awaitable[None] | None])

MAX_BACKOFF = timedelta(hours=1)
# How many workers are invited at a time to share an external consumer's calls.
MAX_INVITATIONS = 4
ADDRESS = re.compile(r"[^@,\s]+@[^@,\s]+")
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


@dataclass(frozen=True)
class Rate:
    interval: timedelta

    @classmethod
    def parse(cls, consumer: str, text: str) -> "Rate":
        match = re.fullmatch(r"([1-9]\d{0,5})/([smhd])", text)
        if not match:
            raise ValueError(f"{consumer}: write a rate as a count per s, m, h or d, like 50/m.")
        return cls(timedelta(seconds=SECONDS[match[2]] / int(match[1])))

    @property
    def burst(self) -> timedelta:
        # The relay may not look for a whole tick, and that time must not be lost.
        return self.interval + timedelta(seconds=options().TICK * 1.5)


@dataclass(frozen=True)
class Consumer:
    name: str
    handler: Callable[[Any], Any]
    accepts: tuple[type[Payload], ...]
    takes_list: bool
    patterns: tuple[str, ...]
    external: bool
    pool: str
    concurrency: int
    linger: bool
    attempts: int
    backoff: timedelta
    time_limit: timedelta
    expires: timedelta | None
    rate: Rate | None
    circuit: Circuit
    guards_its_calls: bool
    alert_after: timedelta
    alert_depth: int
    dead_letter_emails: tuple[str, ...]
    from_start: bool
    reset: Callable[[], object] | None
    on_dead: Callable[[Any], object] | None
    max_backlog: int | None
    renamed_from: str

    @property
    def queue(self) -> str:
        return f"outbox.{self.name}"

    @property
    def batch_size(self) -> int:
        return 1 if self.external else 1000 if self.takes_list else 250

    @property
    def most_tasks(self) -> int:
        """How many of its leases can be waiting in the broker."""
        return min(self.concurrency, MAX_INVITATIONS) if self.external else self.concurrency

    @property
    def is_async(self) -> bool:
        return inspect.iscoroutinefunction(self.handler)

    @property
    def stuck_after(self) -> float:
        """Seconds after which a batch or a call is taken never to end, and its process is ended."""
        return 2 * self.time_limit.total_seconds() + options().LEASE

    def hears(self) -> list[type[Payload]]:
        """The declared messages that its patterns can match."""
        return [cls for cls in messages.every_class() if any(topics.matches(self.patterns, cls))]

    def wants(self, message_type: str) -> type[Payload] | None:
        """The version of a message type that the handler's annotation asks for."""
        versions = messages.declared.get(message_type, {})
        named = [cls for cls in versions.values() if cls in self.accepts]
        fitting = named or [cls for cls in versions.values() if issubclass(cls, self.accepts)]
        return max(fitting, key=lambda cls: cls.__kind__.version, default=None)

    def wait_after(self, attempts: int) -> timedelta:
        ceiling = min(self.backoff * 2 ** min(max(attempts - 1, 0), 20), MAX_BACKOFF)
        return timedelta(seconds=ceiling.total_seconds() * random.uniform(0.5, 1))


consumers: dict[str, Consumer] = {}


def pools() -> dict[str, list[Consumer]]:
    """Each pool that needs a worker, with its consumers. "database" runs beat's tasks too."""
    names = sorted({"database"} | {one.pool for one in consumers.values()})
    return {name: [one for one in consumers.values() if one.pool == name] for name in names}


def consumer(
    name: str,
    *,
    topic: str | tuple[str, ...] = (),
    external: bool = False,
    pool: str = "",
    concurrency: int = 4,
    linger: bool = False,
    attempts: int = 12,
    backoff: timedelta = timedelta(seconds=2),
    time_limit: timedelta = timedelta(seconds=30),
    expires: timedelta | None = None,
    rate: str = "",
    circuit: Circuit | None = None,
    alert_after: timedelta = timedelta(minutes=10),
    alert_depth: int = 100_000,
    dead_letter_emails: str | Sequence[str] = (),
    from_start: bool = False,
    reset: Callable[[], object] | None = None,
    on_dead: Callable[[Any], object] | None = None,
    max_backlog: int | None = None,
    renamed_from: str = "",
) -> Callable[[Handler], Handler]:
    """Declare a function as the handler of the messages that match `topic`.

    The name is the consumer's identity in the database: keep it when the function moves.

    topic: patterns. The default is the types that the handler's annotation names.
    external: the handler calls something outside the database, so it runs outside any
        transaction and a call cut short can repeat. Otherwise its effect happens exactly once.
    pool: which `outbox_worker` serves it. The default is "database" or "external".
    concurrency: batches in flight over all workers or, if external, calls in flight. Too low
        leaves workers idle; too high floods a provider.
    linger: wait for the relay's next sweep, up to a tick, unless a backlog is being drained. A
        busy stream then costs a few large batches instead of a task for every commit.
    attempts, backoff: the wait doubles after each failure, up to an hour. The defaults give up
        after about 50 minutes. Fewer attempts mean more dead letters, more mean later ones.
    time_limit: per call. Too low interrupts honest work; too high lets a hang hold its locks.
    expires: a message this much past due is recorded as expired, not handled.
    rate: such as "50/m".
    circuit: one that the handler wraps around its own provider calls. By default the whole of
        an external handler runs inside a circuit named after the consumer.
    alert_after, alert_depth: the oldest age and the depth at which the health check fails.
    dead_letter_emails: who is told of its dead letters, besides the operator.
    from_start: when first subscribed, read the retained log before the live stream.
    reset: empties what the handler has built, for `outbox_replay --rebuild`.
    on_dead: is given the message in the transaction that makes it a dead letter.
    max_backlog: past this many waiting events, the oldest are dropped. Too low loses events in
        a short burst; too high makes each sweep of the relay count that many.
    renamed_from: its former name, whose deliveries, history and state it takes over.
    """

    def declare(handler: Handler) -> Handler:
        accepts, takes_list = _read_annotation(name, handler)
        patterns = several(topic)
        declaration = Consumer(
            name=name,
            handler=handler,
            accepts=accepts,
            takes_list=takes_list,
            patterns=patterns or tuple(c.__kind__.type for c in accepts if messages.is_concrete(c)),
            external=external,
            pool=pool or ("external" if external else "database"),
            concurrency=concurrency,
            linger=linger,
            attempts=attempts,
            backoff=backoff,
            time_limit=time_limit,
            expires=expires,
            rate=Rate.parse(name, rate) if rate else None,
            circuit=circuit or Circuit(name),
            guards_its_calls=circuit is not None,
            alert_after=alert_after,
            alert_depth=alert_depth,
            dead_letter_emails=several(dead_letter_emails),
            from_start=from_start,
            reset=reset,
            on_dead=on_dead,
            max_backlog=max_backlog,
            renamed_from=renamed_from,
        )
        if mistake := _mistake(declaration):
            raise ValueError(f"Consumer {name!r}: {mistake}")
        consumers[name] = declaration
        return handler

    return declare


def several(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _read_annotation(
    name: str, handler: Callable[[Any], Any]
) -> tuple[tuple[type[Payload], ...], bool]:
    first = next(iter(inspect.signature(handler).parameters), "")
    hint = get_type_hints(handler).get(first)
    takes_list = get_origin(hint) is list
    if takes_list:
        [hint] = get_args(hint)
    accepts: Any = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    if not all(isinstance(cls, type) and issubclass(cls, Payload) for cls in accepts):
        raise TypeError(
            f"Consumer {name!r}: annotate the handler's parameter with a message class, "
            "a union of them, or a list of either."
        )
    return accepts, takes_list


def _mistake(new: Consumer) -> str | None:
    handler = new.handler
    mistakes = {
        "write its name as dotted lower-case words, at most 100 characters.": (
            len(new.name) > 100 or not messages.DOTTED_NAME.fullmatch(new.name)
        ),
        "another consumer has this name.": new.name in consumers,
        "give it a topic, such as 'order.#'.": not new.patterns,
        "a topic is dotted lower-case words, each of which may be * or #.": (
            not all(topics.PATTERN.fullmatch(pattern) for pattern in new.patterns)
        ),
        "the handler must not be a generator.": (
            inspect.isgeneratorfunction(handler) or inspect.isasyncgenfunction(handler)
        ),
        "an async handler cannot share a transaction, so it needs external=True.": (
            new.is_async and not new.external
        ),
        "an external handler takes one message, so that each call has its own outcome.": (
            new.external and new.takes_list
        ),
        "linger makes batches larger, and an external handler has none.": (
            new.external and new.linger
        ),
        "a circuit guards calls to a provider, which need external=True.": (
            new.guards_its_calls and not new.external
        ),
        "a rebuild would find its history expired, so reset and expires do not go together.": (
            new.reset and new.expires
        ),
        "its history would be dropped, so max_backlog goes with neither reset nor from_start.": (
            new.max_backlog and (new.reset or new.from_start)
        ),
        "give dead_letter_emails as a list of addresses.": (
            not all(ADDRESS.fullmatch(address) for address in new.dead_letter_emails)
        ),
        "max_backlog must be positive.": new.max_backlog is not None and new.max_backlog < 1,
        "a name that one consumer was renamed from cannot be in use by another.": (
            new.renamed_from == new.name
            or any(
                new.name == other.renamed_from
                or (new.renamed_from and new.renamed_from in (other.name, other.renamed_from))
                for other in consumers.values()
            )
        ),
        "concurrency, attempts and time_limit must be positive.": (
            min(new.concurrency, new.attempts, new.time_limit.total_seconds()) <= 0
        ),
    }
    return next((advice for advice, made in mistakes.items() if made), None)
