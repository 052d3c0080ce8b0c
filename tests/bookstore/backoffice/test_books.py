import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from bookstore.backoffice.admin.catalog.book_form import BookForm
from ordering.catalog import stock
from ordering.catalog.models import Book, Import, StockChange
from outbox import testing
from tests.support.catalog import shelf, workbook
from tests.support.shop import counts, make_book, place_order
from tests.support.staff import admin_url, in_turkish


def test_a_book_is_added_with_a_price_copies_and_a_cover(owner):
    picture = io.BytesIO()
    Image.new("RGB", (20, 30)).save(picture, "PNG")
    form = {"title": "Emma", "isbn": "0-14-143958-0", "price": "9.50", "copies": 3, "listed": "on"}
    upload = SimpleUploadedFile("emma.png", picture.getvalue())
    owner.post(admin_url("catalog_book_add"), {**form, "picture": upload})
    assert shelf("sku", "price", "stock") == [("9780141439587", 950, 3)]
    book = Book.objects.get()
    assert owner.get(f"/covers/{book.pk}/{book.cover_version}")["Content-Type"] == "image/webp"
    assert "already exists" in owner.post(admin_url("catalog_book_add"), form).text
    owner.post(admin_url("catalog_book_change", book.pk), {**form, "remove_picture": "on"})
    assert shelf("cover_version", "cover") == [("", None)]


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"isbn": "9780142437248"}, "check digit"),
        ({}, "needs a code"),
        ({"sku": "A", "price": "99999999"}, "less than or equal"),
        ({"sku": "A\0"}, "Null characters"),
    ],
)
def test_a_bad_book_is_refused_with_the_cause(owner, form, cause):
    assert cause in owner.post(admin_url("catalog_book_add"), {"title": "Emma", **form}).text
    assert shelf("sku") == []


def test_editing_a_book_does_not_undo_a_sale_made_meanwhile(owner, monkeypatch):
    book = make_book(stock=1)
    monkeypatch.setattr(BookForm, "clean_sku", lambda form: stock.reserve({book.sku: 1})[0].sku)
    owner.post(admin_url("catalog_book_change", book.pk), {"title": "Emma", "sku": book.sku})
    assert shelf("title", "stock", "held") == [("Emma", 0, 1)]


def test_hidden_books_can_be_found_and_shown_again(owner):
    book, other = make_book(title="Şıpsevdi"), make_book()
    url = admin_url("catalog_book_changelist")
    owner.post(url, {"action": "hide", "_selected_action": [book.pk, other.pk]})
    assert list(owner.get(url, {"q": "sipsevdi"}).context["cl"].result_list) == [book]
    owner.post(url, {"action": "show", "_selected_action": [book.pk]})
    assert shelf("listed") == [True, False]


def test_a_book_can_be_deleted_unless_it_was_ordered(owner):
    ordered, mistake = make_book(), make_book()
    place_order(ordered)
    stock.correct(mistake.pk, change=1, reason="Delivery", by="olive")
    for book in (ordered, mistake):
        owner.post(admin_url("catalog_book_delete", book.pk), {"post": "yes"})
    assert shelf("sku") == [ordered.sku]
    chosen = {"action": "delete_selected", "_selected_action": [ordered.pk, make_book().pk]}
    page = owner.post(admin_url("catalog_book_changelist"), chosen | {"post": "yes"}).text
    assert page.count("Hide the book instead") == 1 and len(shelf("sku")) == 2


def test_a_counter_sale_respects_holds_leaves_a_history_and_counts_once(owner):
    book = make_book(stock=4)
    place_order(book)
    url, form = admin_url("correct_stock", book.pk), {"kind": "sold", "seen": 0}
    assert "1 must stay for online orders" in owner.post(url, {**form, "copies": 4}).text
    for _ in range(2):
        page = owner.post(url, {**form, "copies": 1, "note": "Fair"}, follow=True).text
    assert "double click" in page
    assert counts(book) == (2, 1)
    assert list(book.stock_changes.values_list("change", "reason", "by")) == [
        (-1, "Sold at the counter: Fair", "olive")
    ]


def upload(owner, data):
    owner.post(admin_url("catalog_import_changelist"), {"file": SimpleUploadedFile("list", data)})
    return admin_url("catalog_import_change", Import.objects.get().pk)


def test_columns_that_were_not_recognised_can_be_named(owner):
    url = upload(owner, b"Wat,Hoeveel\nEmma,1.250\n")
    assert "<progress" in owner.get(url).text
    testing.deliver()
    assert "No column is named" in owner.get(url).text
    form = {"column_0": "title", "column_1": "price", "decimal_mark": ","}
    owner.post(url, form)
    testing.deliver()
    assert "price 1250.00" in owner.get(url).text
    owner.post(url, {**form, "confirm": ""})
    testing.deliver()
    assert shelf("title", "price") == [("Emma", 125000)]


def test_a_choice_that_was_not_previewed_is_not_imported(owner):
    book = make_book(sku="A", stock=1)
    url = upload(owner, b"sku,stock\nA,5\n")
    testing.deliver()
    form = {"column_0": "sku", "column_1": "stock", "update_stock": "on", "confirm": ""}
    assert "check the new preview" in owner.post(url, form, follow=True).text
    testing.deliver()
    assert counts(book) == (1, 0)
    owner.post(url, form)
    testing.deliver()
    assert counts(book) == (5, 0)


def test_one_of_several_sheets_can_be_chosen(owner):
    rows = [["Title", "Price"], ["Emma", 3]]
    url = upload(owner, workbook(New=rows, Used=[*rows, ["Walden", 2]]))
    testing.deliver()
    assert '<option value="Used">' in owner.get(url).text
    owner.post(url, {"sheet": "Used"})
    testing.deliver()
    assert "Import 2 books" in owner.get(url).text


def test_the_stock_history_is_read_in_each_readers_language(owner):
    book = make_book()
    for reason in "Damaged or lost: rain", "Imported from 100%.csv", "A reason of one's own":
        StockChange.objects.create(book=book, change=1, stock_after=1, reason=reason)
    in_turkish(owner)
    for url in admin_url("correct_stock", book.pk), admin_url("catalog_stockchange_changelist"):
        history = owner.get(url).text
        assert "Hasarlı ya da kayıp: rain" in history
        assert "100%.csv dosyasından içe aktarıldı" in history
        assert "A reason of one" in history
