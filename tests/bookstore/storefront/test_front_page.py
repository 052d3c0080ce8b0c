import io
import re

import pytest
from PIL import Image

from bookstore.sandbox import demo
from ordering.catalog import covers
from ordering.catalog.browse import lists
from ordering.catalog.models import Book
from ordering.front_page import shelves
from ordering.front_page.models import FrontPage
from ordering.fulfilment import steps
from tests.support.shop import make_book, place_order
from tests.support.staff import admin_url

FORM = {"shelves-TOTAL_FORMS": 0, "shelves-INITIAL_FORMS": 0, "best_sellers": "on"}
TURKISH = {"Accept-Language": "tr"}


def shown(shopper, **options):
    """The titles on each shelf, by its heading."""
    bays = shopper.get("/", **options).text.split('class="bay"')[1:]
    titles = re.compile('class="title"><a [^>]+>(.*?)</a>')
    return {re.search("<h2[^>]*>(.*?)</h2>", bay)[1]: titles.findall(bay) for bay in bays}


def save(owner, *shelves, **fields):
    rows = {f"shelves-{n}-{k}": v for n, shelf in enumerate(shelves) for k, v in shelf.items()}
    form = FORM | {"shelves-TOTAL_FORMS": len(shelves)} | rows | fields
    return owner.post(admin_url("front_page_frontpage_change", 1), form)


def picture(colour):
    file = io.BytesIO()
    Image.new("RGBA", (200, 200), colour).save(file, "PNG")
    file.seek(0)
    file.name = "picture.png"
    return file


def preview(shopper, path):
    tags = dict(re.findall('property="og:(.+?)" content="(.*?)"', shopper.get(path).text))
    return tags, Image.open(io.BytesIO(shopper.get(tags["image"]).getvalue()))


def test_the_owner_picks_and_orders_shelves_in_both_languages(owner, shopper):
    sold_out = make_book(title="Emma", stock=0)
    picked, hidden = make_book(title="Walden"), make_book(title="Hidden", listed=False)
    make_book(title="Eylül", categories=["Roman"])
    answer = save(
        owner,
        {"title_en": "Picks", "position": 2, "books": [sold_out.pk, picked.pk, hidden.pk]},
        {"title_en": "Novels", "title_tr": "Romanlar", "position": 1, "category": "Roman"},
        notice_tr="Pazar <kapalı>",
    )
    assert answer.status_code == 302
    assert list(shown(shopper).items()) == [
        ("Novels", ["Eylül"]),
        ("Picks", ["Walden", "Emma"]),
        ("On our shelves", ["Eylül", "Walden", "Emma"]),
    ]
    assert list(shown(shopper, headers=TURKISH))[:2] == ["Romanlar", "Picks"]
    assert "Pazar &lt;kapalı&gt;" in shopper.get("/cart/").text


@pytest.mark.parametrize(
    ("shelf", "says"),
    [({"title_en": "Empty"}, "Pick either"), ({"title_en": " ", "position": 2}, "is required")],
)
def test_a_shelf_needs_a_heading_and_books(owner, shelf, says):
    assert says in save(owner, {"position": 1} | shelf).text


def test_best_sellers_are_the_editions_of_the_latest_orders_that_stand(shopper, monkeypatch):
    def sell(book, copies):
        return place_order(lines=[{"sku": book.sku, "quantity": copies}])

    monkeypatch.setattr(shelves, "LATEST_ORDERS", 3)
    long_ago, cancelled, walden = (make_book(title=t, stock=9) for t in ("Old", "Off", "Walden"))
    emma = {"title": "Emma", "isbn": "9780141439587", "stock": 9}
    new, used = make_book(**emma), make_book(**emma, condition="good")
    for book, copies in ((long_ago, 5), (new, 2), (walden, 3), (used, 2)):
        sell(book, copies)
    steps.cancel(sell(cancelled, 5))
    assert shown(shopper)["Best sellers"] == ["Emma", "Walden"]


def test_a_shop_of_more_than_one_page_shows_its_new_arrivals(owner, shopper, monkeypatch):
    monkeypatch.setattr(lists, "PER_PAGE", 2)
    for title, stock in (("A", 1), ("B", 1), ("C", 0)):
        make_book(title=title, stock=stock)
    assert shown(shopper) == {"New arrivals": ["B", "A", "C"]}
    save(owner)  # switches them off
    assert shown(shopper) == {"On our shelves": ["A", "B"]}


def test_link_previews_have_a_jpeg_of_the_cover_or_else_the_logo(owner, shopper):
    book = make_book(title='Emma "B"', authors="Jane Austen", description="A\nmatchmaker.")
    path = f"/books/{book.pk}/{book.slug}/"
    assert preview(shopper, "/")[1].format == "JPEG"

    assert "not a whole" in save(owner, new_logo=io.BytesIO(b"text")).text
    save(owner, new_logo=picture("black"))
    save(owner, heading_en="The logo stays")
    assert shopper.get(re.search('<img src="(.+?)"', shopper.get("/").text)[1]).status_code == 200
    covers.set_cover(book, covers.prepare(picture("white")))
    for page, middle in (("/", 0), (path, 255)):
        tags, image = preview(shopper, page)
        assert (image.format, image.size) == ("JPEG", (1200, 630))
        assert image.convert("L").getpixel((600, 315)) == pytest.approx(middle, abs=3)
    assert tags["title"] == "Emma &quot;B&quot;" and tags["url"].endswith(path)
    assert tags["description"] == "Jane Austen · A matchmaker."

    save(owner, remove_logo="on")
    assert not FrontPage.current().logo_version


def test_the_demo_shop_shows_each_kind_of_offer_and_its_isbns_are_found(shopper):
    demo.load()
    html = shopper.get("/").text
    assert all(sign in html for sign in ("/logo/", "Our picks", ">Used<", ">Pre-order<", "<s "))
    isbn = Book.objects.get(sku="DEMO-17").isbn
    assert "Anna Karenina" in shopper.get("/", {"q": f"{isbn[:3]}-{isbn[3:]}"}).text
