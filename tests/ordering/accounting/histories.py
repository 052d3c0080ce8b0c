"""A shop's life, drawn from a seed: what buyers, staff, the provider and the calendar do."""

import random
from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from uuid import uuid4

import stripe
from django.utils import timezone

from ordering.accounting import parts
from ordering.checkout.errors import CheckoutError
from ordering.fulfilment import dropping, steps
from ordering.orders.errors import StepRefused
from ordering.orders.models import Order
from ordering.payments import refunds
from ordering.payments.models import Refund
from ordering.payments.providers import get_provider
from ordering.payments.refunds import comparing
from ordering.pricing.models import DiscountCode
from tests.support.shop import VISA, make_book, make_shop, place_order

RATES = [Decimal(rate) for rate in ("0", "5.5", "7", "10", "19", "20")]


class History:
    def __init__(self, seed, provider, clock):
        self.random, self.provider, self.clock = random.Random(seed), provider, clock
        prices = [0, 1, 949, *(self.random.randint(50, 4000) for _ in range(3))]
        self.books = [
            make_book(price=price, stock=1000, goods=goods)
            for price, goods in zip(prices, ["books", "other", "periodicals"] * 2, strict=True)
        ]
        DiscountCode.objects.create(code="THIRD", percent=Decimal("33.33"))
        DiscountCode.objects.create(code="SEVEN", amount=701)
        self.orders = []
        self.lost = {}  # by order, what banks have taken back
        self.set_rates()

    def go_on(self):
        happenings = {
            self.buy: 4,
            self.advance: 6,
            self.refund_lines: 5,
            self.refund_amount: 2,
            self.drop: 2,
            self.cancel: 1,
            self.refund_in_the_dashboard: 1,
            self.settle_or_fail_a_refund: 3,
            self.pay_what_is_owed: 2,
            self.dispute: 1,
        }
        (happen,) = self.random.choices(list(happenings), list(happenings.values()))
        if happen == self.buy or not self.orders:
            return self.buy()
        order = Order.objects.get(pk=self.random.choice(self.orders[-5:]))
        with suppress(StepRefused):
            happen(order)
        self.hear_from_the_provider(order)

    def wait(self):
        """Often until a moment before the month ends, or after."""
        now = timezone.localtime()
        month_end = (now.replace(day=28) + timedelta(days=4)).replace(day=1)
        midnight = datetime.combine(month_end, datetime.min.time(), now.tzinfo)
        moments = [midnight + timedelta(minutes=minutes) for minutes in (-30, 0, 30)]
        later = now + timedelta(hours=self.random.randint(1, 99))
        self.clock.move_to(max(now, self.random.choice([*moments, later, later])).timestamp())
        steps.lapse_holds()
        self.set_rates()

    def set_rates(self):
        make_shop(
            book_tax_rate=self.random.choice(RATES),
            other_tax_rate=self.random.choice(RATES),
            periodical_tax_rate=self.random.choice(RATES),
            delivery_tax_rate=self.random.choice(RATES),
            pay_on_delivery=True,
        )

    def buy(self):
        books = self.random.sample(self.books, self.random.randint(1, 4))
        way = self.random.choice(
            [{"token": VISA, "delivery": kind} for kind in ("standard", "express", "pickup")]
            + [{"method": "cash_on_delivery", "delivery": "standard"}]
            + [{"method": "bank_transfer", "delivery": "express"}, {"method": "on_pickup"}]
        )
        buyer = len(self.orders)
        with suppress(CheckoutError):  # too little for a card
            order = place_order(
                lines=[{"sku": book.sku, "quantity": self.random.randint(1, 3)} for book in books],
                email=f"buyer{buyer}@example.com",
                remote_addr=f"192.0.2.{buyer}",
                discount_code=self.random.choice(["", "THIRD", "SEVEN"]),
                **way,
            )
            self.orders.append(order.pk)

    def advance(self, order):
        onward = {"mark_paid", "pack", "ship", "collect", "receive_cash", "take_back"}
        if allowed := sorted(onward.intersection(steps.allowed_steps(order))):
            getattr(steps, self.random.choice(allowed))(order)

    def some_copies(self, order):
        lines = [line for line in order.lines.all() if line.to_deliver]
        chosen = self.random.sample(lines, self.random.randint(1, min(2, len(lines))))
        return {line.sku: self.random.randint(1, line.to_deliver) for line in chosen}

    def refund_lines(self, order):
        delivery = self.random.random() < 0.3
        refunds.refund(order, key=uuid4(), lines=self.some_copies(order), delivery=delivery)

    def refund_amount(self, order):
        refunds.refund(order, key=uuid4(), amount=self.random.choice([None, 1, 333, 1001]))

    def drop(self, order):
        out_of = sum(line.to_deliver for line in order.lines.all())
        order = dropping.drop(order, self.some_copies(order), out_of=out_of)
        lines = parts.of_order(order)
        sums = [
            sum(getattr(line, name) for line in lines) for name in ("amount", "tax", "discount")
        ]
        assert sums == [order.total, order.tax, order.discount], "an order is the sum of its lines"

    def cancel(self, order):
        steps.cancel(order)

    def refund_in_the_dashboard(self, order):
        if hasattr(order, "payment"):
            refund = {"payment_intent": order.payment.intent_id, "amount": 250}
            with suppress(stripe.InvalidRequestError):  # more than is left, or disputed
                self.provider.stripe.refunds.create(refund)

    def settle_or_fail_a_refund(self, order):
        made = Refund.objects.exclude(provider_id="").exclude(state="failed")
        if refund := made.last():
            status = self.random.choice(["succeeded", "failed", "failed"])
            self.provider.post(f"refunds/{refund.provider_id}", status=status)
            self.hear_from_the_provider(refund.order)

    def pay_what_is_owed(self, order):
        if owed := (Refund.objects.owing() | Refund.objects.filter(state="due")).last():
            by_hand = owed.state == "due" or self.random.random() < 0.4
            (refunds.mark_given_back if by_hand else refunds.retry_refund)(owed)
            self.hear_from_the_provider(owed.order)

    def dispute(self, order):
        if hasattr(order, "payment"):
            lost = order.number not in self.lost
            status = "lost" if lost else "won"
            self.provider.post(f"disputes/{order.payment.intent_id}", status=status)
            self.lost.update({order.number: order.total}) if lost else self.lost.pop(order.number)

    def hear_from_the_provider(self, order):
        if hasattr(order, "payment"):
            self.provider.set(refunds=self.random.choice(["succeeded"] * 3 + ["pending", "failed"]))
            for refund in order.refunds.unanswered():
                refunds.send(refund.pk)
            comparing.catch_up(order.payment, get_provider(self.provider.name))

    def money_kept(self):
        """By order, from the provider's ledger and the till. It reads nothing of the journal."""
        kept = Counter(
            {row["order"]: row["amount"] - row["refunded"] for row in self.provider.ledger()}
        )
        kept.subtract(self.lost)
        for order in Order.objects.exclude(confirmed_at=None):
            with_the_carrier = order.awaits_cash
            if order.payment_method != "card" and (order.paid_at or with_the_carrier):
                kept[order.number] += order.total
            by_hand = order.refunds.filter(state="succeeded", provider_id="")
            kept[order.number] -= sum(refund.amount for refund in by_hand)
        return kept
