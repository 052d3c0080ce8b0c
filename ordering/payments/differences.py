"""Money that moved at a provider without this database knowing, as after a restore."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from ordering.orders.models import CARD_UNSETTLED
from ordering.payments import charging
from ordering.payments.models import Comparison, Difference, Payment, Refund
from ordering.payments.providers.interface import Provider, RequestRejected
from ordering.payments.providers.records import Charge, ProviderRefund
from ordering.payments.refunds import comparing

FIRST_LOOK_BACK = timedelta(days=7)
# A payment is listed by when it was opened, which can be long before it succeeds.
OVERLAP = timedelta(days=1)


def compare(provider: Provider) -> None:
    """Mend what can be mended, and list the rest. Safe to repeat.

    It reads from the last comparison on. A restore sets that back too, however old the backup.
    """
    began = timezone.now()
    last = Comparison.objects.filter(provider=provider.name).first()
    since = min(last.at, began) - OVERLAP if last else began - FIRST_LOOK_BACK
    for charge in unknown_charges(provider, since):
        _take_up_charge(provider, charge)
    refunds = [refund for refund in provider.refunds_since(since) if refund.state != "failed"]
    for refund in _not_ours(refunds):
        _take_up_refund(provider, refund)
    Comparison.objects.update_or_create(provider=provider.name, defaults={"at": began})


def unknown_charges(provider: Provider, since: datetime) -> list[Charge]:
    """The successful charges for which there is no paid order."""
    charges = list(provider.charges_since(since))
    paid = _paid().filter(intent_id__in=[charge.intent_id for charge in charges])
    known = set(paid.values_list("intent_id", flat=True))
    return [charge for charge in charges if charge.intent_id not in known]


def open_differences() -> QuerySet[Difference]:
    """Each stays until someone sets `dealt_with_by`, or its order is paid after all."""
    found = _paid().filter(intent_id=OuterRef("provider_id"))
    waiting = Difference.objects.filter(~Exists(found), dealt_with_by="")
    return waiting.select_related("order").order_by("at", "number")


def _take_up_charge(provider: Provider, charge: Charge) -> None:
    if payment := _payment(charge.intent_id):
        if payment.order.status in CARD_UNSETTLED:
            return  # The reconciler is at it.
        # This refunds a late payment. One that the provider will not show is left to staff.
        with suppress(RequestRejected):
            if charging.apply(payment, provider.retrieve(payment.sale)).paid_at:
                return
    if charge.number:  # Without one, it was made by something else that uses the account.
        facts = {"number": charge.number, "amount": charge.amount, "currency": charge.currency}
        _list(provider, charge.intent_id, at=charge.created, **facts)


def _not_ours(refunds: list[ProviderRefund]) -> Iterator[ProviderRefund]:
    # Read in this order, since a refund gets its id meanwhile but never loses it.
    sent = {str(key) for key in Refund.objects.unanswered().values_list("key", flat=True)}
    answered = Refund.objects.filter(provider_id__in=[refund.id for refund in refunds])
    known = set(answered.values_list("provider_id", flat=True))
    return (refund for refund in refunds if refund.id not in known and refund.key not in sent)


def _take_up_refund(provider: Provider, refund: ProviderRefund) -> None:
    if payment := _payment(refund.intent_id):
        order = payment.order
        facts = {"number": order.number, "amount": refund.amount, "currency": order.currency}
        _list(provider, refund.id, order=order, **facts)
        if order.paid_at:
            comparing.catch_up(payment, provider)
    elif lost := Difference.objects.filter(provider_id=refund.intent_id).first():
        lost.refunds[refund.id] = refund.amount
        lost.save(update_fields=["refunds"])


def _paid() -> QuerySet[Payment]:
    return Payment.objects.exclude(intent_id="").filter(order__paid_at__isnull=False)


def _payment(intent_id: str) -> Payment | None:
    sent = Payment.objects.select_related("order").exclude(intent_id="")
    return sent.filter(intent_id=intent_id).first()


def _list(provider: Provider, provider_id: str, **facts: object) -> None:
    defaults = {"provider": provider.name, **facts}
    Difference.objects.get_or_create(provider_id=provider_id, defaults=defaults)
