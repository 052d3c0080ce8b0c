"""Links to covers and addresses in the old shop."""

import pytest

from ordering.catalog.importing.reading.links import wordpress_slug
from ordering.catalog.models import CoverLink, OldLink
from tests.support.catalog import load

pytestmark = pytest.mark.django_db


def links_of(file):
    """The cover's link by SKU, and the SKU by old address."""
    assert not load(file).overtaken_count
    return (
        dict(CoverLink.objects.values_list("book__sku", "url")),
        dict(OldLink.objects.values_list("address", "book__sku")),
    )


def test_woocommerce_products_keep_their_first_picture_and_their_addresses():
    file = """Kimlik,Tür,Stok kodu (SKU),İsim,Normal fiyat,Ebeveyn,Görseller
7,simple,A,Işık,9,,"https://old.example/w_1,h_2/a.jpg, https://old.example/back.jpg"
8,variable,B,Işık,,,https://old.example/b.jpg
9,variation,B1,Işık - Ciltli,9,B,
10,variation,B2,Işık - Ciltsiz,9,id:8,https://old.example/b2.jpg
11,simple,C,Emma,9,,emma.jpg
"""
    covers = {"A": "w_1,h_2/a.jpg", "B1": "b.jpg", "B2": "b2.jpg"}
    expected = (
        {sku: f"https://old.example/{path}" for sku, path in covers.items()},
        {"/?p=7": "A", "/?p=8": "B1", "/?p=11": "C"}
        | {"/product/isik": "A", "/product/isik-2": "B1", "/product/emma": "C"},
    )
    assert links_of(file) == expected
    for model in (CoverLink, OldLink):
        model.objects.all().delete()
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
    assert links_of(file) == (
        {"A": "https://old.example/hard.jpg", "B": "https://old.example/1.jpg"},
        {"/products/emma": "A"},
    )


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
