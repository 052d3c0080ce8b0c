import io

import pytest
from PIL import Image, ImageOps

from ordering.catalog import covers
from tests.support.covers import picture


def test_a_phone_photo_is_turned_upright_shrunk_and_loses_its_metadata():
    exif = Image.Exif()
    exif[0x0112] = 6  # lying on its side
    cover = Image.open(
        io.BytesIO(covers.prepare(io.BytesIO(picture(size=(3000, 2000), exif=exif))))
    )
    assert (cover.format, cover.size, dict(cover.getexif())) == ("WEBP", (640, 960), {})


@pytest.mark.parametrize("data", [b"<svg onload='x'/>", picture(size=(300, 300))[:700], b""])
def test_what_is_not_a_whole_picture_is_refused(data):
    with pytest.raises(covers.BadCover, match="not a whole"):
        covers.prepare(io.BytesIO(data))


@pytest.mark.parametrize(
    ("size", "kind", "options"),
    [
        ((7700, 7700), "JPEG", {}),
        ((4000, 4000), "JPEG", {"progressive": True}),
        ((4000, 4000), "PNG", {}),
    ],
)
def test_a_picture_that_would_take_too_much_memory_is_refused(size, kind, options):
    with pytest.raises(covers.BadCover, match="megapixels"):
        covers.prepare(io.BytesIO(picture("red", size, kind, **options)))


def test_a_long_narrow_jpeg_is_shrunk_while_it_is_read(monkeypatch):
    held = []
    monkeypatch.setattr(ImageOps, "exif_transpose", lambda image, **_: held.append(image.size))
    covers.prepare(io.BytesIO(picture(size=(8000, 80))))
    assert held == [(1000, 10)]


def test_a_logo_keeps_its_transparency():
    Image.new("LA", (400, 100)).save(file := io.BytesIO(), "PNG")
    logo = Image.open(io.BytesIO(covers.prepare(file, size=(200, 200))))
    assert (logo.size, logo.getpixel((0, 0))[3]) == ((200, 50), 0)


def test_a_scan_with_sixteen_bits_of_grey_is_not_bleached():
    Image.new("I;16", (20, 30), 0x4000).save(file := io.BytesIO(), "PNG")
    assert abs(Image.open(io.BytesIO(covers.prepare(file))).getpixel((0, 0))[0] - 0x40) < 4
