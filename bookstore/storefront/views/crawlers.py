"""The sitemap and robots.txt. Django's own sitemaps take 100 ms for a thousand books."""

from collections.abc import Iterable
from urllib.parse import quote

from django.conf import settings
from django.core.paginator import InvalidPage, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from ordering.catalog.browse import Sort, listed, lists
from ordering.catalog.models import book_slug

UNLISTED = (
    *("/admin/", "/api/", "/cart/", "/checkout/", "/language/", "/orders/"),
    *("/*?q=", "/*sort=", "/*in_stock="),
)
PAGES = ("books", "all_books", "authors", "categories", "terms")
BOOKS_PER_SITEMAP = 1000
XMLNS = "http://www.sitemaps.org/schemas/sitemap/0.9"


@require_safe
def sitemap(request: HttpRequest) -> HttpResponse:
    books = reverse("storefront:sitemap_books")
    paths = [f"{books}?p={number}" for number in _books().page_range]
    return _xml("sitemapindex", "sitemap", [reverse("storefront:sitemap_pages"), *paths])


@require_safe
def sitemap_pages(request: HttpRequest) -> HttpResponse:
    return _xml("urlset", "url", [reverse(f"storefront:{name}") for name in PAGES])


@require_safe
def sitemap_books(request: HttpRequest) -> HttpResponse:
    try:
        ids = _books().page(request.GET.get("p", 1)).object_list
    except InvalidPage:
        raise Http404 from None
    titles = listed().filter(pk__in=ids).values_list("pk", "sort_title")
    start = reverse("storefront:all_books")
    return _xml("urlset", "url", [f"{start}{pk}/{quote(book_slug(t))}/" for pk, t in titles])


def _books() -> Paginator:
    return Paginator(lists.ids(sort=Sort.NEWEST), BOOKS_PER_SITEMAP)


def _xml(root: str, entry: str, paths: Iterable[str]) -> HttpResponse:
    """The paths have no character that XML would read as markup."""
    site = settings.SITE_URL
    entries = "".join(f"<{entry}><loc>{site}{path}</loc></{entry}>\n" for path in paths)
    xml = f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="{XMLNS}">\n{entries}</{root}>\n'
    return HttpResponse(xml, content_type="application/xml", headers={"X-Robots-Tag": "noindex"})


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    sitemap = settings.SITE_URL + reverse("storefront:sitemap")
    lines = ["User-agent: *", *(f"Disallow: {path}" for path in UNLISTED), f"Sitemap: {sitemap}"]
    return HttpResponse("\n".join(lines) + "\n", content_type="text/plain")
