from datetime import timedelta
from itertools import product

import pytest
from django.utils import timezone

from ordering.catalog import browse, editing, stock
from ordering.catalog.browse import Sort, stored
from ordering.catalog.editing import prices
from ordering.catalog.models import Book, ListRenewal, StoredList
from ordering.catalog.tasks import store_lists
from tests.support.catalog import load
from tests.support.shop import make_book

LISTS = ({}, {"category": "Fiction"}, {"author": "ann smith"}, {"query": "smith"})


@pytest.fixture(autouse=True)
def books(db, monkeypatch):
    monkeypatch.setattr(stored, "LONG", 2)
    soon = timezone.localdate() + timedelta(days=9)
    for sku, fields in {
        "C": {"price": 300},
        "A": {"price": 100, "stock": 0},
        "E": {"price": 900, "sale_price": 200},
        "B": {"price": 700, "stock": 0, "isbn": "9780141439587"},
        "b": {"price": 400, "condition": "good", "isbn": "9780141439587"},
        "D": {"price": 500, "stock": 0, "release_date": soon, "preorder_quota": 1},
        "F": {"price": None},
        "G": {"listed": False},
    }.items():
        make_book(sku=sku, title=sku, authors="Ann Smith", categories=["Fiction"], **fields)


def skus(**which):
    pages = range(1, browse.browse(**which, per_page=4).paginator.num_pages + 1)
    return "".join(book.sku for n in pages for book in browse.browse(**which, page=n, per_page=4))


@pytest.mark.parametrize("ahead", [False, True], ids=["worked out now", "stored"])
def test_every_list_is_sorted_with_sold_out_editions_last(ahead):
    if ahead:
        store_lists()
        assert StoredList.objects.filter(size=6).count() == 3 * len(Sort)
    expected = {"title": "BCDEAF", "newest": "DBECFA", "price": "ECBDAF", "-price": "DBCEAF"}
    for which, sort in product(LISTS, Sort):
        assert skus(**which, sort=sort) == expected[sort], (which, sort)
        assert skus(**which, sort=sort, in_stock=True) == expected[sort][:4], (which, sort)
    assert set(skus(query="smith")[-2:]) == {"A", "F"}


def test_the_stored_indexes_are_those_that_would_be_worked_out():
    make_book(authors="Çetin Altan; 9 Poets", categories=["Gifts, misc"])

    def indexes():
        return [browse.categories(), *(list(browse.authors(c)) for c in ("", *"AÇX9"))]

    before = indexes()
    store_lists()
    assert indexes() == before and before[3] == [("Çetin Altan", 1)]


def test_a_stored_list_never_shows_a_hidden_book_or_a_sold_one_as_in_stock(shopper):
    store_lists()
    Book.objects.filter(sku="C").update(listed=False)
    stock.reserve({"D": 1})
    html = shopper.get("/?in_stock=1").text
    assert [sku for sku in "BCDE" if f">{sku}</a>" in html] == ["B", "E"]


def test_lists_that_no_worker_renews_are_given_up():
    store_lists()
    make_book(sku="H", title="H")
    assert "H" not in skus()
    ListRenewal.objects.update(due_at=timezone.now() - timedelta(hours=1))
    assert "H" in skus()


def every_list():
    lists = [skus(**which, sort=sort) for which, sort in product(LISTS[:3], Sort)]
    return [*lists, browse.categories(), list(browse.authors())]


def only(sku):
    return Book.objects.filter(sku=sku)


CHANGES = {
    "added": lambda: make_book(sku="H", title="H", categories=["Fiction"]),
    "imported": lambda: load("sku,authors\nC,Bo Lee"),
    "shown": lambda: editing.set_listed(only("G"), True),
    "deleted": lambda: editing.delete(only("B")),
    "moved": lambda: editing.change_categories(only("C"), add=["Gifts"], remove=["Fiction"]),
    "repriced": lambda: prices.end_sale(only("E")),
    "delivered": lambda: stock.correct(only("A").get().pk, change=1, reason="Came", by="ida"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_what_staff_change_is_in_the_lists_at_the_next_look(change):
    store_lists()
    before = every_list()
    CHANGES[change]()
    assert (store_lists(), store_lists()) == ({"renewed": 1}, {"renewed": 0})
    after = every_list()
    StoredList.objects.all().delete()
    assert before != after == every_list()


@pytest.mark.parametrize("last_copies", [{"C": 9}, {"D": 1}], ids=["stock", "quota"])
def test_a_sale_renews_the_lists_only_if_it_sells_a_book_out_and_then_in_a_minute(last_copies):
    store_lists()
    midnight = ListRenewal.objects.get()
    assert timezone.localdate(midnight.due_at) == timezone.localdate() + timedelta(days=1)
    stock.reserve({"C": 1})
    assert ListRenewal.objects.count() == 1

    before = timezone.now()
    stock.reserve(last_copies)
    asked_at = ListRenewal.objects.latest("pk").due_at - timedelta(minutes=1)
    assert before <= asked_at <= timezone.now()
