"""An order's private page. Its link is the only credential, so nothing may pass the link on."""

import zlib
from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from bookstore.storefront.cart import Cart
from bookstore.storefront.pages import page
from notifications.email.buyers import email_state
from notifications.email.resend import send_links
from ordering.checkout import limits
from ordering.checkout.errors import TooMany
from ordering.fulfilment import returns, steps
from ordering.legal.pages import has_accepted
from ordering.orders import digests
from ordering.orders.contact import clean_email
from ordering.orders.errors import StepRefused
from ordering.orders.models import Order, Status
from ordering.orders.notices import note_shown
from ordering.orders.receipt import receipt_of
from ordering.orders.timeline import timeline
from ordering.orders.wording import describe_order, describe_returns
from ordering.payments import charging
from ordering.shop.models import Shop

LINKS_PER_CLIENT, LINKS_PER_ADDRESS = 10, 3


def private(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @wraps(view)
    @never_cache
    def by_token(request: HttpRequest, token: str, **more: str) -> HttpResponseBase:
        order = Order.objects.filter(token=token, erased_at=None).first()
        if order and settings.LANGUAGE_COOKIE_NAME not in request.COOKIES:
            # An email's link is often opened in a browser that has never been here.
            translation.activate(order.language)
        response = view(request, order, **more) if order else page(request, "no_order", status=404)
        # Not "same-origin", which would show the link to a provider's script on the checkout page,
        # nor "no-referrer", under which browsers hide the origin that the CSRF check needs.
        response["Referrer-Policy"] = "strict-origin"
        response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return by_token


@require_safe
@private
def show(request: HttpRequest, order: Order) -> HttpResponse:
    shop, cart = Shop.current(), Cart.of(request)
    key, carts_order = cart.key, cart.settle()
    note_shown(order)
    email, wording, steps_taken = email_state(order), describe_order(order, shop), timeline(order)
    refunding = order.paid_at and order.refunds.pending().exists()
    pending = order.status == Status.PAYMENT_PENDING and not order.payment.under_review
    documents = list(order.documents.for_buyer())
    context = {
        "shop": shop,
        "cart": cart,
        "order": order,
        "wording": wording,
        "receipt": receipt_of(order, shop),
        "timeline": steps_taken,
        "withdrawal": describe_returns(order) if order.returns.exists() else None,
        "can_return": bool(returns.returnable(order)),
        "documents": documents,
        "has_accepted": has_accepted(order),
        "state": zlib.crc32(
            repr((wording, steps_taken, documents, order.tracking_number)).encode()
        ),
        "email": email,
        "from_this_cart": order == carts_order or order.pk == cart.failed_order,
        "another_way": charging.can_be_replaced(order),
        "soon": pending or email == "waiting" or refunding,
    }
    response = page(request, "order", context)
    if cart.key != key:  # otherwise a poll could undo what another tab has just put in the cart
        cart.save(response)
    return response


@require_POST
@private
def cancel(request: HttpRequest, order: Order) -> HttpResponse:
    if order.status != Status.CANCELLED:
        try:
            steps.cancel(order, by_buyer=True)
        except StepRefused as refusal:
            messages.error(request, str(refusal))
    return redirect("storefront:order", order.token)


@require_http_methods(["GET", "HEAD", "POST"])
def lost_link(request: HttpRequest) -> HttpResponse:
    """The answer is the same whether or not the address has ordered."""
    if request.method != "POST":
        return page(request, "lost_link", {"sent": "sent" in request.GET})
    typed = request.POST.get("email", "")
    try:
        email = clean_email(typed)
        client = digests.client_of(request.META["REMOTE_ADDR"])
        address = digests.address_of(email)
        limits.spend("lost_link", client, limit=LINKS_PER_CLIENT, per=limits.DAY)
        limits.spend("lost_link", address, limit=LINKS_PER_ADDRESS, per=limits.HOUR)
    except (ValueError, TooMany) as error:
        context = {"values": {"email": typed}, "errors": {"email": str(error)}}
        status = 429 if isinstance(error, TooMany) else 422
        return page(request, "lost_link", context, status=status)
    send_links(email)
    return redirect(f"{request.path}?sent")
