"""A category is its path, such as "Fiction > Crime". A book is also in all that are above its own.

`Book.categories` spells those out, so one lookup finds the books of a category at any depth.
"""

import re
from collections.abc import Iterable

from ordering.catalog.search.words import fold

STEP = " > "
MAX_PATH = 200  # characters
BETWEEN = re.compile(r"[;\n]")


def parse(text: str) -> list[str]:
    """Reads "A > B; C" as `Book.categories` holds it: ["A", "A > B", "C"]."""
    return with_parents(BETWEEN.split(text))


def with_parents(paths: Iterable[str]) -> list[str]:
    found = []
    for path in paths:
        names = [" ".join(step.split()) for step in path.split(">") if step.strip()]
        found += [STEP.join(names[: depth + 1]) for depth in range(len(names))]
    return list(dict.fromkeys(found))


def deepest(paths: list[str]) -> list[str]:
    """Without those that are only above another."""
    parents = {parent(path) for path in paths}
    return [path for path in paths if path not in parents]


def as_text(paths: list[str]) -> str:
    """What `parse` reads."""
    return "; ".join(deepest(paths))


def trail(path: str) -> list[tuple[str, str]]:
    """The name and path of each category from the top down to this one."""
    return [(name(each), each) for each in with_parents([path])]


def name(path: str) -> str:
    return path.rpartition(STEP)[2]


def parent(path: str) -> str:
    return path.rpartition(STEP)[0]


def tree_order(path: str) -> list[tuple[str, str]]:
    return [(fold(step), step) for step in path.split(STEP)]
