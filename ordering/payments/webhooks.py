"""Webhooks repeat and arrive out of order, so each is only a reason to ask the provider."""

from collections.abc import Mapping

from django.db import transaction

import outbox
from ordering import events
from ordering.orders.models import Order
from ordering.payments import charging
from ordering.payments.commands import command_for
from ordering.payments.models import Payment
from ordering.payments.providers import get_provider
from ordering.payments.providers.interface import Provider
from ordering.payments.refunds import comparing


def receive(provider: Provider, body: bytes, headers: Mapping[str, str]) -> None:
    """Store a webhook for a worker to act on. Raises `RequestRejected` if it is not genuine."""
    notice = provider.read_webhook(body, headers)
    if not notice.intent_id:
        return
    # An id is committed before its payment can take money, so an unknown id is not ours.
    ours = Order.objects.filter(
        payment__provider=provider.name, payment__intent_id=notice.intent_id
    )
    if order := ours.first():
        command = command_for(provider.name, events.ReadProviderNotice)(
            notice_id=notice.id, intent_id=notice.intent_id, about=notice.about
        )
        with transaction.atomic():
            outbox.receive(
                command,
                id=notice.id,
                source=provider.name,
                key=order.number,
                correlationid=order.correlation_id,
            )


def act_on(notice: events.ReadProviderNotice) -> None:
    payment = Payment.objects.select_related("order").get(intent_id=notice.intent_id)
    provider = get_provider(payment.provider)
    if not payment.order.paid_at:
        charging.apply(payment, provider.retrieve(payment.sale))
    if notice.about == "refund":
        comparing.catch_up(payment, provider)
