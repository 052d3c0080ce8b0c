"""Payment intents and refunds, moving through the states that Stripe documents."""

import secrets
import time
from dataclasses import dataclass

from bookstore.sandbox.provider.params import Rejected, required, whole_number
from bookstore.sandbox.provider.store import Json, Store

DECLINED = "pm_card_visa_chargeDeclined"
THREE_D_SECURE = "pm_card_threeDSecure2Required"
SLOW = "pm_sandbox_slow"
LOST = "pm_sandbox_lost"
CARDS = ("pm_card_visa", DECLINED, THREE_D_SECURE, SLOW, LOST)

SLOW_SECONDS = 8
MINIMUM = 50
OPEN = ("requires_payment_method", "requires_confirmation", "requires_action")


@dataclass
class Mood:
    """The faults that are switched on. A restart switches them off."""

    # Seconds to wait before acting on each API call.
    delay: float = 0
    # Answer every API call with 503.
    down: bool = False
    # Send no webhooks.
    forgetful: bool = False
    # The next call of this name, such as "confirm", does its work and then answers 500.
    error_after: str = ""
    # The same, without doing its work.
    error_before: str = ""
    # The status of new refunds: succeeded, pending or failed.
    refunds: str = "succeeded"


class Payments:
    def __init__(self, store: Store, mood: Mood, url: str) -> None:
        self.store, self.mood, self.url = store, mood, url

    def create(self, params: Json) -> Json:
        amount = whole_number(required(params, "amount"))
        if amount < MINIMUM:
            raise Rejected("amount_too_small", f"Amount must be at least {MINIMUM}.")
        intent = _new("pi", "payment_intent")
        intent |= {
            "amount": amount,
            "currency": required(params, "currency"),
            "description": params.get("description"),
            "metadata": params.get("metadata", {}),
            "client_secret": f"{intent['id']}_secret_{secrets.token_hex(12)}",
            "status": "requires_payment_method",
            "payment_method": None,
            "last_payment_error": None,
            "next_action": None,
        }
        self.store.save(intent)
        return intent

    def retrieve(self, params: Json, id: str) -> Json:
        return self._get("payment_intent", id)

    def confirm(self, params: Json, id: str) -> Json:
        intent = self._open(id)
        card = params.get("confirmation_token") or required(params, "payment_method")
        card = card.removeprefix("ctoken_")
        if card not in CARDS:
            raise Rejected("resource_missing", "No such PaymentMethod.")
        intent |= {"payment_method": card, "last_payment_error": None}
        if card == DECLINED:
            error = self._decline(intent, code="card_declined", decline_code="generic_decline")
            return {"error": {**error, "payment_intent": intent}}
        if card == THREE_D_SECURE:
            page = f"{self.url}/3ds/{id}?payment_intent_client_secret={intent['client_secret']}"
            redirect = {"url": page, "return_url": required(params, "return_url")}
            # Not a field of Stripe's: our page needs it after `next_action` has been cleared.
            intent["return_url"] = redirect["return_url"]
            intent["next_action"] = {"type": "redirect_to_url", "redirect_to_url": redirect}
            return self._move(intent, "requires_action")
        return self._move(intent, "succeeded")

    def authenticate(self, id: str, *, passed: bool) -> None:
        """The buyer's answer on the 3-D Secure page. It does nothing once the payment has ended."""
        intent = self._get("payment_intent", id)
        if intent["status"] != "requires_action":
            return
        if passed:
            self._move(intent, "succeeded")
        else:
            self._decline(intent, code="payment_intent_authentication_failure")

    def cancel(self, params: Json, id: str) -> Json:
        return self._move(self._open(id), "canceled")

    def list_intents(self, params: Json) -> Json:
        return _page(self.store.find("payment_intent"), params)

    def refund(self, params: Json) -> Json:
        intent = self._get("payment_intent", required(params, "payment_intent"))
        if intent["status"] != "succeeded":
            raise Rejected("charge_not_refundable", "This PaymentIntent has no successful charge.")
        left = intent["amount"] - self._refunded(intent, "succeeded", "pending")
        if not left:
            raise Rejected("charge_already_refunded", "The charge has already been refunded.")
        amount = whole_number(params.get("amount", str(left)))
        if not 0 < amount <= left:
            raise Rejected("amount_too_large", "The amount is not within the unrefunded amount.")
        refund = _new("re", "refund") | {
            "amount": amount,
            "currency": intent["currency"],
            "payment_intent": intent["id"],
            "metadata": params.get("metadata", {}),
        }
        return self._settle(refund, self.mood.refunds, "refund.created")

    def settle_refund(self, id: str, status: str) -> Json:
        event = "refund.failed" if status == "failed" else "refund.updated"
        return self._settle(self._get("refund", id), status, event)

    def list_refunds(self, params: Json) -> Json:
        where = {"parent": params["payment_intent"]} if "payment_intent" in params else {}
        return _page(self.store.find("refund", **where), params)

    def ledger(self) -> list[Json]:
        return [
            {
                "order": intent["metadata"].get("order"),
                "amount": intent["amount"],
                "refunded": self._refunded(intent, "succeeded"),
            }
            for intent in self.store.find("payment_intent")
            if intent["status"] == "succeeded"
        ]

    def _refunded(self, intent: Json, *statuses: str) -> int:
        refunds = self.store.find("refund", parent=intent["id"])
        return sum(refund["amount"] for refund in refunds if refund["status"] in statuses)

    def _get(self, kind: str, id: str) -> Json:
        for thing in self.store.find(kind, id=id):
            return thing
        raise Rejected("resource_missing", f"No such {kind}: '{id}'", 404)

    def _open(self, id: str) -> Json:
        intent = self._get("payment_intent", id)
        if intent["status"] not in OPEN:
            message = f"This PaymentIntent has a status of {intent['status']}."
            raise Rejected("payment_intent_unexpected_state", message)
        return intent

    def _decline(self, intent: Json, **codes: str) -> Json:
        error = {"type": "card_error", "message": "Your card was declined.", **codes}
        intent["last_payment_error"] = error
        self._move(intent, "requires_payment_method", event="payment_failed")
        return error

    def _move(self, intent: Json, status: str, event: str = "") -> Json:
        intent["status"] = status
        if status != "requires_action":
            intent["next_action"] = None
        self.store.save(intent)
        if intent["payment_method"] != LOST:
            delay = SLOW_SECONDS if intent["payment_method"] == SLOW else 0
            self._tell(f"payment_intent.{event or status}", intent, delay)
        return intent

    def _settle(self, refund: Json, status: str, event: str) -> Json:
        failure = "expired_or_canceled_card" if status == "failed" else None
        refund |= {"status": status, "failure_reason": failure}
        self.store.save(refund)
        self._tell(event, refund)
        return refund

    def _tell(self, kind: str, thing: Json, delay: float = 0) -> None:
        if not self.mood.forgetful:
            event = _new("evt", "event") | {"type": kind, "data": {"object": thing}}
            self.store.queue_webhook(event, time.time() + delay)


def _new(prefix: str, kind: str) -> Json:
    return {"id": f"{prefix}_{secrets.token_hex(12)}", "object": kind, "created": int(time.time())}


def _page(things: list[Json], params: Json) -> Json:
    since = whole_number(params.get("created", {}).get("gte", "0"))
    found = [thing for thing in reversed(things) if thing["created"] >= since]
    ids = [thing["id"] for thing in found]
    start = ids.index(params["starting_after"]) + 1 if params.get("starting_after") in ids else 0
    end = start + whole_number(params.get("limit", "10"))
    return {"object": "list", "data": found[start:end], "has_more": end < len(found)}
