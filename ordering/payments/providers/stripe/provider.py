"""The shop's requests to Stripe."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, TypeVar

import stripe
from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import gettext_lazy as _

import outbox
from ordering.payments.providers.interface import (
    CALL_TIMEOUT,
    NO_ANSWER,
    Provider,
    RequestRejected,
)
from ordering.payments.providers.records import (
    UNKNOWN_TOKEN,
    Buyer,
    CardForm,
    Charge,
    Finding,
    Intent,
    Notice,
    ProviderDispute,
    ProviderRefund,
    Sale,
    State,
)
from ordering.payments.providers.stripe import reading
from ordering.payments.providers.stripe.reading import (
    ReplayedRejection,
    SpentKey,
    UnknownToken,
    stripe_amount,
)

T = TypeVar("T")

EVENTS = (
    *("payment_intent.succeeded", "payment_intent.payment_failed"),
    *("payment_intent.canceled", "payment_intent.requires_action"),
    *("refund.created", "refund.updated", "refund.failed"),
    *("charge.dispute.created", "charge.dispute.updated", "charge.dispute.closed"),
)

# The hosts that docs.stripe.com/security/guide lists for Stripe.js and for Link.
SCRIPTS, LINK = (
    "https://js.stripe.com https://*.js.stripe.com",
    "https://link.com https://*.link.com",
)
POLICY = (
    f"script-src 'self' {SCRIPTS}; connect-src 'self' https://api.stripe.com {LINK}; "
    f"frame-src {SCRIPTS} https://hooks.stripe.com {LINK}; img-src 'self' https://*.link.com"
)

# What the local shop offers in place of Stripe.js.
TEST_CARDS = {
    "pm_card_visa": _("A card that pays"),
    "pm_card_visa_chargeDeclined": _("A card that is declined"),
    "pm_card_threeDSecure2Required": _("A card that needs 3-D Secure"),
    "pm_sandbox_slow": _("A bank that answers late"),
    "pm_sandbox_lost": _("A bank whose answer is lost"),
}


class Stripe(Provider):
    name, title = "stripe", "Stripe"
    circuit = outbox.Circuit("stripe")
    # A live account may make 100 requests a second, and 25 to any one endpoint
    # (docs.stripe.com/rate-limits). A message makes about two, to different endpoints, which
    # leaves a third to checkout. 60 in flight keep the rate up while a payment takes 4 s.
    pace = {"reconcile": ("15/s", 60), "webhooks": ("10/s", 10), "refunds": ("5/s", 5)}
    needs_token = True
    idempotent_refunds = True

    @property
    def api(self) -> Any:
        url = self.account.get("API_URL", stripe.DEFAULT_API_BASE)
        return _client(self.account.get("SECRET_KEY", ""), url).v1

    def check_settings(self) -> None:
        secret = re.match(r"[sr]k_(live|test)_", self.account["SECRET_KEY"])
        if not secret:
            raise ImproperlyConfigured("STRIPE_SECRET_KEY must begin with sk_live_ or sk_test_.")
        for name, start in (("PUBLISHABLE_KEY", f"pk_{secret[1]}_"), ("WEBHOOK_SECRET", "whsec_")):
            if not self.account.get(name, start).startswith(start):
                raise ImproperlyConfigured(
                    f"STRIPE_{name} must begin with {start} to go with STRIPE_SECRET_KEY."
                )

    def check_account(self, webhook_url: str) -> Iterator[Finding]:
        try:
            account = self._ask(self.api.accounts.retrieve_current)
            if "_test_" in self.account["SECRET_KEY"]:
                yield Finding("keys", True, "Stripe accepts them. They are test keys.")
            elif account.charges_enabled:
                yield Finding("keys", True, "Stripe accepts them, and the account is live.")
            else:
                yield Finding("keys", False, "Activate the account in Stripe's dashboard.")
            endpoints = list(self._pages(self.api.webhook_endpoints.list))
        except NO_ANSWER as error:
            yield Finding("keys", False, f"They could not be checked: {error}.")
            return
        ours = [e for e in endpoints if e.url == webhook_url and e.status == "enabled"]
        heard = {event for endpoint in ours for event in endpoint.enabled_events}
        if "*" not in heard and (missing := ", ".join(e for e in EVENTS if e not in heard)):
            yield Finding("webhook", False, f"Have Stripe send these to {webhook_url}: {missing}.")
        else:
            yield Finding("webhook", True, "Stripe sends every event that the shop needs.")

    def card_form(self, totals: Mapping[str, int], currency: str) -> CardForm:
        if "PUBLISHABLE_KEY" not in self.account:
            return CardForm("payments/stripe_test_cards.html", TEST_CARDS)
        options = {
            "key": self.account["PUBLISHABLE_KEY"],
            "currency": currency.lower(),
            "amounts": {kind: stripe_amount(total, currency) for kind, total in totals.items()},
        }
        # Link and Google Pay open a window, which Django's default policy cuts off from the page.
        headers = {"Cross-Origin-Opener-Policy": "same-origin-allow-popups"}
        return CardForm("payments/stripe.html", options, POLICY, headers)

    def open(self, sale: Sale, buyer: Buyer) -> Intent:
        params = {
            "amount": stripe_amount(sale.amount, sale.currency),
            "currency": sale.currency.lower(),
            "allowed_payment_method_types": ["card"],
            "description": f"Order {sale.number}",
            "metadata": {"order": sale.number},
        }
        create = functools.partial(self._ask, self.api.payment_intents.create, params)
        try:
            # A restored database may have lost the id of a payment that went on to be paid.
            return reading.intent(create(_once(f"{sale.reference}-create")))
        except (SpentKey, ReplayedRejection):
            return reading.intent(create())  # A stray payment is never confirmed.

    def proceed(self, sale: Sale, intent: Intent) -> Intent:
        if intent.state is not State.UNCONFIRMED:
            return intent
        kind = "confirmation_token" if sale.token.startswith("ctoken_") else "payment_method"
        # A confirmation token asks for 3-D Secure in Stripe.js, which gives no page to go to.
        params = {kind: sale.token, "return_url": sale.return_url, "use_stripe_sdk": False}
        confirm = functools.partial(self._ask, self.api.payment_intents.confirm, sale.id, params)
        try:
            try:
                return reading.intent(confirm(_once(f"{sale.reference}-confirm")))
            except (SpentKey, ReplayedRejection):
                # That try is over. Stripe lets a payment succeed only once, under whatever key.
                if (intent := self.retrieve(sale)).state is not State.UNCONFIRMED:
                    return intent
                return reading.intent(confirm())
        except RequestRejected as refusal:
            # A decline, or any other end, shows on the payment.
            if (intent := self.retrieve(sale)).state is not State.UNCONFIRMED:
                return intent
            if isinstance(refusal, UnknownToken) and self._keys_match(sale):
                return Intent(sale.id, State.DECLINED, UNKNOWN_TOKEN, still_payable=True)
            raise

    def _keys_match(self, sale: Sale) -> bool:
        """Stripe shows a payment to the publishable key of its own account, and to no other."""
        if not (key := self.account.get("PUBLISHABLE_KEY")):
            return True
        retrieve = self.api.payment_intents.retrieve
        params = {"client_secret": self._ask(retrieve, sale.id).client_secret}

        def is_shown() -> bool:
            with suppress(stripe.InvalidRequestError, stripe.AuthenticationError):
                return retrieve(sale.id, params, {"api_key": key}) is not None
            return False

        return self._ask(is_shown)

    def retrieve(self, sale: Sale) -> Intent:
        return reading.intent(self._ask(self.api.payment_intents.retrieve, sale.id))

    def cancel(self, sale: Sale) -> Intent:
        with suppress(RequestRejected):
            return reading.intent(self._ask(self.api.payment_intents.cancel, sale.id))
        return self.retrieve(sale)

    def refund(self, sale: Sale, *, amount: int, key: str) -> ProviderRefund:
        params = {
            "payment_intent": sale.id,
            "amount": stripe_amount(amount, sale.currency),
            "metadata": {"refund": key},
        }
        try:
            return reading.refund(self._ask(self.api.refunds.create, params, _once(key)))
        except SpentKey:
            live = [refund for refund in self.refunds_of(sale) if refund.state != "failed"]
            # Stripe may yet complete a request that it answered with 500. So a new key is safe
            # only if the payment has no room for this refund twice.
            room = sale.amount - sum(refund.amount for refund in live)
            if any(refund.key == key for refund in live) or 2 * amount <= room:
                raise
        return reading.refund(self._ask(self.api.refunds.create, params))

    def refunds_of(self, sale: Sale) -> list[ProviderRefund]:
        newest_first = self._pages(self.api.refunds.list, payment_intent=sale.id)
        return [*map(reading.refund, newest_first)][::-1]

    def disputes_of(self, sale: Sale) -> list[ProviderDispute]:
        return [*map(reading.dispute, self._pages(self.api.disputes.list, payment_intent=sale.id))]

    def charges_since(self, since: datetime) -> Iterator[Charge]:
        intents = self._since(self.api.payment_intents.list, since)
        return (reading.charge(intent) for intent in intents if intent.status == "succeeded")

    def refunds_since(self, since: datetime) -> Iterator[ProviderRefund]:
        return map(reading.refund, self._since(self.api.refunds.list, since))

    def disputes_since(self, since: datetime) -> Iterator[ProviderDispute]:
        return map(reading.dispute, self._since(self.api.disputes.list, since))

    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> Notice:
        """Only a body that Stripe signed in the last five minutes will do."""
        secret, signature = self.account.get("WEBHOOK_SECRET"), headers.get("Stripe-Signature", "")
        # Anyone can sign with an empty secret, and the SDK cannot compare a non-ASCII signature.
        if not secret or not signature.isascii():
            raise RequestRejected("bad_signature")
        try:
            fresh = stripe.Webhook.DEFAULT_TOLERANCE
            stripe.WebhookSignature.verify_header(body, signature, secret, tolerance=fresh)
        except (ValueError, stripe.SignatureVerificationError):
            raise RequestRejected("bad_signature") from None
        return reading.notice(body)

    def _since(self, method: Callable[..., Any], since: datetime) -> Iterator[Any]:
        return self._pages(method, created={"gte": int(since.timestamp())})

    def _pages(self, method: Callable[..., Any], **filters: Any) -> Iterator[Any]:
        params = {**filters, "limit": 100}
        while True:
            page = self._ask(method, params)
            yield from page.data
            if not page.has_more:
                return
            params = {**params, "starting_after": page.data[-1].id}

    def _ask(self, method: Callable[..., T], *args: Any) -> T:
        def request() -> T:
            try:
                return method(*args)
            except stripe.StripeError as error:
                failure = reading.failure(error)
            # Raised out here, so that no traceback shows Stripe's own text.
            raise failure

        return self.call(request)


@functools.cache
def _client(secret_key: str, url: str) -> stripe.StripeClient:
    stripe.enable_telemetry = False
    return stripe.StripeClient(
        secret_key,
        base_addresses={"api": url},
        max_network_retries=0,
        http_client=stripe.RequestsClient(timeout=CALL_TIMEOUT),
    )


def _once(key: str) -> dict[str, str]:
    return {"idempotency_key": key}
