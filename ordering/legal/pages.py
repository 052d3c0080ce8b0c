"""Publishing the pages, reading them, and keeping them with an order."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db import connection
from django.utils import translation

from ordering import rows
from ordering.legal import placeholders
from ordering.legal.models import FilledIn, Page, Version
from ordering.legal.placeholders import LABELS, PATTERN, PERSONAL
from ordering.orders.models import Order
from ordering.shop.models import Shop

WRITTEN = """
SELECT jsonb_object_keys(texts)
FROM (SELECT texts FROM legal_version ORDER BY number DESC LIMIT 1) AS current
"""


class Text(NamedTuple):
    title: str
    body: str
    language: str


class Accepted(NamedTuple):
    version: Version
    texts: list[Text]


def publish(texts: Mapping[str, Mapping[str, str]]) -> Version:
    """Make these, by page and language, the shop's pages. The same again makes no new version."""
    written = {page: {k: v for k, v in each.items() if v} for page, each in texts.items()}
    written = {page: each for page, each in written.items() if each}
    current = Version.current()
    if written == current.texts:
        return current
    everything = "\n".join(text for each in written.values() for text in each.values())
    used = sorted(LABELS.keys() & PATTERN.findall(everything))
    return Version.publish(current.number + 1, written, used)


def written_pages() -> list[Page]:
    """The pages that have a text now. Every page of the shop asks, so it loads none of them."""
    with connection.cursor() as cursor:
        cursor.execute(WRITTEN)
        names = {name for (name,) in cursor}
    return [page for page in Page if page in names]


def read(version: Version, page: Page, language: str, details: Mapping[str, str]) -> Text:
    body, written_in = version.text(page, language)
    with translation.override(written_in):
        body = placeholders.fill(body, details)
    return Text(str(page.label), body, written_in)


def keep_details(order: Order, version: Version, shop: Shop) -> None:
    """Staff may later correct the order or rename the shop. What was accepted must not follow."""
    if not version.placeholders:
        return
    with translation.override(order.language):
        values = placeholders.of_order(order, shop)
    used = {name: values[name] for name in version.placeholders}
    personal = {name: used.pop(name) for name in PERSONAL if name in used}
    FilledIn.objects.create(order=order, details=used, personal=personal)


def has_accepted(order: Order) -> bool:
    return _version_of(order, defer=("texts",)) is not None


def accepted_by(order: Order, *, personal: bool = True) -> Accepted | None:
    """None if the shop had no pages then, or changed its terms before it kept versions."""
    if (version := _version_of(order)) is None:
        return None
    details = {}
    if version.placeholders and (kept := FilledIn.objects.filter(order=order).first()):
        details = kept.details | (kept.personal if personal else {})
    pages = [page for page in Page if page in version.texts]
    return Accepted(version, [read(version, page, order.language, details) for page in pages])


def erase_details(orders: list[Order]) -> None:
    FilledIn.objects.filter(order__in=orders).update(personal={})


def _version_of(order: Order, defer: tuple[str, ...] = ()) -> Version | None:
    clauses = "WHERE digest = %s AND texts <> '{}'"
    return next(iter(rows.select(Version, clauses, order.terms_digest, defer=defer)), None)
