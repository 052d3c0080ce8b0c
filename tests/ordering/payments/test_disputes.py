from datetime import timedelta
from uuid import uuid4

import pytest
import time_machine
from django.utils import formats, timezone

from bookstore.operations.figures import problems
from bookstore.sandbox.provider.stripe.payments import DISPUTED
from ordering import events
from ordering.fulfilment import steps
from ordering.orders.errors import StepRefused
from ordering.orders.wording import describe_order
from ordering.payments import attention, refunds, tasks
from ordering.shipping.packlist import to_pack
from outbox import testing
from tests.support.shop import VISA, counts, make_book, place_order, settle_payments
from tests.support.staff import admin_url, order_url, step

pytestmark = pytest.mark.usefixtures("shop_settings", "provider")


@pytest.fixture
def bank(provider, client):
    def decide(order, status):
        provider.post(f"disputes/{order.payment.intent_id}", status=status)
        provider.send_webhooks(client)
        settle_payments()

    return decide


@pytest.mark.parametrize("webhook", [True, False])
def test_a_dispute_is_listed_with_its_deadline_and_holds_the_order_until_it_is_won(
    provider, client, owner, bank, webhook
):
    order = place_order(token=DISPUTED, delivery="standard")
    provider.send_webhooks(client) if webhook else tasks.check_refunds()
    testing.deliver()

    deadline = timezone.localtime(attention.disputes().get().respond_by)
    for url in (admin_url("index"), order_url(order)):
        assert f"answer by {formats.date_format(deadline, 'j M Y, H:i')}" in owner.get(url).text
    assert [problem.kind for problem in problems()] == ["disputes"]
    assert (list(to_pack()), steps.allowed_steps(order)) == ([], ["cancel"])
    for name in ("pack", "ship"):
        assert "is held" in step(owner, order, name)

    bank(order, "won")

    assert (list(to_pack()), list(attention.disputes()), list(problems())) == ([order], [], [])
    assert steps.ship(order).status == "shipped"


def test_a_refund_that_meets_a_dispute_is_owed_only_if_the_shop_wins(provider, owner, bank):
    won, lost = [steps.collect(place_order(token=DISPUTED)) for _ in range(2)]
    asked = [refunds.refund(order, key=uuid4()) for order in (won, lost)]
    settle_payments()
    assert not attention.failed_refunds()
    assert "You still owe" not in owner.get(order_url(won)).text
    for pay in (refunds.retry_refund, refunds.mark_given_back):
        with pytest.raises(StepRefused, match="dispute"):
            pay(asked[0])
    with pytest.raises(StepRefused, match="dispute"):
        refunds.refund(won, key=uuid4(), amount=100)

    bank(won, "won")
    bank(lost, "lost")

    assert (list(attention.failed_refunds()), refunds.refundable(lost)) == ([asked[0]], 0)
    assert not attention.disputes()


def test_a_dispute_that_the_shop_has_not_heard_of_stops_paying_back_by_hand(provider):
    provider.set(refunds="failed")
    order = steps.collect(place_order(token=VISA))
    failed = refunds.refund(order, key=uuid4())
    settle_payments()
    provider.post(f"disputes/{order.payment.intent_id}", status="needs_response")
    with pytest.raises(StepRefused, match="dispute"):
        refunds.mark_given_back(failed)


def test_a_pending_refund_that_a_dispute_stops_is_not_called_owed(provider, bank):
    provider.set(refunds="pending")
    order = steps.collect(place_order(token=VISA))
    refunds.refund(order, key=uuid4())
    settle_payments()
    bank(order, "needs_response")
    assert order.refunds.get().failure == "charge_for_pending_refund_disputed"
    assert not attention.failed_refunds()


def test_an_inquiry_can_be_settled_by_a_refund(provider, bank):
    order = steps.collect(place_order(token=VISA))
    bank(order, "warning_needs_response")
    refunds.refund(order, key=uuid4())
    settle_payments()
    assert provider.ledger()[0]["refunded"] == 1250


def test_a_dispute_lost_months_later_with_no_webhook_leaves_only_the_order_to_cancel(
    provider, bank, shop_settings
):
    book = make_book()
    order = place_order(book, token=VISA)
    bank(order, "under_review")
    provider.post(f"disputes/{order.payment.intent_id}", status="lost")
    with time_machine.travel(timedelta(days=75)):
        tasks.check_refunds()
        settle_payments()
    assert attention.disputes().get().state == "lost"

    order = steps.cancel(order)

    assert (counts(book), order.refunds.count(), attention.disputes().count()) == ((10, 0), 0, 0)
    assert "refund" not in " ".join(describe_order(order, shop_settings).paragraphs)


def test_partners_hear_once_that_an_order_is_held_and_once_that_it_is_released(provider, bank):
    def heard():
        return [len(testing.published(e)) for e in (events.OrderDisputed, events.OrderDisputeWon)]

    won, lost = place_order(token=VISA), place_order(token=VISA)
    for status in ("needs_response", "under_review"):
        bank(won, status)
        assert heard() == [1, 0]
    bank(won, "won")
    bank(lost, "lost")
    assert heard() == [2, 1]
