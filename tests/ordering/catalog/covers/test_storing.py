import io

import pytest
from PIL import Image

from ordering.catalog import covers
from ordering.catalog.models import Book, Cover
from tests.support.covers import colour_of, picture
from tests.support.shop import make_book

pytestmark = pytest.mark.django_db
ISBN = "9780141439587"


def give(book, colour, size=(20, 30)):
    covers.set_cover(book, colour and covers.prepare(io.BytesIO(picture(colour, size))))


def shown(client, book, small=False):
    url = covers.url(Book.objects.get(pk=book.pk), small=small)
    return url and colour_of(client.get(url).content)


def test_a_cover_without_a_small_size_gets_one_when_it_is_first_asked_for(client):
    give(book := make_book(), "red", (640, 960))
    response = client.get(covers.url(book, small=True))
    assert Image.open(io.BytesIO(response.content)).size == (320, 480)
    assert Cover.objects.get().small == response.content
    assert "immutable" in response["Cache-Control"]
    assert "Cookie" not in response["Vary"]


def test_a_new_cover_has_new_addresses(client):
    give(book := make_book(), "red")
    old = covers.url(book, small=True)
    assert shown(client, book, small=True) == "red"
    give(book, "blue")
    assert shown(client, book, small=True) == "blue"
    assert client.get(old).status_code == 404


def test_a_used_copy_without_a_cover_shows_its_editions(client):
    new = make_book(isbn=ISBN)
    give(new, "red")
    used = make_book(isbn=ISBN, condition="good")
    assert shown(client, used) == shown(client, used, small=True) == "red"
    give(new, "blue")
    assert shown(client, used) == "blue"
    used.isbn = ""
    used.save()
    assert not shown(client, used)


def test_a_used_copys_photo_is_shown_for_no_other_offer(client):
    used, new = make_book(isbn=ISBN, condition="good"), make_book(isbn=ISBN)
    other = make_book(sku="other", isbn=ISBN, condition="acceptable")
    give(used, "lime")
    assert not shown(client, new) and not shown(client, other)
    give(new, "red")
    assert (shown(client, new), shown(client, used)) == ("red", "lime")
    give(used, None)
    assert shown(client, used) == "red"
