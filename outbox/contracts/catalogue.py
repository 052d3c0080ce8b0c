"""The event catalogue, read from the code: as data, as a page and as AsyncAPI."""

import inspect
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from pydantic.json_schema import models_json_schema

from outbox.consumers import Consumer, consumers
from outbox.contracts.publishers import publishers
from outbox.messages import DEFAULT_KEEP, FOREVER, Command, Envelope, Payload, every_class

ELSEWHERE = "elsewhere"
PAGE_HEAD = f"""# Event catalogue

Every message, with its publisher, its consumers and its fields. `manage.py outbox_catalogue`
writes this page and [asyncapi.json](asyncapi.json) from the code.

Unless it says otherwise, a message has its type as its topic, requires all its fields, and is kept
for {DEFAULT_KEEP.days} days. One that no code here names is "from {ELSEWHERE}"."""


@dataclass(frozen=True)
class Entry:
    """One version of one message type."""

    cls: type[Payload]
    type: str
    version: int
    kind: str
    topic: str
    summary: str
    # Empty if no code here names its class, as for a message that comes from outside.
    publishers: list[str]
    consumers: list[Consumer]
    retention: str

    @property
    def name(self) -> str:
        return f"{self.type}.v{self.version}"

    @property
    def schema(self) -> dict[str, Any]:
        return self.cls.model_json_schema()


def entries() -> list[Entry]:
    heard = {name: consumer.hears() for name, consumer in sorted(consumers.items())}
    found, made_by = [], publishers(every_class())
    for cls in every_class():
        kind = cls.__kind__
        found.append(
            Entry(
                cls=cls,
                type=kind.type,
                version=kind.version,
                kind="command" if issubclass(cls, Command) else "event",
                topic=".".join([kind.type, *(f"{{{name}}}" for name in kind.route_by)]),
                summary=" ".join(inspect.cleandoc(cls.__doc__ or "").split()),
                publishers=made_by[cls],
                consumers=[consumers[name] for name in heard if cls in heard[name]],
                retention="for good" if kind.keep == FOREVER else _days(kind.keep.total_seconds()),
            )
        )
    return found


def _days(seconds: float) -> str:
    return "1 day" if seconds == 86400 else f"{seconds / 86400:g} days"


def page() -> str:
    """A section for each first word of the types. What its messages share is said once."""
    paragraphs = [PAGE_HEAD]
    for word, members in groupby(entries(), key=lambda entry: entry.type.partition(".")[0]):
        family = list(members)
        shared = _shared(family) if len(family) > 1 else []
        paragraphs.append(f"## {word}")
        if shared:
            paragraphs.append(f"All of these have:\n\n{_bullets(shared)}")
        for entry in family:
            own = [detail for detail in _details(entry) if detail not in shared]
            paragraphs += [f"### {entry.type} v{entry.version}", _about(entry), _bullets(own)]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _about(entry: Entry) -> str:
    made_by = ", ".join(f"`{name}`" for name in entry.publishers) or ELSEWHERE
    heard_by = ", ".join(f"`{consumer.name}`" for consumer in entry.consumers) or "no consumer"
    kept = "" if entry.cls.__kind__.keep == DEFAULT_KEEP else f" Kept {entry.retention}."
    route = f"{entry.kind.capitalize()} from {made_by} to {heard_by}.{kept}"
    return f"{entry.summary}\n\n{route}".strip()


def _details(entry: Entry) -> list[str]:
    """Its fields, and what they add to its topic."""
    schema, details = entry.schema, []
    for name, field in schema.get("properties", {}).items():
        optional = "" if name in schema.get("required", ()) else ", optional"
        details.append(f"`{name}`: {_describe(field, schema.get('$defs', {}))}{optional}")
    if ending := entry.topic.removeprefix(entry.type):
        details.append(f"a topic that ends in `{ending}`")
    return details


def _shared(family: list[Entry]) -> list[str]:
    first, *others = map(_details, family)
    return [detail for detail in first if all(detail in other for other in others)]


def _bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _describe(field: dict[str, Any], definitions: dict[str, Any]) -> str:
    if "$ref" in field:
        name = field["$ref"].rpartition("/")[2]
        rest = {other: value for other, value in definitions.items() if other != name}
        return _describe(definitions[name], rest) if name in definitions else name
    if "anyOf" in field:
        return " or ".join(_describe(choice, definitions) for choice in field["anyOf"])
    if "enum" in field:
        return " or ".join(f"`{value}`" for value in field["enum"])
    if "items" in field:
        return f"list of {_describe(field['items'], definitions)}"
    if "properties" in field:
        parts = (f"`{n}`: {_describe(f, definitions)}" for n, f in field["properties"].items())
        return f"({', '.join(parts)})"
    return str(field.get("format") or field.get("type", "any"))


def asyncapi() -> dict[str, Any]:
    catalogue = entries()
    references, schemas = models_json_schema(
        [(entry.cls, "validation") for entry in catalogue],
        ref_template="#/components/schemas/{model}",
    )
    channels, operations = {}, {}
    for entry in catalogue:
        channels[entry.name] = {
            "address": entry.topic,
            "parameters": {name: {} for name in entry.cls.__kind__.route_by},
            "messages": {
                entry.cls.__name__: {
                    "name": entry.type,
                    "summary": entry.summary,
                    "tags": [{"name": entry.kind}],
                    "headers": {"$ref": "#/components/schemas/outbox.Envelope"},
                    "correlationId": {"location": "$message.header#/correlationid"},
                    "payload": references[entry.cls, "validation"],
                }
            },
        }
        if not entry.cls.__kind__.route_by:
            del channels[entry.name]["parameters"]
        actors = [(name, "send") for name in entry.publishers]
        actors += [(consumer.name, "receive") for consumer in entry.consumers]
        for actor, action in actors:
            operations[f"{actor}.{action}.{entry.name}"] = {
                "action": action,
                "channel": {"$ref": f"#/channels/{entry.name}"},
                "tags": [{"name": actor}],
            }
    headers = {name: {"type": "string"} for name in Envelope._fields}
    typed = {"version": {"type": "integer"}, "headers": {"type": "object"}}
    envelope = {"type": "object", "properties": headers | typed}
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Event catalogue", "version": "1"},
        "defaultContentType": "application/json",
        "channels": channels,
        "operations": operations,
        "components": {"schemas": schemas.get("$defs", {}) | {"outbox.Envelope": envelope}},
    }
