from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from ordering.catalog.covers import storing


@require_safe
def cover(request: HttpRequest, pk: int, version: str, small: bool = False) -> HttpResponse:
    """The version changes with the picture, so any cache may keep this for good."""
    if not (image := storing.read(pk, version, small=small)):
        raise Http404
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return HttpResponse(image, content_type="image/webp", headers=headers)
