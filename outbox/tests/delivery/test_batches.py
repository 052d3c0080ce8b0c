"""One batch: exactly one effect for each message, and blame only where it is due."""

import sys
import threading
import time
from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import DatabaseError, connection, transaction

import outbox
from outbox import operations, testing
from outbox.models import Delivery, Failure
from outbox.testing import work
from outbox.tests import sql
from outbox.tests.notes import (
    Posted,
    Written,
    dead_letters,
    deliver,
    effect,
    effects,
    in_thread,
    lease,
    open_transaction,
    recorder,
    write,
)
from outbox.tests.servers import wait_until


def test_two_consumers_given_a_task_twice_at_once_have_one_effect_each(consumer):
    consumer("one")(recorder("one"))
    consumer("two", external=True)(recorder("two"))
    write(1)
    tasks, gate = lease() * 2, threading.Barrier(4)
    for thread in [in_thread(lambda task: (gate.wait(), work(*task)), task) for task in tasks]:
        thread.join()
    assert (effects("one"), effects("two")) == ([1], [1])


@pytest.mark.parametrize("external", [False, True])
def test_a_second_delivery_of_a_processed_message_has_no_effect(consumer, external):
    consumer("notes", external=external)(recorder())
    write(1)
    twin = Delivery.objects.get()
    testing.deliver()
    twin.save()
    testing.deliver()
    assert effects() == [1]
    assert not Delivery.objects.exists()


def test_only_an_external_handler_runs_outside_a_transaction(consumer):
    inside = {}

    def note(name):
        def handle(event: Written):
            inside[name] = connection.in_atomic_block

        return handle

    consumer("database")(note("database"))
    consumer("external", external=True)(note("external"))
    write(1)
    testing.deliver()
    assert inside == {"database": True, "external": False}


def raises():
    raise ValueError("no")


def swallows_a_database_error():
    with suppress(DatabaseError):
        sql.query("SELECT 1 / 0")


def sleeps_and_swallows_exceptions():
    with suppress(Exception):
        time.sleep(60)


@pytest.mark.parametrize(
    "misbehave",
    [
        raises,
        sys.exit,
        swallows_a_database_error,
        lambda: transaction.set_rollback(True),
        sleeps_and_swallows_exceptions,
        lambda: sql.query("SELECT pg_sleep(60)"),
        lambda: sql.execute("INSERT INTO effect (consumer, code) VALUES ('', 7), ('', 7)"),
    ],
    ids=["raises", "exits", "swallows", "rolls back", "hangs", "hangs in SQL", "fails at commit"],
)
def test_a_bad_message_costs_its_batch_neighbours_nothing(consumer, misbehave):
    @consumer("notes", concurrency=1, attempts=2, time_limit=timedelta(seconds=0.3))
    def handle(event: Written):
        effect(event)
        if event.n == 3:
            misbehave()

    write(1, 2, 3, 4, 5)
    deliver(3)
    assert sorted(effects()) == [1, 2, 4, 5]
    dead = dead_letters().get()
    assert list(Failure.objects.order_by("id").values_list("message", "attempt")) == [
        (dead.message_id, 1),
        (dead.message_id, 2),
    ]


def test_a_hook_that_raises_after_the_commit_repeats_nothing_and_cancels_no_other(consumer):
    hooks = []

    @consumer("notes", concurrency=1)
    def handle(event: Written):
        effect(event)
        transaction.on_commit(raises)
        transaction.on_commit(lambda: hooks.append(event.n))

    write(1, 2, 3)
    deliver()
    write(4)
    deliver(3)
    assert effects() == hooks == [1, 2, 3, 4]
    assert not Delivery.objects.exists()


def test_a_batch_commits_before_it_has_too_many_savepoints(consumer):
    @consumer("notes", concurrency=1)
    @transaction.atomic
    def handle(event: Written):
        effect(event)
        transactions.append(sql.query("SELECT pg_current_xact_id()::text")[0])

    transactions = []
    write(*range(150))
    testing.deliver()
    assert effects() == list(range(150))
    assert 1 < max(map(transactions.count, transactions)) < 64


def test_waiting_for_a_lock_costs_no_attempt(consumer):
    @consumer("notes", attempts=1, time_limit=timedelta(seconds=0.4))
    def handle(event: Written):
        sql.query("SELECT pg_advisory_xact_lock(7)")
        effect(event)

    write(1)
    with open_transaction(lambda: sql.query("SELECT pg_advisory_xact_lock(7)")):
        deliver(2)
    deliver(2)
    assert effects() == [1]
    assert set(Failure.objects.values_list("attempt", flat=True)) == {None}


def test_a_batch_handler_takes_a_list_and_a_bad_member_is_found(consumer):
    sizes = []

    @consumer("notes", concurrency=1, attempts=1)
    def project(events: list[Written]):
        sizes.append(len(events))
        for event in events:
            effect(event)
            assert event.n != 13

    write(*range(10))
    testing.deliver()
    assert sizes == [10]
    write(11, 12, 13, 14)
    deliver()
    assert effects() == [*range(10), 11, 12, 14]
    assert dead_letters().count() == Failure.objects.count() == 1


def test_a_paused_consumer_starts_nothing_and_misses_nothing(consumer):
    consumer("notes")(recorder())
    write(1, key="k")
    [queued] = lease()
    operations.pause("notes")
    write(2, key="k")
    work(*queued)
    deliver(2)
    assert effects() == []
    operations.resume("notes")
    testing.deliver()
    assert effects() == [1, 2]


def test_deliver_fails_the_test_when_a_handler_fails(consumer):
    @consumer("notes")
    def handle(event: Written):
        raise KeyError("missing")

    write(1)
    with pytest.raises(AssertionError, match="(?s)notes failed.*KeyError: 'missing'"):
        testing.deliver()


def test_a_batch_gives_way_to_a_request_that_it_would_deadlock_with(consumer):
    began, finished = threading.Event(), []

    def lock_then_publish(row):
        sql.query("SELECT pg_advisory_xact_lock(%(row)s)", row=row)
        outbox.publish(Posted(n=row, speed="express", size="small"), key="shared")

    @consumer("notes", concurrency=1, attempts=1)
    def handle(event: Written):
        lock_then_publish(event.n)
        if not began.is_set():
            began.set()
            wait_until(lambda: sql.query("SELECT FROM pg_locks WHERE NOT granted"), interval=0.01)
        effect(event)

    def request():
        began.wait(30)
        with transaction.atomic():
            lock_then_publish(2)
        finished.append(True)

    write(1, 2)
    thread = in_thread(request)
    deliver(2)
    thread.join()
    assert finished and effects() == [1, 2]


def test_an_operation_inside_a_transaction_leaves_its_settings_alone(consumer):
    consumer("notes")(recorder())
    with transaction.atomic():
        sql.execute("SET LOCAL lock_timeout = '7s'")
        before = sql.query("SELECT name, setting FROM pg_settings WHERE name NOT LIKE 'plpgsql%%'")
        operations.pause("notes")
        assert (
            sql.query("SELECT name, setting FROM pg_settings WHERE name NOT LIKE 'plpgsql%%'")
            == before
        )


@pytest.mark.parametrize(
    ("linger", "batch", "at_once"), [(False, 1, True), (True, 1, False), (True, 250, True)]
)
def test_a_consumer_that_lingers_waits_for_the_sweep_unless_it_has_a_backlog(
    consumer, linger, batch, at_once
):
    consumer("notes", concurrency=1, linger=linger)(recorder())
    for n in range(batch):
        write(n)
    [(_, notes, first)] = lease()
    write(batch)
    sent = []

    work(lambda *task: sent.append(task), notes, first)

    assert (bool(sent), bool(lease())) == (at_once, not at_once)
