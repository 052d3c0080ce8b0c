import io
import random
import zipfile

import pytest
from django.core.management import CommandError, call_command

from ordering.catalog.covers import archives, pictures
from ordering.catalog.models import Book, Cover, CoverFile
from outbox.testing import deliver
from tests.support.covers import colours, picture, zipped
from tests.support.shop import make_book

pytestmark = pytest.mark.django_db
ISBN = "9780141439587"


def load(file):
    """The problem of each file, by name."""
    archive = archives.upload(name="covers.zip", file=file)
    deliver(only=["catalogue.cover_files"])
    assert not archive.files.filter(state="waiting").exists()
    assert not archive.files.exclude(data=b"").exists()
    return dict(archive.files.values_list("name", "problem"))


def test_files_are_matched_as_people_name_them():
    names = {
        "A": ("9780141439587", "covers/2024/9780141439587.JPG"),
        "B": ("9780306406157", "0-306-40615-2.png"),
        "C": ("9780804429573", "kapaklar\\080442957x.webp"),
        "D": ("9789750718533", "978-975-07-1853-3 (1).jpeg"),
        "E": ("9780140449136", "cover_978_0140449136.jpg.jpg"),
        "Old-7": ("", "OLD-7.gif"),
        "IŞIK.2": ("", "IS\u0327IK.2.jpg"),
        "BACK-COVER": ("", "BACK-COVER.jpg"),
    }
    kinds = {"png": "PNG", "ebp": "WEBP", "gif": "GIF"}
    for sku, (isbn, _) in names.items():
        make_book(sku=sku, isbn=isbn)
    files = {name: picture(kind=kinds.get(name[-3:], "JPEG")) for _, name in names.values()}
    litter = ["covers/", "__MACOSX/covers/._9780141439587.JPG", "covers/.DS_Store", "Thumbs.db"]
    assert list(load(zipped(files | dict.fromkeys(litter, b""))).values()) == [""] * len(names)
    assert colours() == dict.fromkeys(names, "red")
    assert not Cover.objects.filter(small=b"").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "cp857"])
def test_a_name_is_read_although_the_zip_does_not_give_its_encoding(encoding):
    make_book(sku="IŞIK")
    name = "IŞIK.jpg".encode(encoding)
    stand_in = "?" * len(name)
    data = zipped({stand_in: picture()}).read().replace(stand_in.encode(), name)
    assert load(io.BytesIO(data)) == {"IŞIK.jpg": ""}


def test_an_isbn_means_the_new_book_and_an_sku_its_own_copy():
    make_book(sku="USED", isbn=ISBN, condition="good")
    make_book(sku="NEW", isbn=ISBN)
    load(zipped({f"{ISBN}.jpg": picture("red"), "USED.jpg": picture("blue")}))
    assert colours() == {"NEW": "red", "USED": "blue"}


def test_each_file_that_gives_no_cover_is_reported(monkeypatch):
    monkeypatch.setattr(pictures, "MAX_BYTES", 5000)
    for sku in "ABCD":
        make_book(sku=sku)
    files = {
        "A (2).jpg": picture("blue"),
        "A.jpg": picture("red"),
        "B.jpg": b"<html>",
        "C.jpg": bytes(5001),
        "D.jpg": b"intact",
        "E.jpg": picture(),
        "list.xlsx": b"",
    }
    data = zipped(files, zipfile.ZIP_STORED).read().replace(b"intact", b"broken")
    assert load(io.BytesIO(data)) == {
        "A (2).jpg": "repeated",
        "A.jpg": "",
        "B.jpg": "no_picture",
        "C.jpg": "too_large",
        "D.jpg": "damaged",
        "E.jpg": "no_book",
        "list.xlsx": "no_picture",
    }
    assert colours() == {"A": "red"}


def test_a_book_may_be_deleted_while_its_file_waits():
    make_book(sku="A")
    archives.upload(name="covers.zip", file=zipped({"A.jpg": picture()}))
    Book.objects.all().delete()
    deliver()
    assert CoverFile.objects.get().problem == "no_book"


def test_a_repeated_message_does_not_undo_a_later_zip():
    make_book(sku="A")
    load(zipped({"A.jpg": picture("red")}))
    load(zipped({"A.jpg": picture("blue")}))
    archives.load(CoverFile.objects.earliest("id").pk)
    assert colours() == {"A": "blue"}


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_UNPACKED", "MAX_FILES", "MAX_DIRECTORY"])
def test_a_zip_past_a_limit_is_refused_whole(monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 30)
    with pytest.raises(archives.BadArchive, match="at most"):
        load(zipped({f"{n}.jpg": b"x" for n in range(31)}))
    assert not CoverFile.objects.exists()


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        (picture(), "not a whole ZIP"),
        (zipped({"A.jpg": picture()}).read()[:-30], "not a whole ZIP"),
        (zipped({"folder/": b""}).read(), "no files"),
        (zipped({"A.jpg": picture()}, zipfile.ZIP_BZIP2).read(), "usual compression"),
    ],
    ids=["picture", "cut", "empty", "bzip2"],
)
def test_what_cannot_be_unpacked_is_refused(data, refusal):
    with pytest.raises(archives.BadArchive, match=refusal):
        load(io.BytesIO(data))


def test_no_damage_to_a_zip_is_a_crash():
    make_book(sku="A")
    sound, chance = zipped({"A.jpg": b"x" * 40, "ş/B.jpg": b""}).read(), random.Random(1)
    refused = 0
    for at in range(len(sound)):
        try:
            data = sound[:at] + chance.randbytes(1) + sound[at + 1 :]
            archives.upload(name="covers.zip", file=io.BytesIO(data))
        except archives.BadArchive:
            refused += 1
    assert 0 < refused < len(sound)


def test_the_command_loads_a_zip_with_no_worker(transactional_db, tmp_path, capsys):
    for sku in "ABC":
        make_book(sku=sku)
    file = tmp_path / "covers.zip"
    file.write_bytes(zipped({f"{sku}.jpg": picture() for sku in "ABCD"}).read())
    with pytest.raises(SystemExit, match="1"):
        call_command("import_covers", file)
    assert (
        capsys.readouterr().out == "D.jpg: No book has this ISBN or SKU.\n3 loaded, 1 not used.\n"
    )
    assert colours() == dict.fromkeys("ABC", "red")
    with pytest.raises(CommandError, match="Cannot read"):
        call_command("import_covers", tmp_path / "missing.zip")
