"""Sending an alert straight to the operator, with no database, broker or worker in between."""

import json
import logging
from collections import defaultdict
from collections.abc import Sequence
from html import escape
from typing import Any
from urllib.request import Request, urlopen

from django.conf import settings
from django.core import mail
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from outbox.conf import options
from outbox.health.incidents import Problem

logger = logging.getLogger("outbox")

TIMEOUT = 10
# Begins the name of a channel that is one person's address.
MAILTO = "mailto:"


def configured() -> list[str]:
    """The operator's channels. Email is last, since a mail server that hangs may be the news."""
    every = {"webhook": options().ALERT_WEBHOOK, "email": options().ALERT_EMAILS}
    return [channel for channel, address in every.items() if address]


def hearing_of(incident: Problem) -> list[str]:
    others = [address for address in incident.also_tell if address not in options().ALERT_EMAILS]
    return configured() + [MAILTO + address for address in dict.fromkeys(others)]


def is_set_up(channel: str) -> bool:
    return channel in configured() or channel.startswith(MAILTO)


def by_language(channel: str) -> dict[str, list[str]]:
    """A channel's addresses by their readers' language. Finding that may need the database."""
    found: dict[str, list[str]] = defaultdict(list)
    for address in _addresses(channel):
        found[_language_of(address)].append(address)
    return found or {settings.LANGUAGE_CODE: []}


def _language_of(address: str) -> str:
    if path := options().ALERT_LANGUAGE:
        try:
            return str(import_string(path)(address))
        except Exception:  # A mistake in the project's function must not silence the alert.
            logger.exception("%s failed", path)
    return settings.LANGUAGE_CODE


def _addresses(channel: str) -> Sequence[str]:
    if channel == "webhook":
        return ()
    return options().ALERT_EMAILS if channel == "email" else [channel.removeprefix(MAILTO)]


def announce(channel: str, incidents: list[Problem], to: Sequence[str] = ()) -> bool:
    return send(channel, _("Problem"), [[one.summary, *one.details] for one in incidents], to)


def send(channel: str, label: str, paragraphs: list[list[str]], to: Sequence[str] = ()) -> bool:
    """Send one alert, whose paragraphs each begin with a summary. Returns whether it was taken.

    An email goes to all of the channel's addresses, unless `to` names some.
    """
    others = len(paragraphs) - 1
    more = _("(and %(count)s more)") % {"count": others} if others else ""
    subject = " ".join(f"{label}: {paragraphs[0][0]} {more}".split())
    listed = "\n\n".join("\n".join(filter(None, paragraph)) for paragraph in paragraphs)
    heading = _("%(label)s at %(site)s") % {"label": label, "site": options().SOURCE}
    text = f"{heading}\n\n{listed}\n"
    try:
        if channel == "webhook":
            _post(text)
        else:
            _email(subject, text, to or _addresses(channel))
    except Exception as error:  # Each email backend has error classes of its own.
        # Only the class: the text may hold the webhook's address, which is a secret.
        logger.error("The alert by %s failed with %s", channel, type(error).__name__)
        return False
    return True


def _email(subject: str, text: str, to: Sequence[str]) -> None:
    # Django 6.1 has mailers, and hides EMAIL_TIMEOUT from a project that configures them.
    mailers = getattr(mail, "mailers", None)
    server: Any = mail.get_connection() if mailers is None else mailers.default
    server.timeout = getattr(server, "timeout", None) or TIMEOUT
    server.send_messages([mail.EmailMessage(subject, text, settings.SERVER_EMAIL, to)])


def _post(text: str) -> None:
    # Slack reads <...> as a link or a mention, and asks for these three characters to be escaped.
    body = json.dumps({"text": escape(text, quote=False)}).encode()
    headers = {"Content-Type": "application/json", "User-Agent": "django-outbox"}
    urlopen(Request(options().ALERT_WEBHOOK, body, headers), timeout=TIMEOUT).close()
