"""What the shop and a payment provider tell each other."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

RefundState = Literal["pending", "succeeded", "failed"]
DisputeState = Literal["open", "in_review", "won", "lost"]

# The `decline_code` of a payment whose buyer refused or failed 3-D Secure.
AUTHENTICATION_FAILED = "authentication_failed"
# That of one whose token stands for no card.
UNKNOWN_TOKEN = "unknown_token"
# That of one which the provider rejected in a fraud review, and itself gives back.
REJECTED_IN_REVIEW = "rejected_in_review"


@dataclass(frozen=True)
class Sale:
    """The shop's record of a card payment."""

    # Unique for ever, which `number` is not: two shops may share an account.
    reference: str
    number: str
    amount: int
    currency: str
    placed_at: datetime
    # Where the provider sends the buyer back, by GET or POST.
    return_url: str = field(repr=False)
    token: str = field(default="", repr=False)
    # From the provider's answers so far. Both are empty in `open`.
    id: str = ""
    details: Mapping[str, Any] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, repr=False)
class Buyer:
    """The address is empty if they collect their books."""

    name: str
    email: str
    phone: str
    language: str
    line1: str
    line2: str
    city: str
    postcode: str
    country: str
    # The shop does not store it, so it is known only while the buyer waits.
    ip: str = ""


class State(enum.Enum):
    # It waits for `Provider.proceed`.
    UNCONFIRMED = enum.auto()
    # It waits for the buyer, at `action_url`.
    ACTION_REQUIRED = enum.auto()
    # It waits for the provider, and cannot be cancelled.
    PROCESSING = enum.auto()
    # The card is charged, but the provider's fraud review may yet undo that. It can take days.
    UNDER_REVIEW = enum.auto()
    PAID = enum.auto()
    DECLINED = enum.auto()
    CANCELLED = enum.auto()


@dataclass(frozen=True)
class Intent:
    """The provider's record of a card payment."""

    id: str
    state: State
    # With ACTION_REQUIRED, it is about the last try on a page that may offer another.
    decline_code: str = ""
    # It may contain a secret: never log it.
    action_url: str = field(default="", repr=False)
    # Declined or cancelled, yet money can still arrive. The shop keeps asking, and refunds it.
    still_payable: bool = False
    # Once the card is charged: in how many parts, and what that adds to the buyer's bill.
    instalments: int = 1
    surcharge: int = 0
    # JSON to be added to `Sale.details`. It outlives the buyer's erasure: nothing personal.
    details: Mapping[str, Any] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Charge:
    intent_id: str
    number: str
    amount: int
    currency: str
    created: datetime


@dataclass(frozen=True)
class ProviderRefund:
    id: str
    intent_id: str
    # Our `Refund.key`; empty for a refund made in the provider's dashboard.
    key: str
    amount: int
    state: RefundState
    failure: str = ""


@dataclass(frozen=True)
class ProviderDispute:
    id: str
    intent_id: str
    amount: int
    state: DisputeState
    reason: str
    respond_by: datetime | None
    # A bank's inquiry takes no money, and a refund may still settle it.
    refundable: bool


@dataclass(frozen=True)
class Notice:
    """A webhook. `intent_id` is empty if it is about no payment."""

    id: str
    intent_id: str
    # "refund" stands for all money that goes back, so for disputes too.
    about: Literal["payment", "refund"] = "payment"


@dataclass(frozen=True)
class Finding:
    """One result of checking an account. If it is not `ok`, `text` says what to do."""

    subject: str
    ok: bool
    text: str


@dataclass(frozen=True)
class CardForm:
    """A provider's part of the checkout page."""

    # Shown when the buyer chooses to pay by card. It gets this object as `card_form`.
    template: str = ""
    context: Mapping[str, Any] = field(default_factory=dict)
    # Directives to add to the page's content security policy, and other headers.
    policy: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
