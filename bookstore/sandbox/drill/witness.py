"""Gathers the evidence, as buyers, staff, the providers, the partner and the warehouse see it."""

import json
import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime

from standardwebhooks import Webhook

from bookstore.sandbox.drill.audit.evidence import Alert, Evidence, Hook
from bookstore.sandbox.drill.buyers import Buyer
from bookstore.sandbox.drill.shop import DrilledShop
from bookstore.sandbox.drill.staff import Staff
from bookstore.sandbox.servers.receiver import Call
from bookstore.sandbox.waiting import wait_until
from bookstore.sandbox.warehouse import DATABASE as WAREHOUSE

READERS = 6
# Standard Webhooks' limit on the age of a signature, in seconds.
TOLERANCE = 300


class Witness:
    def __init__(self, shop: DrilledShop, staff: Staff, seen: Evidence) -> None:
        self.shop, self.staff, self.seen = shop, staff, seen
        self._signer = Webhook(shop.partner_secret)

    def time_of_last_news(self, buyers: list[Buyer], patience: float) -> float:
        """When these had all been told of their orders, and the partner too. Infinite if never."""

        def last() -> float:
            self._collect()
            return max(map(self._told_at, buyers))

        with suppress(TimeoutError):
            wait_until(lambda: last() < math.inf, patience, interval=0.5)
        return last()

    def _told_at(self, buyer: Buyer) -> float:
        emails = {step: email.received for step, email in reversed(self.seen.emails_to(buyer))}
        hooks = self.seen.hooks.get(next(iter(buyer.orders), ""), [])
        posts = {hook.step: hook.received for hook in reversed(hooks)}
        return max(times.get(step, math.inf) for times in (emails, posts) for step in buyer.steps)

    def read_orders(self) -> None:
        """Each order's URL, unless it has been read and said what it should."""

        def read(buyer: Buyer, number: str, status: str) -> None:
            if status != buyer.outcome:
                answer = buyer.insist(self.staff.client, "GET", buyer.orders[number]["url"])
                self.seen.statuses[number] = (
                    answer.json()["status"] if answer.is_success else "gone"
                )

        with ThreadPoolExecutor(READERS) as readers:
            list(readers.map(lambda order: read(*order), self.seen.orders()))

    def gather(self) -> None:
        shop, staff, seen = self.shop, self.staff, self.seen
        self.read_orders()
        self._collect()
        seen.charges = {}
        for provider in shop.providers.values():
            with provider.client() as client:
                for charge in client.get("/ledger").json():
                    seen.charges.setdefault(charge["order"], []).append(charge)
        with shop.postgres.connect(WAREHOUSE) as warehouse:
            parcels = "SELECT order_number, count(*) FROM warehouse_parcel GROUP BY 1"
            seen.parcels = dict(warehouse.execute(parcels).fetchall())
        seen.copies_left = staff.copies_on_sale()
        seen.code_uses = staff.code_uses()
        seen.booked, seen.documents = staff.accounts()
        unmade = (number for number, due, made in seen.refunds() if due and not made)
        seen.unconfirmed = set(filter(staff.sees_unconfirmed_refund, unmade))
        seen.alerts = [alert for call in shop.chat.calls for alert in _alerts(call)]
        seen.incidents = [incident["summary"] for incident in shop.incidents()]

    def _collect(self) -> None:
        for email in self.shop.mailpit.take():
            self.seen.inboxes.setdefault(email.to, []).append(email)
        calls = self.shop.partner.calls
        taken = calls[:]
        del calls[: len(taken)]
        for hook in (self._hook(call) for call in taken if call.status == 200):
            self.seen.hooks.setdefault(hook.data["number"], []).append(hook)

    def _hook(self, call: Call) -> Hook:
        id, sent = call.headers["webhook-id"], int(call.headers["webhook-timestamp"])
        signature = self._signer.sign(id, datetime.fromtimestamp(sent, UTC), call.body.decode())
        signed = signature in call.headers["webhook-signature"].split()
        body = json.loads(call.body)
        return Hook(
            id=id,
            step=body["type"].removeprefix("order."),
            data=body["data"],
            happened=datetime.fromisoformat(body["timestamp"]).timestamp(),
            received=call.received,
            signed=signed and abs(call.received - sent) < TOLERANCE,
        )


def _alerts(call: Call) -> list[Alert]:
    """A post has a heading, and then a paragraph for each incident."""
    heading, *paragraphs = json.loads(call.body)["text"].split("\n\n")
    resolved = heading.startswith("Resolved")
    return [Alert(text.splitlines()[0], resolved, call.received) for text in paragraphs]
