"""Real processes and servers die or freeze, and every message still has one effect."""

import os
import random
import signal
import time
from contextlib import suppress
from uuid import uuid4

import pytest
from django.db import DatabaseError, connection, transaction
from django.db.models.functions import Now
from redis import Redis

from outbox import sql as statements
from outbox.health.models import Heartbeat
from outbox.models import Failure, Lease
from outbox.tests import sql
from outbox.tests.notes import dead_letters, effects, in_thread, open_transaction
from outbox.tests.servers import PgBouncer, wait_until

pytestmark = pytest.mark.slow

PUBLISH_AND_DIE = """
import os, outbox
from django.db import transaction
from outbox.tests.faults.site.events import Job
with transaction.atomic():
    transaction.on_commit(lambda: os.kill(os.getpid(), 9))
    outbox.publish(Job(to="ledger", n=1))
"""


def test_a_message_outlives_its_publishers_death_and_a_wiped_broker(site):
    publisher = site.run("django", "shell", "-c", PUBLISH_AND_DIE)
    site.relay()
    assert publisher.wait(60) == -signal.SIGKILL
    broker = Redis.from_url(site.redis.url())
    wait_until(lambda: broker.llen("outbox.ledger"))
    broker.flushall()
    site.worker()
    site.drain("ledger")
    assert effects("ledger") == [1]
    assert not Failure.objects.exists()


def test_a_worker_frozen_past_its_lease_has_no_effect_when_it_thaws(site):
    worker = site.worker()
    site.relay()
    [job] = site.give("ledger", [1], act="freeze")
    site.drain("ledger")
    frozen, successor = site.starts(job)
    os.kill(frozen, signal.SIGCONT)
    wait_until(lambda: "a lease lapsed" in worker.output())
    assert frozen != successor
    assert effects("ledger") == [1]


@pytest.mark.parametrize("act", ["die", pytest.param("hang for ever", marks=pytest.mark.extra)])
def test_a_message_that_ends_its_process_is_a_dead_letter_and_its_neighbours_pay_nothing(site, act):
    site.give("fragile", [1, 2])
    [poison] = site.give("fragile", [3], act=act)
    site.give("fragile", [4])
    site.worker()
    site.relay()
    site.drain("fragile")
    assert sorted(effects("fragile")) == [1, 2, 4]
    assert dead_letters().get().key == poison.key
    assert len(site.starts(poison)) == 3  # once in its batch, then its two attempts
    assert [(f.message.key, f.cause) for f in Failure.objects.all()] == [
        (poison.key, "WorkerLost")
    ] * 2


def test_many_relays_and_workers_keep_each_key_in_commit_order(site):
    for _ in range(3):
        site.relay(TICK="0.1")
    site.worker(2), site.worker(2)
    site.warm_up()
    sql.execute("CREATE TABLE turn (key text, n int)")

    def publish(seed):
        chance = random.Random(seed)
        for n in range(seed * 1000, seed * 1000 + 150):
            key = f"k{chance.randrange(50)}"
            with transaction.atomic():
                site.give("ledger", [n], key=key, act="flaky", seconds=0.002)
                # Transactions overlap. Each notes how many on its key had committed before it.
                sql.execute("SELECT pg_sleep(%(s)s)", s=chance.random() / 100)
                [(place,)] = sql.query("SELECT count(*) FROM turn WHERE key = %(key)s", key=key)
                sql.execute("INSERT INTO turn VALUES (%(key)s, %(n)s)", key=key, n=n)
                if chance.random() < 0.1:
                    transaction.set_rollback(True)
                else:
                    commits.append((key, place, n))

    commits = []
    for thread in [in_thread(publish, seed) for seed in range(4)]:
        thread.join()
    site.drain("ledger")
    assert len(commits) > 500 and Failure.objects.count() > 50
    handled = sql.query('SELECT key, n FROM effect ORDER BY key COLLATE "C", id')
    assert handled == [(key, n) for key, _, n in sorted(commits)]
    gaps = "SELECT began - lag(began) OVER (PARTITION BY key ORDER BY id) AS gap FROM effect"
    assert sql.query(f"SELECT min(gap) FROM ({gaps}) AS gaps")[0][0] >= 0.002


def test_every_process_carries_on_after_redis_and_postgresql_restart(site):
    processes = [site.worker(), site.relay(), site.beat()]
    site.warm_up()
    site.give("ledger", range(300), key="k", seconds=0.01)
    for _ in range(3):
        site.redis.restart()
    site.postgres.restart()
    connection.close()
    site.give("ledger", [300], key="k")
    site.drain("ledger")
    assert effects("ledger") == list(range(301))
    Heartbeat.objects.all().delete()
    wait_until(lambda: Heartbeat.objects.filter(name__in=["beat", "relay"]).count() == 2, 60)
    assert all(process.alive for process in processes)
    assert not Failure.objects.exclude(attempt=None).exists()


def test_an_external_call_is_not_repeated_when_postgresql_restarts_under_it(site):
    site.worker(LEASE="30"), site.relay(LEASE="30")  # longer than recovery takes
    [job] = site.give("courier", [1], act="note", seconds=1)
    wait_until(lambda: effects("courier"))
    site.postgres.restart()
    connection.close()
    site.drain("courier")
    assert len(site.starts(job)) == 1


def test_workers_get_a_second_after_postgresql_recovers_before_their_leases_lapse(site):
    lapsed = {"created_at": Now(), "expires_at": Now(), "deliveries": [], "keys": []}
    Lease.objects.create(id=uuid4(), holder=uuid4(), consumer="courier", **lapsed)
    [(writer,)] = sql.query("SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'")
    sql.execute("CHECKPOINT")
    crashed = time.monotonic()
    os.kill(writer, signal.SIGKILL)  # The server recovers under the same postmaster.

    def taken_back():
        connection.close()
        with suppress(DatabaseError):
            if not sql.query("SELECT FROM pg_stat_activity WHERE pid = %(pid)s", pid=writer):
                statements.execute("relay.take_back", consumer="courier")
            return not Lease.objects.exists()

    wait_until(taken_back)
    assert time.monotonic() - crashed > 1


def test_the_relay_holds_no_lock_while_it_waits_for_a_frozen_broker(site):
    site.worker(), site.relay()
    site.warm_up()
    wait_until(lambda: not Lease.objects.exists())
    with site.redis.frozen():
        site.give("ledger", [1])
        wait_until(Lease.objects.exists)  # Committed, so the relay is now in its send.
        assert not sql.query("SELECT FROM pg_locks WHERE locktype = 'advisory'")
        assert not sql.query("SELECT FROM pg_stat_activity WHERE state LIKE 'idle in trans%%'")
        site.give("ledger", [2])
    site.drain("ledger")
    assert sorted(effects("ledger")) == [1, 2]


def test_beat_alone_delivers_and_two_beats_leave_no_pile_and_double_nothing(site):
    beats = [site.beat(TICK="0.01"), site.beat(TICK="0.01")]
    site.give("ledger", range(3000))
    broker = Redis.from_url(site.redis.url())
    # Each tick looks at the queue's length once, in one transaction.
    wait_until(lambda: broker.info("commandstats").get("cmdstat_exec", {}).get("calls", 0) > 300)
    assert 0 < broker.llen("outbox") <= 4
    site.worker()
    site.drain("ledger")
    assert sorted(effects("ledger")) == list(range(3000))
    assert all(beat.alive for beat in beats)


def test_delivery_goes_on_beside_a_transaction_that_stays_open(site):
    site.worker(), site.relay()
    with open_transaction(lambda: site.give("ledger", [-1], key="open")):
        for part in range(10):
            site.give("ledger", range(part * 300, part * 300 + 300), key=f"k{part % 3}")
        site.drain("ledger")
        assert sorted(effects("ledger")) == list(range(3000))
    site.drain("ledger")
    assert effects("ledger", key="open") == [-1]


def test_everything_is_delivered_through_a_transaction_mode_pooler(site, tmp_path):
    with PgBouncer(tmp_path, site.postgres) as pooler:
        env = {"PGPORT": str(pooler.port)}
        site.worker(4, **env), site.relay(**env), site.relay(**env)
        site.run("django", "shell", "-c", PUBLISH_AND_DIE, **env).wait(60)
        site.give("ledger", range(2, 600), key="k")
        site.give("courier", range(100))
        site.drain("ledger"), site.drain("courier")
    assert sorted(effects("ledger")) == list(range(1, 600))
    assert sorted(effects("courier")) == list(range(100))


def test_a_lost_task_does_not_wait_for_the_backlog_behind_it(site):
    site.relay()
    site.give("courier", [0])
    broker = Redis.from_url(site.redis.url())
    wait_until(lambda: broker.llen("outbox.courier"))
    site.processes.pop().kill()
    broker.flushall()
    sql.execute("UPDATE outbox_lease SET expires_at = now() + interval '1 hour'")
    site.give("courier", range(1, 5000), seconds=0.1)
    site.worker(1), site.beat()
    wait_until(lambda: effects("courier"))
    sql.execute("UPDATE outbox_lease SET expires_at = now() WHERE holder IS NULL")
    wait_until(lambda: 0 in effects("courier"), 60)


def test_a_second_database_connection_recovers_too(site):
    site.worker(1), site.relay()
    for n in 1, 2:
        site.give("ledger", [n], act="use the other alias")
        site.drain("ledger")
        other = "pg_stat_activity WHERE application_name = 'other'"
        assert sql.query(f"SELECT pg_terminate_backend(pid) FROM {other}")
    assert effects("ledger") == [1, 2]
