"""Alerts from the running shop's own processes, while others of them are really down."""

from contextlib import contextmanager

import pytest

from bookstore.sandbox.waiting import wait_until
from tests.support.stack import buy, new_address, variant

BEAT, RELAY = "No tick from beat", "The relay has been silent"


@pytest.fixture
def watched(stack, chat):
    """Restarts processes so that they alert within seconds, and leaves the alerts to them alone."""
    address = new_address()
    env = {"ALERT_SILENCE": "2", "ALERT_EMAILS": address, "ALERT_WEBHOOK_URL": chat.url}

    @contextmanager
    def watching(*processes):
        for other in {stack.relay, stack.beat} - {*processes}:
            other.stop()
        with variant(processes, **env):
            stack.sql("TRUNCATE outbox_alert, outbox_heartbeat")
            yield told

    def told(label, words):
        """Wait for an alert by both channels, and return how often each has had it."""

        def counts():
            emails = [email.text for email in stack.mailpit.emails(to=address)]
            found = [
                sum(text.startswith(label) and words in text for text in texts)
                for texts in (emails, chat.texts)
            ]
            return all(found) and found

        return wait_until(counts, 120, what=f"{label}: {words}")

    return watching


def test_killing_workers_and_beat_brings_one_alert_and_restarting_them_the_all_clear(
    stack, watched
):
    with watched(stack.relay) as told:
        stack.worker.kill()
        stack.beat.kill()
        assert buy(stack).status_code == 201
        told("Problem", BEAT)
        told("Problem", "mail.buyers has no worker")
        with stack.web.client() as client:
            assert client.get("/healthz").status_code == 200
        stack.worker.start()
        stack.beat.start()
        told("Resolved", "mail.buyers has no worker")
        assert told("Resolved", BEAT) == told("Problem", BEAT) == [1, 1]


@pytest.mark.parametrize(
    ("harm", "mend"), [("kill", "start"), pytest.param("freeze", "thaw", marks=pytest.mark.extra)]
)
def test_two_relays_report_postgresql_once(stack, watched, harm, mend):
    with watched(stack.relay, stack.command("second-relay", "outbox_relay")) as told:
        told("Problem", BEAT)  # They are up.
        getattr(stack.postgres, harm)()
        told("Problem", "PostgreSQL")
        if harm == "kill":
            with stack.web.client() as client:
                assert client.get("/healthz").status_code == 503
        getattr(stack.postgres, mend)()
        assert told("Resolved", "PostgreSQL") == told("Problem", "PostgreSQL") == [1, 1]


@pytest.mark.extra
@pytest.mark.parametrize(("harm", "mend"), [("kill", "start"), ("freeze", "thaw")])
def test_the_relay_reports_the_broker(stack, watched, harm, mend):
    with watched(stack.relay) as told:
        getattr(stack.broker, harm)()
        told("Problem", "The broker")
        getattr(stack.broker, mend)()
        told("Resolved", "The broker")


@pytest.mark.extra
def test_beats_task_reports_a_dead_relay_and_then_postgresql(stack, watched):
    with watched(stack.worker, stack.beat) as told:
        stack.sql("INSERT INTO outbox_heartbeat (name, time) VALUES ('relay', now())")
        told("Problem", RELAY)
        stack.postgres.kill()
        told("Problem", "PostgreSQL")
        stack.postgres.start()
        assert told("Resolved", "PostgreSQL") == told("Problem", "PostgreSQL") == [1, 1]
