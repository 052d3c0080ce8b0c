"""The event catalogue, with a diagram in three columns: publishers, messages and consumers."""

import json
from dataclasses import dataclass, field
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from outbox.contracts import catalogue
from outbox.health.wording import span
from outbox.messages import FOREVER

WIDTH, TOP, ROW = 1000, 28, 36
BOX_WIDTH, BOX_HEIGHT = 220, 28
LEFT, MIDDLE, RIGHT = 1, 330, WIDTH - BOX_WIDTH - 1


@dataclass
class Node:
    label: str
    link: str = ""
    kind: str = ""
    x: int = 0
    y: int = 0
    # The paths that touch it, to light up with it.
    wires: list[str] = field(default_factory=list)


def page(request: HttpRequest) -> dict[str, Any]:
    entries = catalogue.entries()
    publishers: dict[str, Node] = {}
    listeners: dict[str, Node] = {}
    messages, links = [], []
    for entry in sorted(entries, key=lambda entry: entry.publishers):
        label = entry.type if entry.version == 1 else f"{entry.type} v{entry.version}"
        messages.append(message := Node(label, f"#{entry.name}", entry.kind))
        for name in entry.publishers or [_("elsewhere")]:
            links.append((publishers.setdefault(name, Node(name)), message))
        for name in (consumer.name for consumer in entry.consumers):
            url = reverse("admin:outbox_subscription_change", args=[name])
            links.append((message, listeners.setdefault(name, Node(name, url))))

    rows = max(len(publishers), len(messages), len(listeners), 1)
    _stack(messages, MIDDLE, rows)
    _stack(list(publishers.values()), LEFT, rows)

    # Each consumer goes near the middle of what it hears, which keeps crossings few.
    def centre(listener: Node) -> float:
        heard = [source.y for source, target in links if target is listener]
        return sum(heard) / len(heard)

    _stack(sorted(listeners.values(), key=centre), RIGHT, rows)
    return {
        "title": _("Event catalogue"),
        "entries": [(entry, _kept(entry), json.dumps(entry.schema, indent=2)) for entry in entries],
        "wires": [_join(source, target) for source, target in links],
        "nodes": [*publishers.values(), *messages, *listeners.values()],
        "headings": [(LEFT, _("Published by")), (MIDDLE, _("Message")), (RIGHT, _("Consumed by"))],
        "width": WIDTH,
        "height": TOP + rows * ROW,
        "box": (BOX_WIDTH, BOX_HEIGHT),
    }


def _kept(entry: catalogue.Entry) -> str:
    keep = entry.cls.__kind__.keep
    return _("for good") if keep == FOREVER else span(keep)


def _stack(nodes: list[Node], x: int, rows: int) -> None:
    for place, node in enumerate(nodes):
        node.x, node.y = x, TOP + round(ROW * ((place + 0.5) * rows / len(nodes) - 0.5))


def _join(source: Node, target: Node) -> str:
    x1, y1 = source.x + BOX_WIDTH, source.y + BOX_HEIGHT // 2
    x2, y2 = target.x, target.y + BOX_HEIGHT // 2
    bend = (x1 + x2) // 2
    wire = f"M{x1} {y1}C{bend} {y1} {bend} {y2} {x2} {y2}"
    source.wires.append(wire)
    target.wires.append(wire)
    return wire
