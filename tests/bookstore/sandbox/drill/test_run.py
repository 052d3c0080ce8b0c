"""Bugs planted in a real shop, which the drill must find."""

import re
import tempfile

import pytest
from django.core.management import CommandError, call_command

from bookstore.sandbox import warehouse
from bookstore.sandbox.drill import run, visitors
from bookstore.sandbox.drill.faults import FAIL_OVER, LASTING, LASTS, Fault, Round
from bookstore.sandbox.drill.shop import DrilledShop
from bookstore.sandbox.faults import Failover
from bookstore.sandbox.management.commands import drill as command
from bookstore.sandbox.stack import DATABASE

pytestmark = pytest.mark.extra

# By the check that must fail: a trigger's event, its condition and what it does.
DROP = "RETURN NULL"
BUGS = {
    "missing emails": (
        "INSERT ON outbox_delivery",
        "NEW.consumer = 'mail.buyers' AND NEW.key ~ 'B-101.'",
        DROP,
    ),
    "missing webhooks": (
        "INSERT ON outbox_delivery",
        "NEW.consumer ~ 'webhook' AND NEW.key ~ 'B-102.'",
        DROP,
    ),
    "webhooks out of order": (
        "INSERT ON outbox_delivery",
        "NEW.consumer ~ 'webhook' AND NEW.key ~ 'B-103.'",
        "IF NOT EXISTS (SELECT FROM outbox_delivery WHERE consumer ~ 'webhook' AND key = NEW.key)"
        " THEN NEW.state := 'delayed'; NEW.due_at := now() + interval '5 s'; END IF",
    ),
    "wrong shipments": (
        "INSERT ON outbox_delivery",
        "NEW.consumer ~ 'forward' AND NEW.key ~ 'B-10[45].'",
        DROP,
    ),
    "oversold copies": (
        "UPDATE ON catalog_book",
        "NEW.sku ~ 'UPCOMING'",
        "NEW.preorder_quota := 99",
    ),
    "miscounted stock": ("UPDATE ON catalog_book", "NEW.sku = 'SCARCE-0'", DROP),
    "misused codes": ("UPDATE ON pricing_discountcode", "true", "NEW.max_uses := 99"),
    "preorders released early": (
        "INSERT ON orders_orderline",
        "NEW.awaited > 0",
        "NEW.awaited := 0",
    ),
    "wrong refunds": (
        "INSERT ON payments_refund",
        "NEW.amount <= 250",
        "NEW.amount := 2 * NEW.amount",
    ),
    "books unlike the provider": (
        "INSERT ON sales_entryline",
        "NEW.id % 20 = 0",
        "NEW.amount := NEW.amount + 1",
    ),
}
TWO_PARCELS = (
    "INSERT ON warehouse_parcel",
    "pg_trigger_depth() = 0",
    "INSERT INTO warehouse_parcel (order_number) VALUES (NEW.order_number)",
)


def trigger(name, event, condition, action):
    return f"""
    CREATE FUNCTION "{name}"() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN {action}; RETURN NEW; END $$;
    CREATE TRIGGER "{name}" BEFORE {event} FOR EACH ROW WHEN ({condition})
        EXECUTE FUNCTION "{name}"();
    """


def lasting(*kind):
    return Round([Fault(*kind, at=1, seconds=LASTS)], cause=LASTING[kind])


@pytest.fixture
def drill(monkeypatch, capsys, tmp_path):
    """Runs one that must fail, and gives the examples under each check that did."""
    monkeypatch.setattr(run, "FINISH_SECONDS", 20)
    monkeypatch.setattr(run, "PATIENCE", 20)
    monkeypatch.setattr(visitors, "PERSISTENCE", 30)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def failures(rounds, bugs, database=DATABASE, orders=40):
        def set_up_with_bugs(shop, set_up=DrilledShop.set_up_database):
            set_up(shop)
            with shop.postgres.connect(database) as session:
                for name, bug in bugs.items():
                    session.execute(trigger(name, *bug))

        monkeypatch.setattr(DrilledShop, "set_up_database", set_up_with_bugs)
        monkeypatch.setattr(command, "plan_rounds", lambda *_: rounds)
        with pytest.raises(CommandError, match="violations") as failure:
            call_command("drill", orders=orders, seed=1)
        assert failure.value.returncode == 1
        table = capsys.readouterr().out
        return dict(re.findall(r"^([a-z ]+?) +\d+  FAIL\n((?:    .*\n)+)", table, re.MULTILINE))

    return failures


def test_bugs_in_the_shops_work_are_found(drill):
    failed = drill([Round([Fault("freeze", "beat", at=1, seconds=1)])], BUGS, orders=190)
    assert set(failed) >= set(BUGS)
    assert "UPCOMING" in failed["oversold copies"] and "0 parcels" in failed["wrong shipments"]


def test_a_standby_that_lags_loses_orders_and_a_warehouse_that_ships_twice_is_seen(
    drill, monkeypatch
):
    def start_a_standby_that_stays_behind(failover, start=Failover.start_standby):
        start(failover).configure(primary_conninfo="")
        failover.stack.postgres.configure(synchronous_standby_names="")

    monkeypatch.setattr(Failover, "start_standby", start_a_standby_that_stays_behind)
    rounds = [Round([Fault(*FAIL_OVER, at=5, seconds=1)])]
    failed = drill(rounds, {"twice": TWO_PARCELS}, warehouse.DATABASE)
    assert "is gone" in failed["orders lost"] and "2 parcels" in failed["wrong shipments"]


def test_no_alert_a_second_alert_and_a_circuit_that_stays_open_are_found(drill):
    bugs = {
        "never due": ("UPDATE ON outbox_alert", "NEW.key = 'beat'", "NEW.since := now()"),
        "told is forgotten": (
            "UPDATE ON outbox_alert",
            "NEW.key ~ 'no_receiver' AND NEW.seen_at > OLD.seen_at",
            "NEW.told := '{}'",
        ),
        "long cooldown": (
            "UPDATE ON outbox_circuitstate",
            "NEW.next_trial_at > coalesce(OLD.next_trial_at, '-infinity')",
            "NEW.next_trial_at := now() + interval '38 s'",
        ),
    }
    rounds = [lasting("kill", "beat"), lasting("kill", "receiver"), lasting("kill", "mailpit")]
    failed = drill(rounds, bugs)
    assert "kill beat: the operator was told []" in failed["wrong alerts"]
    assert re.search("kill receiver: .*Problem.*Problem", failed["wrong alerts"])
    assert "kill mailpit" in failed["slow recovery"]
