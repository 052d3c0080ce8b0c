import pytest
from django.forms.models import model_to_dict

from ordering.orders.models import Order
from ordering.shop.models import Shop, Zone
from tests.support.shop import ADDRESS, VISA, make_book, make_shop, order_body
from tests.support.staff import admin_url


@pytest.mark.parametrize(
    ("switch", "delivery", "method", "field"),
    [
        ("pay_by_card", "pickup", "card", "method"),
        ("pay_by_transfer", "pickup", "bank_transfer", "method"),
        ("pay_on_pickup", "pickup", "on_pickup", "method"),
        ("pay_on_delivery", "standard", "cash_on_delivery", "method"),
        ("pickup", "pickup", "bank_transfer", "delivery"),
    ],
)
def test_what_is_switched_off_is_neither_shown_nor_taken(
    shopper, provider, switch, delivery, method, field
):
    book, choice = make_book(), {"delivery": delivery, "method": method}
    radio = f'name="{field}" value="{choice[field]}"'
    make_shop(**{switch: True})
    shopper.add(book)
    page = shopper.get("/checkout/")
    assert radio in page.text

    make_shop(**{switch: False})
    refused = shopper.post("/checkout/", shopper.form(page, **choice, **ADDRESS, token=VISA))
    assert (refused.status_code, list(refused.context["errors"])) == (422, [field])
    assert radio not in refused.text
    body = order_body(book, **choice, token=VISA if method == "card" else None)
    answer = shopper.post("/api/orders", body, "application/json", headers={"Idempotency-Key": "1"})
    assert (answer.status_code, answer.json()["code"]) == (422, "invalid")
    assert not Order.objects.exists()


def test_cash_on_delivery_does_not_go_with_pickup(shopper):
    make_shop(pay_on_delivery=True)
    assert list(shopper.buy(make_book(), method="cash_on_delivery").context["errors"]) == ["method"]


def test_without_pickup_no_page_offers_it_or_its_payment(shopper):
    make_shop(pickup=False)
    shopper.add(make_book())
    assert "pickup from" not in shopper.get("/cart/").text
    form = shopper.get("/checkout/").context
    assert (form["methods"], form["values"]["delivery"]) == (["bank_transfer"], "standard")


@pytest.mark.parametrize(
    ("changes", "saved"),
    [
        ({"pickup": False}, True),
        ({"pickup": False, "bank_details": "", "pay_on_delivery": True}, True),
        ({"pickup": False, "countries": ""}, False),
        ({"pickup": False, "pay_by_transfer": False}, False),
        ({"pay_on_pickup": False, "bank_details": ""}, False),  # Cards are on, but have no keys.
        (
            {"pay_on_pickup": False, "bank_details": "", "pay_on_delivery": True, "countries": ""},
            False,
        ),
    ],
)
def test_settings_that_leave_no_way_to_buy_are_refused(owner, changes, saved):
    filled = {
        name: value for name, value in model_to_dict(make_shop()).items() if value is not None
    }
    form = filled | changes | {"name": "Changed"}
    page = owner.post(admin_url("shop_shop_change", 1), form, follow=True)
    assert ("nobody could buy" not in page.text, Shop.current().name == "Changed") == (saved, saved)


@pytest.fixture
def cash_in_turkey(db):
    """The only way to buy. Germany has prices, but no way to pay them."""
    make_shop(pickup=False, pay_by_transfer=False, countries="DE")
    return Zone.objects.create(
        name="Near", countries="TR", standard_price=900, pay_on_delivery=True
    )


def test_the_last_zone_that_can_buy_is_neither_closed_nor_deleted(owner, cash_in_turkey):
    edit, delete = (admin_url(f"shop_zone_{to}", cash_in_turkey.pk) for to in ("change", "delete"))
    without_cash = {"name": "Near", "countries": "TR", "standard_price": "9"}
    assert "nobody could buy" in owner.post(edit, without_cash).text
    assert "nobody could buy" in owner.post(delete, {"post": "yes"}, follow=True).text
    assert Zone.objects.get().pay_on_delivery

    make_shop(pickup=True)
    owner.post(delete, {"post": "yes"})
    assert not Zone.objects.exists()


def test_only_a_delivery_that_can_be_paid_for_is_offered(shopper, cash_in_turkey):
    page = shopper.get("/delivery/").text
    assert ("€9.00" in page, "cash on delivery" in page, "Germany" in page) == (True, True, False)
    shopper.add(make_book())
    assert 'value="express"' not in shopper.get("/checkout/").text
