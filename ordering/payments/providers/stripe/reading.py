"""What Stripe's objects, amounts and errors mean in the shop's terms."""

from datetime import UTC, datetime
from typing import Annotated

import stripe
from pydantic import AliasPath, BaseModel, Field, ValidationError

import outbox
from ordering.payments.providers.interface import OutcomeUnknown, PaymentNotFound, RequestRejected
from ordering.payments.providers.records import (
    AUTHENTICATION_FAILED,
    Charge,
    DisputeState,
    Intent,
    Notice,
    ProviderDispute,
    ProviderRefund,
    RefundState,
    State,
)
from ordering.shop.money import decimal_places

# Stripe counts every other currency in hundredths, even ISK and UGX, which have none.
STRIPE_DECIMALS = {
    **dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA"), 0),
    **dict.fromkeys(("PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"), 0),
    **dict.fromkeys(("BHD", "JOD", "KWD", "OMR", "TND"), 3),
}

STATES = {
    "requires_payment_method": State.UNCONFIRMED,
    "requires_confirmation": State.UNCONFIRMED,
    "requires_action": State.ACTION_REQUIRED,
    "succeeded": State.PAID,
    "canceled": State.CANCELLED,
}
REFUND_STATES: dict[str | None, RefundState] = {
    "succeeded": "succeeded",
    "failed": "failed",
    "canceled": "failed",
}
DISPUTE_STATES: dict[str, DisputeState] = {
    **dict.fromkeys(("under_review", "warning_under_review", "appeal_under_review"), "in_review"),
    **dict.fromkeys(("won", "warning_closed", "prevented"), "won"),
    "lost": "lost",
}
# A real card was given to a shop that has test keys. Stripe reports it as the card's error.
TEST_KEYS = "test_mode_live_card"
TOKENS = ("confirmation_token", "payment_method")


class SpentKey(OutcomeUnknown):
    """An earlier request under this key has failed, and Stripe will replay that for a day."""


class ReplayedRejection(RequestRejected):
    """Stripe keeps a refusal under its key too, even after its cause has been mended."""


class UnknownToken(RequestRejected):
    """The card's token was made up, or made with the publishable key of another account."""


def stripe_amount(amount: int, currency: str) -> int:
    """Our minor units as Stripe counts them."""
    return amount * _scale(currency)


def _scale(currency: str) -> int:
    code = currency.upper()
    return int(10 ** (STRIPE_DECIMALS.get(code, 2) - decimal_places(code)))


def failure(error: stripe.StripeError) -> Exception:
    status, kind = error.http_status, type(error).__name__
    # The SDK leaves `error.code` empty on a 429, and a card's own code is the more exact.
    code = getattr(error.error, "decline_code", None) or getattr(error.error, "code", None)
    if status is None:
        return outbox.ProviderDown("Stripe could not be reached")
    if status == 409 or code == "lock_timeout":
        return OutcomeUnknown("Stripe is still working on this payment")
    if isinstance(error, stripe.IdempotencyError):
        return SpentKey("Stripe knows this idempotency key from another request")
    if status >= 500 and _replayed(error):
        return SpentKey(f"Stripe replayed a {status}")
    if isinstance(error, stripe.CardError | stripe.InvalidRequestError):
        missing = UnknownToken if getattr(error, "param", None) in TOKENS else PaymentNotFound
        first = missing if code == "resource_missing" else RequestRejected
        return (ReplayedRejection if _replayed(error) else first)(code or "invalid_request")
    if status in (401, 403):
        return outbox.ProviderDown(f"Stripe refuses the shop's STRIPE_SECRET_KEY ({code or kind})")
    # Stripe's rate limit is an outage too: no order is to blame.
    return outbox.ProviderDown(f"Stripe answered {status} ({kind})")


def _replayed(error: stripe.StripeError) -> bool:
    return bool((error.headers or {}).get("Idempotent-Replayed"))


def intent(found: stripe.PaymentIntent) -> Intent:
    state = STATES.get(found.status, State.PROCESSING)
    # Stripe has no failed status: a declined payment asks for a payment method again.
    if state is State.UNCONFIRMED and (code := _decline_code(found.last_payment_error)):
        return Intent(found.id, State.DECLINED, code, still_payable=True)
    redirect = getattr(found.next_action, "redirect_to_url", None)
    return Intent(found.id, state, action_url=redirect.url if redirect else "")


def _decline_code(error: stripe.PaymentIntent.LastPaymentError | None) -> str:
    """Empty unless the last try failed at the buyer's card or bank."""
    code = getattr(error, "decline_code", None) or getattr(error, "code", None)
    if code == "payment_intent_authentication_failure":
        return AUTHENTICATION_FAILED
    if error and error.type == "card_error" and code != TEST_KEYS:
        return code or "declined"
    return ""


def charge(paid: stripe.PaymentIntent) -> Charge:
    return Charge(
        intent_id=paid.id,
        number=getattr(paid.metadata, "order", ""),
        amount=paid.amount // _scale(paid.currency),
        currency=paid.currency.upper(),
        created=datetime.fromtimestamp(paid.created, UTC),
    )


def refund(found: stripe.Refund) -> ProviderRefund:
    return ProviderRefund(
        id=found.id,
        intent_id=str(found.payment_intent or ""),
        key=getattr(found.metadata, "refund", ""),
        amount=found.amount // _scale(found.currency),
        state=REFUND_STATES.get(found.status, "pending"),
        failure=getattr(found, "failure_reason", None) or "",
    )


def dispute(found: stripe.Dispute) -> ProviderDispute:
    due_by = found.evidence_details.due_by
    return ProviderDispute(
        id=found.id,
        intent_id=str(found.payment_intent or ""),
        amount=found.amount // _scale(found.currency),
        state=DISPUTE_STATES.get(found.status, "open"),
        reason=found.reason,
        # It is 0 if the bank accepts no answer.
        respond_by=datetime.fromtimestamp(due_by, UTC) if due_by else None,
        refundable=found.is_charge_refundable,
    )


Id = Annotated[str, Field(pattern=r"^[!-~]{1,255}$")]


class Event(BaseModel):
    """As much of a webhook as the shop reads."""

    id: Id
    type: str
    subject: Id | None = Field(None, validation_alias=AliasPath("data", "object", "id"))
    payment: Id | None = Field(None, validation_alias=AliasPath("data", "object", "payment_intent"))


def notice(body: bytes) -> Notice:
    try:
        event = Event.model_validate_json(body)
    except ValidationError:
        raise RequestRejected("not_a_webhook") from None
    if event.type.startswith("payment_intent."):
        return Notice(event.id, event.subject or "")
    return Notice(event.id, event.payment or "", "refund")
