"""Links into the WooCommerce or Shopify shop that this one replaced."""

import unicodedata

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import re_path, reverse
from django.views.decorators.http import require_safe

from ordering.catalog import browse, categories, old_links
from ordering.catalog.models import Book
from ordering.catalog.search.matching import matches
from ordering.catalog.search.words import words

# WordPress's, where it has no pretty addresses.
PARAMETERS = {"p", "product"}
# A slug may end in a namesake's number, or in a word that the title no longer has.
SPARE_WORDS = 2


@require_safe
def by_parameter(request: HttpRequest) -> HttpResponse:
    if slug := request.GET.get("product"):
        return product(request, slug)
    if book := _find([f"/?p={request.GET.get('p', '')}"]):
        return _moved(book)
    raise Http404


@require_safe
def product(request: HttpRequest, slug: str, shopify: bool = False) -> HttpResponse:
    """Only an address that an import brought leads to a book. Any other is looked for."""
    addresses = [f"/product/{slug}", f"/products/{slug}"]
    book = _find(addresses[::-1] if shopify else addresses)
    return _moved(book) if book else look_for(request, slug)


@require_safe
def look_for(request: HttpRequest, slug: str = "") -> HttpResponse:
    """The category of that name, or else a search. Not for good: an import may yet bring it."""
    terms = words(slug[:200])
    if not terms:
        return redirect("storefront:all_books")
    named = (path for path, _ in browse.categories() if words(categories.name(path)) == terms)
    if path := next(named, None):
        return redirect(reverse("storefront:books", query={"category": path}))
    tries = [" ".join(terms[: len(terms) - spare]) for spare in range(SPARE_WORDS + 1)]
    query = next(filter(matches, tries), tries[0])
    return redirect(reverse("storefront:books", query={"q": query}))


def _find(addresses: list[str]) -> Book | None:
    plain = [unicodedata.normalize("NFC", address).lower() for address in addresses]
    return old_links.find([address for address in plain if "\0" not in address])


def _moved(book: Book) -> HttpResponse:
    return redirect("storefront:book", book.pk, book.slug, permanent=True)


START = r"^(?:index\.php/)?(?:[a-z]{2}(?:-[A-Za-z]{2,4})?/)?"  # with a language, such as pt-br/
SHOP = "(?:shop|magaza)"
CATEGORY = "(?:product-category|urun-kategori|collections)"
SLUG = "(?:.+/)?(?P<slug>[^/]+)"
PAGE = "(?:/page/[0-9]+)?/?$"

urlpatterns = [
    re_path(
        f"{START}(?:collections/[^/]+/)?products/(?P<slug>[^/]+)/?$", product, {"shopify": True}
    ),
    re_path(f"{START}(?:{SHOP}|collections(?:/all)?){PAGE}", look_for),
    re_path(f"{START}{CATEGORY}/(?:.+?/)??(?P<slug>[^/]+){PAGE}", look_for),
    re_path(f"{START}(?:product|urun|{SHOP})/{SLUG}/?$", product),
    re_path(rf"{START}(?:index\.php)?$", by_parameter),
]
