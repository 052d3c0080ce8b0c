"""Checks of orders, stock, discount codes, pre-orders and parcels."""

import math
from collections import Counter
from collections.abc import Iterator

from bookstore.sandbox.drill.audit.evidence import Evidence
from bookstore.sandbox.drill.wares import DISCOUNT, PLENTY, UPCOMING, price_of


def orders_lost(seen: Evidence) -> Iterator[str]:
    for buyer, number, status in seen.orders():
        if status != buyer.outcome:
            yield f"{number} is {status}, not {buyer.outcome}"


def wrong_answers(seen: Evidence) -> Iterator[str]:
    for buyer in seen.buyers:
        allowed = {200, 201, 202} if buyer.card.pays else {202, 402}
        if not all(sku.startswith(PLENTY) for sku in buyer.lines):
            allowed.add(409)
        if buyer.code:
            allowed.add(422)
        got = [status for status, _ in buyer.answers]
        if len(got) < buyer.clicks or not allowed.issuperset(got):
            yield f"{buyer.email} clicked {buyer.clicks} times and was answered {got}"
        if len(buyer.orders) > 1:
            yield f"{buyer.email} was given several orders: {', '.join(buyer.orders)}"


def wrong_totals(seen: Evidence) -> Iterator[str]:
    for buyer, number, _ in seen.orders():
        books = sum(price_of(sku) * copies for sku, copies in buyer.lines.items())
        due, total = books - DISCOUNT * bool(buyer.code), buyer.orders[number]["total"]
        if not buyer.ships and total != due:
            yield f"{number} costs {total}, not {due}"


def oversold_copies(seen: Evidence) -> Iterator[str]:
    """A pre-order beyond the quota is one too."""
    for sku, sold in _sold(seen).items():
        if sold > seen.wares.copies[sku]:
            yield f"{sku}: {sold} sold of {seen.wares.copies[sku]}"


def miscounted_stock(seen: Evidence) -> Iterator[str]:
    """This also finds an order that the shop kept although its buyer was told no."""
    sold = _sold(seen)
    for sku, before in seen.wares.copies.items():
        if (left := seen.copies_left.get(sku)) != before - sold[sku]:
            yield f"{sku}: {before} less {sold[sku]} sold, but {left} are left"


def misused_codes(seen: Evidence) -> Iterator[str]:
    used = Counter(buyer.code for buyer, _, status in seen.orders() if status != "cancelled")
    for code, limit in seen.wares.codes.items():
        if used[code] > limit or used[code] != seen.code_uses.get(code):
            counted = seen.code_uses.get(code)
            yield f"{code}: {used[code]} uses of {limit}, and the shop counted {counted}"


def preorders_released_early(seen: Evidence) -> Iterator[str]:
    for buyer, number, _ in seen.orders():
        for sku in (sku for sku in buyer.lines if sku.startswith(UPCOMING)):
            for hook in seen.hooks.get(number, []):
                can_pack = hook.step in ("copies_arrived", "shipped") or (
                    hook.step == "confirmed" and not hook.data["preorder"]
                )
                if can_pack and hook.happened < seen.arrivals.get(sku, math.inf):
                    yield f"{number} could be packed before {sku} had arrived"
                    break


def wrong_shipments(seen: Evidence) -> Iterator[str]:
    due = {number: 1 for buyer, number, _ in seen.orders() if buyer.outcome == "shipped"}
    for number in sorted({*due, *seen.parcels}):
        if (sent := seen.parcels.get(number, 0)) != due.get(number, 0):
            yield f"{number}: the warehouse sent {sent} parcels, not {due.get(number, 0)}"


def _sold(seen: Evidence) -> Counter[str]:
    sold: Counter[str] = Counter()
    for buyer, _, status in seen.orders():
        if status != "cancelled":
            sold.update(buyer.lines)
    return sold


CHECKS = [
    orders_lost,
    wrong_answers,
    wrong_totals,
    oversold_copies,
    miscounted_stock,
    misused_codes,
    preorders_released_early,
    wrong_shipments,
]
