"""Send each webhook, signed, until the shop has taken it."""

import time

import requests
import stripe

from bookstore.sandbox.provider import WEBHOOK_SECRET
from bookstore.sandbox.provider.store import Store

MOST_TRIES = 50


def send_forever(store: Store, url: str) -> None:
    session = requests.Session()
    # The shop is on loopback, whatever proxy the environment names.
    session.trust_env = False
    while True:
        with store.transaction():
            due = store.due_webhooks()
        for id, body, tries in due:
            done = _send(session, url, body) or tries >= MOST_TRIES
            with store.transaction():
                store.tried_webhook(id, again_at=None if done else time.time() + min(2**tries, 30))
        if not due:
            time.sleep(0.25)


def _send(session: requests.Session, url: str, body: str) -> bool:
    signature = stripe.WebhookSignature.generate_signature_header(body, WEBHOOK_SECRET)
    headers = {"Content-Type": "application/json", "Stripe-Signature": signature}
    try:
        answer = session.post(url, body, headers=headers, timeout=5, allow_redirects=False)
    except requests.RequestException:
        return False
    return 200 <= answer.status_code < 300
