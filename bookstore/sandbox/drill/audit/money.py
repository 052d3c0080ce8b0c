"""Checks of charges, refunds, the journal and invoices."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from bookstore.sandbox.drill.audit.evidence import Evidence
from ordering.shop.money import share

# A refund may be left to staff only if a fault came between noting that it is sent and sending it.
CUTS_REFUNDS = ("worker", "postgres", "iyzico")
UNCONFIRMED_PER_FAULT = 2
SOLD = ("confirmed", "shipped")


def double_charges(seen: Evidence) -> Iterator[str]:
    for number, charges in seen.charges.items():
        if len(charges) > 1:
            yield f"{number} was charged {len(charges)} times"


def charges_without_an_order(seen: Evidence) -> Iterator[str]:
    by_card = {number: status for buyer, number, status in seen.orders() if buyer.method == "card"}
    for charge in seen.ledger:
        status = by_card.get(charge["order"], "unknown to every buyer")
        kept = charge["refunded"] != charge["amount"] and charge["order"] not in seen.unconfirmed
        if status not in SOLD and kept:
            yield f"{charge['order']} is {status}, yet the shop kept its money"


def orders_not_paid_exactly(seen: Evidence) -> Iterator[str]:
    for buyer, number, status in seen.orders():
        if buyer.method == "card" and status in SOLD:
            cost = buyer.orders[number]["total"] * (100 + buyer.card.surcharge) / 100
            paid = [charge["amount"] for charge in seen.charges.get(number, [])]
            if round(cost) not in paid:
                yield f"{number} costs {round(cost)} and was paid {paid}"


def wrong_refunds(seen: Evidence) -> Iterator[str]:
    for number, due, made in seen.refunds():
        if made != due and (made or number not in seen.unconfirmed):
            yield f"{number} was owed {due} and was refunded {made}"
    cuts = sum(fault.target in CUTS_REFUNDS for fault in seen.faults)
    if len(seen.unconfirmed) > cuts * UNCONFIRMED_PER_FAULT:
        yield f"{len(seen.unconfirmed)} refunds were left to staff after {cuts} such faults"


def books_unlike_the_provider(seen: Evidence) -> Iterator[str]:
    kept: Counter[str] = Counter()
    for buyer, number, status in seen.orders():
        if buyer.method == "cash_on_delivery" and status == "shipped":
            kept[number] = buyer.orders[number]["total"]  # by the carrier
        # A late payment is no sale, although its refund may be left to staff.
        for charge in [] if buyer.card.late else seen.charges.get(number, [])[:1]:
            left = charge["amount"] - charge["refunded"]  # with what instalments cost the buyer
            kept[number] = share(buyer.orders[number]["total"], left, charge["amount"])
    for number in sorted({*kept, *seen.booked}):
        if (booked := seen.booked.get(number, 0)) != kept[number]:
            yield f"{number}: the journal has {booked}, and the provider {kept[number]}"


def misnumbered_invoices(seen: Evidence) -> Iterator[str]:
    series = defaultdict(list)
    for _, document in seen.documents:
        name, _, serial = document.rpartition("-")
        if document:
            series[name].append(int(serial))
    for name, serials in series.items():
        counts = Counter(serials)
        for due in range(1, max(serials) + 1):
            if counts[due] != 1:
                yield f"number {due} of {name} was given {counts[due]} times"


def missing_invoices(seen: Evidence) -> Iterator[str]:
    inboxes = {number: seen.inboxes.get(buyer.email, []) for buyer, number, _ in seen.orders()}
    for number, document in seen.documents:
        if not document:
            yield f"{number} has an entry in the journal, and no document for it"
        elif not any(document in email.subject for email in inboxes.get(number, [])):
            yield f"{number}: {document} was not sent"


def confirmed_under_review(seen: Evidence) -> Iterator[str]:
    for buyer, number, _ in seen.orders():
        if buyer.status_in_review in SOLD:
            yield f"{number} could be shipped before the provider's fraud review had ended"


CHECKS = [
    double_charges,
    charges_without_an_order,
    orders_not_paid_exactly,
    wrong_refunds,
    books_unlike_the_provider,
    misnumbered_invoices,
    missing_invoices,
    confirmed_under_review,
]
