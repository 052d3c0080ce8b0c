import json
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

import outbox
from outbox import operations, testing
from outbox.consumers import consumers
from outbox.delivery.relay import sweep
from outbox.health import Problem
from outbox.models import Lease, Message
from outbox.tests import sql
from outbox.tests.health.signs import accept, alive, hang_up, incidents, later, problems, refuse
from outbox.tests.notes import (
    HOUR,
    Written,
    deliver,
    effect,
    effects,
    lease,
    open_transaction,
    write,
)


@pytest.fixture(autouse=True)
def beat(consumer):
    alive("beat")


def test_a_site_that_runs_beat_alone_is_healthy(consumer):
    consumer("notes")(accept)
    write(1)
    assert problems() == {}


def test_a_silent_beat_is_a_problem():
    later(25, running=())
    assert problems() == {}
    later(10, running=())
    assert list(problems()) == ["beat"]


def test_a_relay_that_has_run_is_missed_until_it_is_forgotten():
    alive("relay")
    later(35)
    assert list(problems()) == ["relay"]
    call_command("outbox_status", "--forget-relay")
    assert problems() == {}


def test_with_the_clock_set_back_only_a_relay_that_is_dead_is_missed():
    alive("relay")
    testing.advance(-HOUR)
    sweep(print, name="beat")
    assert list(problems()) == ["relay"]
    sweep(print, name="relay")
    assert problems() == {}


def test_a_provider_is_one_incident_with_its_reason_and_all_that_waits_for_it(consumer, configure):
    shared = outbox.Circuit("post")
    for name in "cards", "letters":

        @consumer(name, external=True, circuit=shared)
        def send(event: Written):
            with shared.call():
                hang_up(event)

    configure(HEALTH_CHECKS=[f"{__name__}.unposted"])
    write(*range(3))
    deliver()
    assert (
        problems()["provider:post"].summary == "Calls to post are failing: Its <key> was refused."
    )
    later(3600)
    assert incidents() == {"provider:post": ["age:cards", "age:letters", "unposted"]}


def unposted():
    yield Problem("unposted", "A letter is late.", "", waits_for="letters")


def test_calls_too_few_to_open_the_circuit_are_a_problem_once_they_keep_failing(consumer):
    @consumer("mail", external=True)
    def send(event: Written):
        raise ConnectionRefusedError("https://secret@example.com")

    write(1)
    deliver()
    assert problems() == {}
    later(35)
    deliver()
    assert problems()["provider:mail"].summary.endswith("failing: ConnectionRefusedError.")


def test_only_a_consumer_that_paused_itself_is_a_problem(consumer, capsys):
    consumer("notes")(accept)
    operations.pause("notes")
    call_command("outbox_status")
    assert "No check is failing, but notes is paused." in capsys.readouterr().out
    operations.pause("notes", "It was told to")
    write(1)
    later(3600)
    assert incidents() == {"paused:notes": ["age:notes"]}
    assert problems()["paused:notes"].summary == "notes has paused itself: It was told to."
    operations.resume("notes")
    assert incidents() == {"age:notes": []}


def test_what_waits_behind_a_dead_letter_is_its_symptom(consumer):
    consumer("notes")(refuse)
    write(1, 2, key="a")
    deliver()
    later(3600)
    assert incidents() == {"dead_letters:notes": ["age:notes"]}


def test_a_silent_beat_explains_a_delay_only_where_no_relay_runs(consumer):
    consumer("notes")(accept)
    write(1)
    later(3600, running=())
    assert incidents() == {"beat": ["age:notes"]}
    alive("relay")
    assert incidents() == {"beat": [], "age:notes": []}


def test_a_read_only_database_is_named_and_nothing_else_is_blamed():
    later(60, running=())
    sql.execute("ALTER DATABASE test_postgres SET default_transaction_read_only = on")
    connection.close()
    try:
        assert [problem.summary for problem in problems().values()] == ["PostgreSQL is read-only."]
    finally:
        sql.execute("BEGIN READ WRITE; ALTER DATABASE test_postgres RESET ALL; COMMIT")
    assert list(problems()) == ["beat"]  # It has left the read-only session.


def test_it_is_named_too_when_the_connection_asks_for_a_server_that_can_write():
    refused = {
        "target_session_attrs": "read-write",
        "options": "-c default_transaction_read_only=on",
    }
    connection.close()
    with patch.dict(connection.settings_dict["OPTIONS"], refused):
        assert [problem.summary for problem in problems().values()] == ["PostgreSQL is read-only."]


def test_a_limit_on_temporary_files_is_no_full_disk():
    sql.execute("SET temp_file_limit = 0")
    assert problems() == {}
    sql.execute("RESET temp_file_limit")


def test_each_consumer_has_its_own_limits(consumer):
    consumer("mail", alert_after=HOUR, alert_depth=2)(accept)
    consumer("payments", alert_after=timedelta(minutes=2))(accept)
    write(1, 2)
    later(180)
    assert list(problems()) == ["age:payments"]
    write(3)
    assert list(problems()) == ["depth:mail", "age:payments"]


def test_a_message_that_is_not_due_is_not_late(consumer):
    @consumer("notes", alert_depth=0)
    def put_off(event: Written):
        raise outbox.Later(2 * HOUR)

    write(1)
    write(2, delay=2 * HOUR)
    deliver()
    later(3600)
    assert problems() == {}
    later(3 * 3600)
    assert "age:notes" in problems()


def test_the_advice_names_why_a_consumer_is_behind(consumer):
    @consumer("mail", external=True, circuit=None)
    def send(event: Written):
        raise ConnectionRefusedError

    write(*range(6))
    deliver()
    later(3600)
    assert "provider is down" in problems()["age:mail"].advice
    operations.pause("mail")
    assert "paused" in problems()["age:mail"].advice


def test_a_batch_that_nobody_starts_names_the_pool_to_start(consumer):
    consumer("charges", pool="payments")(accept)
    consumer("notes")(accept)
    write(1)
    lease()
    later(35)
    Lease.objects.filter(consumer="notes").delete()
    assert "outbox_worker payments" in problems()["no_worker:charges"].advice
    call_command("outbox_status", "--process", "database")
    call_command("outbox_status", "--process", "beat")
    with pytest.raises(CommandError):
        call_command("outbox_status", "--process", "payments")


def test_an_undecodable_message_and_a_vanished_consumer_are_reported(consumer):
    consumer("notes")(accept)
    consumer("gone")(accept)
    write(1, 2)
    Message.objects.filter(data__contains="1").update(data="{")
    del consumers["gone"]
    deliver()
    found = problems()
    assert found["dead_letters:notes"].summary == "notes has 1 dead letter."
    assert "2 deliveries waiting" in found["unknown_consumer:gone"].summary
    assert "outbox_retire gone" in found["unknown_consumer:gone"].advice


def test_a_consumer_that_migrate_has_not_seen_is_reported():
    outbox.consumer("new")(accept)
    assert "migrate" in problems()["unsubscribed:new"].advice


def test_delivery_goes_on_past_a_long_transaction_and_the_check_names_it(consumer, configure):
    @consumer("notes")
    def keep(event: Written):
        effect(event)

    pids = []

    def forget_to_commit():
        sql.execute("SET application_name = 'monthly report'")
        pids.append(sql.query("SELECT pg_backend_pid(), 'ada@example.com'")[0][0])
        write(0, key="open")

    with open_transaction(forget_to_commit):
        write(*range(1, 101))
        deliver()
        assert len(effects()) == 100
        assert problems() == {}
        configure(LONG_TRANSACTION=0.001)
        problem = problems()["long_transaction"]
    assert f"pid {pids[0]}," in problem.summary
    assert "monthly report, idle in transaction" in problem.summary
    assert f"pg_terminate_backend({pids[0]})" in problem.advice
    assert problems() == {}


def test_a_backup_may_take_longer_than_other_transactions(configure):
    configure(LONG_TRANSACTION=0.001)
    with open_transaction(lambda: sql.execute("SET application_name = pg_dump")):
        assert problems() == {}


def test_a_broken_check_of_the_project_hides_no_other(configure):
    configure(HEALTH_CHECKS=("outbox.tests.health.signs.accept",))
    later(35, running=())
    assert list(problems()) == ["beat", "check:outbox.tests.health.signs.accept"]


def test_the_command_fails_on_a_problem_and_says_what_to_do(consumer, capsys):
    consumer("notes")(refuse)
    call_command("outbox_status")
    assert "All is well." in capsys.readouterr().out
    write(1, 2, key="a")
    deliver()
    with pytest.raises(CommandError, match="1 problem"):
        call_command("outbox_status")
    _, row, _, summary, advice = capsys.readouterr().out.splitlines()
    assert (row.split()[:2], row.split()[-1]) == (["notes", "1"], "1")
    assert summary == "notes has 1 dead letter."
    assert "retry or skip" in advice


def test_the_command_reports_a_database_that_is_down(database_down, capsys):
    with database_down(), pytest.raises(CommandError):
        call_command("outbox_status", "--json")
    assert json.loads(capsys.readouterr().out)["problems"][0]["kind"] == "database"
