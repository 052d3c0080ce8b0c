"""Every email to a buyer. One consumer sends them all, so an order's emails keep their order."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils import translation

import outbox
from notifications.commands import ResendEmail, SendOrderLinks
from notifications.email import smtp
from notifications.email.attachments import attachment_for
from notifications.email.compose import compose
from notifications.kinds import (
    kind_of,
    kind_to_repeat,
    may_be_told,
    wording_for,
    wording_for_document,
)
from notifications.models import Channel, Kind, Notification, State
from notifications.refusals import MessageRefused
from ordering import events
from ordering.orders.buyers import find_buyer
from ordering.orders.models import Order
from ordering.orders.notices import BUYERS_MAIL
from ordering.orders.receipt import receipt_of
from ordering.orders.wording import describe_status
from ordering.pricing.options import DeliveryKind
from ordering.shop.models import Shop
from outbox.operations import is_waiting

CONSUMER = BUYERS_MAIL
# An address that is put off this often counts as refused. A mistyped domain is put off for ever,
# and would otherwise end as a dead letter that holds back the order's later emails.
MAX_DEFERRALS = 12
MAX_LINKS = 20


@outbox.consumer(
    CONSUMER,
    external=True,
    concurrency=settings.EMAIL_CONNECTIONS,
    attempts=MAX_DEFERRALS + 4,
    circuit=smtp.SMTP,
    alert_after=timedelta(minutes=10),
)
def email_the_buyer(
    message: events.OrderAwaitingTransfer
    | events.OrderActionRequired
    | events.OrderConfirmed
    | events.OrderRescheduled
    | events.OrderLinesDropped
    | events.OrderPacked
    | events.OrderShipped
    | events.OrderCollected
    | events.OrderCancelled
    | events.OrderPaidLate
    | events.OrderRefunded
    | events.OrderRefundFailed
    | events.OrderCorrected
    | events.OrderReturnDeclared
    | events.InvoiceIssued
    | ResendEmail
    | SendOrderLinks,
) -> None:
    buyer = find_buyer(message.number)
    if buyer is None or not buyer.email:
        return
    order = buyer.order
    kind: str | None
    document_id = None
    if isinstance(message, ResendEmail):
        earlier = Notification.objects.filter(pk=message.notification_id).first()
        if earlier is None:
            return
        kind, amount = kind_to_repeat(earlier.kind, order), earlier.amount
        document_id = earlier.document_id
    elif isinstance(message, events.InvoiceIssued):
        theirs = order.documents.for_buyer().filter(pk=message.document_id).exists()
        kind, amount, document_id = Kind.DOCUMENT if theirs else None, 0, message.document_id
    elif isinstance(message, SendOrderLinks):
        kind, amount = Kind.LINKS, 0
    else:
        kind, amount = kind_of(message, order), getattr(message, "amount", 0)
    if kind is None:
        return
    entry = Notification(
        order_number=order.number,
        channel=Channel.EMAIL,
        message_id=message.envelope.id,
        kind=kind,
        amount=amount,
        document_id=document_id,
    )
    with translation.override(buyer.language):
        email = _write(entry, order)
    _send(email, entry)


def email_state(order: Order) -> str:
    """How the order's latest email stands: "waiting", a `State`, or "" if there is none."""
    # Asked in this order, since a worker writes the log before it removes the delivery.
    if order.email and may_be_told(order) and is_waiting(CONSUMER, order.number):
        return "waiting"
    log = Notification.objects.filter(order_number=order.number, channel=Channel.EMAIL)
    return log.values_list("state", flat=True).last() or ""


def _write(entry: Notification, order: Order) -> EmailMessage:
    shop = Shop.current()
    # Anyone can order in a stranger's name, so nothing that was typed is sent before payment.
    may_quote = bool(order.paid_at)
    attachment = attachment_for(entry, order, may_quote=may_quote)
    if entry.document_id:
        document = order.documents.kept().get(pk=entry.document_id)
        wording = wording_for_document(document, attached=bool(attachment))
    else:
        wording = wording_for(entry.kind, order, shop, entry.amount)
    context: dict[str, Any] = {"order": order, "wording": wording, "kind": entry.kind}
    if entry.kind == Kind.LINKS:
        template, entry.subject = "links", wording.headline
        theirs = Order.objects.of_buyer(order.email).without_failed_tries().order_by("-placed_at")
        context["orders"] = [
            (each, describe_status(each.status, each, shop).headline, receipt_of(each, shop))
            for each in theirs[:MAX_LINKS]
        ]
    elif entry.document_id:
        template, entry.subject = "document", f"{wording.headline} ({order.number})"
    else:
        template = "order"
        entry.subject = f"{wording.headline} ({order.number})"
        pickup = order.delivery == DeliveryKind.PICKUP
        context |= {
            "receipt": receipt_of(order, shop),
            "link": order.page_url,
            "may_quote": may_quote,
            "show_destination": not order.cancelled_at and (may_quote or pickup),
        }
    email = compose(
        template,
        to=order.email,
        subject=entry.subject,
        message_id=entry.message_id,
        shop=shop,
        context=context,
    )
    if attachment:
        email.attach(*attachment)
    return email


def _send(email: EmailMessage, entry: Notification) -> None:
    try:
        smtp.send(email)
    except MessageRefused as refusal:
        entry.state, entry.detail = State.REFUSED, str(refusal)
        if not refusal.permanent:
            earlier = Notification.objects.filter(
                order_number=entry.order_number, channel=Channel.EMAIL, message_id=entry.message_id
            ).first()
            entry.deferrals = 1 + (earlier.deferrals if earlier else 0)
            if entry.deferrals < MAX_DEFERRALS:
                entry.state = State.DEFERRED
    else:
        entry.state = State.SENT
    entry.record()
    if entry.state == State.DEFERRED:
        raise outbox.Retry(f"The mail server put this email off: {entry.detail}")
    if entry.state == State.REFUSED:
        raise outbox.Refused(f"The mail server refused the address: {entry.detail}")
