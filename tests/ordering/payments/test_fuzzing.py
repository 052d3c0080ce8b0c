"""Whatever is posted as a provider's callback gets a plain answer, and is never believed."""

import hmac
import json
import time
from urllib.parse import urlencode

import pytest
from django.urls import reverse

from ordering import events
from outbox import testing
from outbox.tests.fuzzing import TEXTS, fuzz, mutate, mutate_json
from tests.support.shop import PAYMENT_CONSUMERS, place_order, status
from tests.support.stand_ins.driver import Card

pytestmark = pytest.mark.django_db


@pytest.fixture
def order(each_provider):
    """It waits for its buyer on the provider's page."""
    return place_order(token=each_provider.token(Card.APPROVED), method="card")


def stripe_event(random, intent_id):
    kind, subject = random.choice(
        [
            ("payment_intent.succeeded", {"object": "payment_intent", "id": intent_id}),
            ("refund.updated", {"object": "refund", "id": "re_1", "payment_intent": intent_id}),
        ]
    )
    event = {"id": f"evt_{random.randbytes(8).hex()}", "object": "event", "type": kind}
    return event | {"data": {"object": subject | {"status": "succeeded"}}}


def iyzico_event(random, intent_id):
    event = {"paymentConversationId": intent_id, "status": "SUCCESS", "token": "a-token"}
    return event | {"iyziEventType": "CHECKOUT_FORM_AUTH", "iyziPaymentId": 1}


EVENTS = {"stripe": stripe_event, "iyzico": iyzico_event}


def test_a_damaged_webhook_is_stored_ignored_or_refused(each_provider, order, client, settings):
    name = each_provider.name
    secret = settings.PAYMENT_ACCOUNTS[name].get("WEBHOOK_SECRET", "").encode()

    def make(random):
        body = mutate_json(random, EVENTS[name](random, order.payment.intent_id))
        forged = random.choice(["t={},v1=0", "t=1,v1={}", "{}"]).format(random.choice(TEXTS))
        return body, forged if random.random() < 0.1 else None

    def check(webhook):
        body, forged = webhook
        now = int(time.time())
        signature = hmac.new(secret, f"{now}.".encode() + body, "sha256").hexdigest()
        headers = {"Stripe-Signature": f"t={now},v1={signature}" if forged is None else forged}
        answer = client.post(f"/api/webhooks/{name}", body, "application/json", headers=headers)
        return answer.status_code

    assert fuzz(make, check, quick=100).keys() == {204, 400}
    assert testing.published(events.ReadProviderNotice)
    testing.deliver(only=PAYMENT_CONSUMERS)
    assert status(order) == "action_required"


def test_the_way_back_leads_to_the_order_whatever_it_carries(order, client, settings):
    settings.CHECKOUT_RATE_LIMIT = 0  # so that each visit asks the provider
    back = reverse(settings.PAYMENT_RETURN_PAGE, args=[order.token])
    form = {"token": "a-token", "payment_intent": "pi_1", "redirect_status": "succeeded"}
    bodies = {
        "application/x-www-form-urlencoded": urlencode(form).encode(),
        "application/json": json.dumps(form).encode(),
        "multipart/form-data; boundary=b": (
            b'--b\r\nContent-Disposition: form-data; name="token"\r\n\r\na-token\r\n--b--\r\n'
        ),
    }

    def make(random):
        kind, body = random.choice(list(bodies.items()))
        # It names no charset: with one, Django itself can fail before any view or middleware.
        kind = random.choice([kind.encode(), mutate(random, kind.encode())])
        query = mutate(random, urlencode(form).encode())
        environ = {"CONTENT_TYPE": kind.decode("latin-1"), "QUERY_STRING": query.decode("latin-1")}
        return random.choice(["GET", "POST"]), mutate(random, body), environ

    def check(visit):
        method, body, environ = visit
        answer = client.generic(method, back, body, **environ)
        assert answer.status_code == 400 or order.page_url.endswith(answer.url)
        return answer.status_code

    assert 302 in fuzz(make, check, quick=20)
    assert status(order) == "action_required"
