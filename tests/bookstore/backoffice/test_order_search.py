import pytest

from bookstore.backoffice import order_search
from bookstore.backoffice.admin.orders.pages import OrderAdmin
from bookstore.backoffice.admin.read_only import LookAheadPaginator
from ordering.fulfilment import steps
from ordering.orders.models import Order
from tests.support.shop import place_order
from tests.support.staff import admin_url


def listed(staff, **query):
    return list(staff.get(admin_url("orders_order_changelist"), query).context["cl"].result_list)


def found(typed):
    return order_search.matching_ids(Order.objects.all(), typed)


@pytest.mark.parametrize(
    ("column", "stored", "searches"),
    [
        ("name", "ALİ ÇELİK", ["celik", "ali çelik", "ÇELIK ali", "çel"]),
        ("name", "Işıl Yıldız", ["ISIL", "yildiz"]),
        ("name", "Sean O\u2019Neil", ["O'Neil", "oneil", "neil", "sean o neil"]),
        ("name", "Jørgen Weiß-Müller", ["weiss", "jorgen muller"]),
        ("name", "Лев Толстой", ["толстой"]),
        ("email", "b.late+x@post.test", ["<B.Late+x@post.test>", "b.late", "late", "@post.test"]),
        ("tracking_number", "RR 123 456 789 TR", ["rr123456789tr", "RR 123 456 789 TR"]),
        ("tracking_number", "1Z999AA10123", ["1Z 999 AA1 0123", "1z999"]),
    ],
)
def test_an_order_is_found_however_it_is_typed(db, column, stored, searches):
    order, _other = place_order(), place_order()
    Order.objects.filter(pk=order.pk).update(**{column: stored})
    assert {typed: found(typed) for typed in searches} == {typed: [order.pk] for typed in searches}


def test_an_order_is_found_by_its_number(db):
    order, _other = place_order(), place_order()
    for typed in order.number, order.number.lower(), f" {order.number[2:]} ":
        assert found(typed) == [order.pk]


def test_no_text_is_an_operator(owner):
    place_order()
    for typed in "!", "x' | 'ada", "zz:* | ada", "\\", "%", "\ufdfa" * 300, "😀" * 300, "x " * 900:
        assert listed(owner, q=typed) == []


def test_the_newest_matches_are_found_among_those_that_pass_the_filters(owner, monkeypatch):
    monkeypatch.setattr(order_search, "MAX_RESULTS", 2)
    oldest, second, third = steps.collect(place_order()), place_order(), place_order()
    for newest in 1, 100:
        monkeypatch.setattr(order_search, "NEWEST", newest)
        assert listed(owner, q="ada") == [third, second]
        assert listed(owner, q="ada", status="collected") == [oldest]


def test_paging_reaches_orders_beyond_those_that_were_counted(owner, monkeypatch):
    monkeypatch.setattr(LookAheadPaginator, "most", 2)
    monkeypatch.setattr(OrderAdmin, "list_per_page", 1)
    orders = [place_order() for _ in range(4)]
    url = admin_url("orders_order_changelist")
    long, short = owner.get(url).text, owner.get(url, {"q": orders[0].number}).text
    assert "There are more orders" in long and "There are more orders" not in short
    assert "sortable column-amount" in short and "sortable column-amount" not in long
    assert listed(owner, p=4) == orders[:1]
