import io

import pytest
from PIL import Image

from ordering.catalog import covers


def picture(size, kind="JPEG", **options):
    file = io.BytesIO()
    Image.new("RGB", size, "navy").save(file, kind, **options)
    return file.getvalue()


def test_a_phone_photo_is_turned_upright_shrunk_and_loses_its_metadata():
    exif = Image.Exif()
    exif[0x0112] = 6  # lying on its side
    cover = Image.open(io.BytesIO(covers.prepare(io.BytesIO(picture((3000, 2000), exif=exif)))))
    assert (cover.format, cover.size, dict(cover.getexif())) == ("WEBP", (640, 960), {})


@pytest.mark.parametrize("data", [b"<svg onload='x'/>", picture((300, 300))[:700], b""])
def test_what_is_not_a_whole_picture_is_refused(data):
    with pytest.raises(covers.BadCover, match="not a whole"):
        covers.prepare(io.BytesIO(data))


def test_a_picture_with_too_many_pixels_is_refused(monkeypatch):
    monkeypatch.setattr(covers, "MAX_PIXELS", 99)
    with pytest.raises(covers.BadCover, match="megapixels"):
        covers.prepare(io.BytesIO(picture((10, 10), "PNG")))
