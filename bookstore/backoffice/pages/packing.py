"""The pack list and the slips that go into parcels."""

from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from bookstore.backoffice.access import require
from bookstore.backoffice.rendering import page
from ordering.fraud.flags import open_flags
from ordering.orders.models import Order
from ordering.recovery.restores import open_restores
from ordering.shipping.packlist import to_pack
from ordering.shop.models import Shop

PER_PAGE = 50


def pack_list(request: HttpRequest) -> HttpResponse:
    require(request, "backoffice.pack")
    orders = to_pack().prefetch_related("lines", Prefetch("flags", open_flags()))
    shown = Paginator(orders, PER_PAGE).get_page(request.GET.get("page"))
    return page(request, "pack_list", _("Pack list"), orders=shown, restore=open_restores().first())


def packing_slips(request: HttpRequest) -> HttpResponse:
    require(request, "backoffice.pack")
    numbers = request.GET.getlist("order")[:PER_PAGE]
    found = Order.objects.filter(number__in=numbers).prefetch_related("lines")
    if not found:
        raise Http404
    orders = sorted(found, key=lambda order: numbers.index(order.number))
    return page(request, "packing_slips", _("Packing slip"), orders=orders, shop=Shop.current())
