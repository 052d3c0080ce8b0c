"""Prices, covers, link previews and form fields."""

import zlib
from typing import Any

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils.encoding import escape_uri_path
from django.utils.html import format_html

from ordering.catalog import covers
from ordering.catalog.models import Book
from ordering.front_page.models import in_language
from ordering.pricing.options import DeliveryKind, Service, deliveries, service
from ordering.shop.models import Shop
from ordering.shop.money import format_money

# As many as covers.css has.
INKS, PATTERNS = 11, 9
LINK_PREVIEW = """\
<link rel="canonical" href="{url}">
<meta name="description" content="{summary}">
<meta property="og:type" content="{kind}">
<meta property="og:site_name" content="{shop}">
<meta property="og:title" content="{title}">
<meta property="og:description" content="{summary}">
<meta property="og:url" content="{url}">
<meta property="og:image" content="{picture}">
<meta property="og:image:type" content="image/jpeg">
<meta property="og:image:width" content="1200">
<meta property="og:image:height" content="630">
<meta name="twitter:card" content="summary_large_image">"""

register = template.Library()
register.filter("in_language", in_language)
register.filter("money", format_money)
register.filter("deliveries", deliveries)


@register.filter
def flat_postage(shop: Shop) -> Service | None:
    """Standard delivery, if it costs the same for every country and weight."""
    zones = set(shop.zones.values())
    standard = service(zones.pop(), DeliveryKind.STANDARD) if len(zones) == 1 else None
    return standard if standard and not standard.by_weight else None


@register.inclusion_tag("storefront/price.html")
def price(book: Book, copies: int = 1) -> dict[str, int]:
    """What the copies cost now, and during a sale what they did cost."""
    return {"price": (book.current_price or 0) * copies, "was": (book.price or 0) * copies}


@register.simple_tag
def cover(book: Book, small: bool = True) -> str:
    """The uploaded picture, or else a binding that the title picks. The title is always nearby."""
    if url := covers.url(book, small=small):
        return format_html('<span class="cover"><img src="{}" alt="" loading="lazy"></span>', url)
    seed = zlib.adler32(book.title.encode())
    length, longest_word = len(book.title), max(map(len, book.title.split()), default=0)
    if length > 48 or longest_word > 12:
        size = "long"
    elif length > 22 or longest_word > 9:
        size = "medium"
    else:
        size = "short"
    return format_html(
        '<span class="cover ink-{}" aria-hidden="true"><span class="paper pattern-{}"></span>'
        '<span class="label"><b class="{}">{}</b><i>{}</i></span></span>',
        str(seed % INKS),
        str(seed % PATTERNS),
        size,
        book.title.replace("'", "’"),
        book.authors,
    )


@register.simple_tag(takes_context=True)
def link_preview(
    context: template.Context, title: str, summary: str, book: Book | None = None
) -> str:
    """Open Graph's tags, with the cover, or else the logo, or else a picture of books."""
    if book and (version := book.cover_version or book.edition_cover):
        picture = reverse("storefront:cover_preview", args=[book.pk, version])
    elif version := context["front"].logo_version:
        picture = reverse("storefront:logo_preview", args=[version])
    else:
        picture = static("storefront/preview.jpg")
    return format_html(
        LINK_PREVIEW,
        kind="book" if book else "website",
        shop=context["shop"].name,
        title=title,
        summary=" ".join(summary[:300].split()),
        url=settings.SITE_URL + escape_uri_path(context["request"].path),
        picture=settings.SITE_URL + picture,
    )


@register.inclusion_tag("storefront/field.html", takes_context=True)
def field(context: template.Context, name: str, label: str, **attributes: Any) -> dict[str, Any]:
    """A text input that shows its entry in the page's `values` and `errors`."""
    return {
        "name": name,
        "label": label,
        "value": (context.get("values") or {}).get(name, ""),
        "error": (context.get("errors") or {}).get(name, ""),
        **attributes,
    }
