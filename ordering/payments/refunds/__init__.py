"""Give money back, once. Card refunds go through the provider; staff make the others manually."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

import outbox
from ordering import events
from ordering.catalog import stock
from ordering.orders import states
from ordering.orders.errors import StepRefused
from ordering.orders.models import FULFILLED, UNDELIVERED, CancelReason, Order
from ordering.orders.transactions import atomic_with_retry
from ordering.payments.commands import command_for
from ordering.payments.models import Payment, Refund
from ordering.payments.providers import get_provider
from ordering.payments.providers.interface import (
    NotSent,
    OutcomeUnknown,
    PaymentNotFound,
    Provider,
    RequestRejected,
)
from ordering.payments.refunds import comparing, ledger, selecting
from ordering.payments.web import from_the_web
from ordering.pricing.options import PaymentMethod
from ordering.shop.money import format_money
from outbox.outcomes import CircuitOpen

State = Refund.State

SOONEST, LATEST = timedelta(seconds=3), timedelta(minutes=10)
DISPUTED = gettext_noop(
    "The buyer's bank has taken this payment back in a dispute. Pay nothing back until that is "
    "decided, or the buyer may get the money twice."
)


def refundable(order: Order) -> int:
    """What staff may give back now."""
    return 0 if _frozen(order) else ledger.kept(order)


def _frozen(order: Order) -> bool:
    return order.disputes.freezing_refunds().exists()


@atomic_with_retry
def refund(
    order: Order,
    *,
    key: UUID,
    lines: Mapping[str, int] | None = None,
    delivery: bool = False,
    amount: int | None = None,
    restock: Mapping[str, int] | None = None,
    write_off: bool = False,
    by: str = "",
) -> Refund:
    """Refund copies by SKU and the delivery, or a plain `amount`, or else all that is left.

    Copies of an undelivered order are dropped from it, and go back on sale unless `write_off`.
    Refunding all of them, or all its money, cancels it. Of a delivered order, `restock` gives by
    SKU the copies that came back fit for sale. For an order not paid by card, this records money
    that staff are giving back themselves. A repeated `key` returns its first refund.
    """
    order = states.lock(order)
    if first := order.refunds.filter(key=key).first():
        return first
    if _frozen(order):
        raise StepRefused(_(DISPUTED))
    if not (left := ledger.kept(order)):
        raise StepRefused(_("There is nothing to refund on this order."))
    undelivered, lines = order.status in UNDELIVERED, lines or {}
    named = selecting.select(order, lines, delivery=delivery)
    if named and amount is not None:
        raise StepRefused(_("Choose lines or enter an amount, not both."))
    if undelivered and sum(lines.values()) == sum(states.held_copies(order).values()):
        named = {}
    elif named:
        amount = sum(line.amount for line in named.values())
    amount = left if amount is None else amount
    if not 0 < amount <= left:
        most = format_money(left, order.currency)
        raise StepRefused(_("Enter an amount above zero and up to %(most)s.") % {"most": most})
    if undelivered and amount == left and not named:
        states.change(order, write_off=write_off)
        states.cancel(order, CancelReason.REFUNDED)
    elif undelivered and lines:
        states.drop_copies(order, lines, write_off=write_off)
    elif restock:
        _restock(order, restock, by)
    made = _ask(order, amount, key=key, lines=named)
    if made.state == State.DUE:
        ledger.succeed(order, made)
    return made


def _restock(order: Order, copies: Mapping[str, int], by: str) -> None:
    if order.status not in FULFILLED:
        raise StepRefused(_("Only books that were shipped or collected can be returned to stock."))
    lines = {line.sku: line for line in order.lines.all()}
    for sku, count in copies.items():
        line = lines.get(sku)
        if line is None or not 0 < count <= line.to_deliver - line.restocked:
            message = _("%(count)s of %(sku)s cannot be returned to stock from this order.")
            raise StepRefused(message % {"count": count, "sku": sku})
        order.lines.filter(pk=line.pk).update(restocked=F("restocked") + count)
    by_book = {lines[sku].book_id: count for sku, count in copies.items()}
    stock.restock(by_book, reason=f"Returned from order {order.number}", by=by)


def return_the_rest(order: Order) -> None:
    """For a locked order that was just cancelled."""
    if left := ledger.kept(order):
        _ask(order, left)


def return_late_payment(order: Order) -> None:
    """For a locked order that was paid after its cancellation, when its books may be gone."""
    states.change(order, paid_at=timezone.now())
    states.announce(events.OrderPaidLate, order)
    return_the_rest(order)


def _ask(order: Order, amount: int, **details: Any) -> Refund:
    if order.payment_method != PaymentMethod.CARD:
        return ledger.add(order, amount, state=State.DUE, **details)
    asked = ledger.add(order, amount, state=State.PENDING, **details)
    command = command_for(order.payment.provider, events.SendRefund)
    states.publish_for(order, command(refund_id=asked.pk))
    return asked


@atomic_with_retry
def retry_refund(failed: Refund) -> Refund:
    """Ask the provider again for what is still owed, as a new refund."""
    order = states.lock(failed.order)
    return _ask(order, _owed(order, failed), instead_of=failed)


def mark_given_back(owed: Refund, *, at_provider: bool = True) -> None:
    """Staff paid back manually a refund that was due, or that the provider failed to make.

    Money that went back `at_provider` will be in its list of refunds, and counts only once. The
    provider is asked whether it is there already, so call this outside a transaction.
    """
    order = owed.order
    if order.payment_method == PaymentMethod.CARD:
        _owed(order, owed)
        from_the_web(order.payment, lambda provider: comparing.catch_up(order.payment, provider))
        if not order.refunds.owing().filter(pk=owed.pk).exists():
            return
    _record_given_back(owed, at_provider)


@atomic_with_retry
def _record_given_back(owed: Refund, at_provider: bool) -> None:
    order = states.lock(owed.order)
    due = order.refunds.filter(pk=owed.pk, state=State.DUE).first()
    sent_at = timezone.now() if at_provider else None
    made = due or ledger.add(
        order, _owed(order, owed), instead_of=owed, state=State.DUE, sent_at=sent_at
    )
    ledger.succeed(order, made)


def _owed(order: Order, failed: Refund) -> int:
    if _frozen(order):
        raise StepRefused(_(DISPUTED))
    still = order.refunds.owing().filter(pk=failed.pk).first()
    if not still or not (owed := min(still.owed, ledger.kept(order))):
        raise StepRefused(_("This refund has already been dealt with."))
    return owed


def mark_not_made(sent: Refund) -> None:
    """Staff looked for an unconfirmed refund at the provider in vain. It counts as failed."""
    if not sent.overdue:
        raise StepRefused(_("The provider has made this refund, or may still make it."))
    payment = sent.order.payment

    def look(provider: Provider) -> bool:
        _look(payment, provider)
        return True

    if not from_the_web(payment, look):
        raise StepRefused(_("The payment provider does not answer. Try again in a moment."))
    _refuse(sent, "not_made")


def send(refund_id: int) -> None:
    pending = Refund.objects.select_related("order__payment").get(pk=refund_id)
    try:
        _send(pending, get_provider(pending.order.payment.provider))
    except OutcomeUnknown:
        age = timezone.now() - pending.created_at
        raise outbox.Later(min(max(age / 4, SOONEST), LATEST)) from None


def _send(pending: Refund, provider: Provider) -> None:
    payment = pending.order.payment
    # It may have been made already: by an earlier try, in the dashboard, or by the buyer's bank.
    _look(payment, provider)
    if not _mark_sent(pending, provider):
        return
    try:
        answer = provider.refund(payment.sale, amount=pending.amount, key=str(pending.key))
    except (NotSent, CircuitOpen):
        Refund.objects.filter(pk=pending.pk).update(sent_at=pending.sent_at)
        raise
    except RequestRejected as refusal:
        _look(payment, provider)
        _refuse(pending, refusal.code)
    else:
        comparing.apply(pending.order, [answer])


def _look(payment: Payment, provider: Provider) -> None:
    # A provider that does not know the payment will refuse the refund too, which tells staff.
    with suppress(PaymentNotFound):
        comparing.catch_up(payment, provider)


@atomic_with_retry
def _mark_sent(pending: Refund, provider: Provider) -> bool:
    """Says whether to send it. The mark is committed first, so no crash can forget a sending."""
    states.lock(pending.order)
    unanswered = Refund.objects.unanswered().filter(pk=pending.pk)
    if not provider.idempotent_refunds and unanswered.exclude(sent_at=None).exists():
        raise OutcomeUnknown("the refund was sent once, and is not listed yet")
    return bool(unanswered.update(sent_at=timezone.now()))


@atomic_with_retry
def _refuse(pending: Refund, code: str) -> None:
    order = states.lock(pending.order)
    if unanswered := order.refunds.unanswered().filter(pk=pending.pk).first():
        ledger.fail(order, unanswered, code)
