"""Currency, card payments, checkout limits and the shop's housekeeping."""

from babel.numbers import is_currency
from django.core.exceptions import ImproperlyConfigured

from .base import CELERY_BEAT_SCHEDULE, SANDBOX, WEB_THREADS, env

# ISO 4217. Prices are stored in its minor units, so choose it before importing books.
CURRENCY = env.str("CURRENCY", "").strip().upper() or "EUR"
if not is_currency(CURRENCY):
    raise ImproperlyConfigured(f"CURRENCY must be a code such as EUR or TRY, not {CURRENCY}.")

# Checkouts per client per minute. Too low refuses buyers who share an office or mobile network;
# too high helps card testers. 0 turns off every per-client and per-address limit.
CHECKOUT_RATE_LIMIT = int(env.str("CHECKOUT_RATE_LIMIT", "") or 60)

# How many of one web process's threads may wait on the payment provider.
PROVIDER_THREADS = max(1, WEB_THREADS // 2)

# The smallest total, in minor units, that may be paid by card. Stripe refuses about 0.50 EUR.
CARD_MINIMUM = int(env.str("CARD_MINIMUM", "") or 50)

# The name of the URL pattern, taking an order's token, of the buyer's private page.
ORDER_PAGE = "storefront:order"

if SANDBOX:
    from bookstore.sandbox import provider as _provider

    # Real keys in the environment are ignored, so a local shop can never move real money.
    STRIPE_API_URL = env.str("SANDBOX_PAYMENTS_URL", "")
    STRIPE_SECRET_KEY = _provider.SECRET_KEY if STRIPE_API_URL else ""
    STRIPE_PUBLISHABLE_KEY = ""
    STRIPE_WEBHOOK_SECRET = _provider.WEBHOOK_SECRET
else:
    STRIPE_API_URL = "https://api.stripe.com"
    STRIPE_SECRET_KEY = env.str("STRIPE_SECRET_KEY", "")
    STRIPE_PUBLISHABLE_KEY = env.str("STRIPE_PUBLISHABLE_KEY", "")
    STRIPE_WEBHOOK_SECRET = env.str("STRIPE_WEBHOOK_SECRET", "")
    _stripe_keys = (STRIPE_SECRET_KEY, STRIPE_PUBLISHABLE_KEY, STRIPE_WEBHOOK_SECRET)
    if any(_stripe_keys) and not all(_stripe_keys):
        raise ImproperlyConfigured(
            "Set all of STRIPE_SECRET_KEY, STRIPE_PUBLISHABLE_KEY and STRIPE_WEBHOOK_SECRET, "
            "or none of them to open without card payments."
        )

# A run that no worker took before the next is due is dropped, so that none pile up.
CELERY_BEAT_SCHEDULE.update(
    {
        task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
        for task, seconds in {
            "orders.lapse_holds": 300,
            "orders.prune_limits": 3600,
            "payments.sweep": 60,
            "payments.check_refunds": 3600,
        }.items()
    }
)
