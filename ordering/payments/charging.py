"""Charge a card exactly once, or learn for certain that it was not charged."""

import logging
from dataclasses import fields, replace
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from ordering import events
from ordering.accounting import journal
from ordering.orders import states
from ordering.orders.models import CARD_UNSETTLED, CancelReason, Order, Status
from ordering.orders.transactions import atomic_with_retry
from ordering.payments import refunds
from ordering.payments.commands import command_for
from ordering.payments.models import Payment
from ordering.payments.providers import get_provider
from ordering.payments.providers.interface import PaymentNotFound, Provider, RequestRejected
from ordering.payments.providers.records import Buyer, Intent, State
from ordering.payments.web import WEB_TIMEOUT, from_the_web

log = logging.getLogger(__name__)

RECONCILE_AFTER = WEB_TIMEOUT + timedelta(seconds=1)
GIVE_UP_AFTER = timedelta(minutes=30)


def needs_token() -> bool:
    return get_provider(settings.CARD_PROVIDER).needs_token


def open_payment(order: Order, token: str) -> None:
    """In the order's transaction: from its commit on, the payment is settled whatever dies."""
    payment = Payment.objects.create(
        order=order,
        provider=settings.CARD_PROVIDER,
        token=token,
        attended_until=order.placed_at + WEB_TIMEOUT,
    )
    reconcile_later(payment, RECONCILE_AFTER)


def reconcile_later(payment: Payment, delay: timedelta) -> None:
    command = command_for(payment.provider, events.ReconcilePayment)
    states.publish_for(payment.order, command(number=payment.order.number), delay)


def charge(payment: Payment, provider: Provider, ip: str = "") -> Order:
    """Open the payment, commit its id, let money move. Safe to repeat, even at the same time."""
    try:
        if payment.intent_id:
            intent = provider.retrieve(payment.sale)
        else:
            intent = provider.open(payment.sale, _buyer(payment.order, ip))
            if not _save_id(payment, intent):
                return Order.objects.get(pk=payment.pk)
        return apply(payment, provider.proceed(payment.sale, intent))
    except RequestRejected as refusal:
        # No card is to blame, so the order waits while the operator is told.
        log.warning("%s refused the payment of %s: %s", provider.title, payment.order, refusal.code)
        Payment.objects.filter(pk=payment.pk).update(fault=refusal.code)
        return Order.objects.get(pk=payment.pk)


def _buyer(order: Order, ip: str) -> Buyer:
    stored = {field.name for field in fields(Buyer)} - {"ip"}
    return Buyer(**{name: getattr(order, name) for name in stored}, ip=ip)


@atomic_with_retry
def _save_id(payment: Payment, intent: Intent) -> bool:
    """Races `end_unsent` and other chargers. Only the winner's payment may take money."""
    if states.lock(payment.order).status not in CARD_UNSETTLED:
        return False
    unsent = Payment.objects.filter(pk=payment.pk, intent_id="")
    if not unsent.update(intent_id=intent.id, details=intent.details):
        return False
    payment.intent_id, payment.details = intent.id, intent.details
    return True


@atomic_with_retry
def end_unsent(payment: Payment, reason: str) -> Order:
    """Cancel the order without asking the provider, provided that no id was ever saved."""
    order = states.lock(payment.order)
    unsent = Payment.objects.filter(pk=payment.pk, intent_id="")
    if order.status in CARD_UNSETTLED and unsent.update(token=""):
        present = timezone.now() < payment.attended_until
        states.cancel(order, reason, buyer_present=present)
    return order


def give_up(payment: Payment, reason: str, provider: Provider) -> Order:
    """End the payment unpaid if that is still possible. The order that comes back says."""
    order = end_unsent(payment, reason)
    if order.status not in CARD_UNSETTLED:
        return order
    payment.refresh_from_db(fields=["intent_id", "details"])
    return apply(payment, provider.cancel(payment.sale))


@atomic_with_retry
def apply(payment: Payment, intent: Intent) -> Order:
    """Act on the provider's answer, whether a request, a webhook or the reconciler got it."""
    order = states.lock(payment.order)
    this = Payment.objects.filter(pk=payment.pk)
    stored = this.get()
    overtaken = stored.under_review and intent.state in (State.ACTION_REQUIRED, State.CANCELLED)
    if order.paid_at or overtaken:
        return order
    if stored.returned and intent.state is State.ACTION_REQUIRED and intent.decline_code:
        intent = replace(intent, state=State.DECLINED)
    learnt = {
        "details": {**stored.details, **intent.details},
        "under_review": intent.state is State.UNDER_REVIEW,
        "instalments": intent.instalments,
        "surcharge": intent.surcharge,
    }
    vars(payment).update(learnt)
    if any(getattr(stored, name) != value for name, value in learnt.items()):
        this.update(**learnt)
    if order.status not in CARD_UNSETTLED:
        # A payment that was declined or given up may have stayed open to the buyer.
        if intent.state is State.PAID:
            refunds.return_late_payment(order)
        return order
    if intent.state is State.PAID:
        this.update(token="", fault="")
        _confirm_or_refund(order)
        return order
    give_up_reason = stored.give_up_reason
    present = timezone.now() < stored.attended_until or give_up_reason == CancelReason.REPLACED
    if intent.state is State.UNDER_REVIEW:
        _await_review(order, give_up_reason)
    elif intent.state in (State.DECLINED, State.CANCELLED):
        this.update(token="", decline_code=intent.decline_code)
        declined = intent.state is State.DECLINED
        reason = (
            CancelReason.DECLINED if declined else give_up_reason or CancelReason.PAYMENT_EXPIRED
        )
        states.cancel(order, reason, buyer_present=present)
    elif intent.state is State.ACTION_REQUIRED and order.status == Status.PAYMENT_PENDING:
        this.update(fault="")
        states.change(order, status=Status.ACTION_REQUIRED)
        states.announce(events.OrderActionRequired, order, buyer_present=present)
    return order


def _await_review(order: Order, give_up_reason: str) -> None:
    """A review has no deadline. If the order is cancelled meanwhile, the money counts as late."""
    if give_up_reason in (CancelReason.BUYER, CancelReason.STAFF):
        states.cancel(order, give_up_reason)
    else:
        states.change(order, status=Status.PAYMENT_PENDING, hold_until=None)


def _confirm_or_refund(order: Order) -> None:
    """For a locked order whose card has just been charged."""
    if states.hold_books(order):
        states.confirm_paid(order)
        journal.record_sale(order)
    else:
        states.change(order, paid_at=timezone.now())
        states.cancel(order, CancelReason.SOLD_OUT)
        refunds.return_the_rest(order)


def charge_while_buyer_waits(payment: Payment, ip: str, deadline: float | None = None) -> Order:
    return from_the_web(payment, lambda to: charge(payment, to, ip), deadline) or payment.order


def let_buyer_leave(order: Order) -> Order:
    """The buyer is about to be answered without the outcome, and must be told it by email."""
    # Reading the order only after saying so leaves no moment at which neither of the two tells.
    Payment.objects.filter(order=order).update(attended_until=order.placed_at)
    return Order.objects.get(pk=order.pk)


def give_up_while_someone_waits(
    payment: Payment, reason: str, deadline: float | None = None
) -> Order:
    """If the provider does not answer, the reconciler goes on trying to cancel."""
    this = Payment.objects.filter(pk=payment.pk)
    this.update(give_up_reason=reason)

    def ask(provider: Provider) -> Order:
        try:
            return give_up(payment, reason, provider)
        except PaymentNotFound:
            if reason == CancelReason.STAFF:
                this.update(left_to_staff=True)
            raise

    return from_the_web(payment, ask, deadline) or Order.objects.get(pk=payment.pk)


def can_be_replaced(order: Order) -> bool:
    """Whether to offer its buyer another way to pay."""
    if order.status == Status.PAYMENT_PENDING:
        return order.payment.fault != "" or order.payment.lacks_page
    return order.status == Status.ACTION_REQUIRED


def is_left_to_staff(order: Order) -> bool:
    """Whether this is an open card payment that only a person can end."""
    left = Payment.objects.filter(pk=order.pk, left_to_staff=True)
    return order.status in CARD_UNSETTLED and left.exists()


@atomic_with_retry
def settle_manually(order: Order, *, paid: bool) -> Order:
    """Record what staff found when they looked the payment up in the account that made it."""
    order = states.lock(order)
    states.require(order, *CARD_UNSETTLED)
    Payment.objects.filter(pk=order.pk).update(token="")
    if paid:
        _confirm_or_refund(order)
    else:
        states.cancel(order, CancelReason.STAFF)
    return order


def check_payment(order: Order) -> str | None:
    """Bring `order` up to date with the provider. Returns any page that awaits the buyer."""
    if order.status != Status.ACTION_REQUIRED:
        return None
    payment = order.payment
    intent = from_the_web(payment, lambda provider: provider.retrieve(payment.sale))
    if intent is None:
        return None
    if intent.state is State.ACTION_REQUIRED:
        Payment.objects.filter(pk=payment.pk, returned=True).update(returned=False)
        return intent.action_url
    apply(payment, intent)
    order.refresh_from_db()
    return None


def buyer_is_back(order: Order) -> None:
    """They have left the provider's page, perhaps after paying for an order that has ended."""
    payment = Payment.objects.filter(pk=order.pk).exclude(intent_id="").first()
    if order.paid_at or payment is None:
        return
    # Saved first, for a worker to act on if the provider does not answer now.
    is_news = Payment.objects.filter(pk=payment.pk, returned=False).update(returned=True)
    if intent := from_the_web(payment, lambda provider: provider.retrieve(payment.sale)):
        apply(payment, intent)
    elif is_news:  # They are waiting, and the reconciler's next look can be minutes away.
        ask = command_for(payment.provider, events.ReadProviderNotice)
        with transaction.atomic():
            states.publish_for(
                order, ask(notice_id="", intent_id=payment.intent_id, about="payment")
            )
