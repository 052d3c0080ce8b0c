"""What ordering publishes, and what it hears from a warehouse.

No message of ours holds personal data, so the log can be kept and replayed after a buyer is erased.
A consumer that needs the buyer calls `ordering.orders.buyers.find_buyer`. Amounts are minor units.
"""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

import outbox

# Topics read order.<step>.<delivery>.<value>, such as order.confirmed.express.high.
ROUTE = ("delivery", "value")
NO_CONTROLS = r"^[^\x00-\x1f]*$"


class Line(BaseModel):
    model_config = ConfigDict(frozen=True)

    sku: str
    quantity: int
    unit_price: int


class OrderEvent(outbox.Event):
    """What every step of an order says. Its key is the order's number."""

    number: str
    delivery: Literal["pickup", "standard", "express"]
    value: Literal["normal", "high"]
    payment_method: Literal["card", "on_pickup", "bank_transfer", "cash_on_delivery"]
    total: int
    currency: str


class OrderPlaced(OrderEvent, type="order.placed", version=1, route_by=ROUTE):
    """Checkout saved the order and holds its books. Payment may still fail."""

    lines: list[Line]


class OrderAwaitingTransfer(OrderEvent, type="order.awaiting_transfer", version=1, route_by=ROUTE):
    """The books are held until the buyer's bank transfer arrives or the hold lapses."""


class OrderActionRequired(OrderEvent, type="order.action_required", version=1, route_by=ROUTE):
    """The bank wants 3-D Secure. Unless `buyer_present`, the buyer has yet to be told."""

    buyer_present: bool


class OrderConfirmed(
    OrderEvent, type="order.confirmed", version=1, route_by=ROUTE, keep=outbox.FOREVER
):
    """The order is paid, or will be paid on pickup or on delivery, and can be packed.

    A `preorder` can be packed only after its `order.copies_arrived`.
    """

    lines: list[Line]
    tax: int
    preorder: bool = False


class OrderRescheduled(OrderEvent, type="order.rescheduled", version=1, route_by=ROUTE):
    """The release date of a book that this pre-order waits for has changed."""


class OrderCopiesArrived(OrderEvent, type="order.copies_arrived", version=1, route_by=ROUTE):
    """The last copies that a confirmed pre-order waited for have come, and it can be packed."""


class OrderLinesDropped(OrderEvent, type="order.lines_dropped", version=1, route_by=ROUTE):
    """These copies will not be delivered. Unless the order was `paid`, `total` has fallen."""

    lines: list[Line]
    paid: bool


class OrderCorrected(OrderEvent, type="order.corrected", version=1, route_by=ROUTE):
    """Staff changed these `parts` of the order. Whoever copied them must read them again."""

    parts: list[Literal["address", "email", "phone", "tracking"]]


class OrderReturnDeclared(OrderEvent, type="order.return_declared", version=1, route_by=ROUTE):
    """The buyer withdrew from the purchase of these copies. Staff decide about the refund."""

    lines: list[Line]


class OrderDisputed(OrderEvent, type="order.disputed", version=1, route_by=ROUTE):
    """The buyer's bank disputes the payment. Ship nothing until `order.dispute_won`."""


class OrderDisputeWon(OrderEvent, type="order.dispute_won", version=1, route_by=ROUTE):
    """The payment stands, so a dispute no longer holds the order."""


class OrderPacked(OrderEvent, type="order.packed", version=1, route_by=ROUTE):
    """The parcel is ready for the carrier or, for pickup, for the buyer."""


class OrderShipped(OrderEvent, type="order.shipped", version=1, route_by=ROUTE):
    """The carrier has the parcel. Tracking details lead to a person, so they stay on the order."""


class OrderCollected(OrderEvent, type="order.collected", version=1, route_by=ROUTE):
    """The buyer took the books from the shop, paying for them if that was still due."""


class OrderCashReceived(OrderEvent, type="order.cash_received", version=1, route_by=ROUTE):
    """The carrier has paid the shop the cash that it collected on delivery."""


class OrderCancelled(
    OrderEvent, type="order.cancelled", version=1, route_by=ROUTE, keep=outbox.FOREVER
):
    """The order ended without delivery. If it was `paid`, a refund follows or has been made.

    With `buyer_present`, checkout itself gave the buyer this answer.
    """

    reason: Literal[
        "declined",
        "payment_expired",
        "lapsed",
        "replaced",
        "buyer",
        "staff",
        "refunded",
        "returned",
        "sold_out",
    ]
    buyer_present: bool
    was_confirmed: bool
    paid: bool


class OrderPaidLate(OrderEvent, type="order.paid_late", version=1, route_by=ROUTE):
    """The money arrived after the order was cancelled. It stays cancelled, and a refund follows."""


class OrderRefunded(
    OrderEvent, type="order.refunded", version=1, route_by=ROUTE, keep=outbox.FOREVER
):
    """`amount`, which includes `tax`, went back to the buyer."""

    amount: int
    tax: int
    was_confirmed: bool


class OrderRefundFailed(
    OrderEvent, type="order.refund_failed", version=1, route_by=ROUTE, keep=outbox.FOREVER
):
    """A refund did not reach the buyer. With `reverses`, it had been announced as made."""

    amount: int
    reverses: bool
    was_confirmed: bool


class JournalEntryAdded(outbox.Event, type="journal.entry_added", version=1):
    """The journal has a new entry for this order: a sale, or something that corrects one."""

    number: str
    entry_id: int
    kind: Literal["sale", "refund", "cancellation", "chargeback", "reversal"]


class InvoiceIssued(outbox.Event, type="invoice.issued", version=1):
    """The order has a new invoice or, if `amount` is negative, a credit note."""

    number: str
    document_id: int
    document_number: str
    amount: int
    currency: str


class StockLow(outbox.Event, type="stock.low", version=1):
    """A sale left a book at or under the shop's low-stock level."""

    sku: str
    title: str
    available: int


class ListLowStock(outbox.Command, type="stock.list_low", version=1):
    """Email staff the books that have run low since the last list. It falls due in the morning."""


class BuyerErased(outbox.Event, type="buyer.erased", version=1):
    """The buyer of these orders was erased. Whoever copied their details must delete them."""

    numbers: list[str]


class ReconcilePayment(outbox.Command, type="payment.reconcile", version=1):
    """Carry an order's card payment on until the provider has said how it ended."""

    number: str


class ReadProviderNotice(outbox.Command, type="payment.read_notice", version=1):
    """A webhook said that something changed: ask the provider for its present state."""

    notice_id: str
    intent_id: str
    about: Literal["payment", "refund"]


class SendRefund(outbox.Command, type="payment.send_refund", version=1):
    """Have the provider make a refund that is recorded as pending."""

    refund_id: int


class CheckRefunds(outbox.Command, type="payment.check_refunds", version=1):
    """Compare the provider's recent refunds with ours, in case a webhook was lost."""


class StockReceived(outbox.Event, type="warehouse.stock_received", version=1):
    """From a warehouse: copies of a book have come in."""

    sku: str = Field(max_length=100, pattern=NO_CONTROLS)
    quantity: int = Field(gt=0)


class ParcelShipped(outbox.Event, type="warehouse.parcel_shipped", version=1):
    """From a warehouse: the carrier has an order's parcel.

    It alone holds something that leads to a person, so erasing a buyer blanks its tracking details.
    """

    number: str = Field(max_length=100, pattern=NO_CONTROLS)
    carrier: str = Field(max_length=100, pattern=NO_CONTROLS)
    tracking_number: str = Field(max_length=100, pattern=NO_CONTROLS)
