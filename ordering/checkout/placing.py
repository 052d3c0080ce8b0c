"""The steps of checkout's transaction, in detail."""

from collections import Counter
from datetime import datetime
from typing import Any

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from ordering import events, rows
from ordering.catalog import stock
from ordering.checkout import paperwork
from ordering.checkout.errors import Invalid, NotForSale, OutOfStock, TotalChanged
from ordering.checkout.request import OrderRequest
from ordering.invoicing.models import BillingDetails
from ordering.legal.pages import keep_details
from ordering.orders.models import Order, OrderLine, Status, mailbox_of
from ordering.orders.states import announce, deadline_in
from ordering.payments.charging import GIVE_UP_AFTER, needs_token
from ordering.pricing import options, quotes
from ordering.pricing.models import USED_UP, DiscountCode, plain_code
from ordering.pricing.options import PAID_AT_HANDOVER, DeliveryKind, PaymentMethod
from ordering.shop.models import Shop
from ordering.shop.money import format_money
from outbox.context import correlation_id


def check_choices(shop: Shop, request: OrderRequest) -> quotes.Tariff:
    """Returns the tariff of the delivery that was chosen."""
    wrong = {}
    country = request.address.country if request.address else ""
    # Staff can sell over the counter even if the shop offers visitors no pickup.
    at_counter = request.by_staff and request.delivery == DeliveryKind.PICKUP
    if not (at_counter or options.offers(shop, request.delivery)):
        wrong["delivery"] = _("The shop does not offer this delivery.")
    elif request.delivery != DeliveryKind.PICKUP and request.address is None:
        wrong["address"] = _("This field is required.")
    else:
        try:
            tariff = quotes.tariff_for(shop, request.delivery, country)
        except quotes.NoPrice as error:
            wrong[error.field] = error.message
    refusal = _payment_refusal(shop, request.payment.method, request.delivery, country)
    if refusal and not (at_counter and request.payment.method == PaymentMethod.ON_PICKUP):
        wrong["payment.method"] = refusal
    wanted: Counter[str] = Counter()
    for index, line in enumerate(request.lines):
        wanted[line.sku] += line.quantity
        if wanted[line.sku] > request.max_quantity:
            message = _("This can be at most %(le)s.") % {"le": request.max_quantity}
            wrong[f"lines.{index}.quantity"] = message
    if wrong:
        raise Invalid(wrong)
    return tariff


def _payment_refusal(shop: Shop, method: str, delivery: str, country: str) -> str:
    if method not in options.payment_methods(shop, delivery):
        if method in options.payment_methods(shop, *DeliveryKind):
            return _("This way of paying is not offered for this delivery.")
        return _("The shop does not offer this way of paying.")
    zone = shop.zones.get(country) if method == PaymentMethod.CASH_ON_DELIVERY else None
    if zone and not zone.pay_on_delivery:
        return _("This way of paying is not offered for this country.")
    return ""


def reserve(request: OrderRequest, *, hold: bool) -> list[stock.Reserved]:
    """Without `hold`, the books must be in stock all the same, but they stay on sale."""
    wanted: Counter[str] = Counter()
    place = {}
    for index, line in enumerate(request.lines):
        wanted[line.sku] += line.quantity
        place[line.sku] = f"lines.{index}"
    try:
        books = stock.reserve(wanted)
    except stock.NotForSale as error:
        raise NotForSale(
            {f"{place[sku]}.sku": _("This book is not for sale.") for sku in error.skus}
        ) from None
    except stock.OutOfStock as error:
        raise OutOfStock(
            {
                f"{place[sku]}.quantity": _shortage(error.titles[sku], left)
                for sku, left in error.available.items()
            }
        ) from None
    if not hold:
        awaited = [book.book_id for book in books if book.due]
        stock.release({book.book_id: book.quantity for book in books}, awaited=awaited)
    return books


def _shortage(title: str, left: int) -> str:
    message = _("“%(title)s”: only %(left)s left.") if left else _("“%(title)s” is sold out.")
    return message % {"title": title, "left": left}


def price(
    tariff: quotes.Tariff,
    request: OrderRequest,
    books: list[stock.Reserved],
    code: DiscountCode | None,
) -> quotes.Quote:
    lines = [quotes.Line(book.price, book.quantity, book.weight, book.goods) for book in books]
    try:
        quote = quotes.quote(tariff, lines, code)
    except quotes.NoPrice as error:
        raise Invalid({error.field: error.message}) from None
    if code and not DiscountCode.objects.take_use(code.code):
        raise Invalid({"discount_code": str(USED_UP)})
    if request.expected_total not in (None, quote.total):
        raise TotalChanged(quote.total)
    if request.payment.method == PaymentMethod.CARD and quote.total:
        if not request.payment.token and needs_token():
            raise Invalid({"payment.token": _("Enter your card details.")})
        if quote.total < settings.CARD_MINIMUM:
            message = _("Cards are accepted from %(amount)s.")
            minimum = format_money(settings.CARD_MINIMUM)
            raise Invalid({"payment.method": message % {"amount": minimum}})
    return quote


def save(
    shop: Shop,
    request: OrderRequest,
    books: list[stock.Reserved],
    quote: quotes.Quote,
    *,
    key: str,
    fingerprint: str,
    client: str,
    holds_stock: bool,
) -> Order:
    terms, billing = paperwork.accepted_terms(request), paperwork.billing_details(request)
    now = timezone.now()
    order = Order(
        key=key,
        fingerprint=fingerprint,
        correlation_id=correlation_id(),
        placed_at=now,
        name=request.name,
        email=request.email,
        phone=request.phone,
        sms=request.sms,
        language=request.language or translation.get_language() or settings.LANGUAGE_CODE,
        mailbox=mailbox_of(request.email),
        client=client,
        terms_accepted_at=now,
        terms_digest=terms.digest,
        delivery=request.delivery,
        **(request.address.model_dump() if request.address else {}),
        payment_method=request.payment.method,
        currency=settings.CURRENCY,
        copies=request.copies,
        holds_stock=holds_stock,
        subtotal=quote.subtotal,
        delivery_price=quote.delivery.price,
        discount=quote.discount,
        discount_code=plain_code(request.discount_code),
        delivery_discount=quote.delivery.discount,
        total=quote.total,
        book_tax_rate=quote.books[0].tax_rate,
        book_tax=quote.tax - quote.delivery.tax,
        delivery_tax_rate=quote.delivery.tax_rate,
        delivery_tax=quote.delivery.tax,
        high_value=quote.total > shop.flag_above,
        **_first_state(shop, request.payment.method, quote.total, now),
    )
    rows.insert([order])
    lines = [
        OrderLine(
            order_id=order.pk,
            book_id=book.book_id,
            sku=book.sku,
            title=book.title,
            condition=book.condition,
            condition_note=book.condition_note,
            awaited=book.quantity if book.due and holds_stock else 0,
            release_date=book.due,
            unit_price=book.price,
            quantity=book.quantity,
            discount=charge.discount,
            tax_rate=charge.tax_rate,
            tax=charge.tax,
        )
        for book, charge in zip(books, quote.books, strict=True)
    ]
    rows.insert(lines)
    if billing:
        BillingDetails.objects.create(order=order, **billing)
    keep_details(order, terms, shop)
    return order


def _first_state(shop: Shop, method: str, total: int, now: datetime) -> dict[str, Any]:
    if method in PAID_AT_HANDOVER or total == 0:
        # No deadline runs while the order waits for the shop. Packing sets the buyer's.
        return {"status": Status.CONFIRMED, "confirmed_at": now}
    if method == PaymentMethod.BANK_TRANSFER:
        return {"status": Status.AWAITING_TRANSFER, "hold_until": deadline_in(shop.transfer_days)}
    return {"status": Status.PAYMENT_PENDING, "hold_until": now + GIVE_UP_AFTER}


def publish(order: Order, books: list[stock.Reserved]) -> None:
    lines = [
        events.Line(sku=book.sku, quantity=book.quantity, unit_price=book.price) for book in books
    ]
    announce(events.OrderPlaced, order, lines=lines)
    if order.status == Status.CONFIRMED:
        preorder = any(book.due for book in books)
        announce(events.OrderConfirmed, order, lines=lines, tax=order.tax, preorder=preorder)
    elif order.status == Status.AWAITING_TRANSFER:
        announce(events.OrderAwaitingTransfer, order)
