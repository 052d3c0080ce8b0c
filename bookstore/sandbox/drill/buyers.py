"""What each buyer wants, and how they go about it over HTTP."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any
from urllib.parse import urljoin

import httpx

from bookstore.sandbox.buying import order_body
from bookstore.sandbox.drill import wares
from bookstore.sandbox.drill.cards import CARDS, Card
from bookstore.sandbox.drill.staff import Staff
from bookstore.sandbox.drill.visitors import GaveUp, Visitor, keep_trying

# The percentage of buyers who pay by card, unless the drill is told another.
CARD_PAYERS = 60
# How they divide among the providers, and the rest among the other ways and the providers' nodes.
PROVIDERS = {"stripe": 0.8, "iyzico": 0.2}
WITHOUT_CARD = {
    ("on_pickup", "stripe"): 0.55,
    ("on_pickup", "iyzico"): 0.2,
    ("cash_on_delivery", "stripe"): 0.08,
    ("bank_transfer", "stripe"): 0.17,
}
CLICK_TWICE, WANT_A_PARCEL, CHANGE_THEIR_MIND, COMPLAIN = 0.1, 0.25, 0.1, 0.15
ADDRESS = {"line1": "1 Example Street", "city": "Berlin", "postcode": "10115", "country": "DE"}
NO_CARD = Card(1)


@dataclass
class Buyer(Visitor):
    lines: dict[str, int]
    method: str = "card"
    # They order from the web node that takes cards at this provider.
    provider: str = "stripe"
    card: Card = NO_CARD
    code: str = ""
    ships: bool = False
    clicks: int = 1
    # Once the order is confirmed, they cancel it, or have staff refund this much of it. That is
    # under half of any order, so the provider would not refuse to make the refund twice.
    cancels: bool = False
    refund: int = 0
    # The status and body of the answer to each click.
    answers: list[tuple[int, dict[str, Any]]] = field(default_factory=list)
    # The order's status just before the provider's fraud review ended.
    status_in_review: str = ""

    @property
    def email(self) -> str:
        return f"buyer-{self.number}@example.com"

    @property
    def orders(self) -> dict[str, dict[str, Any]]:
        """The orders that the shop said it had taken, by number. There should be one at most."""
        return {body["number"]: body for status, body in self.answers if status < 300}

    @property
    def outcome(self) -> str:
        """The status in which their order must end."""
        return [step for step in self.steps if step not in ("paid_late", "refunded")][-1]

    @property
    def steps(self) -> list[str]:
        """The events that they and the partner must hear of, if they are given an order."""
        if not self.card.pays:
            return ["cancelled", "paid_late", "refunded"] if self.card.late else ["cancelled"]
        if self.method == "bank_transfer":
            return ["awaiting_transfer"]
        refunded = self.refund or (self.cancels and self.method == "card")
        after = {"shipped": self.ships, "cancelled": self.cancels, "refunded": refunded}
        return ["confirmed", *(step for step, happens in after.items() if happens)]

    def shop(self, client: httpx.Client, staff: Staff) -> None:
        with suppress(GaveUp):
            with ThreadPoolExecutor(self.clicks) as clicks:
                list(clicks.map(self._order, [client] * self.clicks))
            for order in list(self.orders.values())[:1]:
                if self.card.forms:
                    self._pay(client, order)
                if self.cancels or self.refund:
                    self._wait_until(client, order, "confirmed")
                if self.cancels:
                    self._cancel(client, order)
                elif self.refund:
                    staff.refund(order["number"], self.refund)

    def _order(self, client: httpx.Client) -> None:
        body = order_body(
            self.lines,
            self.email,
            method=self.method,
            token=self.card.token,
            name=f"Buyer {self.number}",
            language="en",
            discount_code=self.code,
        )
        if self.ships:
            body |= {"delivery": "standard", "address": ADDRESS}
        answer = self.insist(client, "POST", "/api/orders", json=body)
        self.answers.append((answer.status_code, answer.json()))

    def _pay(self, client: httpx.Client, order: dict[str, Any]) -> None:
        page = self._providers_page(client, order)
        if self.card.late:
            self._cancel(client, order)
            self._wait_until(client, order, "cancelled")
        for form in self.card.forms:
            self.insist(client, "POST", page, data=form)
        if self.card.comes_back:
            self.insist(client, "POST", f"{order['page_url']}back/")
        if self.card.review:
            self.status_in_review = self._status(client, order)
            verdict = {"status": self.card.review}
            self.insist(client, "POST", urljoin(page, f"/reviews/{order['number']}"), data=verdict)

    def _providers_page(self, client: httpx.Client, order: dict[str, Any]) -> str:
        """Until the shop has it, the link leads back to the order's own page, by its path."""
        for _ in keep_trying(pause=1):
            answer = self.insist(client, "GET", f"{order['page_url']}approve/")
            if (page := answer.headers.get("Location", "")).startswith("http"):
                return str(page)
        raise GaveUp

    def _cancel(self, client: httpx.Client, order: dict[str, Any]) -> None:
        self.insist(client, "POST", f"{order['page_url']}cancel/")

    def _wait_until(self, client: httpx.Client, order: dict[str, Any], status: str) -> None:
        if not any(self._status(client, order) == status for _ in keep_trying()):
            raise GaveUp

    def _status(self, client: httpx.Client, order: dict[str, Any]) -> str:
        return str(self.insist(client, "GET", order["url"]).json()["status"])


def plain_buyer(number: int, provider: str) -> Buyer:
    """One whose order passes through every process: paid by card, and sent by the warehouse."""
    return Buyer(number, {f"{wares.PLENTY}0": 1}, "card", provider, CARDS[provider][0], ships=True)


def plan_buyers(
    random: Random, orders: int, offer: wares.Wares, cards: int = CARD_PAYERS
) -> list[Buyer]:
    plenty, scarce, upcoming = map(offer.skus, (wares.PLENTY, wares.SCARCE, wares.UPCOMING))
    buyers = []
    for number, (method, provider, card) in enumerate(_ways_to_pay(random, orders, cards)):
        lines = {sku: random.randint(1, 3) for sku in random.sample(plenty, random.randint(1, 3))}
        buyer = Buyer(number, lines, method, provider, card)
        # Buyers close in time want the same one, so the last is fought over all along.
        progress = number / orders
        if random.random() < wares.WANT_A_SCARCE_BOOK:
            lines[scarce[int(progress * len(scarce))]] = 1
        if preorders := random.random() < wares.PREORDER:
            lines[upcoming[int(progress * len(upcoming))]] = 1
        if random.random() < wares.HAVE_A_CODE:
            buyer.code = list(offer.codes)[int(progress * len(offer.codes))]
        buyer.clicks += random.random() < CLICK_TWICE
        wants_a_parcel = method == "card" and random.random() < WANT_A_PARCEL
        buyer.ships = wants_a_parcel or method == "cash_on_delivery"
        # The warehouse ships at once, and would be quicker than a change of mind.
        if card.pays and method != "bank_transfer" and not buyer.ships:
            buyer.cancels = random.random() < CHANGE_THEIR_MIND
            if method == "card" and not (buyer.cancels or preorders) and random.random() < COMPLAIN:
                buyer.refund = random.randint(1, 250)
        buyers.append(buyer)
    return buyers


def _ways_to_pay(random: Random, orders: int, cards: int) -> list[tuple[str, str, Card]]:
    """Every way comes up, if there are buyers enough."""
    ways = [(method, provider, NO_CARD) for method, provider in WITHOUT_CARD]
    shares = [(100 - cards) * share for share in WITHOUT_CARD.values()]
    for provider, share in PROVIDERS.items():
        whole = sum(card.share for card in CARDS[provider])
        ways += [("card", provider, card) for card in CARDS[provider]]
        shares += [cards * share * card.share / whole for card in CARDS[provider]]
    return random.sample([*ways, *random.choices(ways, shares, k=orders)][:orders], orders)
