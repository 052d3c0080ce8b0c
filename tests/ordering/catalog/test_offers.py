from datetime import timedelta

import pytest
from django.utils import timezone

from ordering.catalog import browse, categories, editing, stock
from ordering.catalog.models import Book
from tests.support.catalog import load
from tests.support.shop import make_book

pytestmark = pytest.mark.django_db

EMMA = "9780141439587"


def day(offset):
    return None if offset is None else timezone.localdate() + timedelta(days=offset)


def listed(books):
    return sorted(books.values_list("sku", flat=True))


@pytest.mark.parametrize(
    ("sale_price", "first", "last", "costs"),
    [
        (None, None, None, 1000),
        (800, None, None, 800),
        (800, 0, 0, 800),
        (800, 1, None, 1000),
        (800, None, -1, 1000),
        (1200, None, None, 1000),
    ],
)
def test_pages_queries_and_checkout_agree_on_the_price(sale_price, first, last, costs):
    book = make_book(price=1000, sale_price=sale_price, sale_from=day(first), sale_until=day(last))
    assert book.current_price == costs
    cheaper, dearer = make_book(price=costs - 1), make_book(price=costs + 1)
    assert list(browse.browse(sort=browse.Sort.CHEAPEST)) == [cheaper, book, dearer]
    assert stock.reserve({book.sku: 1})[0].price == costs


def test_an_edition_is_listed_once_by_its_new_offer_while_that_is_shown():
    make_book(sku="used", isbn=EMMA, condition="good")
    new = make_book(sku="new", isbn=EMMA, stock=0)
    make_book(sku="old", stock=0)
    make_book(sku="old-used", copy_of="old", condition="used", stock=0)
    assert listed(browse.editions()) == ["new", "old"]

    new.listed = False
    new.save()
    assert listed(browse.editions()) == ["old", "used"]


def test_the_next_offer_leads_once_a_selection_is_hidden_or_deleted():
    for sku in "ABC":
        make_book(sku=sku, isbn=EMMA)
    editing.set_listed(browse.editions(), False)
    assert listed(browse.editions()) == ["B"]
    editing.delete(Book.objects.filter(sku="B"))
    assert listed(browse.editions()) == ["C"]


def test_imported_offers_of_one_isbn_are_listed_once():
    load(f"sku,isbn,title\nA,{EMMA},Emma\nB,{EMMA},Emma\n")
    assert listed(browse.editions()) == ["A"]


def test_a_category_may_have_the_invisible_joiners_of_persian_and_of_emoji():
    book = make_book(categories=[path := "Book\N{ZERO WIDTH NON-JOINER}s"])
    assert list(browse.browse(category=path)) == [book]
    assert not browse.browse(category="\0")


def test_a_book_is_in_the_categories_above_its_own():
    book = make_book(categories=categories.parse("Fiction>Crime ;  Gifts; Fiction"))
    assert categories.as_text(book.categories) == "Fiction > Crime; Gifts"
    for path in ("Fiction", "Fiction > Crime", "Gifts"):
        assert list(browse.browse(category=path)) == [book]
    assert not browse.browse(category="Crime")
