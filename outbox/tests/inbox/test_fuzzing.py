"""Whatever a source sends is stored, counted or kept as a dead letter, and holds up nothing."""

import asyncio
import base64
import hmac
import json
import time
from datetime import UTC, datetime
from decimal import Decimal
from itertools import count
from typing import Literal

import pytest
from pydantic import BaseModel

import outbox
from outbox import testing
from outbox.bridges.receiving import dead_letters, intake, records
from outbox.bridges.receiving.records import Record
from outbox.bridges.settings import sources
from outbox.inbox.models import UnreadableMessage
from outbox.models import Delivery
from outbox.tests.bridges.samples import SECRET, TRACE
from outbox.tests.fuzzing import TEXTS, fuzz, mutate, mutate_json, mutate_value

KAFKA = {"url": "kafka://127.0.0.1:1/depot", "group": "g", "topic": "#"}
RECEIVE = {
    "http": {"secret": SECRET, "topic": "#"},
    "rabbitmq": {"url": "amqp://127.0.0.1:1", "exchange": "e", "queue": "q", "topic": "#"},
    "kafka": KAFKA,
    "avro": {**KAFKA, "registry": "mock://fuzzing"},
}
DATA = {
    "speed": "express",
    "at": "2026-05-04T03:02:01Z",
    "parts": [{"sku": "çay", "n": 2, "price": "0.10"}, {"sku": "", "n": 1, "price": None}],
    "weights": {"box": 0.1},
}
ENVELOPE = {
    "specversion": "1.0",
    "source": "depot",
    "type": "parcel.packed",
    "time": "2026-05-04T03:02:01.5+03:00",
    "version": "1",
    "partitionkey": "B-1",
    "correlationid": "the-request",
    "causationid": "the-cause",
    "traceparent": TRACE,
    "headers": '{"tenant": "acme"}',
}
# What AMQP's typed headers can hold besides JSON's values.
AMQP_VALUES = [b"\xff", Decimal("1.5"), datetime(9999, 1, 1, tzinfo=UTC), [{b"\xff": None}]]


@pytest.fixture(autouse=True)
def packed(settings, consumer):
    """An event with the usual kinds of field, and a consumer that reads each one back."""
    settings.OUTBOX = settings.OUTBOX | {"RECEIVE": RECEIVE}

    class Part(BaseModel):
        sku: str
        n: int
        price: Decimal | None

    class Packed(outbox.Event, type="parcel.packed", route_by=("speed",)):
        speed: Literal["standard", "express"]
        at: datetime
        parts: list[Part]
        weights: dict[str, float]

    @consumer("read")
    def read(events: list[Packed]): ...

    return Packed.model_validate_json(json.dumps(DATA))


def cloud_event(random, prefix):
    """The headers and body of an event in binary or structured mode, with some part damaged."""
    attributes = {**ENVELOPE, "id": random.randbytes(8).hex()}
    if random.random() < 0.4:
        encoded = {"data_base64": base64.b64encode(mutate_json(random, DATA)).decode()}
        attributes |= {"datacontenttype": "application/json"}
        body = mutate_json(random, attributes | random.choice([{"data": DATA}] * 3 + [encoded]))
        return {"content-type": "application/cloudevents+json"}, body
    headers = {prefix + name: value for name, value in attributes.items()}
    headers["content-type"] = "application/json"
    if random.random() < 0.5:
        return headers, mutate_json(random, DATA)
    changed = mutate_value(random, headers)
    return changed if isinstance(changed, dict) else {}, json.dumps(DATA).encode()


def as_bytes(value):
    return None if value is None else str(value).encode(errors="surrogatepass")


def as_pika_gives(value):
    """Text is bytes where it is not UTF-8."""
    try:
        return as_bytes(value).decode() if isinstance(value, str) else value
    except UnicodeDecodeError:
        return as_bytes(value)


def from_rabbitmq(random):
    headers, body = cloud_event(random, "ce-")
    headers = {as_pika_gives(name): as_pika_gives(value) for name, value in headers.items()}
    if headers and random.random() < 0.1:
        headers[random.choice([*headers, b"ce-\xff"])] = random.choice(AMQP_VALUES)
    return Record(headers, None, body)


def from_kafka(random):
    headers, body = cloud_event(random, "ce_")
    key = random.choice([None, b"B-1", mutate(random, b"B-1")])
    return Record({name: as_bytes(value) for name, value in headers.items()}, key, body)


def follow_up():
    """Workers can read all that was stored, and an operator can retry all that was not."""
    testing.deliver()
    assert not Delivery.objects.exists()
    assert dead_letters.retry(dead_letters.unreadable()) == 0
    UnreadableMessage.objects.all().delete()


def fuzz_broker(name, make):
    source, ids = sources()[name], count()
    prefix = "ce-" if source.transport == "rabbitmq" else "ce_"

    def check(record):
        attributes = {**ENVELOPE, "id": f"sound-{next(ids)}"}
        headers = {prefix + name: value.encode() for name, value in attributes.items()}
        taken = intake.take(source, [record, Record(headers, None, json.dumps(DATA).encode())])
        assert taken.received and [refused for refused, _ in taken.refused] in ([], [record])
        if attributes["id"].endswith("00"):
            follow_up()
        return taken.refused[0][1].cause if taken.refused else "taken"

    outcomes = fuzz(make, check, quick=100)
    follow_up()
    return outcomes.keys()


@pytest.mark.parametrize(("name", "make"), [("rabbitmq", from_rabbitmq), ("kafka", from_kafka)])
def test_a_damaged_record_does_not_spoil_its_batch(name, make):
    assert fuzz_broker(name, make) >= {
        "taken",
        "Not a CloudEvent",
        "Wrong schema for parcel.packed",
    }


def test_nor_does_damaged_avro(packed):
    registry = records._registry(sources()["avro"].registry)  # Each mock:// has its own schemas.
    value = asyncio.run(registry.encode(packed, "depot"))

    def make(random):
        attributes = {**ENVELOPE, "id": random.randbytes(8).hex()}
        headers = {f"ce_{name}": value.encode() for name, value in attributes.items()}
        return Record(headers | {"content-type": b"application/avro"}, None, mutate(random, value))

    assert fuzz_broker("avro", make) >= {"taken", "Unreadable Avro"}


def test_a_signed_request_is_always_answered_with_its_outcome(client):
    key, posts = base64.b64decode(SECRET.removeprefix("whsec_")), count(1)

    def make(random):
        headers, body = cloud_event(random, "ce-")
        if random.random() < 0.4:
            webhook = {"type": ENVELOPE["type"], "timestamp": ENVELOPE["time"], "data": DATA}
            headers, body = random.choice([{}, headers]), mutate_json(random, webhook)
        headers["webhook-id"] = random.choice(
            [random.randbytes(8).hex()] * 9 + [random.choice(TEXTS)]
        )
        if random.random() < 0.1:
            name = random.choice(["webhook-timestamp", "webhook-signature"])
            headers[name] = random.choice(["", "v1,"]) + random.choice(TEXTS)
        # As a WSGI server passes them on.
        return {name: (as_bytes(v) or b"").decode("latin-1") for name, v in headers.items()}, body

    def check(request):
        headers, body = request
        now = int(time.time())
        digest = hmac.digest(key, f"{headers['webhook-id']}.{now}.".encode() + body, "sha256")
        signed = {
            "webhook-timestamp": str(now),
            "webhook-signature": f"v1,{base64.b64encode(digest).decode()}",
        }
        answer = client.post("/receive/http", body, "application/json", headers=signed | headers)
        if next(posts) % 100 == 0:
            follow_up()
        if answer.status_code == 401:
            assert signed.keys() & headers.keys() or not headers["webhook-id"]
            return "not signed"
        assert answer.status_code == 202
        return answer.json()["outcome"]

    assert fuzz(make, check, quick=100).keys() >= {"received", "dead letter", "not signed"}
    follow_up()
