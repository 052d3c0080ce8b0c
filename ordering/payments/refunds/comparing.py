"""Bring refunds and disputes up to date with the provider, which makes some without the shop."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress

from django.utils import timezone

from ordering import events
from ordering.accounting import journal
from ordering.orders import states
from ordering.orders.models import UNDELIVERED, CancelReason, Order
from ordering.orders.transactions import atomic_with_retry
from ordering.payments import attention
from ordering.payments.models import Dispute, Payment, Refund
from ordering.payments.providers.interface import PaymentNotFound, Provider
from ordering.payments.providers.records import ProviderDispute, ProviderRefund
from ordering.payments.refunds import ledger

log = logging.getLogger(__name__)

State = Refund.State


def check_recent(provider: Provider) -> None:
    """Learn of the refunds, late failures and disputes whose webhooks never came."""
    since = timezone.now() - provider.look_back
    changed = {
        *_unlike_ours(Refund, provider.refunds_since(since)),
        *_unlike_ours(Dispute, provider.disputes_since(since)),
    }
    paid = Payment.objects.select_related("order").filter(
        provider=provider.name, order__paid_at__isnull=False
    )
    # A dispute takes months, and a refund that is still open may be as old.
    waiting = (Dispute.objects.undecided(), attention.failed_refunds(), attention.stuck_refunds())
    orders = {order for rows in waiting for order in rows.values_list("order", flat=True)}
    for payment in {*paid.filter(intent_id__in=changed - {""}), *paid.filter(order__in=orders)}:
        with suppress(PaymentNotFound):
            catch_up(payment, provider)


def _unlike_ours(
    model: type[Refund | Dispute], answers: Iterable[ProviderRefund | ProviderDispute]
) -> set[str]:
    theirs = {answer.id: answer for answer in answers}
    ours = dict(model.objects.filter(provider_id__in=theirs).values_list("provider_id", "state"))
    return {answer.intent_id for id, answer in theirs.items() if ours.get(id) != answer.state}


def catch_up(payment: Payment, provider: Provider) -> None:
    # In this order, so that a refund which a dispute stopped is never seen without the dispute.
    refunds = provider.refunds_of(payment.sale)
    apply(payment.order, refunds, provider.disputes_of(payment.sale))


@atomic_with_retry
def apply(
    order: Order, refunds: Sequence[ProviderRefund], disputes: Sequence[ProviderDispute] = ()
) -> None:
    order = states.lock(order)
    # Ours first: a refund from the dashboard may be making good the failure of one of them.
    others = []
    for answer in refunds:
        if ours := _find(order, answer):
            _move_on(order, ours, answer)
        else:
            others.append(answer)
    for answer in others:
        if ours := _adopt(order, answer):
            _move_on(order, ours, answer)
    for dispute in disputes:
        _record(order, dispute)


def _find(order: Order, answer: ProviderRefund) -> Refund | None:
    unanswered = (r for r in order.refunds.unanswered() if str(r.key) == answer.key)
    return order.refunds.filter(provider_id=answer.id).first() or next(unanswered, None)


def _adopt(order: Order, answer: ProviderRefund) -> Refund | None:
    """Our record of a refund that the shop did not send."""
    # Staff who also entered that amount here, for the provider to pay, meant the same money.
    if same := order.refunds.expected_at_provider().filter(amount=answer.amount).last():
        return same
    if order.refunded + answer.amount > order.total:
        log.warning("Refund %s is more than is left to refund of %s", answer.id, order)
        return None
    if answer.state != "failed":
        # Whoever asked for these did not know of this one, and must decide again.
        for unsent in order.refunds.unanswered().filter(sent_at=None):
            ledger.fail(order, unsent, "refunded_meanwhile")
    return ledger.add(order, answer.amount, state=State.PENDING)


def _move_on(order: Order, ours: Refund, answer: ProviderRefund) -> None:
    """Answers overtake each other, so a refund only moves forward."""
    ours.provider_id = answer.id
    ours.save(update_fields=["provider_id"])
    if answer.state == "succeeded" and ours.state == State.PENDING:
        if order.status in UNDELIVERED and order.refunded + ours.amount == order.total:
            states.cancel(order, CancelReason.REFUNDED)
        ledger.succeed(order, ours)
    elif answer.state == "failed" and ours.state != State.FAILED:
        ledger.fail(order, ours, answer.failure)


def _record(order: Order, answer: ProviderDispute) -> None:
    ours = order.disputes.filter(provider_id=answer.id).first()
    ours = ours or Dispute(order=order, provider_id=answer.id)
    was_lost, was_held = ours.state == Dispute.State.LOST, order.is_disputed()
    ours.amount, ours.state, ours.reason = answer.amount, answer.state, answer.reason
    ours.respond_by, ours.refundable = answer.respond_by, answer.refundable
    ours.save()
    if order.is_disputed() != was_held:
        states.announce(events.OrderDisputeWon if was_held else events.OrderDisputed, order)
    if answer.state != "lost":
        journal.reverse(order, dispute_id=ours.pk)
    elif not was_lost:
        ledger.pay_off(order.refunds.owing(), ours.amount)
        journal.record_chargeback(order, ours.pk, ours.amount)
