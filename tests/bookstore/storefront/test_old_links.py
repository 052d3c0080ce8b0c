from urllib.parse import unquote_plus

import pytest

from ordering.catalog.models import Book
from tests.support.catalog import load

WOOCOMMERCE = """ID,Type,SKU,Name,Regular price,Categories
7,simple,A,Aşk-ı Memnu,9,Türk Edebiyatı > Çağdaş Roman
8,simple,B,Alice's Adventures,9,
9,simple,C,Emma,9,
10,simple,D,Emma,9,
11,simple,E,Война и мир,9,
"""
SHOPIFY = "Handle,Title,Variant SKU,Variant Price\nemma,Emma in Paris,F,9\n"


@pytest.fixture(autouse=True)
def books(db):
    load(WOOCOMMERCE)
    load(SHOPIFY)


def leads_to(shopper, address):
    """A book's SKU if the move is for good, and else the address."""
    answer = shopper.get(address)
    if answer.status_code == 301:
        return shopper.get(answer.url).context["book"].sku
    return unquote_plus(answer.url) if answer.status_code == 302 else answer.status_code


def test_old_addresses_move_for_good(shopper):
    expected = {
        "/product/ask-i-memnu/": "A",
        "/urun/ask-i-memnu": "A",
        "/tr/urun/ask-i-memnu/?utm_source=x": "A",
        "/shop/turk-edebiyati/cagdas-roman/ask-i-memnu/": "A",
        "/index.php/product/Alices-Adventures/": "B",
        "/?product=alices-adventures": "B",
        "/product/emma/": "C",
        "/shop/emma-2": "D",
        "/?p=10": "D",
        "/en/?post_type=product&p=9": "C",
        "/product/%d0%b2%d0%be%d0%b9%d0%bd%d0%b0-%d0%b8-%d0%bc%d0%b8%d1%80/": "E",
        "/products/emma": "F",
        "/pt-br/collections/all/products/emma/?variant=1": "F",
    }
    assert {address: leads_to(shopper, address) for address in expected} == expected


def test_other_old_addresses_are_looked_for(shopper):
    Book.objects.filter(sku="C").update(listed=False)
    expected = {
        "/product/emma/": "/?q=emma",
        "/product/emma-7/": "/?q=emma",
        "/products/no-such-book": "/?q=no such book",
        "/product-category/turk-edebiyati/cagdas-roman/page/2/": (
            "/?category=Türk Edebiyatı > Çağdaş Roman"
        ),
        "/collections/turk-edebiyati": "/?category=Türk Edebiyatı",
        "/shop/page/2/": "/books/",
        "/collections/all": "/books/",
        "/product/%00/": "/books/",
        "/?p=99": 404,
        "/?p=%00": 404,
        "/de/": 404,
    }
    assert {address: leads_to(shopper, address) for address in expected} == expected
