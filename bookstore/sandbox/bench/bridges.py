"""Forwarding to each broker and receiving from it, beside the drain of a database handler."""

import asyncio
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pika
from django.db import connection
from django.db.models import Max
from pika.adapters.blocking_connection import BlockingChannel

from bookstore.sandbox.bench.consumers import Echo, Ping
from bookstore.sandbox.bench.measuring import execute, private_shop, report
from bookstore.sandbox.processes import Process
from bookstore.sandbox.servers import RabbitMQ
from bookstore.sandbox.servers.kafka import MockKafka
from bookstore.sandbox.waiting import wait_until
from outbox import operations
from outbox.bridges import settings
from outbox.bridges.kafka import sending as to_kafka
from outbox.bridges.rabbitmq import sending as to_rabbitmq
from outbox.models import Delivery, Failure, ProcessedMessage
from outbox.testing import with_envelope

HANDLER = "bench.one"
WARM_UP = 2000

FILL = """
WITH message AS (
    INSERT INTO outbox_message (uuid, type, version, source, time, key, correlation_id,
                                causation_id, traceparent, topic, data, due_at)
    SELECT gen_random_uuid(), 'bench.ping', 1, 'bookstore', now(), 'k' || n %% %(keys)s,
           md5(n::text), '', '', 'bench.ping.' || %(to)s,
           json_build_object('to', %(to)s::text, 'sent', 0), now()
    FROM generate_series(1, %(count)s) AS n RETURNING id, key, due_at
)
INSERT INTO outbox_delivery (consumer, message_id, key, position, state, since, due_at)
SELECT %(consumer)s, id, key, id, 'ready', due_at, due_at FROM message
"""


def run(scale: int) -> None:
    count = 3000 * scale  # The mock cluster keeps no more than about 50,000 records of a topic.
    with (
        tempfile.TemporaryDirectory(prefix="bookstore-bench-") as folder,
        RabbitMQ(Path(folder)) as rabbitmq,
        MockKafka(Path(folder)) as kafka,
    ):
        forward, receive = _entries(rabbitmq.url(), kafka.servers)
        with bound_queue(rabbitmq.url()):
            pass
        with private_shop(
            DJANGO_SETTINGS_MODULE="bookstore.settings.bench",
            OUTBOX_FORWARD=json.dumps(forward),
            OUTBOX_RECEIVE=json.dumps(receive),
        ) as stack:
            with connection.schema_editor() as editor:
                editor.create_model(Echo)
            [receiver] = [process for process in stack.services if process.name == "receiver"]
            for consumer in HANDLER, *(f"forward.{name}" for name in forward):
                _drain(consumer, WARM_UP, WARM_UP)
            for name in receive:
                _receive(receiver, receive[name], WARM_UP)

            for keys, shape in (50, ", 50 keys"), (count, ""):
                usual = _drain(HANDLER, count, keys)
                _report(f"drain {count:,}{shape}", usual, usual)
                for name in forward:
                    rate = _drain(f"forward.{name}", count, keys)
                    _report(f"forward {count:,} to {name}{shape}", rate, usual)
            for name in receive:
                rate = _receive(receiver, receive[name], count)
                _report(f"receive {count:,} from {name}, until handled", rate, usual)


def _entries(rabbitmq: str, kafka: str) -> tuple[dict[str, Any], dict[str, Any]]:
    forward = {
        "rabbitmq": {"url": rabbitmq, "exchange": "out", "topic": "bench.ping.rabbitmq"},
        "kafka": {"url": f"kafka://{kafka}/out", "topic": "bench.ping.kafka"},
    }
    # The receiver is frozen while a backlog is built, and the brokers must not give up on it.
    patient = {"session.timeout.ms": 120_000}
    receive: dict[str, Any] = {
        "rabbitmq": {"url": f"{rabbitmq}?heartbeat=120", "exchange": "in", "queue": "in"},
        "kafka": {"url": f"kafka://{kafka}/in", "group": "bench", "options": patient},
    }
    return forward, {name: entry | {"topic": "bench.ping.one"} for name, entry in receive.items()}


@contextmanager
def bound_queue(url: str) -> Iterator[BlockingChannel]:
    """The queue "out". It is durable, so that RabbitMQ confirms only what it has written."""
    with pika.BlockingConnection(pika.URLParameters(url.removesuffix("//"))) as subscriber:
        channel = subscriber.channel()
        channel.exchange_declare("out", "topic", durable=True)
        channel.queue_declare("out", durable=True)
        channel.queue_bind("out", "out", "#")
        yield channel


def _drain(consumer: str, count: int, keys: int) -> float:
    operations.pause(consumer)
    execute(FILL, consumer=consumer, to=consumer.partition(".")[2], count=count, keys=keys)
    return _rate(consumer, count, lambda: operations.resume(consumer))


def _receive(receiver: Process, source: dict[str, Any], count: int) -> float:
    receiver.freeze()
    entry = {name: source[name] for name in ("url", "exchange", "topic") if name in source}
    asyncio.run(_send(settings.read("bench", {"depot": entry}, settings.TARGETS)["depot"], count))
    return _rate(HANDLER, count, receiver.thaw)


async def _send(target: Any, count: int) -> None:
    sender = (to_kafka if target.transport == "kafka" else to_rabbitmq).Sender(target)
    ping = Ping(to="one", sent=0)
    for _ in range(count // 1000):
        await asyncio.gather(*(sender.send(with_envelope(ping, source="d")) for _ in range(1000)))


def _rate(consumer: str, count: int, start: Callable[[], object]) -> float:
    """Messages a second, from the start until the last is recorded as done."""
    done = ProcessedMessage.objects.filter(consumer=consumer)
    expected, began = done.count() + count, time.time()
    start()
    wait_until(
        lambda: not Delivery.objects.exists() and done.count() == expected,
        300,
        what=f"{consumer} to finish",
        interval=0.25,
    )
    if failure := Failure.objects.first():
        raise RuntimeError(f"{failure.consumer} failed: {failure.error}")
    return float(count / (done.aggregate(last=Max("time"))["last"].timestamp() - began))


def _report(what: str, rate: float, drain: float) -> None:
    report(what, f"{rate:7,.0f} /s, {rate / drain:.2f} of the drain")
