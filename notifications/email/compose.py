"""Builds an email of the shop, in text and HTML, from a pair of templates."""

from email.headerregistry import Address
from email.utils import parseaddr
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string

from ordering.orders.contact import stored_email
from ordering.shop.models import Shop


class _Email(EmailMultiAlternatives):
    def message(self, **options: Any) -> Any:
        # Left to choose a boundary, Python compiles a regular expression for every email.
        message = super().message(**options)
        for part in message.walk():
            if part.is_multipart():
                part.set_boundary(uuid4().hex)
        return message


def sender() -> str:
    return stored_email(parseaddr(settings.DEFAULT_FROM_EMAIL)[1])


def compose(
    template: str, *, to: str, subject: str, message_id: str, shop: Shop, context: dict[str, Any]
) -> EmailMultiAlternatives:
    """The Message-ID comes from `message_id`, so that a repeat after a crash is recognisable."""
    context = {**context, "shop": shop, "subject": subject}
    user, _, domain = sender().rpartition("@")
    email = _Email(
        subject=_one_line(subject),
        body=render_to_string(f"notifications/{template}.txt", context),
        from_email=str(Address(_one_line(shop.name), user, domain)),
        to=[stored_email(to)],
        reply_to=[stored_email(shop.email)] if shop.email else [],
        headers={
            "Message-ID": f"<{message_id}@{domain}>",
            "Auto-Submitted": "auto-generated",
        },
    )
    html = render_to_string(f"notifications/{template}.html", context)
    email.attach_alternative(html, "text/html")
    return email


def _one_line(text: str) -> str:
    # Mail programs would read "=?" as the start of an encoded word, which can hide anything.
    return " ".join(text.split()).replace("=?", "= ?")
