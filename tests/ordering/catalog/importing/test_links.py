"""Links to covers and addresses in the old shop, on their way to the merge."""

import pytest
from django.db import connection

from ordering.catalog.importing import merging
from ordering.catalog.importing.reading.links import wordpress_slug
from tests.support.catalog import load

pytestmark = pytest.mark.django_db


def links_of(file):
    found = {}

    def look(execute, sql, *rest):
        if sql == merging.ADD:
            execute(sql, *rest)
            with connection.connection.cursor() as cursor:
                query = f"SELECT sku, image_link, old_addresses FROM ({merging.LINKS}) links"
                cursor.execute(f"{query} JOIN catalog_book ON id = book_id")
                found.update({sku: tuple(links) for sku, *links in cursor.fetchall()})
            return None
        return execute(sql, *rest)

    with connection.execute_wrapper(look):
        report = load(file)
    assert not report.overtaken_count
    return found


def test_woocommerce_products_keep_their_first_picture_and_their_addresses():
    file = """Kimlik,Tür,Stok kodu (SKU),İsim,Normal fiyat,Ebeveyn,Görseller
7,simple,A,Işık,9,,"https://old.example/w_1,h_2/a.jpg, https://old.example/back.jpg"
8,variable,B,Işık,,,https://old.example/b.jpg
9,variation,B1,Işık - Ciltli,9,B,
10,variation,B2,Işık - Ciltsiz,9,id:8,https://old.example/b2.jpg
11,simple,C,Emma,9,,emma.jpg
"""
    expected = {
        "A": ("https://old.example/w_1,h_2/a.jpg", ["/?p=7", "/product/isik"]),
        "B1": ("https://old.example/b.jpg", ["/?p=8", "/product/isik-2"]),
        "B2": ("https://old.example/b2.jpg", ["/?p=8", "/product/isik-2"]),
        "C": (None, ["/?p=11", "/product/emma"]),
    }
    assert links_of(file) == expected
    assert links_of(file) == expected  # of books that are there already, too
    again = load(file)
    assert (again.unchanged_count, again.linked_count) == (4, 4)
    assert "no web address" in again.remarks[0].detail


def test_a_shopify_variant_has_its_own_picture_or_else_the_products_first():
    file = """Handle,Title,Option1 Value,Variant SKU,Image Src,Variant Image
Emma,Emma,Hardback,A,https://old.example/1.jpg,https://old.example/hard.jpg
Emma,,Paperback,B,https://old.example/2.jpg,
Emma,,,,https://old.example/3.jpg,
"""
    assert links_of(file) == {
        "A": ("https://old.example/hard.jpg", ["/products/emma"]),
        "B": ("https://old.example/1.jpg", ["/products/emma"]),
    }


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("I'm in LOVE with WordPress!!!1", "im-in-love-with-wordpress1"),  # from its reference
        ("Aşk-ı Memnu / İkinci Baskı", "ask-i-memnu-ikinci-baski"),
        ("J.R.R. Tolkien & “Friends”", "j-r-r-tolkien-friends"),
        ("Война и мир", "война-и-мир"),
    ],
)
def test_a_slug_is_made_as_wordpress_makes_it(name, slug):
    assert wordpress_slug(name) == slug
