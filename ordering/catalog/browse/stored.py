"""Long lists, worked out ahead. Pages do without them once their renewal is long overdue."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import connection

# A list of up to this many editions is worked out for each request, in about 10 ms.
LONG = 1000

FIND = """
SELECT size, in_stock FROM catalog_storedlist
WHERE name = %s AND (SELECT min(due_at) FROM catalog_listrenewal) > now() - interval '15 minutes'
"""


@dataclass
class Stored(Sequence[Any]):
    """A list of which only the slices that are asked for are read."""

    name: str
    size: int
    read: Callable[[str], Any]

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Any]:
        return iter(self[:])

    def __getitem__(self, part: Any) -> Any:
        start, stop, _ = part.indices(self.size)
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT items[%s:%s] FROM catalog_storedlist WHERE name = %s",
                [start + 1, stop, self.name],
            )
            return [self.read(item) for (items,) in cursor.fetchall() for item in items]


def find(name: str, read: Callable[[str], Any], *, in_stock: bool = False) -> Stored | None:
    with connection.cursor() as cursor:
        cursor.execute(FIND, [name])
        sizes = cursor.fetchone()
    return sizes and Stored(name, sizes[in_stock], read)
