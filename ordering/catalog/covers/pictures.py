"""Pictures are encoded afresh, so only the pixels of an upload ever reach a browser."""

import io
import threading
from math import ceil
from typing import IO

from PIL import Image, ImageOps

from ordering.catalog.covers.problems import BadCover, Problem

MAX_BYTES = 20 * 1024 * 1024
MAX_PIXELS = 52_000_000  # a phone's camera takes up to 50 million
# Only a plain JPEG can be shrunk while it is read. Any other picture is held whole, more than once.
MAX_PIXELS_HELD = 13_000_000
SIZE = (640, 960)
SMALL = (320, 480)
# However many threads a process has, this bounds the memory that it spends on pictures.
AT_ONCE = 2
_decoding = threading.BoundedSemaphore(AT_ONCE)


def prepare(upload: IO[bytes], size: tuple[int, int] = SIZE) -> bytes:
    """A WebP that fits within `size`."""
    return _encode(_decode(upload, size))


def prepare_both(upload: IO[bytes]) -> tuple[bytes, bytes]:
    """A cover and its small size, for the cost of reading it once."""
    image = _decode(upload, SIZE)
    large = _encode(image)
    image.thumbnail(SMALL, reducing_gap=1)
    return large, _encode(image)


def _decode(upload: IO[bytes], size: tuple[int, int]) -> Image.Image:
    if upload.seek(0, io.SEEK_END) > MAX_BYTES:
        raise BadCover(Problem.TOO_LARGE)
    try:
        with _decoding, Image.open(upload, formats=("JPEG", "PNG", "WEBP", "GIF")) as image:
            plain_jpeg = image.format in ("JPEG", "MPO") and not image.info.get("progressive")
            if image.width * image.height > (MAX_PIXELS if plain_jpeg else MAX_PIXELS_HELD):
                raise Image.DecompressionBombError
            scale = max(size) / max(image.size)
            image.draft("RGB", (ceil(image.width * scale), ceil(image.height * scale)))
            ImageOps.exif_transpose(image, in_place=True)
            upright = _eight_bits(image).convert("RGBA" if image.has_transparency_data else "RGB")
            image.close()
            upright.thumbnail(size, Image.Resampling.HAMMING)
            return upright
    except Image.DecompressionBombError:
        raise BadCover(Problem.TOO_WIDE) from None
    except (OSError, SyntaxError, ValueError):
        raise BadCover(Problem.NO_PICTURE) from None


def _eight_bits(image: Image.Image) -> Image.Image:
    """`convert` would clip a scan's 16 bits of grey to white."""
    return image.point(lambda grey: grey / 256) if image.mode == "I;16" else image


def _encode(image: Image.Image) -> bytes:
    result = io.BytesIO()
    image.save(result, "WEBP", quality=82, method=1)  # the default takes nearly three times as long
    return result.getvalue()
