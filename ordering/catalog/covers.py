"""Uploaded covers. They are encoded afresh, so only pixels of the upload ever reach a browser."""

import hashlib
import io
from typing import IO

from django.db import transaction
from PIL import Image, ImageOps

from ordering.catalog.models import Book, Cover

MAX_BYTES = 20 * 1024 * 1024
MAX_PIXELS = 60_000_000  # a phone's camera takes up to 50 million
SIZE = (640, 960)


class BadCover(ValueError):
    """Its text is for the person who uploaded the file."""


def prepare(upload: IO[bytes]) -> bytes:
    data = upload.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise BadCover(f"The picture is larger than {MAX_BYTES // 2**20} MB.")
    try:
        with Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "WEBP", "GIF")) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image.draft("RGB", (max(SIZE), max(SIZE)))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise BadCover(f"The picture has more than {MAX_PIXELS // 10**6} megapixels.") from None
    except (OSError, SyntaxError, ValueError):
        raise BadCover("This is not a whole JPEG, PNG, WebP or GIF picture.") from None
    upright.thumbnail(SIZE)
    result = io.BytesIO()
    upright.save(result, "WEBP", quality=82)
    return result.getvalue()


@transaction.atomic
def set_cover(book: Book, image: bytes | None) -> None:
    """`image` comes from `prepare`. None goes back to the generated cover."""
    if image is None:
        Cover.objects.filter(book=book).delete()
    else:
        Cover(book=book, image=image, content_type="image/webp").save()
    book.cover_version = hashlib.sha256(image).hexdigest()[:16] if image else ""
    Book.objects.filter(pk=book.pk).update(cover_version=book.cover_version)
