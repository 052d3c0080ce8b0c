"""Where a book's cover is on the web, and where its page was in the old shop."""

import re
import unicodedata

from anyascii import anyascii
from django.utils.translation import gettext as _

from ordering.catalog.importing.errors import BadCell

MAX_LINK = 2000  # characters
BETWEEN_LINKS = re.compile(r"[,;|]\s|[,;|](?=https?://)")
# After `remove_accents` and `sanitize_title_with_dashes` in WordPress's formatting.php.
LATIN = re.compile("[\u00c0-\u024f\u1e00-\u1eff]")
SEPARATORS = re.compile(r"[\s./\-\u2011\u2013\u2014]+")
LEFT_OUT = re.compile(r"<[^<>]*>|[^\w\s./\-\u2011\u2013\u2014]")
MAX_SLUG = 200


def image(text: str) -> str:
    """The first of a product's pictures is its cover."""
    link = BETWEEN_LINKS.split(text[: MAX_LINK + 1])[0].strip()
    if len(link) > MAX_LINK or not link.lower().startswith(("http://", "https://")):
        raise BadCell(_("the cover “%(text)s” is left out: it is no web address"), text=text[:40])
    return link


def wordpress_slug(name: str) -> str:
    plain = LATIN.sub(lambda letter: anyascii(letter[0]), unicodedata.normalize("NFC", name))
    return SEPARATORS.sub("-", LEFT_OUT.sub("", plain.lower())).strip("-")[:MAX_SLUG]


def shopify_addresses(handle: str) -> str:
    return f"/products/{handle.lower()[:255]}"


class WooCommerceAddresses:
    """The export has no addresses, but lists products oldest first, as WordPress numbered them."""

    def __init__(self) -> None:
        self.namesakes: dict[str, dict[str, int]] = {}

    def of(self, *, name: str, id: str, sku: str) -> str:
        """One a line."""
        addresses = [f"/?p={id}"] if id.isdecimal() and len(id) < 20 else []
        if slug := wordpress_slug(name):
            namesakes = self.namesakes.setdefault(slug, {})
            number = namesakes.setdefault(id or sku, len(namesakes) + 1)
            addresses.append(f"/product/{slug}" + (f"-{number}" if number > 1 else ""))
        return "\n".join(addresses)
