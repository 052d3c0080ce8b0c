"""The logo, and the pictures of link previews. Those are JPEGs, as not all chat apps read WebP."""

import io

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe
from PIL import Image

from ordering.catalog.covers import storing
from ordering.front_page.models import FrontPage

PREVIEW = (1200, 630)  # the shape that link previews crop to
PAPER = "#fbf8f2"
FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}


@require_safe
def logo(request: HttpRequest, version: str) -> HttpResponse:
    return HttpResponse(_logo(version), content_type="image/webp", headers=FOR_GOOD)


@require_safe
def logo_preview(request: HttpRequest, version: str) -> HttpResponse:
    return _preview(_logo(version))


@require_safe
def cover_preview(request: HttpRequest, pk: int, version: str) -> HttpResponse:
    if not (image := storing.read(pk, version, small=True)):
        raise Http404
    return _preview(image)


def _logo(version: str) -> bytes:
    return bytes(get_object_or_404(FrontPage, logo_version=version).logo)


def _preview(webp: bytes) -> HttpResponse:
    picture, card = Image.open(io.BytesIO(webp)).convert("RGBA"), Image.new("RGB", PREVIEW, PAPER)
    corner = ((card.width - picture.width) // 2, (card.height - picture.height) // 2)
    card.paste(picture, corner, picture)
    jpeg = io.BytesIO()
    card.save(jpeg, "JPEG", quality=85)
    return HttpResponse(jpeg.getvalue(), content_type="image/jpeg", headers=FOR_GOOD)
