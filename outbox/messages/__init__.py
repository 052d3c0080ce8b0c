"""Events and commands, their envelope and their versions."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from enum import Enum
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel, ConfigDict

from outbox.messages.declarations import lossy_fields

DEFAULT_KEEP = timedelta(days=7)
FOREVER = timedelta.max
DOTTED_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")


class Envelope(NamedTuple):
    """A message's attributes, under their CloudEvents names."""

    id: str
    type: str
    version: int
    source: str
    time: datetime
    key: str
    correlationid: str
    causationid: str
    traceparent: str
    # The project's own, such as a tenant.
    headers: Mapping[str, str] = {}


class Kind(NamedTuple):
    """What a message class says about itself in its class statement."""

    type: str
    version: int
    route_by: tuple[str, ...]
    keep: timedelta


class Payload(BaseModel):
    """What events and commands have in common."""

    __slots__ = ("_envelope",)
    model_config = ConfigDict(frozen=True, extra="ignore", ser_json_inf_nan="constants")
    __kind__: ClassVar[Kind]

    def __init_subclass__(cls, **kwargs: Any) -> None:
        # The class statement's keywords are read below, once pydantic has built the fields.
        super().__init_subclass__()

    @classmethod
    def __pydantic_init_subclass__(
        cls,
        *,
        type: str = "",
        version: int = 1,
        route_by: tuple[str, ...] = (),
        keep: timedelta = DEFAULT_KEEP,
        **unknown: Any,
    ) -> None:
        if unknown:
            raise TypeError(f"{cls.__name__} takes type, version, route_by and keep: {unknown}")
        if type:
            _declare(cls, Kind(type, version, route_by, keep))

    @classmethod
    def __pydantic_on_complete__(cls) -> None:
        if "__kind__" in vars(cls):  # It named a class that was defined after it.
            _refuse_lossy_fields(cls)

    @property
    def envelope(self) -> Envelope:
        """Set on the messages that a handler is given, and by `outbox.testing.with_envelope`."""
        envelope: Envelope = object.__getattribute__(self, "_envelope")
        return envelope

    @classmethod
    def upgrade(cls, old: Any) -> Self:
        """Build this version from the one before it."""
        raise NotImplementedError

    def downgrade(self) -> "Payload":
        """Build the version before this one, for the consumers that still ask for it."""
        raise NotImplementedError


class Event(Payload):
    """Something that has happened. Any number of consumers may hear of it."""


class Command(Payload):
    """Something to be done, by exactly one consumer."""


# Every concrete message class, by type and then by version.
declared: dict[str, dict[int, type[Payload]]] = {}


def _declare(cls: type[Payload], kind: Kind) -> None:
    if not DOTTED_NAME.fullmatch(kind.type):
        raise TypeError(f"{cls.__name__}: write its type as dotted lower-case words: order.placed")
    if "envelope" in cls.model_fields:
        raise TypeError(f"{cls.__name__}: rename the field 'envelope', which the outbox sets.")
    if unknown := set(kind.route_by) - set(cls.model_fields):
        raise TypeError(f"{cls.__name__}: route_by names {sorted(unknown)}, which are not fields.")
    if twin := declared.get(kind.type, {}).get(kind.version):
        raise TypeError(
            f"{cls.__name__} and {twin.__module__}.{twin.__name__} are both {kind.type} "
            f"version {kind.version}. Give one another type or version."
        )
    if cls.__pydantic_complete__:
        _refuse_lossy_fields(cls)
    cls.__kind__ = kind
    declared.setdefault(kind.type, {})[kind.version] = cls


def _refuse_lossy_fields(cls: type[Payload]) -> None:
    if fault := next(lossy_fields(cls), None):
        raise TypeError(f"{cls.__name__} would not reach its consumers unchanged: {fault}")


def is_concrete(cls: type) -> bool:
    return "__kind__" in vars(cls)


def every_class() -> list[type[Payload]]:
    return [cls for _, versions in sorted(declared.items()) for _, cls in sorted(versions.items())]


def routing_word(value: object) -> str:
    text = str(value.value if isinstance(value, Enum) else value).lower()
    return re.sub(r"[^a-z0-9_-]", "_", text) or "_"


def topic_of(message: Payload) -> str:
    kind = message.__kind__
    return ".".join([kind.type, *(routing_word(getattr(message, name)) for name in kind.route_by)])


def conversion(source: Kind, target: Kind) -> list[tuple[type[Payload], str]]:
    """The methods that lead from one version of a type to another, in order."""
    low, high = sorted((source.version, target.version))
    steps = [cls for version, cls in sorted(declared[source.type].items()) if low < version <= high]
    if source.version < target.version:
        return [(cls, "upgrade") for cls in steps]
    return [(cls, "downgrade") for cls in reversed(steps)]


def decode(envelope: Envelope, data: str, wanted: type[Payload]) -> Payload:
    """A stored message, in the version that its reader asks for."""
    stored = declared[envelope.type][envelope.version]
    message = stored.model_validate_json(data)
    if stored is not wanted:
        for cls, method in conversion(stored.__kind__, wanted.__kind__):
            message = getattr(cls, method)(message)
    set_envelope(message, envelope)
    return message


def set_envelope(message: Payload, envelope: Envelope) -> None:
    object.__setattr__(message, "_envelope", envelope)
