from contextlib import suppress
from datetime import timedelta
from importlib import import_module
from uuid import uuid4

import pytest
import time_machine
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bookstore.operations.figures import problems
from ordering import events
from ordering.fulfilment import steps
from ordering.orders.errors import StepRefused
from ordering.payments import attention, refunds, tasks
from ordering.payments.models import Refund
from ordering.payments.providers.records import ProviderRefund
from ordering.payments.providers.stripe.provider import Stripe
from ordering.payments.refunds import comparing
from outbox import testing
from tests.support.shop import (
    VISA,
    at_once,
    counts,
    lose,
    make_book,
    place_order,
    settle_payments,
    status,
)
from tests.support.staff import step

pytestmark = pytest.mark.usefixtures("shop_settings")


@pytest.fixture
def book():
    return make_book()


@pytest.fixture
def order(provider, book):
    """Two copies, paid by card and collected."""
    return steps.collect(place_order(book, quantity=2, token=VISA))


def refunded(provider, order):
    """What the provider gave back, and what the order shows."""
    order.refresh_from_db()
    return provider.ledger()[0]["refunded"], order.refunded


@pytest.mark.django_db(transaction=True)
def test_refund_pressed_twice_refunds_and_restocks_once(provider, client, order, book):
    key = uuid4()
    presses = [lambda: refunds.refund(order, key=key, amount=1250, restock={book.sku: 1})] * 4

    assert at_once(presses) == [Refund.objects.get()] * 4
    settle_payments()
    provider.send_webhooks(client)
    settle_payments()

    assert (refunded(provider, order), counts(book)) == ((1250, 1250), (9, 0))
    assert len(testing.published(events.OrderRefunded)) == 1
    assert order.history()[-1][::2] == ("refunded", 1250)


@pytest.mark.django_db(transaction=True)
def test_two_people_cannot_refund_more_than_was_paid(provider, order):
    answers = at_once([lambda: refunds.refund(order, key=uuid4(), amount=2000)] * 3)
    settle_payments()
    assert sum(isinstance(answer, StepRefused) for answer in answers) == 2
    assert refunded(provider, order) == (2000, 2000)


def test_a_refused_refund_changes_nothing(order, book):
    too_much = [{"amount": 0}, {"amount": 2501}, {"restock": {book.sku: 3}}, {"restock": {"X": 1}}]
    for wish in too_much:
        with pytest.raises(StepRefused):
            refunds.refund(order, key=uuid4(), **wish)
    with pytest.raises(StepRefused, match="nothing to refund"):
        refunds.refund(place_order(), key=uuid4())
    assert (Refund.objects.count(), counts(book)) == (0, (8, 0))


@pytest.mark.parametrize("webhook", [True, False])
def test_a_refund_made_in_the_providers_dashboard_shows_on_the_order(
    provider, client, order, webhook
):
    provider.stripe.refunds.create({"payment_intent": order.payment.intent_id, "amount": 700})
    for _ in range(2):
        provider.send_webhooks(client) if webhook else tasks.check_refunds()
        settle_payments()
    assert (refunded(provider, order), refunds.refundable(order)) == ((700, 700), 1800)


def test_refunding_here_and_in_the_dashboard_refunds_once(provider, order):
    provider.stripe.refunds.create({"payment_intent": order.payment.intent_id})
    refunds.refund(order, key=uuid4())
    settle_payments()
    assert refunded(provider, order) == (2500, 2500)
    assert not attention.failed_refunds()


@pytest.mark.parametrize("in_dashboard", [True, False])
def test_an_order_refunded_in_full_before_it_left_is_cancelled(
    provider, client, book, in_dashboard
):
    order = place_order(book, token=VISA)
    if in_dashboard:
        provider.stripe.refunds.create({"payment_intent": order.payment.intent_id})
    else:
        refunds.refund(order, key=uuid4())
    provider.send_webhooks(client)
    settle_payments()
    assert (status(order), counts(book), order.refunded) == ("cancelled", (10, 0), 1250)


def test_a_refund_whose_answer_was_lost_is_not_repeated_after_its_key_expired(provider, order):
    provider.set(error_after="refund")
    refunds.refund(order, key=uuid4(), amount=500)
    testing.deliver(only=["payments.refunds"], raise_errors=False)
    assert refunded(provider, order) == (500, 0)

    provider.post("forget-keys")
    settle_payments()

    assert refunded(provider, order) == (500, 500)


def test_a_pending_refund_counts_only_once_it_is_made(provider, client, order):
    provider.set(refunds="pending")
    refunds.refund(order, key=uuid4())
    settle_payments()
    assert (refunded(provider, order), refunds.refundable(order)) == ((0, 0), 0)

    provider.post(f"refunds/{Refund.objects.get().provider_id}", status="succeeded")
    provider.send_webhooks(client)
    settle_payments()

    assert refunded(provider, order) == (2500, 2500)


@pytest.mark.parametrize(
    ("remedy", "after"),
    [(refunds.retry_refund, (2500, 2500)), (refunds.mark_given_back, (0, 2500))],
)
def test_a_refund_that_fails_later_needs_attention_until_it_is_made_good(
    provider, client, order, remedy, after
):
    refunds.refund(order, key=uuid4())
    settle_payments()
    first = Refund.objects.get()
    provider.post(f"refunds/{first.provider_id}", status="failed")
    provider.send_webhooks(client)
    settle_payments()
    stale = ProviderRefund(first.provider_id, "", str(first.key), 2500, "succeeded", "")
    comparing.apply(order, [stale])
    assert (refunded(provider, order), attention.failed_refunds().get()) == ((0, 0), first)

    remedy(first)
    with pytest.raises(StepRefused):
        remedy(first)
    settle_payments()

    assert (refunded(provider, order), attention.failed_refunds().count()) == (after, 0)


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=20,
    suppress_health_check=list(HealthCheck),
)
@given(parts=st.lists(st.integers(1, 5000), min_size=1, max_size=5))
def test_the_parts_of_a_refund_add_up_to_the_orders_total_and_tax(parts):
    with transaction.atomic():
        order = steps.collect(place_order(make_book(price=sum(parts))))
        made = [refunds.refund(order, key=uuid4(), amount=part) for part in parts]
        assert sum(refund.tax for refund in made) == order.tax
        assert all(0 <= refund.tax <= refund.amount for refund in made)
        assert refunds.refundable(order) == 0
        transaction.set_rollback(True)


def test_charges_that_a_restored_database_does_not_know_are_listed(provider, capsys):
    kept, lost = place_order(token=VISA), place_order(token=VISA)
    intent_id = lost.payment.intent_id
    lose(lost)

    with pytest.raises(CommandError, match="have no paid order"):
        call_command("unknown_charges")

    listed = capsys.readouterr().out
    (row,) = [line for line in listed.splitlines() if line.startswith(intent_id)]
    assert row.endswith(f",{lost.number},12.50,EUR")
    assert kept.payment.intent_id not in listed
    with time_machine.travel(timedelta(days=8)):
        call_command("unknown_charges")


@pytest.fixture
def failed(provider, order):
    """A refund of 500 that failed."""
    provider.set(refunds="failed")
    asked = refunds.refund(order, key=uuid4(), amount=500)
    settle_payments()
    provider.calm()
    return asked


def in_the_dashboard(provider, order, amount, **params):
    params |= {"payment_intent": order.payment.intent_id, "amount": amount}
    provider.stripe.refunds.create(params)


def owed():
    return [refund.owed for refund in attention.failed_refunds()]


@pytest.mark.parametrize("amount", [200, 500, 800])
@pytest.mark.parametrize("where", ["here", "dashboard", "dashboard, unheard"])
def test_any_refund_pays_off_a_failed_one(provider, client, order, failed, amount, where):
    if where == "here":
        refunds.refund(order, key=uuid4(), amount=amount)
    else:
        in_the_dashboard(provider, order, amount)
    if where == "dashboard":
        provider.send_webhooks(client)
    elif where == "dashboard, unheard":
        refunds.retry_refund(failed)
    settle_payments()
    assert owed() == ([300] if amount == 200 else [])

    for refund in order.refunds.filter(state="failed"):
        with suppress(StepRefused):
            refunds.retry_refund(refund)
    settle_payments()

    assert (refunded(provider, order), owed()) == ((max(amount, 500),) * 2, [])


@pytest.mark.parametrize(
    "case", ["dashboard first", "in two parts", "provider down", "record first"]
)
def test_a_dashboard_refund_that_staff_also_record_counts_once(
    provider, client, order, failed, case
):
    if case == "record first":
        refunds.mark_given_back(failed)
    for amount in (200, 300) if case == "in two parts" else (500,):
        in_the_dashboard(provider, order, amount)
    if case != "record first":
        provider.set(down=case == "provider down")
        refunds.mark_given_back(failed)
        provider.calm()

    provider.send_webhooks(client)
    tasks.check_refunds()
    settle_payments()

    assert (refunded(provider, order), owed()) == ((500, 500), [])
    assert sum(event.amount for event in testing.published(events.OrderRefunded)) == 500


def test_money_paid_back_another_way_is_not_taken_for_a_dashboard_refund(
    provider, client, owner, order, failed
):
    step(owner, order, "paid_another_way", row=failed.pk)
    in_the_dashboard(provider, order, 500)
    provider.send_webhooks(client)
    settle_payments()
    assert (refunded(provider, order), refunds.refundable(order)) == ((500, 1000), 1500)


def test_the_upgrade_counts_the_refunds_that_followed_a_failure(order, failed):
    refunds.refund(order, key=uuid4(), amount=200)
    Refund.objects.update(made_good=0, resolved=False)
    import_module("ordering.payments.migrations.0004_disputes").count_refunds_made_since(apps, None)
    assert owed() == [300]


def test_an_earlier_refund_does_not_pay_off_one_that_fails_later(provider, client, order):
    first, _ = [refunds.refund(order, key=uuid4(), amount=500) for _ in range(2)]
    settle_payments()
    first.refresh_from_db()
    provider.post(f"refunds/{first.provider_id}", status="failed")
    provider.send_webhooks(client)
    settle_payments()
    assert (refunded(provider, order), owed()) == ((500, 500), [500])


@pytest.mark.parametrize("amount", [2500, 1251])
def test_a_refund_that_cannot_fit_twice_gets_past_a_server_error(provider, order, amount):
    provider.set(error_before="refund")
    refunds.refund(order, key=uuid4(), amount=amount)
    for _ in range(2):
        settle_payments(raise_errors=False)
    assert refunded(provider, order) == (amount, amount)


@pytest.mark.parametrize("end", ["Stripe completes it", "dashboard", "its key expires"])
def test_a_smaller_refund_waits_out_a_server_error_and_the_operator_is_told(provider, order, end):
    provider.set(error_before="refund")
    asked = refunds.refund(order, key=uuid4(), amount=500)
    for _ in range(3):
        settle_payments(raise_errors=False)
    with time_machine.travel(timedelta(minutes=6)):
        assert [problem.kind for problem in problems()] == ["stuck_refunds"]
        assert refunded(provider, order) == (0, 0)

        if end == "its key expires":
            provider.post("forget-keys")
        else:
            key = "" if end == "dashboard" else str(asked.key)
            in_the_dashboard(provider, order, 500, metadata={"refund": key})
        settle_payments()
        provider.post("forget-keys")
        settle_payments()

        assert (refunded(provider, order), list(problems())) == ((500, 500), [])


def test_a_provider_without_idempotency_keys_is_sent_each_refund_once(provider, order, monkeypatch):
    monkeypatch.setattr(Stripe, "idempotent_refunds", False)
    provider.set(error_before="refund")
    refunds.refund(order, key=uuid4())
    for _ in range(3):
        settle_payments(raise_errors=False)
        provider.post("forget-keys")
    assert (refunded(provider, order), Refund.objects.get().state) == ((0, 0), "pending")


def test_no_refund_is_offered_while_all_the_money_is_on_its_way_back(order):
    assert steps.allowed_steps(order) == ["refund"]
    refunds.refund(order, key=uuid4())
    assert steps.allowed_steps(order) == []
