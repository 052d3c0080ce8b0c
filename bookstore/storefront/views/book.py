"""An edition's page, with all its offers. Each offer's own link leads to it."""

from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.encoding import escape_uri_path
from django.utils.html import json_script
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from bookstore.storefront.cart import Cart
from bookstore.storefront.pages import page
from ordering.catalog import categories, covers, details
from ordering.catalog.browse.offers import in_order, of_book
from ordering.catalog.models import Book
from ordering.shop.money import to_decimal


@require_safe
def book(request: HttpRequest, pk: int, slug: str) -> HttpResponse:
    if not (found := of_book(pk)):
        raise Http404
    book = found[0]
    if slug != book.slug:
        return redirect("storefront:book", pk, book.slug, permanent=True)
    cart, offers = Cart.of(request), in_order(found)
    url = settings.SITE_URL + escape_uri_path(request.path)
    # json_script escapes what could close the element; only its type is not ours.
    data = json_script(_schema_org(book, offers, url))
    context = {
        "book": book,
        "summary": " · ".join(filter(None, [book.authors, book.description])),
        "cart": cart,
        "offers": [(offer, cart.quantities.get(offer.pk)) for offer in offers],
        "trails": [categories.trail(path) for path in categories.deepest(book.categories)],
        "book_language": details.language_name(book.language),
        "binding": details.binding_name(book.binding),
        "structured_data": mark_safe(data.replace("application/json", "application/ld+json", 1)),
    }
    return page(request, "book", context)


def _schema_org(book: Book, offers: list[Book], url: str) -> dict[str, Any]:
    priced = [_schema_org_offer(offer) for offer in offers if offer.for_sale]
    data: dict[str, Any] = {
        "@context": "https://schema.org",
        "@type": ["Book", "Product"],
        "url": url,
        "name": book.title,
        "sku": book.sku,
        "isbn": book.isbn,
        "author": [{"@type": "Person", "name": name} for name in book.author_names],
        "translator": book.translator and {"@type": "Person", "name": book.translator},
        "publisher": book.publisher and {"@type": "Organization", "name": book.publisher},
        "datePublished": book.year and book.year > 0 and f"{book.year:04}",
        "inLanguage": book.language,
        "numberOfPages": book.pages,
        "genre": categories.deepest(book.categories),
        "description": book.description,
        "offers": priced[0] if len(priced) == 1 else priced,
    }
    if path := covers.url(book):
        data["image"] = settings.SITE_URL + path
    return {name: value for name, value in data.items() if value}


def _schema_org_offer(offer: Book) -> dict[str, str]:
    availability = "PreOrder" if offer.on_preorder else "InStock"
    return {
        "@type": "Offer",
        "price": str(to_decimal(offer.current_price or 0)),
        "priceCurrency": settings.CURRENCY,
        "availability": f"https://schema.org/{availability if offer.available else 'OutOfStock'}",
        "itemCondition": f"https://schema.org/{'Used' if offer.used else 'New'}Condition",
    }
