"""This project's outbox, as its guide sets it up. Every message has a key of its own."""

import time

from celery import Celery

import outbox
from bookstore.sandbox.bench.peers.lab import work

app = Celery("lab")
app.config_from_object("django.conf:settings", namespace="CELERY")
outbox.attach(app)


class Write(outbox.Event, type="lab.write"):
    n: int
    sent: float


class Call(outbox.Event, type="lab.call"):
    n: int


class Forward(outbox.Event, type="lab.forward"):
    n: int


@outbox.consumer("lab.write")
def write(event: Write) -> None:
    work.write(event.n, event.sent)


@outbox.consumer("lab.call", external=True, concurrency=2 * work.CALLS_IN_FLIGHT)
async def call(event: Call) -> None:
    await work.call_async(event.n)


def publish_write(n: int) -> None:
    outbox.publish(Write(n=n, sent=time.time()), key=str(n))


def publish_call(n: int) -> None:
    outbox.publish(Call(n=n), key=str(n))


def publish_forward(n: int) -> None:
    outbox.publish(Forward(n=n), key=str(n))
