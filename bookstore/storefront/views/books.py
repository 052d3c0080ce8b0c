"""Finding a book: the front page, lists and indexes."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from bookstore.storefront.pages import page
from bookstore.storefront.tiles import tiles
from bookstore.storefront.views import old_links
from ordering.catalog import browse
from ordering.catalog.browse import Sort, lists, offers
from ordering.catalog.categories import name, parent, trail, tree_order
from ordering.catalog.search.matching import MAX_RESULTS
from ordering.front_page.models import FrontPage, in_language
from ordering.front_page.shelves import shelves

LIST_PARAMETERS = {"q", "category", "author", "page", "sort", "in_stock"}
CATEGORY_LINKS = 12
NAMES_PER_PAGE = 120


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not LIST_PARAMETERS.isdisjoint(request.GET):
        return books(request)
    if not old_links.PARAMETERS.isdisjoint(request.GET):
        return old_links.by_parameter(request)
    return _front(request)


def _front(request: HttpRequest) -> HttpResponse:
    """A shop that fits on one page, or has no shelf to show, has its first books here too."""
    front, everything = FrontPage.current(), lists.ids(sort=Sort.TITLE)
    small = len(everything) <= lists.PER_PAGE
    shown = shelves(front, new_arrivals=not small)
    first = lists.load(everything[: lists.PER_PAGE]) if small or not shown else []
    books = [*(book for shelf in shown for book in shelf.books), *first]
    prices = offers.cheapest(books)
    context = {
        "front": front,
        "welcome": in_language(front.welcome)
        or _("Have a look along our shelves, or search for a title or an author."),
        "in_the_window": list(dict.fromkeys(books))[:3],
        "shelves": [(shelf, tiles(shelf.books, prices, level=3)) for shelf in shown],
        "tiles": tiles(first, prices, level=3),
        "complete": small,
    }
    return page(request, "front", context | _category_links(""))


@require_safe
def books(request: HttpRequest) -> HttpResponse:
    query, category, author = (request.GET.get(n, "").strip() for n in ("q", "category", "author"))
    sort = Sort(request.GET["sort"]) if request.GET.get("sort") in Sort.values else None
    in_stock = request.GET.get("in_stock", "") not in ("", "0", "false")
    chosen: dict[str, Any] = {"query": query, "category": category, "author": author}
    chosen |= {"sort": sort, "in_stock": in_stock}
    found = browse.browse(**chosen, page=request.GET.get("page"))
    prices = offers.cheapest(list(found))
    # A stored list may be behind the latest sale.
    shown = [book for book in found if prices[book.pk][0].available or not in_stock]
    context = {
        **chosen,
        "found": found,
        "tiles": tiles(shown, prices, level=2),
        "capped": query and found.paginator.count >= MAX_RESULTS,
        "sorts": Sort.choices,
        "kept": urlencode({n: request.GET[n] for n in ("sort", "in_stock") if chosen[n]}),
    }
    if not (query or author):
        context |= _category_links(category)
    return page(request, "books", context)


def _category_links(chosen: str) -> dict[str, Any]:
    """The largest categories inside this one, or else beside it, after those above them."""
    counts = browse.categories()
    above = chosen if any(parent(path) == chosen for path in dict(counts)) else parent(chosen)
    level = sorted((row for row in counts if parent(row[0]) == above), key=lambda row: -row[1])
    largest = sorted(dict(level[:CATEGORY_LINKS]), key=tree_order)
    links = [*trail(above), *((name(path), path) for path in largest)]
    return {"categories": links, "more_categories": len(level) > CATEGORY_LINKS}


@require_safe
def authors(request: HttpRequest) -> HttpResponse:
    initial = request.GET.get("initial", "")[:1]
    context = {"initial": initial, "initials": "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}
    return _index(request, "author", browse.authors(initial), context)


@require_safe
def categories(request: HttpRequest) -> HttpResponse:
    in_order = sorted(browse.categories(), key=lambda row: tree_order(row[0]))
    return _index(request, "category", in_order, {})


def _index(
    request: HttpRequest, by: str, names: Sequence[tuple[str, int]], context: dict[str, Any]
) -> HttpResponse:
    found = Paginator(names, NAMES_PER_PAGE).get_page(request.GET.get("page"))
    return page(request, "index", {**context, "by": by, "found": found})
