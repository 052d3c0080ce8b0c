import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ordering.catalog.models import Book, Cover
from tests.support.shop import make_book, place_order


def titles(page):
    return re.findall('class="title"><a [^>]+>(.*?)</a>', page.text)


def path_of(book):
    return f"/books/{book.pk}/{book.slug}/"


def follow(shopper, page, link):
    address = re.search(rf'href="([^"]+)"[^>]*>{link}', page.text)[1].replace("&amp;", "&")
    return shopper.get(address if address.startswith("/") else f"/{address}")


def test_books_are_found_by_search_category_and_author(shopper):
    make_book(title="İntibah", authors="Namık Kemal", categories=["Roman & öykü"])
    make_book(title="Emma", authors="Jane Austen", categories=["Novels"])
    make_book(title="Hidden", authors="Jane Austen", listed=False)
    home = shopper.get("/")
    assert titles(home) == ["Emma", "İntibah"]
    assert titles(shopper.get("/?q=NAMIK")) == ["İntibah"]
    assert titles(follow(shopper, home, "Roman &amp; öykü")) == ["İntibah"]
    assert titles(follow(shopper, shopper.get("/categories/"), "Novels")) == ["Emma"]
    assert titles(follow(shopper, shopper.get("/authors/"), "Jane Austen")) == ["Emma"]


def test_the_next_page_keeps_the_search(shopper):
    for number in range(26):
        make_book(title=f"Saga {number}")
    make_book(title="Zoology")
    second = follow(shopper, shopper.get("/?q=saga"), "Next")
    assert len(titles(second)) == 2 and "Page 2 of 2" in second.text


def test_the_order_and_the_filter_are_kept_from_page_to_page(shopper):
    for number in range(27):
        make_book(title=f"Saga {number}", price=100 + number, stock=number, categories=["Sagas"])
    for which in ("", "q=saga&", "category=Sagas&"):
        first = shopper.get(f"/?{which}sort=-price&in_stock=1")
        assert titles(follow(shopper, first, "Next")) == ["Saga 2", "Saga 1"]
    assert titles(follow(shopper, first, "All books"))[0] == "Saga 26"


def test_a_filter_that_leaves_nothing_can_be_taken_off(shopper):
    make_book(stock=0)
    html = shopper.get("/?in_stock=1").text
    assert "None of these is in stock" in html and 'name="in_stock" value="1" checked' in html


def test_an_empty_shop_and_a_fruitless_search_say_what_to_do(shopper):
    assert "still filling the shelves" in shopper.get("/").text
    assert "Try fewer words" in shopper.get("/?q=nothing").text


@pytest.mark.parametrize("value", ["%00", "%ED%A0%80", "-1", "9" * 5000, "%27%22%25%5C"])
def test_no_query_string_breaks_a_list(shopper, value):
    make_book(authors="Jane Austen")
    for path in ("/?q=", "/?author=", "/?category=", "/?page=", "/?sort=", "/authors/?initial="):
        assert shopper.get(path + value).status_code == 200


def test_a_book_page_carries_schema_org_data_that_no_title_can_break_out_of(shopper):
    title = "Emma </script><b>"
    book = make_book(title=title, authors="Jane Austen", isbn="9780141439518", price=899)
    script = re.search('"application/ld\\+json">(.*?)</script>', shopper.get(path_of(book)).text)
    data = json.loads(script[1])
    assert (data["name"], data["isbn"]) == (title, "9780141439518")
    assert data["author"] == [{"@type": "Person", "name": "Jane Austen"}]
    assert data["offers"] == {
        "@type": "Offer",
        "price": "8.99",
        "priceCurrency": "EUR",
        "availability": "https://schema.org/InStock",
        "itemCondition": "https://schema.org/NewCondition",
    }


@pytest.mark.parametrize(
    ("fields", "says", "can_buy"),
    [
        ({"stock": 10}, "In stock", True),
        ({"stock": 2}, "Only 2 left", True),
        ({"stock": 0}, "Sold out", False),
        ({"price": None}, "Ask us for the price", False),
    ],
)
def test_a_book_page_says_whether_the_book_can_be_had(shopper, fields, says, can_buy):
    html = shopper.get(path_of(make_book(**fields))).text
    assert says in html and ("Add to cart" in html) == can_buy


def test_a_link_outlives_a_change_of_title_but_not_the_books_withdrawal(shopper):
    book = make_book(title="Война и мир")
    assert shopper.get(f"/books/{book.pk}/old-title/", follow=True).context["book"] == book
    Book.objects.update(listed=False)
    missing = shopper.get(path_of(book))
    assert missing.status_code == 404 and "not on our shelves" in missing.text


def test_an_uploaded_cover_replaces_the_generated_one_and_is_cached_for_good(shopper):
    book = make_book(cover_version="abc")
    Cover.objects.create(book=book, image=b"large", small=b"small", small_of="abc")
    for path, size in (("/", b"small"), (path_of(book), b"large")):
        cover = shopper.get(re.search('<img src="([^"]+)"', shopper.get(path).text)[1])
        assert (cover.content, cover["Content-Type"]) == (size, "image/webp")
        assert "immutable" in cover["Cache-Control"]


def test_robots_txt_leads_to_a_sitemap_of_the_listed_books(shopper):
    shown, hidden = make_book(), make_book(listed=False)
    index = shopper.get(re.search("Sitemap: (.+)", shopper.get("/robots.txt").text)[1])
    everything = "".join(shopper.get(url).text for url in re.findall("<loc>(.+?)<", index.text))
    assert path_of(shown) in everything and path_of(hidden) not in everything


def test_pages_forbid_foreign_scripts_and_framing_and_start_no_session(shopper):
    book = make_book()
    shopper.add(book)
    for path in ("/", path_of(book), "/cart/", "/checkout/", "/orders/", "/no-such-page/"):
        page = shopper.get(path)
        assert "default-src 'self'" in page["Content-Security-Policy"]
        assert "frame-ancestors 'none'" in page["Content-Security-Policy"]
        assert "private" in page["Cache-Control"]
    assert set(shopper.cookies) == {"cart", "csrftoken"}


def test_no_pages_query_count_grows_with_its_rows(shopper):
    def counts(rows):
        books = [
            make_book(title=f"Saga {n}", authors=f"Writer {n}", categories=[f"Shelf {n}"])
            for n in range(rows)
        ]
        for book in books:
            shopper.add(book)
        order = place_order(lines=[{"sku": book.sku, "quantity": 1} for book in books])
        lists = ("/", "/books/", "/?q=saga", "/authors/", "/categories/", "/sitemap-books.xml")
        for path in (*lists, path_of(books[0]), "/cart/", "/checkout/", order.page_url):
            with CaptureQueriesContext(connection) as queries:
                assert shopper.get(path).status_code == 200
            yield len(queries)

    assert list(counts(1)) == list(counts(20))
