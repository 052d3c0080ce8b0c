"""Corrections to how a file is read, made on the preview page."""

from django.core.files.uploadedfile import SimpleUploadedFile

from ordering.catalog.importing import jobs
from ordering.catalog.importing.onix.table import COLUMNS
from ordering.catalog.models import Import
from tests.support.catalog import SAMPLES, shelf, workbook


def upload(owner, data):
    page = owner.post("/admin/catalog/import/", {"file": SimpleUploadedFile("list", data)}).url
    jobs.run(Import.objects.latest("id").pk)
    return page


def submit(owner, page, **changes):
    form = owner.get(page).context["form"]
    shown = {field.name: field.value() for field in form if field.value()}
    owner.post(page, shown | changes)
    jobs.run(Import.objects.latest("id").pk)


def test_corrections_outlast_the_choice_of_a_sheet_and_serve_the_next_file(owner):
    new = [["Title", "Author", "Ours"], ["Emma", "Austen", 5]]
    used = [["Ours", "Title", "Author"], [2, "Walden", "Thoreau"]]
    page = upload(owner, workbook(New=new, Used=used))
    submit(owner, page, sheet="New")
    submit(owner, page, column_2="price")
    submit(owner, page, sheet="Used")
    submit(owner, page, confirm="")
    assert shelf("title", "price") == [("Walden", 200)]

    page = upload(owner, b"Ours,Title,Author\n3,Sanditon,Austen")
    assert "as you set them for an earlier file" in owner.get(page).text
    submit(owner, page, confirm="")
    assert shelf("title", "price") == [("Walden", 200), ("Sanditon", 300)]


def test_an_onix_file_is_imported_without_what_the_owner_leaves_out(owner):
    page = upload(owner, (SAMPLES / "onix-3.xml").read_bytes())
    assert "The Salt Road" in owner.get(page).text
    submit(owner, page, **{f"column_{COLUMNS.index('category')}": ""})
    submit(owner, page, confirm="")
    assert shelf("price", "categories") == [(1250, [])]
