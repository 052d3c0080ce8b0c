from datetime import timedelta
from itertools import product

import pytest
from django.utils import timezone

from ordering.catalog import browse, stock
from ordering.catalog.browse import Sort, stored
from ordering.catalog.importing import merging
from ordering.catalog.models import Book, StoredList
from ordering.catalog.tasks import store_lists
from outbox import testing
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
    StoredList.objects.update(made_at=timezone.now() - timedelta(hours=1))
    assert "H" in skus()


def test_a_large_import_has_the_lists_renewed(monkeypatch):
    monkeypatch.setattr(merging, "LARGE", 0)
    store_lists()
    load("sku,title\nH,H")
    testing.deliver()
    assert "H" in skus()
