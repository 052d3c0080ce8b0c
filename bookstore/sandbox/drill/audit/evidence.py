"""What was seen during a drill and after it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from bookstore.sandbox.drill.buyers import Buyer
from bookstore.sandbox.drill.faults import Fault, Round
from bookstore.sandbox.drill.wares import Wares
from bookstore.sandbox.servers.mailpit import Email
from ordering.shop.money import share

# How the subject of the email about each step starts, in the order in which they must arrive.
SUBJECTS = {
    "awaiting_transfer": "We are waiting for your transfer",
    "confirmed": "Your order is confirmed",
    "shipped": "Your parcel is on its way",
    "cancelled": "Your order is cancelled",
    "paid_late": "Your payment arrived after",
    "refunded": "We have refunded",
}


@dataclass(frozen=True)
class Hook:
    """A webhook that the partner accepted."""

    id: str
    # The event's type, less "order.".
    step: str
    data: dict[str, Any]
    happened: float
    received: float
    signed: bool


@dataclass(frozen=True)
class Alert:
    """What the operator's chat was told of one incident."""

    summary: str
    resolved: bool
    received: float


@dataclass
class Evidence:
    buyers: list[Buyer]
    rounds: list[Round]
    wares: Wares
    # When the shop was sent the news that each upcoming book had come in.
    arrivals: dict[str, float] = field(default_factory=dict)
    # What each order's URL says at the end.
    statuses: dict[str, str] = field(default_factory=dict)
    # By order: the providers' ledgers, the partner's webhooks and the warehouse's count of parcels.
    charges: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    hooks: dict[str, list[Hook]] = field(default_factory=dict)
    parcels: dict[str, int] = field(default_factory=dict)
    inboxes: dict[str, list[Email]] = field(default_factory=dict)
    copies_left: dict[str, int] = field(default_factory=dict)
    code_uses: dict[str, int] = field(default_factory=dict)
    # What the lines of each order add up to, in the accountant's export.
    booked: dict[str, int] = field(default_factory=dict)
    # For each entry there, the number of its order and that of its invoice or credit note.
    documents: list[tuple[str, str]] = field(default_factory=list)
    # Orders with a refund that staff are told to look up at the provider.
    unconfirmed: set[str] = field(default_factory=set)
    alerts: list[Alert] = field(default_factory=list)
    # The summary of each incident at the end.
    incidents: list[str] = field(default_factory=list)
    # Processes that exited although no fault was aimed at them.
    deaths: list[str] = field(default_factory=list)

    @property
    def faults(self) -> list[Fault]:
        return [fault for round in self.rounds for fault in round.faults]

    @property
    def ledger(self) -> list[dict[str, Any]]:
        return [charge for charges in self.charges.values() for charge in charges]

    def orders(self) -> Iterator[tuple[Buyer, str, str]]:
        for buyer in self.buyers:
            for number in buyer.orders:
                yield buyer, number, self.statuses.get(number, "gone")

    def refunds(self) -> Iterator[tuple[str, int, int]]:
        """For each order's charge, how much of it should have been refunded, and how much was."""
        for buyer, number, status in self.orders():
            for charge in self.charges.get(number, [])[:1]:
                part = share(charge["amount"], buyer.refund, buyer.orders[number]["total"])
                due = charge["amount"] if status == "cancelled" else part
                yield number, due, charge["refunded"]

    def emails_to(self, buyer: Buyer) -> list[tuple[str, Email]]:
        """Those about a step of the order, each with that step."""
        return [
            (step, email)
            for email in self.inboxes.get(buyer.email, [])
            for step, subject in SUBJECTS.items()
            if email.subject.startswith(subject)
        ]
