"""Requests generated from the OpenAPI document get only the answers that it describes."""

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from ordering.orders.models import Order
from tests.support.shop import make_book, order_body

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def schema(settings, shop_settings):
    settings.CHECKOUT_RATE_LIMIT = 0
    return schemathesis.openapi.from_wsgi("/api/openapi.json", get_wsgi_application())


@pytest.mark.parametrize(
    ("method", "path", "mode"),
    [
        ("POST", "/api/orders", "positive"),
        ("POST", "/api/orders", "negative"),
        ("GET", "/api/books", "positive"),
        ("GET", "/api/books", "negative"),
        ("GET", "/api/orders/{token}", "positive"),
    ],
)
def test_no_request_gets_an_undocumented_answer(schema, method, path, mode):
    make_book()

    @seeded
    @given(schema[path][method].as_strategy(schemathesis.GenerationMode(mode)))
    def ask(case):
        # A made-up Host asks another site, and Django refuses it before any route is chosen.
        assume("host" not in map(str.lower, case.headers or ()))
        case.call_and_validate(checks=CHECKS)

    ask()


def test_every_order_that_is_taken_has_the_right_total(schema):
    book = make_book(price=1999, stock=100_000)

    # Generated emails, SKUs and consents never add up to an order, so those are put right.
    @seeded
    @given(schema["/api/orders"]["POST"].as_strategy(), st.integers(1, 50), st.uuids())
    def order(case, quantity, key):
        generated = {name: case.body[name] for name in ("name", "delivery")}
        case.body = order_body(book, quantity=quantity, method="bank_transfer", **generated)
        case.headers["Idempotency-Key"] = str(key)
        response = case.call_and_validate(checks=CHECKS)
        if response.status_code == 201:
            postage = {"pickup": 0, "standard": 490 * (quantity < 3), "express": 1290}
            assert response.json()["total"] == 1999 * quantity + postage[generated["delivery"]]

    order()
    assert Order.objects.count() >= 5
