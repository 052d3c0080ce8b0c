"""The shop's accounts with card providers, and which of them takes new payments."""

from django.core.exceptions import ImproperlyConfigured

from .base import SANDBOX, WEB_THREADS, env

# Each provider in ordering/payments/providers, and its variables: STRIPE_SECRET_KEY and so on.
_VARIABLES = {
    "stripe": ("SECRET_KEY", "PUBLISHABLE_KEY", "WEBHOOK_SECRET"),
    "iyzico": ("API_KEY", "SECRET_KEY"),
}


def _account(provider: str) -> dict[str, str]:
    variables = {name: f"{provider.upper()}_{name}" for name in _VARIABLES[provider]}
    account = {name: env.str(variable, "").strip() for name, variable in variables.items()}
    if any(account.values()) and not all(account.values()):
        raise ImproperlyConfigured(f"Set all of {', '.join(variables.values())}, or none of them.")
    return account if all(account.values()) else {}


_chosen = env.str("CARD_PROVIDER", "").strip().lower()
if _chosen and _chosen not in _VARIABLES:
    raise ImproperlyConfigured(f"CARD_PROVIDER must be one of: {', '.join(_VARIABLES)}.")

PAYMENT_ACCOUNTS: dict[str, dict[str, str]]
if SANDBOX:
    from bookstore.sandbox import provider as _stand_ins

    # Real keys in the environment are ignored, so a local shop can never move real money.
    _urls = {name: env.str(f"SANDBOX_{name.upper()}_URL", "") for name in _VARIABLES}
    if _url := env.str("SANDBOX_PAYMENTS_URL", ""):
        _chosen = _chosen or _stand_ins.DEFAULT
        _urls[_chosen] = _urls[_chosen] or _url
    PAYMENT_ACCOUNTS = {
        name: _stand_ins.account(name, url) if url else {} for name, url in _urls.items()
    }
else:
    PAYMENT_ACCOUNTS = {provider: _account(provider) for provider in _VARIABLES}
    if _chosen and not PAYMENT_ACCOUNTS[_chosen]:
        raise ImproperlyConfigured(f"CARD_PROVIDER is {_chosen}, whose keys are not set.")

_candidates = [name for name, keys in PAYMENT_ACCOUNTS.items() if keys and _chosen in ("", name)]
if len(_candidates) > 1:
    raise ImproperlyConfigured(
        f"Set CARD_PROVIDER to the one that takes new payments: {' or '.join(_candidates)}."
    )
# Empty if the shop takes no cards.
CARD_PROVIDER = next(iter(_candidates), "")

# How many of one web process's threads may wait on a payment provider.
PROVIDER_THREADS = max(1, WEB_THREADS // 2)

# The smallest total, in minor units, that may be paid by card. Stripe refuses about 0.50 EUR.
CARD_MINIMUM = int(env.str("CARD_MINIMUM", "") or 50)

# The name of the URL pattern, taking an order's token, to which a provider sends the buyer back.
PAYMENT_RETURN_PAGE = "storefront:back_from_paying"
