"""Queues an email that staff or the buyer ask for."""

from django.db import transaction

import outbox
from notifications.commands import ResendEmail, SendOrderLinks
from notifications.kinds import kind_to_repeat
from notifications.models import Channel, Notification, refused
from ordering.orders.models import Order


def resend(notification: Notification) -> None:
    """It gets a Message-ID of its own: under the first one, an inbox would drop it as a repeat."""
    if notification.channel != Channel.EMAIL:
        raise ValueError("Only an email can be sent again.")
    number = notification.order_number
    with transaction.atomic():
        Notification.objects.filter(pk=notification.pk).update(dealt_with=True)
        outbox.publish(ResendEmail(number=number, notification_id=notification.pk), key=number)


@transaction.atomic
def resend_refused(ids: list[int]) -> list[Order]:
    """Sends again the refused emails among these, and gives the order of each that will go out."""
    chosen = refused().filter(id__in=ids, channel=Channel.EMAIL)
    emails = list(chosen.select_for_update())
    numbers = [email.order_number for email in emails]
    orders = Order.objects.filter(erased_at=None).in_bulk(numbers, field_name="number")
    # Outdated emails would each say what the order's state is now, and one of those is enough.
    distinct = {
        (
            order,
            email.document_id,
            email.pk if email.amount else kind_to_repeat(email.kind, order),
        ): email
        for email in emails
        if (order := orders.get(email.order_number))
    }
    for email in distinct.values():
        resend(email)
    chosen.update(dealt_with=True)
    return [order for order, *_ in distinct]


def send_links(email: str) -> None:
    """Does nothing, and says nothing, if the address has no orders."""
    if latest := Order.objects.of_buyer(email).without_failed_tries().order_by("placed_at").last():
        with transaction.atomic():
            outbox.publish(SendOrderLinks(number=latest.number), key=latest.number)
