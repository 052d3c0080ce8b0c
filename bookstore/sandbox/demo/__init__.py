"""The local shop's settings, and some sixty public-domain classics in invented editions.

Their ISBNs begin with 979-9, which no country has, so none of them is a real book's.
"""

import csv
from datetime import timedelta
from decimal import Decimal
from importlib.resources import files

from django.db import transaction
from django.utils import timezone

from ordering.catalog import categories, editing
from ordering.catalog.models import Book, Condition
from ordering.front_page.models import FrontPage
from ordering.legal import pages
from ordering.legal.models import Version
from ordering.shop.models import Shop
from ordering.shop.money import decimal_places

TERMS = {
    "en": """\
This is a demonstration shop. No money changes hands and no books are sent.

Prices include tax. You can cancel an order from its page until it has been packed.""",
    "tr": """\
Burası bir tanıtım mağazasıdır. Para alınmaz, kitap gönderilmez.

Fiyatlara vergi dahildir. Siparişinizi, paketlenene kadar kendi sayfasından iptal edebilirsiniz.""",
}
FRONT_PAGE = {
    "notice": {
        "en": "A demonstration shop: its editions, ISBNs and prices are invented.",
        "tr": "Tanıtım mağazası: baskılar, ISBN’ler ve fiyatlar gerçek değildir.",
    },
    "heading": {"en": "Old books, worth reading again", "tr": "Yeniden okumaya değer kitaplar"},
    "welcome": {
        "en": "Classics in English and Turkish, new and used. Collect them or have them posted.",
        "tr": "Türkçe ve İngilizce klasikler, yeni ve ikinci el. Gelin alın ya da kargolayalım.",
    },
}
PICKS = (
    *("Pride and Prejudice", "Middlemarch", "Anna Karenina"),
    *("Frankenstein", "The Odyssey", "Treasure Island"),
)


def open_shop() -> None:
    """Offer every kind of delivery and payment. Leaves settings that exist as they are."""
    if not Version.objects.exists():
        pages.publish({"terms": TERMS})
    Shop.objects.get_or_create(
        defaults={
            "email": "shop@example.com",
            "address": "1 Example Street\nExampletown",
            "countries": "AT, BE, CH, DE, ES, FR, GB, IE, IT, NL, TR, US",
            "bank_details": "Demonstration account\nIBAN XX00 0000 0000 0000 0000 00",
            "pay_on_delivery": True,
            "book_tax_rate": 7,
            "delivery_tax_rate": 19,
        }
    )


@transaction.atomic
def load() -> None:
    """Does nothing once the shop has any book."""
    if Book.objects.exists():
        return
    lines = (files(__name__) / "books.csv").read_text("utf-8").splitlines()
    books = {}
    for row in csv.DictReader(lines):
        numbers = {"price": _price(row["price"]), "year": row["year"] or None}
        paths = categories.parse(row.pop("category"))
        details = {"publisher": "Demonstration Editions", "binding": "paperback"}
        book = Book.objects.create(**row | numbers | details, categories=paths)
        books[book.title] = book
    _make_offers(books)
    _dress_front_page(books)


def _price(text: str) -> int:
    return int(Decimal(text) * 10 ** decimal_places())


def _make_offers(books: dict[str, Book]) -> None:
    used = editing.new_copy(books["Middlemarch"])
    used.condition, used.condition_note = Condition.GOOD, "A name in pencil inside the cover"
    used.price, used.stock = _price("5.50"), 1
    on_sale = books["The Thirty-Nine Steps"]
    on_sale.sale_price = _price("5.99")
    upcoming = books["The Woman in White"]
    upcoming.release_date, upcoming.preorder_quota = timezone.localdate() + timedelta(days=60), 10
    for book in (used, on_sale, upcoming):
        book.save()


def _dress_front_page(books: dict[str, Book]) -> None:
    page, new = FrontPage.objects.get_or_create(defaults=FRONT_PAGE)
    if not new:
        return
    page.set_logo((files(__name__) / "logo.webp").read_bytes())
    page.save()
    picks = page.shelves.create(title={"en": "Our picks", "tr": "Sizin için seçtiklerimiz"})
    picks.books.set(books[title] for title in PICKS)
    for_children = {"en": "For children", "tr": "Çocuklar için"}
    page.shelves.create(title=for_children, category="Children", position=2)
