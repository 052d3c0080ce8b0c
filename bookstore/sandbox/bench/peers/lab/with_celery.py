"""Plain Celery. It writes nothing as it publishes, so a crash or an emptied Redis loses tasks."""

import sys
import time

from celery import Celery

from bookstore.sandbox.bench.peers.lab import work

app = Celery("lab")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_acks_late=True,
    task_reject_on_worker_lost=True,
    task_ignore_result=True,
    # Celery's "Optimizing" guide advises 64 or more for short tasks.
    worker_prefetch_multiplier=64,
    # Otherwise it connects to PostgreSQL afresh for each task.
    CELERY_DB_REUSE_MAX=sys.maxsize,
    # Under gevent each task acknowledges over a connection of its own.
    broker_transport_options={"max_connections": 2 * work.CALLS_IN_FLIGHT},
)
write = app.task(name="write")(work.write_once)
call = app.task(name="call")(work.call)


def publish_write(n: int) -> None:
    write.delay_on_commit(n, time.time())


def publish_call(n: int) -> None:
    call.delay_on_commit(n)
