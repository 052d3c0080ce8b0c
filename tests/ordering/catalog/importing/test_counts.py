"""A count never undoes a sale, and confirming applies only what was previewed."""

import pytest

from ordering.catalog import stock
from ordering.catalog.browse import search
from ordering.catalog.importing import jobs
from ordering.catalog.importing.report import Options, Report
from ordering.catalog.models import Book, Import
from tests.support.catalog import as_file, exported, load, shelf
from tests.support.shop import counts, make_book

pytestmark = pytest.mark.django_db


def hand_over(sku, copies=1):
    [line] = stock.reserve({sku: copies})
    stock.remove_held({line.book_id: copies})


def uploaded(text):
    job = jobs.upload(name="count.csv", file=as_file(text), by="ida")
    jobs.run(job.pk)
    return job.pk


def previewed_with_stock(job):
    jobs.revise(job, Options(update_stock=True))
    jobs.run(job)
    return job


def confirm(job):
    jobs.confirm(job, by="ida")
    jobs.run(job)
    done = Import.objects.get(pk=job, state="done")
    return Report(**done.report)


@pytest.mark.parametrize(("counted", "free"), [(9, 7), (2, 0), (1, 0)])
def test_updating_stock_is_a_shelf_count_that_never_frees_held_copies(counted, free):
    book = make_book(sku="A", stock=3, held=2)
    report = load(f"sku,stock\nA,{counted}", update_stock=True)
    assert counts(book) == (free, 2)
    assert list(book.stock_changes.values_list("change", "reason")) == [
        (free - 3, "Imported from a test")
    ]
    assert bool(report.remarks) == (counted < 2)


@pytest.mark.parametrize(("counted", "left"), [(1, 0), (4, 3), (0, 0)])
def test_a_copy_sold_between_preview_and_confirm_stays_sold(counted, left):
    book = make_book(sku="A", stock=1)
    job = previewed_with_stock(uploaded(f"sku,price,stock\nA,7,{counted}"))
    hand_over("A")
    confirm(job)
    assert (counts(book), shelf("price")) == ((left, 0), [700])


def test_a_copy_sold_between_two_previews_of_one_upload_stays_sold():
    book = make_book(sku="A", stock=1)
    job = uploaded("sku,stock\nA,1")
    hand_over("A")
    confirm(previewed_with_stock(job))
    assert counts(book) == (0, 0)


def test_a_reservation_and_a_delivery_after_the_preview_both_count():
    book = make_book(sku="A", stock=3)
    job = previewed_with_stock(uploaded("sku,stock\nA,5"))
    stock.reserve({"A": 2})
    stock.correct(book.pk, change=10, reason="Delivery", by="ida")
    confirm(job)
    assert counts(book) == (13, 2)


def test_a_sheet_uploaded_again_changes_only_the_counts_that_were_touched():
    load("sku,title,price,stock\nA,Emma,5,1\nB,Persuasion,5,2")
    hand_over("A")
    hand_over("B")
    again = "sku,title,price,stock\nA,Emma,6,1\nB,Persuasion,6,7"
    report = confirm(previewed_with_stock(uploaded(again)))
    assert shelf("price", "stock") == [(600, 0), (600, 7)]
    assert "1 is a count from an earlier file" in report.remarks[0].detail

    hand_over("B")
    load(again, update_stock=True)
    assert shelf("stock") == [0, 6]
    load(again, recount=True)
    assert shelf("stock") == [1, 7]


def test_mondays_count_is_still_known_after_tuesdays():
    make_book(sku="A", stock=1)
    load("sku,stock\nA,1", update_stock=True)
    hand_over("A")
    load("sku,stock\nA,0", update_stock=True)
    load("sku,price,stock\nA,9,1", update_stock=True)
    assert shelf("stock") == [0]


def test_an_export_brings_no_copy_back_but_a_number_typed_into_it_counts():
    load("sku,title,price,stock\nA,Emma,5,3\nB,Persuasion,5,1")
    hand_over("A")
    hand_over("B")
    file = exported().replace("Persuasion,,,5.00,0,", "Persuasion,,,5.00,1,")
    hand_over("A")
    load(file, update_stock=True)
    assert shelf("stock") == [1, 1]
    hand_over("B")
    load(file, update_stock=True)
    assert shelf("stock") == [1, 0]


def test_one_count_in_two_previews_is_applied_once():
    make_book(sku="A", stock=0)
    first, second = (previewed_with_stock(uploaded("sku,stock\nA,5")) for _ in range(2))
    assert [confirm(job).overtaken_count for job in (first, second)] == [0, 1]
    assert shelf("stock") == [5]


def test_a_count_by_hand_after_the_preview_stands():
    book = make_book(sku="A", stock=0)
    job = previewed_with_stock(uploaded("sku,stock\nA,5"))
    stock.recount(book.pk, on_shelf=4, reason="Counted", by="ida")
    confirm(job)
    assert shelf("stock") == [4]


def test_confirming_leaves_alone_what_was_edited_or_added_after_the_preview():
    book = make_book(sku="A", title="Emma", price=500)
    job = uploaded("sku,title,publisher,price\nA,Emma,Penguin,5\nB,Sanditon,,5")
    book.title, book.price = "Persuasion", 800
    book.save()
    load("title,price\nSanditon,5")
    assert confirm(job).overtaken_count == 1
    assert shelf("title", "publisher", "price") == [
        ("Persuasion", "Penguin", 800),
        ("Sanditon", "", 500),
    ]
    assert list(search("persuasion penguin")) == [Book.objects.get(sku="A")]
