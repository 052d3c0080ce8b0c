"""Books as lists show them. A page has dozens, and a template takes four times as long for each."""

from collections.abc import Iterable, Mapping

from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from bookstore.storefront.templatetags.storefront import cover
from ordering.catalog.models import Book
from ordering.shop.money import format_money

TILE = '<li>{0}<h{1} class="title"><a href="{2}">{3}</a></h{1}><p class="quiet">{4}</p>{5}</li>'


def tiles(books: Iterable[Book], offers: Mapping[int, list[Book]], *, level: int) -> str:
    """List items, with each title as a heading of this level."""
    return format_html_join(
        "\n",
        TILE,
        (
            (
                cover(book),
                level,
                reverse("storefront:book", args=[book.pk, book.slug]),
                _cut(book.title, 120),
                _cut(book.authors, 80),
                format_html_join("", '<p class="offer">{} {}</p>', map(_offer, offers[book.pk])),
            )
            for book in books
        ),
    )


def _offer(offer: Book) -> tuple[str, str]:
    price = ""
    if offer.for_sale:
        html = '<b class="amount">{}</b>' + ' <s class="quiet amount">{}</s>' * offer.on_sale
        price = format_html(html, *map(format_money, (offer.current_price or 0, offer.price or 0)))
    label = _label(offer)
    return price, label and format_html('<span class="quiet">{}</span>', label)


def _label(offer: Book) -> str:
    if not offer.for_sale:
        return _("Ask us for the price")
    if not offer.available:
        return _("Coming soon") if offer.upcoming else _("Sold out")
    if offer.on_preorder:
        return pgettext("a label", "Pre-order")
    return _("Used") if offer.used else ""


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
