"""Finding a book, and its own page."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from bookstore.storefront.pages import page
from ordering.catalog import browse
from ordering.catalog.browse import search
from ordering.catalog.categories import name, parent, trail
from ordering.catalog.search.matching import MAX_RESULTS

CATEGORY_LINKS = 12
NAMES_PER_PAGE = 120


@require_safe
def books(request: HttpRequest) -> HttpResponse:
    query, category, author = (request.GET.get(n, "").strip() for n in ("q", "category", "author"))
    number = request.GET.get("page")
    context: dict[str, Any] = {"query": query, "category": category, "author": author}
    if query:
        found = search(query, page=number)
        context["capped"] = found.paginator.count >= MAX_RESULTS
    else:
        found = browse.browse(category=category, author=author, page=number)
    if not (query or author):
        context |= _category_links(category)
    return page(
        request, "books", {**context, "found": found, "shelf": browse.with_offers(list(found))}
    )


def _category_links(chosen: str) -> dict[str, Any]:
    """The largest categories inside this one, or else beside it, after those above them."""
    counts = browse.categories()
    above = chosen if any(parent(path) == chosen for path, _ in counts) else parent(chosen)
    level = [row for row in counts if parent(row[0]) == above]
    largest = set(sorted(level, key=lambda row: -row[1])[:CATEGORY_LINKS])
    links = [*trail(above), *((name(row[0]), row[0]) for row in level if row in largest)]
    return {"categories": links, "more_categories": len(level) > CATEGORY_LINKS}


@require_safe
def authors(request: HttpRequest) -> HttpResponse:
    initial = request.GET.get("initial", "")[:1]
    context = {"initial": initial, "initials": "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}
    return _index(request, "author", browse.authors(initial), context)


@require_safe
def categories(request: HttpRequest) -> HttpResponse:
    return _index(request, "category", browse.categories(), {})


def _index(
    request: HttpRequest, by: str, names: list[tuple[str, int]], context: dict[str, Any]
) -> HttpResponse:
    found = Paginator(names, NAMES_PER_PAGE).get_page(request.GET.get("page"))
    return page(request, "index", {**context, "by": by, "found": found})
