"""Tells the bookseller once a day which books are running out."""

from datetime import timedelta

from django.utils import translation
from django.utils.translation import ngettext

import outbox
from notifications.email import smtp
from notifications.email.compose import compose, sender
from notifications.models import staff_language
from notifications.refusals import MessageRefused
from ordering.accounting import low_stock
from ordering.catalog.models import Book
from ordering.events import ListLowStock, StockLow
from ordering.shop.models import Shop


@outbox.consumer(
    "mail.low_stock",
    topic="stock.list_low",
    external=True,
    concurrency=1,
    circuit=smtp.SMTP,
    alert_after=timedelta(hours=1),
)
def warn_of_low_stock(message: ListLowStock | StockLow) -> None:
    """The morning's first sends the list, and the rest find none."""
    if isinstance(message, StockLow):  # It has been waiting since before an upgrade.
        low_stock.put_on_next_list(message.sku)
        return
    shop, notices = Shop.current(), low_stock.due()
    if books := low_stock.still_low(notices, shop):
        _send_list(books, shop, message.envelope.id)
    notices.update(mailed=True)


def _send_list(books: list[Book], shop: Shop, message_id: str) -> None:
    to = shop.email or sender()
    with translation.override(staff_language(to)):
        subject = ngettext("Low stock: %(count)s book", "Low stock: %(count)s books", len(books))
        email = compose(
            "low_stock",
            to=to,
            subject=subject % {"count": len(books)},
            message_id=message_id,
            shop=shop,
            context={"books": books},
        )
    try:
        smtp.send(email)
    except MessageRefused as refusal:
        # There is no order to note this on, and the operator can mend the address.
        outcome = outbox.Never if refusal.permanent else outbox.Retry
        raise outcome(f"The mail server refused the shop's own address: {refusal}") from None
