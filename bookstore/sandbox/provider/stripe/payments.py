"""Payment intents, refunds and disputes, moving through the states that Stripe documents."""

import secrets
import time
from dataclasses import dataclass
from itertools import islice

from bookstore.sandbox.provider.server import Mood
from bookstore.sandbox.provider.store import Json, Store
from bookstore.sandbox.provider.stripe.params import Rejected, required, whole_number

# Those that begin with pm_card are Stripe's own (/testing).
DECLINED = "pm_card_visa_chargeDeclined"
THREE_D_SECURE = "pm_card_threeDSecure2Required"
DISPUTED = "pm_card_createDispute"
SLOW = "pm_sandbox_slow"
LOST = "pm_sandbox_lost"
REAL = "pm_sandbox_real_card"
CARDS = ("pm_card_visa", DECLINED, THREE_D_SECURE, DISPUTED, SLOW, LOST, REAL)
# /declines/codes: a real card in test mode is reported as any other decline is.
DECLINES = {DECLINED: "generic_decline", REAL: "test_mode_live_card"}

SLOW_SECONDS = 8
MINIMUM = 50
DAYS_TO_RESPOND = 7
OPEN = ("requires_payment_method", "requires_confirmation", "requires_action")


@dataclass
class StripeMood(Mood):
    # Refuse every confirmation with this code of /error-codes, such as testmode_charges_only.
    account: str = ""
    # Answer every API call with lock_timeout.
    locked: bool = False
    # The status of new refunds: succeeded, pending or failed.
    refunds: str = "succeeded"


class Payments:
    def __init__(self, store: Store, mood: StripeMood, url: str, webhook_url: str) -> None:
        self.store, self.mood, self.url, self.webhook_url = store, mood, url, webhook_url

    def account(self, params: Json) -> Json:
        return {"id": "acct_sandbox", "object": "account", "charges_enabled": not self.mood.account}

    def list_endpoints(self, params: Json) -> Json:
        endpoint = _new("we", "webhook_endpoint")
        endpoint |= {"url": self.webhook_url, "status": "enabled", "enabled_events": ["*"]}
        return {"object": "list", "data": [endpoint] if self.webhook_url else [], "has_more": False}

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
        param = "confirmation_token" if "confirmation_token" in params else "payment_method"
        card = required(params, param).removeprefix("ctoken_")
        if self.mood.account:
            raise Rejected(self.mood.account, "This account cannot make this charge.")
        if card not in CARDS:
            # /api/errors: `param` names the parameter that an error is about.
            raise Rejected("resource_missing", "No such PaymentMethod.", param=param)
        intent |= {"payment_method": card, "last_payment_error": None}
        if card in DECLINES:
            error = self._decline(
                intent, "card_error", "card_declined", decline_code=DECLINES[card]
            )
            return {"error": {**error, "payment_intent": intent}}
        if card == THREE_D_SECURE:
            intent["next_action"] = self._next_action(intent, params)
            return self._move(intent, "requires_action")
        self._move(intent, "succeeded")
        if card == DISPUTED:
            self.dispute(id, "needs_response")
        return intent

    def _next_action(self, intent: Json, params: Json) -> Json:
        # /api/confirmation_tokens/object: on such a token, use_stripe_sdk defaults to true.
        default = "true" if "confirmation_token" in params else "false"
        if params.get("use_stripe_sdk", default) == "true" or "return_url" not in params:
            return {"type": "use_stripe_sdk", "use_stripe_sdk": {}}
        # Not a field of Stripe's: our page needs it after `next_action` has been cleared.
        intent["return_url"] = params["return_url"]
        secret = f"payment_intent_client_secret={intent['client_secret']}"
        redirect = {
            "url": f"{self.url}/3ds/{intent['id']}?{secret}",
            "return_url": params["return_url"],
        }
        return {"type": "redirect_to_url", "redirect_to_url": redirect}

    def authenticate(self, id: str, *, passed: bool) -> None:
        """The buyer's answer on the 3-D Secure page. It does nothing once the payment has ended."""
        intent = self._get("payment_intent", id)
        if intent["status"] != "requires_action":
            return
        if passed:
            self._move(intent, "succeeded")
        else:
            self._decline(intent, "invalid_request_error", "payment_intent_authentication_failure")

    def cancel(self, params: Json, id: str) -> Json:
        return self._move(self._open(id), "canceled")

    def list_intents(self, params: Json) -> Json:
        return self._page("payment_intent", params)

    def refund(self, params: Json) -> Json:
        intent = self._get("payment_intent", required(params, "payment_intent"))
        if intent["status"] != "succeeded":
            raise Rejected("charge_not_refundable", "This PaymentIntent has no successful charge.")
        disputes = self.store.find("dispute", parent=intent["id"])
        if not all(dispute["is_charge_refundable"] for dispute in disputes):
            # /error-codes#charge-disputed
            raise Rejected("charge_disputed", "This charge has been charged back.")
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
        return self._children("refund", params)

    def dispute(self, intent_id: str, status: str) -> Json:
        """The buyer's bank opens a dispute of this payment, or moves its dispute on."""
        intent = self._get("payment_intent", intent_id)
        earlier = self.store.find("dispute", parent=intent_id)
        dispute = earlier[0] if earlier else _new("du", "dispute")
        dispute |= {
            "payment_intent": intent_id,
            "amount": intent["amount"],
            "currency": intent["currency"],
            "reason": "fraudulent",
            "status": status,
            "evidence_details": {"due_by": dispute["created"] + DAYS_TO_RESPOND * 86400},
            # /disputes/how-disputes-work: an inquiry takes no money, and a refund can settle it.
            "is_charge_refundable": status.startswith("warning_") or status == "won",
        }
        self.store.save(dispute, intent_id)
        change = "closed" if status in ("won", "lost", "warning_closed") else "updated"
        self._tell(f"charge.dispute.{change if earlier else 'created'}", dispute)
        for refund in self.store.find("refund", parent=intent_id):
            # /refunds#failed-refunds
            if refund["status"] == "pending" and not dispute["is_charge_refundable"]:
                self._settle(
                    refund, "failed", "refund.failed", "charge_for_pending_refund_disputed"
                )
        return dispute

    def list_disputes(self, params: Json) -> Json:
        return self._children("dispute", params)

    def _children(self, kind: str, params: Json) -> Json:
        where = {"parent": params["payment_intent"]} if "payment_intent" in params else {}
        return self._page(kind, params, **where)

    def _page(self, kind: str, params: Json, **where: str) -> Json:
        since = whole_number(params.get("created", {}).get("gte", "0"))
        limit = whole_number(params.get("limit", "10"))
        things = self.store.newest_first(kind, after=params.get("starting_after", ""), **where)
        found = list(islice((thing for thing in things if thing["created"] >= since), limit + 1))
        return {"object": "list", "data": found[:limit], "has_more": len(found) > limit}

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

    def _decline(self, intent: Json, kind: str, code: str, **more: str) -> Json:
        error = {"type": kind, "code": code, "message": "The payment failed.", **more}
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

    def _settle(
        self, refund: Json, status: str, event: str, failure: str = "expired_or_canceled_card"
    ) -> Json:
        refund |= {"status": status, "failure_reason": failure if status == "failed" else None}
        self.store.save(refund, refund["payment_intent"])
        self._tell(event, refund)
        return refund

    def _tell(self, kind: str, thing: Json, delay: float = 0) -> None:
        if not self.mood.forgetful:
            event: Json = _new("evt", "event") | {"type": kind, "data": {"object": thing}}
            self.store.queue_webhook(event["id"], event, time.time() + delay)


def _new(prefix: str, kind: str) -> Json:
    return {"id": f"{prefix}_{secrets.token_hex(12)}", "object": kind, "created": int(time.time())}
