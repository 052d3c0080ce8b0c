from datetime import date, timedelta

import pytest
import time_machine
from django.utils import timezone

from ordering.catalog import categories
from ordering.catalog.models import Book
from ordering.fulfilment import steps
from ordering.fulfilment.tasks import serve_preorders
from ordering.orders.models import Order
from outbox import testing
from tests.support.shop import make_book, place_order
from tests.support.staff import admin_url, order_url

EMMA = {"isbn": "9780141439587", "title": "Emma"}
DUE = date(timezone.now().year + 2, 3, 5)


def page_of(shopper, book, **headers):
    return shopper.get(f"/books/{book.pk}/{book.slug}/", follow=True, headers=headers).text


def test_every_offer_of_an_edition_is_on_the_page_of_each(shopper):
    used = make_book(**EMMA, price=400, stock=1, condition="good", condition_note="Foxed <i>")
    new = make_book(**EMMA, price=899, sale_price=750)
    make_book(**EMMA, price=111, stock=0, condition="good")
    make_book(**EMMA, price=222, listed=False)
    for html in (page_of(shopper, new), page_of(shopper, used)):
        shown = ["€7.50", "was €8.99", "In stock", "Used, good", "Foxed &lt;i", "€4.00", "1 left"]
        assert sorted(shown, key=html.index) == shown
        assert "1.11" not in html and "2.22" not in html


def test_an_editions_details_are_on_its_page_and_in_the_api(shopper):
    facts = {"translator": "Nihal Y.", "language": "ger", "binding": "hardback", "pages": 432}
    book = make_book(**facts, categories=categories.parse("Fiction > Crime"), sale_price=900)
    html = page_of(shopper, book, accept_language="tr")
    for text in ("Nihal Y.", "Almanca", "Ciltli", ">432<", "?category=Fiction%20%3E%20Crime"):
        assert text in html
    (found,) = shopper.get("/api/books").json()["items"]
    assert found.items() >= (facts | {"price": 900, "regular_price": 1250}).items()


def test_the_condition_follows_a_copy_to_the_parcel(shopper, owner, inbox):
    book = make_book(**EMMA, condition="good", condition_note="A name inside")
    shopper.add(book)
    texts = [shopper.get(path).text for path in ("/cart/", "/checkout/")]
    shopper.buy(book)
    Book.objects.update(condition="like_new", condition_note="")
    testing.deliver()
    order, (email,) = Order.objects.get(), inbox.emails(to="ada@example.com")
    slip = f"{admin_url('packing_slips')}?order={order}"
    texts += [owner.get(url).text for url in (admin_url("pack_list"), slip, order_url(order))]
    for text in (*texts, email.text, email.html, shopper.get(order.page_url).text):
        assert "Emma (Used, good: A name inside)" in text


def test_a_buyer_is_told_the_release_date_before_and_after_buying(shopper, inbox):
    book = make_book(stock=0, release_date=DUE, preorder_quota=1)
    texts = [page_of(shopper, book)]
    shopper.add(book)
    texts += [shopper.get(path).text for path in ("/cart/", "/checkout/")]
    shopper.buy(book)
    testing.deliver()
    order, (email,) = Order.objects.get(), inbox.emails(to="ada@example.com")
    for text in (*texts, email.text, shopper.get(order.page_url).text):
        assert f"due on 5 March {DUE.year}" in text
    assert "cannot be ordered at present" in page_of(shopper, book)
    with time_machine.travel(DUE + timedelta(days=2)):
        assert "has not reached us yet" in shopper.get(order.page_url).text


@pytest.mark.parametrize(
    ("day", "told"), [(DUE.replace(month=6), "due on 5 June"), (None, "no release date")]
)
def test_those_who_still_wait_are_told_once_of_a_new_date(shopper, inbox, day, told):
    book = make_book(stock=1, release_date=DUE, preorder_quota=9)
    place_order(book, email="served@example.com")
    place_order(book, method="bank_transfer")
    steps.cancel(place_order(book, email="gone@example.com"))
    Book.objects.update(release_date=day)
    assert [serve_preorders()["rescheduled"] for _ in range(2)] == [1, 0]
    testing.deliver()
    email = inbox.emails(to="ada@example.com")[-1]
    assert "release date of your pre-order has changed" in email.subject
    assert told in email.text and "you can cancel" in email.text


@pytest.mark.parametrize("path", ["/", "/?q=emma", "/?author=Jane+Austen", "/?category=Fiction"])
def test_lists_show_an_edition_once_with_what_can_be_had(shopper, path):
    emma = {**EMMA, "authors": "Jane Austen", "categories": ["Fiction"]}
    make_book(**emma, price=899, stock=0)
    for price in (500, 400):
        make_book(**emma, price=price, condition="good")
    html = shopper.get(path).text
    assert html.count('class="title"') == 1 and "€4.00" in html and "Used" in html
    assert "Sold out" not in html and "€5.00" not in html
    assert shopper.get("/api/books" + path[1:]).json()["count"] == 3


def test_a_category_links_to_those_inside_it(shopper):
    make_book(categories=categories.parse("Fiction > Crime; Fiction > Satire; Gifts"))

    def links(category):
        return [name for name, _ in shopper.get("/", {"category": category}).context["categories"]]

    assert links("") == links("Gifts") == ["Fiction", "Gifts"]
    assert links("Fiction") == links("Fiction > Crime") == ["Fiction", "Crime", "Satire"]
