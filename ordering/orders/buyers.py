"""The one place where a consumer learns who placed an order."""

from dataclasses import dataclass

from ordering import rows
from ordering.orders.models import Order


@dataclass(frozen=True)
class Buyer:
    name: str
    # Empty if staff took the order without one.
    email: str
    language: str
    # Empty unless the buyer asked for text messages.
    sms_phone: str
    # For reading: address, lines, amounts, tracking and `page_url`.
    order: Order


def find_buyer(number: str) -> Buyer | None:
    """The buyer of this order, or None once they have been erased."""
    order = next(iter(rows.select(Order, "WHERE number = %s", number)), None)
    if order is None or order.erased_at:
        return None
    return Buyer(order.name, order.email, order.language, order.phone if order.sms else "", order)
