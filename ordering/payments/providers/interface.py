"""All that the shop asks of a payment provider, in terms that suit any of them.

Amounts are minor units of the order's price. What a provider adds to the buyer's bill, such as the
cost of instalments, is in none of them.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from typing import Any, ClassVar, TypeVar

from django.conf import settings

import outbox
from ordering.payments.providers.records import (
    Buyer,
    CardForm,
    Charge,
    Finding,
    Intent,
    Notice,
    ProviderDispute,
    ProviderRefund,
    Sale,
)

T = TypeVar("T")

# Seconds of silence after which a call is given up. A charge waits on the buyer's bank, so too low
# takes a slow bank for an outage; too high is slow to notice a real one.
CALL_TIMEOUT = 10

# An HTTP client's timeout is per socket operation, which is no deadline. So a web request's calls
# run here, and it stops waiting when its time is up.
_calls = ThreadPoolExecutor(max_workers=64, thread_name_prefix="provider")


class OutcomeUnknown(Exception):
    """No answer, though the provider may be well: our time is up, or it is busy with this call."""


class NotSent(outbox.ProviderDown):
    """The provider is down, and certainly did not act on this request."""


class RequestRejected(Exception):
    """The provider refused the request and did nothing. A card's decline is an `Intent` instead."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


class PaymentNotFound(RequestRejected):
    """The provider does not know this id, which may belong to another account of the shop's."""


# All that a provider's call may raise.
NO_ANSWER = (outbox.ProviderDown, OutcomeUnknown, RequestRejected)


class Provider(ABC):
    """Every call returns the provider's answer, or raises.

    After `OutcomeUnknown` or `outbox.ProviderDown`, money may or may not have moved. After
    `RequestRejected` or `NotSent`, none has. Any call but `refund` may be made again, even by two
    processes at once.
    """

    # The name of its module, and of its entry in the setting PAYMENT_ACCOUNTS.
    name: ClassVar[str]
    # What people call it.
    title: ClassVar[str]
    circuit: ClassVar[outbox.Circuit]
    # The rate and the concurrency of its consumers: "reconcile", "webhooks" and "refunds".
    pace: ClassVar[Mapping[str, tuple[str, int]]]
    # Whether checkout needs a token for the card. If not, the provider's own page takes the card.
    needs_token: ClassVar[bool] = False
    # Whether `refund` may be called again with the same key. If not, each refund is sent once.
    idempotent_refunds: ClassVar[bool] = False
    # The least time between two looks at an open payment, for the sake of its rate limit.
    ask_every: ClassVar[timedelta] = timedelta(seconds=3)
    # How far back the hourly search for refunds and disputes goes. A refund can fail after 30 days.
    look_back: ClassVar[timedelta] = timedelta(days=31)

    def __init__(self, deadline: float | None = None) -> None:
        """`deadline`, on the `time.monotonic` clock, bounds all its calls together."""
        self.deadline = deadline
        # Empty unless the shop has an account. Only the sandbox's has an "API_URL".
        self.account: Mapping[str, str] = settings.PAYMENT_ACCOUNTS[self.name]

    def check_settings(self) -> None:  # noqa: B027
        """Raise ImproperlyConfigured if the account cannot work. It runs at every start."""

    @abstractmethod
    def check_account(self, webhook_url: str) -> Iterator[Finding]:
        """Ask the provider whether the keys and the webhook are right. It moves no money."""

    def card_form(self, totals: Mapping[str, int], currency: str) -> CardForm:
        """Its part of the checkout page. `totals` are by kind of delivery."""
        return CardForm()

    @abstractmethod
    def open(self, sale: Sale, buyer: Buyer) -> Intent:
        """Make a payment, and move no money. Of several, the shop keeps one and drops the rest."""

    def proceed(self, sale: Sale, intent: Intent) -> Intent:
        """The shop has committed the id: do whatever `intent` waits for the shop to do."""
        return intent

    @abstractmethod
    def retrieve(self, sale: Sale) -> Intent:
        """How the payment stands now."""

    @abstractmethod
    def cancel(self, sale: Sale) -> Intent:
        """Give the payment up. If it is too late for that, the answer says how it stands."""

    @abstractmethod
    def refund(self, sale: Sale, *, amount: int, key: str) -> ProviderRefund:
        """Return `amount` to the card. `refunds_of` then lists the refund under `key`."""

    @abstractmethod
    def refunds_of(self, sale: Sale) -> list[ProviderRefund]:
        """One payment's refunds, whoever made them, oldest first."""

    def disputes_of(self, sale: Sale) -> list[ProviderDispute]:
        return []

    @abstractmethod
    def charges_since(self, since: datetime) -> Iterator[Charge]:
        """The payments that succeeded."""

    @abstractmethod
    def refunds_since(self, since: datetime) -> Iterator[ProviderRefund]:
        """The refunds of all payments, whoever made them."""

    def disputes_since(self, since: datetime) -> Iterator[ProviderDispute]:
        return iter(())

    @abstractmethod
    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> Notice:
        """Calls nobody. Raises RequestRejected with the code bad_signature or not_a_webhook."""

    def call(self, request: Callable[..., T], *args: Any) -> T:
        """Make one request, within the deadline and behind the circuit.

        `request` raises only what a provider's call may. It may run in another thread.
        """
        if not self.account:
            raise PaymentNotFound("no_account")
        if self.deadline is not None and self.deadline <= time.monotonic():
            raise OutcomeUnknown("no time left")
        with self.circuit.call():
            try:
                if self.deadline is None:
                    return request(*args)
                call = _calls.submit(request, *args)
                return call.result(self.deadline - time.monotonic())
            except TimeoutError:
                call.cancel()
                raise outbox.ProviderDown(f"{self.title} did not answer in time") from None
            except (OutcomeUnknown, RequestRejected) as error:
                refusal = error
        # Raised out here, since a refusal shows the circuit that the provider is well.
        raise refusal
