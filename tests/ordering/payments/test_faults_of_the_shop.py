"""What is wrong with the shop's keys or account is never put down to the buyer's card."""

from datetime import timedelta

import pytest
import time_machine

from bookstore.operations.figures import account_problems
from bookstore.sandbox.provider.stripe import PUBLISHABLE_KEY
from bookstore.sandbox.provider.stripe.payments import REAL
from ordering.checkout.errors import Declined
from ordering.payments.providers import get_provider
from outbox.models import Failure
from tests.support.shop import VISA, counts, make_book, place_order, settle_payments, status

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("provider")]


def told():
    return [problem.summary for problem in account_problems()]


@pytest.mark.parametrize(
    "code", ["testmode_charges_only", "livemode_mismatch", "never_seen_before"]
)
def test_the_order_waits_and_the_operator_is_told_until_the_account_is_mended(provider, code):
    provider.set(account=code)
    order = place_order(token=VISA)
    settle_payments()
    (summary,) = told()
    assert (status(order), code in summary) == ("payment_pending", True)

    provider.calm()
    settle_payments()

    assert (status(order), len(provider.ledger()), told()) == ("confirmed", 1, [])


def test_the_fault_is_over_once_the_payment_reaches_the_buyers_bank(provider):
    provider.set(account="testmode_charges_only")
    order = place_order(token="pm_card_threeDSecure2Required")
    provider.calm()
    settle_payments()
    assert (status(order), told()) == ("action_required", [])


@pytest.mark.parametrize(
    ("token", "code"), [("ctoken_of_another_account", "resource_missing"), (REAL, "test_mode_live")]
)
def test_an_order_that_could_never_be_charged_expires_undeclined_and_the_fault_stays_known(
    settings, token, code
):
    settings.PAYMENT_ACCOUNTS["stripe"]["PUBLISHABLE_KEY"] = "pk_test_of_another_account"
    book = make_book()
    order = place_order(book, token=token)
    settle_payments()
    with time_machine.travel(timedelta(minutes=31)):
        settle_payments()
    assert (status(order), order.cancel_reason, counts(book)) == (
        *("cancelled", "payment_expired"),
        (10, 0),
    )
    assert code in told()[0]


@pytest.mark.parametrize("keys", [{}, {"PUBLISHABLE_KEY": PUBLISHABLE_KEY}])
def test_a_made_up_token_is_declined_and_alarms_nobody(settings, client, keys):
    settings.PAYMENT_ACCOUNTS["stripe"] |= keys
    book = make_book()
    for token in ["pm_made_up", "ctoken_made_up"] * 3:
        with pytest.raises(Declined) as refusal:
            place_order(book, token=token)
    settle_payments()
    assert (counts(book), told()) == ((10, 0), [])
    assert "did not recognise" in client.get(refusal.value.order.page_url).text
    assert place_order(token=VISA).status == "confirmed"


def test_a_revoked_key_is_an_outage_that_names_the_variable(settings):
    settings.PAYMENT_ACCOUNTS["stripe"]["SECRET_KEY"] = "sk_test_revoked"
    order = place_order(token=VISA)
    settle_payments(raise_errors=False)
    assert status(order) == "payment_pending"
    assert "STRIPE_SECRET_KEY" in Failure.objects.first().error


def test_the_installation_check_names_the_events_that_the_webhook_lacks():
    keys, webhook = get_provider("stripe").check_account("https://shop.example/hook")
    assert (keys.ok, webhook.ok, "charge.dispute.created" in webhook.text) == (True, False, True)
