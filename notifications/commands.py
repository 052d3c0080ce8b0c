"""Emails that somebody asks for, as opposed to those that an order's own steps cause."""

import outbox


class ResendEmail(outbox.Command, type="mail.resend", version=1):
    """Send an email of an order's log once more."""

    number: str
    notification_id: int


class SendOrderLinks(outbox.Command, type="mail.send_links", version=1):
    """Email a buyer the links to their recent orders, of which `number` is the latest."""

    number: str
