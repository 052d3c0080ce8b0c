"""PgQueuer with durable tables, and its tuning guide's asyncpg, uvloop and large batches."""

import json
import os
import time
from typing import Any

import asyncpg  # type: ignore[import-not-found]
import django
import uvloop  # type: ignore[import-not-found]
from asgiref.sync import sync_to_async
from django.db import connection
from pgqueuer import PgQueuer  # type: ignore[import-not-found]

from bookstore.sandbox.bench.peers.lab import work

# Its own client would not join Django's transaction. A bare INSERT is, if anything, quicker.
ENQUEUE = (
    "INSERT INTO pgqueuer (priority, status, entrypoint, payload) VALUES (0, 'queued', %s, %s)"
)


def publish_write(n: int) -> None:
    _enqueue("write", n, time.time())


def publish_call(n: int) -> None:
    _enqueue("call", n)


def _enqueue(entrypoint: str, *arguments: float) -> None:
    with connection.cursor() as cursor:
        cursor.execute(ENQUEUE, [entrypoint, json.dumps(arguments).encode()])


async def serve() -> None:
    queue = PgQueuer.from_asyncpg_connection(await asyncpg.connect(os.environ["DATABASE_URL"]))

    @queue.entrypoint("write")
    async def write(job: Any) -> None:
        await sync_to_async(work.write_once)(*json.loads(job.payload))

    @queue.entrypoint("call")
    async def call(job: Any) -> None:
        await work.call_async(*json.loads(job.payload))

    await queue.run(batch_size=100, max_concurrent_tasks=work.CALLS_IN_FLIGHT)


if __name__ == "__main__":
    django.setup()
    uvloop.run(serve())
