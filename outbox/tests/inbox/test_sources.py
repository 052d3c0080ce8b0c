"""What becomes of each record, whichever transport brought it."""

import base64
import json
from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse
from standardwebhooks import Webhook

import outbox
from outbox import health, sql, testing
from outbox.bridges import forwarding
from outbox.bridges.receiving import dead_letters, intake
from outbox.bridges.receiving.records import MAX_BODY, Record
from outbox.bridges.settings import sources
from outbox.consumers import consumers
from outbox.health.metrics import collect
from outbox.inbox.models import SourceState, UnreadableMessage
from outbox.operations import erase_fields, erase_unreadable
from outbox.operations.subscriptions import subscribe
from outbox.tests.notes import Written, effects, recorder, write

SECRET = "whsec_" + base64.b64encode(b"s" * 24).decode()
RECEIVE = {
    "depot": {"url": "amqp://127.0.0.1:1", "exchange": "e", "queue": "q", "topic": "note.#"},
    "hook": {"secret": SECRET, "topic": "note.written"},
}
RECEIVER = "00000000-0000-0000-0000-000000000001"


@pytest.fixture(autouse=True)
def receiving(settings, consumer):
    settings.OUTBOX = settings.OUTBOX | {"RECEIVE": RECEIVE}
    consumer("record")(recorder())


def record(body=b'{"n": 1}', **attributes):
    usual = {"specversion": "1.0", "id": "1", "source": "depot", "type": "note.written"}
    return Record({f"ce-{name}": v for name, v in (usual | attributes).items()}, None, body)


def take(*records):
    intake.take(sources()["depot"], records)
    testing.deliver()


def post(client, data, *, id="msg_1", type="note.written", secret=SECRET, age=0, **headers):
    now = datetime.now(UTC) - timedelta(seconds=age)
    body = json.dumps({"type": type, "timestamp": now.isoformat(), "data": data})
    headers |= {
        "webhook-id": id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(id, now, body),
    }
    return client.post("/receive/hook", body, "application/json", headers=headers)


def report(**state):
    usual = {"waiting": 0, "caught_up": True, "error": ""}
    sql.execute("inbox.report", receiver=RECEIVER, source="depot", **usual | state)


def problems():
    return [problem.kind for problem in health.problems() if problem.subject == "receive.depot"]


def test_what_cannot_be_read_is_kept_once_with_its_cause_and_holds_up_nothing():
    class Shred(outbox.Command, type="note.shred"):
        pass

    class Paid(outbox.Event, type="bill.paid"):
        pass

    bad = [
        ("Not a CloudEvent", Record({}, None, b"\xff\0 hello")),
        ("Not a CloudEvent", Record({b"\xff": b"\xfe\0"}, b"\xff", b"[" * 100_000)),
        ("Not a CloudEvent", record(id="")),
        ("Not a CloudEvent", record(time="yesterday")),
        ("Bad envelope", record(id="a\0")),
        ("Bad envelope", record(partitionkey="k" * 201)),
        ("Bad envelope", record(time="0001-01-01T00:00:00+05:00")),
        ("Wrong schema for note.written", record(b'{"n": "many"}')),
        ("Wrong schema for note.written", record(b'{"n": 1, "text": "\\ud800"}')),
        ("Wrong schema for note.written", record(b"\xff")),
        ("Unknown version of note.written", record(version="2")),
        ("Too large", record(json.dumps({"n": 1, "text": "x" * 70_000}).encode())),
        ("Too large", record(b" " * (MAX_BODY + 1))),
        ("Not allowed", record(type="note.shred")),
        ("Not allowed", record(type="bill.paid")),
    ]
    batch = [*(one for _, one in bad), record(b'{"n": 7, "text": "\\u0000"}')]
    take(*batch)
    take(*batch)

    causes = dead_letters.unreadable().order_by("id").values_list("cause", flat=True)
    assert list(causes) == [cause for cause, _ in bad]
    assert effects() == [7]
    assert dead_letters.retry(dead_letters.unreadable()) == 0
    assert list(causes.all()) == [cause for cause, _ in bad]


def test_an_undeclared_type_is_counted_and_passed_over():
    take(record(type="com.example.Other\0"), record(), record())
    counts = SourceState.objects.get()
    assert (counts.received, counts.repeats, counts.undeclared) == (1, 1, 1)
    assert not UnreadableMessage.objects.exists()


def test_a_dead_letter_is_shown_as_text_and_retried_once_the_code_can_read_it(admin_client):
    take(record(b'{"n": 5, "text": "<script>"}', version="2", partitionkey="<b>"))
    page = admin_client.get(reverse("admin:outbox_dead_letters")).text
    assert "receive.depot: Unknown version of note.written" in page
    assert "&lt;script&gt;" in page and "<b>" not in page
    assert "still cannot" in admin_client.post(reverse("admin:outbox_retry"), follow=True).text

    class WrittenV2(outbox.Event, type="note.written", version=2):
        n: int

        def downgrade(self):
            return Written(n=self.n)

    assert "could now be read" in admin_client.post(reverse("admin:outbox_retry"), follow=True).text
    testing.deliver()
    assert (effects(), UnreadableMessage.objects.count()) == ([5], 0)


def test_a_skip_forgets_the_letter_that_was_chosen_and_says_who_did_it(admin_client):
    take(record(b"one"), record(b"two"))
    first, second = UnreadableMessage.objects.order_by("id")
    url = f"{reverse('admin:outbox_skip')}?unreadable={first.id}"
    assert "Skip 1 dead letter?" in admin_client.get(url).text
    admin_client.post(url, {"reason": "A test message"})
    first.refresh_from_db()
    assert (first.body, first.author, first.reason) == (b"", "admin", "A test message")
    assert list(dead_letters.unreadable()) == [second]


def test_erasure_reaches_stored_events_and_unreadable_messages():
    wrapped = json.dumps({"data_base64": base64.b64encode(b"for B-1").decode()}).encode()
    take(
        record(b'{"n": 1, "text": "B-1"}'),
        record(b'{"n": 2, "text": "B-12"}', id="2"),
        *map(record, [b"for B-1.", "for B-1".encode("utf-16"), wrapped, b"for B-12"]),
        record(b"?", partitionkey="B-1"),
    )
    erase_fields(Written, where="text", among=["B-1"], replace={"n": 0})
    erase_unreadable(["B-1"])
    assert [event.n for event in testing.published()] == [0, 2]
    assert {letter.body for letter in UnreadableMessage.objects.all()} == {b"", b"for B-12"}


def test_health_follows_a_sources_receiver(admin_client):
    def overview():
        return admin_client.get(reverse("admin:outbox_subscription_changelist")).text

    assert problems() == ["no_receiver"]
    report()
    assert problems() == [] and "1 receiver" in overview()

    report(error="<refused>")
    testing.advance(timedelta(minutes=1))
    assert problems() == ["no_receiver"] and "No receiver" in overview()
    report(error="<refused>")
    assert problems() == ["source_down"] and "&lt;refused&gt;" in overview()

    testing.advance(timedelta(minutes=10))
    report(waiting=900, caught_up=False)
    take(record(b"?"))
    assert problems() == ["dead_letters", "source_lag"]
    found = {s.name: s.value for m in collect() for s in m.samples if "depot" in s.labels.values()}
    assert (found["outbox_source_waiting"], found["outbox_source_dead_letters"]) == (900, 1)
    assert found["outbox_source_lag_seconds"] >= 600


@pytest.mark.parametrize(("quiet", "cause"), [(0, "provider"), (60, "source_down")])
def test_a_broker_that_fails_both_ways_is_the_incident_that_came_first(settings, quiet, cause):
    forward = {"url": RECEIVE["depot"]["url"], "exchange": "out", "topic": "note.#"}
    settings.OUTBOX = settings.OUTBOX | {"FORWARD": {"out": forward}}
    forwarding.declare_all()
    subscribe()
    report(error="refused")
    testing.advance(timedelta(seconds=quiet))
    write(1)
    consumers["forward.out"].circuit.record_failures(5, "refused")
    testing.advance(timedelta(minutes=1))
    report(error="refused")
    both = {"provider", "source_down"}
    [incident] = [one for one in health.problems() if one.kind in both]
    assert incident.kind == cause and {one.kind for one in incident.with_symptoms} == both


def test_a_signed_event_takes_effect_once_whatever_its_unsigned_headers_say(client):
    answers = [
        post(client, {"n": 1}, **{"ce-source": "depot", "ce-partitionkey": "k"}),
        post(client, {"n": 1}),
        post(client, {"n": 1}, **{"ce-source": "other", "ce-id": "other"}),
    ]
    testing.deliver()
    assert [answer.json()["outcome"] for answer in answers] == ["received", "repeat", "repeat"]
    assert effects(key="k") == effects() == [1]


def test_the_endpoint_refuses_what_is_not_freshly_signed(client):
    answers = [
        post(client, {"n": 1}, secret="whsec_" + "A" * 32),
        post(client, {"n": 1}, age=600),
        client.post("/receive/hook", b"\xff", "application/json"),
        client.post("/receive/depot"),
        client.get("/receive/hook"),
        post(client, {"text": "x" * 3_000_000}),
    ]
    assert [answer.status_code for answer in answers] == [401, 401, 401, 404, 405, 413]
    assert not testing.published() and not UnreadableMessage.objects.exists()


def test_the_endpoint_keeps_what_it_may_not_take_without_the_requests_credentials(client, settings):
    posted = {"n": 1, "speed": "express", "size": "small"}
    answer = post(client, posted, type="note.posted", authorization="Basic hunter2")
    assert (answer.status_code, answer.json()["cause"]) == (202, "Not allowed")
    assert "hunter2" not in UnreadableMessage.objects.get().headers

    settings.OUTBOX = {"RECEIVE": {"hook": {"secret": SECRET, "topic": "note.*.express.*"}}}
    assert dead_letters.retry(dead_letters.unreadable()) == 1
    assert len(testing.published()) == 1
