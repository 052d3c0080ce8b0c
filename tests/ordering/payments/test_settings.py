"""What the environment can and cannot make of the payment settings."""

import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from bookstore.settings import base

KEYS = {
    "STRIPE_SECRET_KEY": "sk_test_mine",
    "STRIPE_PUBLISHABLE_KEY": "pk_test_mine",
    "STRIPE_WEBHOOK_SECRET": "whsec_mine",
}
SANDBOX_URL = "http://127.0.0.1:1"


@pytest.fixture
def load(monkeypatch):
    def load(*, sandbox=False, **variables):
        monkeypatch.setattr(base, "SANDBOX", sandbox)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_module("bookstore.settings.shop")

    return load


pytestmark = pytest.mark.filterwarnings("ignore:.*found in sys.modules")


def test_production_cannot_be_pointed_at_the_sandbox(load):
    settings = load(**KEYS, SANDBOX_PAYMENTS_URL=SANDBOX_URL, STRIPE_API_URL=SANDBOX_URL)
    assert settings["STRIPE_API_URL"] == "https://api.stripe.com"


def test_the_sandbox_ignores_real_keys(load):
    settings = load(sandbox=True, **KEYS, SANDBOX_PAYMENTS_URL=SANDBOX_URL)
    assert settings["STRIPE_API_URL"] == SANDBOX_URL
    assert not {settings[name] for name in KEYS} & set(KEYS.values())


@pytest.mark.parametrize("variables", [{**KEYS, "STRIPE_WEBHOOK_SECRET": ""}, {"CURRENCY": "EURO"}])
def test_half_a_stripe_account_or_an_unknown_currency_stops_the_start(load, variables):
    with pytest.raises(ImproperlyConfigured):
        load(**variables)
