"""What has gone back to the buyer of an order, what is on its way, and what is still owed.

Nothing is paid twice, because every refund enters through `add`, whoever made it, and there first
pays off what failed refunds left owing. Each function takes an order that its caller has locked.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Sum
from django.utils import timezone

from ordering import events
from ordering.accounting import journal
from ordering.accounting.parts import Named
from ordering.orders import states
from ordering.orders.models import Order
from ordering.payments.models import Dispute, Refund

State = Refund.State


def kept(order: Order) -> int:
    """What was paid, and is neither refunded, nor on its way back, nor charged back."""
    if not order.paid_at:
        return 0
    gone = (
        order.refunds.exclude(state=State.FAILED),
        order.disputes.filter(state=Dispute.State.LOST),
    )
    return max(0, order.total - sum(r.aggregate(n=Sum("amount", default=0))["n"] for r in gone))


def add(
    order: Order,
    amount: int,
    *,
    instead_of: Refund | None = None,
    lines: Mapping[str, Named] | None = None,
    **fields: Any,
) -> Refund:
    """A plain amount is for the lines of the failed refunds that it makes good."""
    owing = order.refunds.owing()
    # No choice includes the lines of a failed refund, so it is other money than theirs.
    made_good = pay_off(owing.filter(lines={}) if lines else owing, amount, first=instead_of)
    named = dict(lines or {})
    for sku, line in (item for failed in made_good for item in failed.named.items()):
        copies, worth = named.get(sku, (0, 0))
        named[sku] = Named(copies + line.quantity, worth + line.amount)
    return order.refunds.create(amount=amount, lines=named, **fields)


def pay_off(owing: Iterable[Refund], amount: int, *, first: Refund | None = None) -> list[Refund]:
    """Set money that reaches the buyer against failed refunds, oldest first.

    Returns those that it covers in full.
    """
    covered = []
    for failed in sorted(owing, key=lambda failed: failed != first):
        part = min(amount, failed.owed)
        amount -= part
        failed.made_good += part
        failed.resolved = not failed.owed
        failed.save(update_fields=["made_good", "resolved"])
        if part == failed.amount:
            covered.append(failed)
    return covered


def succeed(order: Order, made: Refund) -> None:
    states.change(order, refunded=order.refunded + made.amount)
    made.tax = journal.record_refund(order, made.pk, made.amount, made.named)
    made.state, made.made_at = State.SUCCEEDED, timezone.now()
    made.save()
    states.announce(
        events.OrderRefunded,
        order,
        amount=made.amount,
        tax=made.tax,
        was_confirmed=order.confirmed_at is not None,
    )


def fail(order: Order, failed: Refund, failure: str) -> None:
    reverses = failed.state == State.SUCCEEDED
    if reverses:
        states.change(order, refunded=order.refunded - failed.amount)
        journal.reverse(order, refund_id=failed.pk)
    failed.state, failed.failure, failed.made_at = State.FAILED, failure, None
    failed.save()
    # The rest may have gone back another way while this one was pending.
    owed = sum(refund.owed for refund in order.refunds.owing())
    pay_off(order.refunds.owing(), max(0, owed - kept(order)), first=failed)
    states.announce(
        events.OrderRefundFailed,
        order,
        amount=failed.amount,
        reverses=reverses,
        was_confirmed=order.confirmed_at is not None,
    )
