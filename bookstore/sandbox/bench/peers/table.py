"""The comparison as one Markdown table."""

from collections.abc import Iterable, Mapping
from importlib.metadata import version
from typing import NamedTuple

OURS = "bookstore"


class Row(NamedTuple):
    what: str
    # A rate begins with "/". Anything else is a time, of which less is better.
    unit: str
    # By the name of the distribution.
    figures: Mapping[str, float]


def render(rows: Iterable[Row]) -> str:
    lines = [
        "| | Bookstore | peer | its figure | Bookstore is as fast, times |",
        "| --- | ---: | --- | ---: | ---: |",
    ]
    for what, unit, figures in rows:
        ours = figures[OURS]
        first_cells = f"{what} | {_figure(ours, unit)}"
        for peer, theirs in figures.items():
            if peer != OURS:
                ratio = ours / theirs if unit.startswith("/") else theirs / ours
                name = f"{peer} {version(peer)}"
                lines.append(f"| {first_cells} | {name} | {_figure(theirs, unit)} | {ratio:.2f} |")
                first_cells = "|"
    return "\n".join(lines)


def _figure(value: float, unit: str) -> str:
    return f"{value:,.{0 if value >= 100 else 1}f} {unit}"
