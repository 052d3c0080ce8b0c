"""The provider's memory, in SQLite, so that what it answered outlives a kill -9."""

import json
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

Json = dict[str, Any]

KEYS_LAST = 24 * 3600

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS objects (id TEXT PRIMARY KEY, kind TEXT, parent TEXT, body TEXT);
CREATE INDEX IF NOT EXISTS children ON objects (parent);
CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, at REAL, reply TEXT);
CREATE TABLE IF NOT EXISTS webhooks (id TEXT PRIMARY KEY, body TEXT, due REAL, tries INTEGER);
CREATE INDEX IF NOT EXISTS unsent ON webhooks (due) WHERE due IS NOT NULL;
"""


class Store:
    """Use it only inside `transaction`."""

    def __init__(self, path: Path) -> None:
        self.db = sqlite3.connect(path, check_same_thread=False)
        self.db.executescript(SCHEMA)
        self.lock = threading.Lock()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.lock, self.db:
            yield

    def save(self, thing: Json, parent: str | None = None) -> None:
        """`thing` has an "id", and its kind under "object"."""
        self.db.execute(
            "INSERT INTO objects VALUES (?, ?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET body = excluded.body",
            (thing["id"], thing["object"], parent, json.dumps(thing)),
        )

    def find(self, kind: str, **where: str) -> list[Json]:
        """Oldest first, optionally by `id` or `parent`."""
        rows = self.db.execute(
            f"SELECT body FROM objects WHERE {_matching(where)} ORDER BY rowid",
            {"kind": kind, **where},
        )
        return [json.loads(body) for (body,) in rows]

    def newest_first(self, kind: str, *, after: str = "", **where: str) -> Iterator[Json]:
        """Like `find`, but it reads no more than is asked for, from the one `after` an id."""
        rows = self.db.execute(
            f"SELECT body FROM objects WHERE {_matching(where)}"
            " AND rowid < coalesce((SELECT rowid FROM objects WHERE id = :after), 1 << 62)"
            " ORDER BY rowid DESC",
            {"kind": kind, "after": after, **where},
        )
        with closing(rows):
            yield from (json.loads(body) for (body,) in rows)

    def remember(self, key: str, reply: Json) -> None:
        self.db.execute(
            "REPLACE INTO replies VALUES (?, ?, ?)", (key, time.time(), json.dumps(reply))
        )

    def recall(self, key: str) -> Json | None:
        row = self.db.execute(
            "SELECT reply FROM replies WHERE key = ? AND at > ?", (key, time.time() - KEYS_LAST)
        ).fetchone()
        return json.loads(row[0]) if row else None

    def forget_keys(self) -> None:
        self.db.execute("DELETE FROM replies")

    def queue_webhook(self, id: str, event: Json, due: float) -> None:
        self.db.execute("INSERT INTO webhooks VALUES (?, ?, ?, 0)", (id, json.dumps(event), due))

    def due_webhooks(self) -> list[tuple[str, str, int]]:
        query = "SELECT id, body, tries FROM webhooks WHERE due <= ? ORDER BY due LIMIT 100"
        return self.db.execute(query, (time.time(),)).fetchall()

    def tried_webhook(self, id: str, *, again_at: float | None) -> None:
        self.db.execute(
            "UPDATE webhooks SET due = ?, tries = tries + 1 WHERE id = ?", (again_at, id)
        )

    def webhooks(self) -> list[Json]:
        rows = self.db.execute("SELECT body FROM webhooks ORDER BY rowid")
        return [json.loads(body) for (body,) in rows]


def _matching(columns: Iterable[str]) -> str:
    return " AND ".join(f"{column} = :{column}" for column in ["kind", *columns])
