"""The synchronous standby of docs/failover.md, with real streaming replication."""

import pytest

from bookstore.sandbox.environment import NO_OUTSIDERS
from bookstore.sandbox.faults import Failover
from bookstore.sandbox.stack import Stack
from bookstore.sandbox.waiting import wait_until
from tests.support.nodes import buyers
from tests.support.shop import VISA
from tests.support.stack import buy, new_address
from tests.support.stand_ins.stripe import StripeDriver

pytestmark = pytest.mark.slow

STOCK = "UPDATE catalog_book SET stock = 10000 WHERE listed AND price > 0 RETURNING sku"
PAID = "SELECT number FROM orders_order WHERE paid_at IS NOT NULL"
UNSETTLED = "SELECT FROM orders_order WHERE status = 'payment_pending'"


@pytest.fixture
def failover(tmp_path):
    failover = Failover(Stack(tmp_path, env=NO_OUTSIDERS | {"CHECKOUT_RATE_LIMIT": "0"}))
    with failover.stack:
        yield failover


def taken(answers):
    return [answer.json() for answer in list(answers) if answer.status_code in (201, 202)]


def test_no_answered_order_is_lost_when_the_standby_is_away_or_takes_over(failover):
    stack, standby = failover.stack, failover.start_standby()
    provider, [(emma,), (persuasion,), *_] = StripeDriver(stack.payments.url), stack.sql(STOCK)

    again = {"email": new_address(), "key": "once", "sku": emma}
    with standby.frozen(), stack.web.client() as client:
        assert buy(stack, **again).status_code == 503
        assert buy(stack, **again).status_code == 503
        assert client.get("/").status_code == 200
    first = wait_until(lambda: taken([buy(stack, **again)]))
    assert len(stack.sql("SELECT FROM orders_order")) == 1

    with (
        buyers(stack.web, emma, 3) as on_pickup,
        buyers(stack.web, persuasion, 3, token=VISA) as by_card,
    ):
        wait_until(lambda: len(taken(on_pickup)) > 20 and len(taken(by_card)) > 10)
        with failover.primary_lost():
            pass
        so_far = len(taken(by_card))
        wait_until(lambda: len(taken(by_card)) > so_far + 10)

    assert {answer.status_code for answer in on_pickup + by_card} <= {201, 202, 503}
    with stack.web.client() as client:
        for order in first + taken(on_pickup + by_card):
            assert client.get(order["url"]).json()["number"] == order["number"]
    wait_until(lambda: not stack.sql(UNSETTLED), 90)
    charged = [(charge["order"],) for charge in provider.ledger()]
    assert sorted(charged) == sorted(stack.sql(PAID))
