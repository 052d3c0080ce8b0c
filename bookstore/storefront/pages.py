"""What every page of the shop has: the shop's details, the cart, and a content security policy."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bookstore.storefront.cart import Cart
from ordering.front_page.models import FrontPage
from ordering.legal.pages import written_pages
from ordering.shop.models import Shop

POLICY = "default-src 'self'; base-uri 'none'; object-src 'none'; frame-ancestors 'none'"


def page(
    request: HttpRequest,
    template: str,
    context: dict[str, Any] | None = None,
    *,
    status: int = 200,
    policy: str = f"{POLICY}; form-action 'self'",
) -> HttpResponse:
    """A view that has already loaded the `shop`, `front` or `cart` passes it in the context."""
    context = {"legal_pages": written_pages, **(context or {})}
    if "shop" not in context:
        context["shop"] = Shop.current()
    if "front" not in context:
        context["front"] = FrontPage.current()
    if "cart" not in context:
        context["cart"] = Cart.of(request)
    response = render(request, f"storefront/{template}.html", context, status=status)
    response["Content-Security-Policy"] = policy
    # It shows the visitor's own cart, so no shared cache may keep it.
    response["Cache-Control"] = "private, no-cache"
    return response
