"""What a file does to the books that are there already."""

import threading

import pytest
from django.db import connection, transaction

from bookstore.sandbox.waiting import wait_until
from ordering.catalog import stock
from ordering.catalog.browse import search
from ordering.catalog.importing import jobs, merging
from ordering.catalog.importing.report import Options
from ordering.catalog.models import Book, Import
from outbox import testing
from tests.support.catalog import as_file, load, reasons, shelf
from tests.support.shop import at_once, make_book

pytestmark = pytest.mark.django_db

MONDAY = "sku,title,price,stock\nA,Emma,9.50,5\n"


def test_mondays_file_on_friday_doubles_nothing_and_brings_no_copy_back():
    load(MONDAY)
    book = Book.objects.get()
    stock.reserve({"A": 3})
    stock.remove_held({book.pk: 2})
    report = load(MONDAY.replace("9.50", "10"))
    assert shelf("price", "stock", "held") == [(1000, 2, 1)]
    assert report.changed[0].detail == "price 9.50 → 10.00"
    assert "was not asked for: 1" in report.notes[0]


def test_an_empty_cell_or_a_missing_column_leaves_the_value_alone():
    make_book(sku="A", title="Emma", authors="Jane Austen", price=950)
    assert load("sku,title,price,year\nA,,,1815\nB,,4,").rejected[0].line == 3
    assert shelf("title", "authors", "price", "year") == [("Emma", "Jane Austen", 950, 1815)]


def test_books_without_a_code_load_once_and_are_never_merged_by_title():
    file = (
        "Title,Author,Publisher\nEmma,Jane Austen,Penguin\nEmma,Jane Austen,Oxford\nC++,X,\nC#,X,"
    )
    assert load(file).added_count == 4
    assert load(file).unchanged_count == 4


def test_a_repeated_isbn_is_rejected_unless_each_row_has_its_own_sku():
    assert "line 2" in reasons(load("isbn,title\n0141439580,Emma\n9780141439587,Emma"))[3]
    assert load("sku,isbn,title\nNEW,0141439513,Pride\nUSED,0141439513,Pride").added_count == 2


def test_a_price_list_finds_a_book_by_isbn_unless_several_have_it():
    make_book(isbn="9780141439587", price=1)
    for _ in range(2):
        make_book(isbn="9780141439518", price=1)
    report = load("isbn,price\n9780141439587,5\n9780141439518,5")
    assert shelf("price") == [500, 1, 1]
    assert "several books" in reasons(report)[3]


@pytest.mark.parametrize(
    ("first", "second", "skus"),
    [
        ("isbn,title\n9780141439587,Emma", "sku,isbn,title\nA,9780141439587,Emma", ["A"]),
        ("barcode,title\n4006381333931,Pen", "sku,barcode,title\nA,4006381333931,A pen", ["A"]),
        ("title,author\nEmma,Jane Austen", 'sku,title,author\nA,Emma,"Austen, Jane"', ["A"]),
        ("title,price\nEmma,5", "sku,title,price\nA,Emma,5", ["A"]),
        ("sku,title,author\nA,Emma,Austen", "title,author,publisher\nEmma,Austen,Penguin", ["A"]),
        ("title,author\nEmma,Austen", "title,author,publisher\nEmma,Austen,Penguin", None),
        ("title,author\nEmma,Austen", "title,author,isbn\nEmma,Austen,9780141439587", None),
        ("title,publisher\nEmma,Penguin", "title,author,publisher\nEmma,Austen,Penguin", None),
    ],
)
def test_a_column_that_is_added_or_filled_in_doubles_nothing(first, second, skus):
    load(first)
    skus = skus or shelf("sku")
    assert load(second).changed_count == 1
    assert load(second).unchanged_count == 1
    assert shelf("sku") == skus
    assert [book.sku for book in search(skus[0])] == skus


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("title,author\nPoems,Ann Lee", "title,author\nPoems,Bob Ray"),
        ("title,author\nPoems,Ann Lee", "title,price\nPoems,5"),
        ("title,author,publisher\nEmma,Austen,Oxford", "title,author,publisher\nEmma,Austen,Dover"),
        ("sku,isbn,title\nA,9780141439587,Emma", "sku,isbn,title\nB,9780141439587,Emma"),
        ("isbn,title\n9780141439587,Emma", "sku,isbn,title,condition\nU,9780141439587,Emma,Good"),
        ("title,author\nEmma,Austen", "title,author,publisher\nEmma,Austen,Dover\nEmma,Austen,"),
    ],
)
def test_a_book_that_only_resembles_another_is_added(first, second):
    load(first)
    assert (load(second).added_count, Book.objects.count()) == (1, 2)


def test_a_book_that_is_out_of_print_is_hidden_only_without_copies():
    make_book(sku="A", stock=0)
    rows = "".join(f"{sku},{sku},out of print,{copies}\n" for sku, copies in ("A2", "B2", "C0"))
    load(f"sku,title,status,stock\n{rows}", update_stock=True)
    assert shelf("stock", "listed") == [(2, True), (2, True), (0, False)]


def test_a_book_that_gets_another_isbn_leaves_one_edition_and_joins_another():
    for sku, isbn in (("A", "9780141439587"), ("B", "9780141439587"), ("C", "9780141439518")):
        make_book(sku=sku, isbn=isbn)
    load("sku,isbn\nA,9780141439518")
    assert shelf("leads") == [True, True, False]


def test_a_sale_is_replaced_whole_and_ends_when_the_old_shop_has_ended_it():
    make_book(sku="A", price=900, sale_price=500, sale_until="2020-01-01")
    file = "Type,SKU,Regular price,Sale price\nsimple,A,9,"
    load(file + "7")
    assert shelf("sale_price", "sale_until") == [(700, None)]
    assert load(file).changed[0].detail == "sale price 7.00 → (none)"
    assert shelf("sale_price") == [None]


def test_a_failure_in_the_last_step_leaves_no_half_imported_catalog(monkeypatch):
    monkeypatch.setattr(merging, "CHANGE", "SELECT 1 / 0, %s, %s")
    with pytest.raises(Exception, match="division by zero"):
        load(MONDAY)
    assert shelf("sku") == []


def test_queries_do_not_grow_with_the_rows(django_assert_max_num_queries):
    with django_assert_max_num_queries(35):
        load("sku,title\n" + "".join(f"S{n},Book {n}\n" for n in range(1500)))
    assert Book.objects.count() == 1500


@pytest.mark.django_db(transaction=True)
def test_a_worker_tells_the_planner_of_a_large_import():
    load("sku,title\n" + "".join(f"S{n},Book {n}\n" for n in range(1234)))
    testing.deliver(only="catalogue.imports")
    with connection.cursor() as cursor:
        cursor.execute("SELECT reltuples FROM pg_class WHERE relname = 'catalog_book'")
        assert cursor.fetchone() == (1234,)


@pytest.mark.django_db(transaction=True)
def test_checkout_does_not_wait_while_new_books_and_search_are_written():
    make_book(sku="A", stock=1)
    written, bought = threading.Event(), threading.Event()

    def pause_before_the_last_step(execute, sql, *rest):
        if sql == merging.CHANGE:
            written.set()
            assert bought.wait(30)
        return execute(sql, *rest)

    def do_import():
        with connection.execute_wrapper(pause_before_the_last_step):
            return load("sku,title\nA,Renamed\nB,New").changed_count

    def buy():
        assert written.wait(30)
        with transaction.atomic():
            stock.reserve({"A": 1})
        bought.set()

    assert at_once([do_import, buy]) == [1, None]
    assert shelf("title", "stock", "held") == [("Renamed", 0, 1), ("New", 0, 0)]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("edition", ["A", "B"])
def test_an_import_does_not_deadlock_with_a_cart_that_has_a_used_copy(edition):
    make_book(sku="used", copy_of=edition, condition="good")
    make_book(sku="A")
    make_book(sku="B")
    changed = threading.Event()

    def buyer_waits():
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_locks"
                " WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            )
            return cursor.fetchone()

    def let_the_buyer_in(execute, sql, *rest):
        if "HAVING count(*) > 1" in sql:  # about to choose the editions' leads
            changed.set()
            wait_until(buyer_waits)
        return execute(sql, *rest)

    def do_import():
        with connection.execute_wrapper(let_the_buyer_in):
            return load("sku,price\nA,5").changed_count

    def buy():
        assert changed.wait(30)
        return [line.price for line in stock.reserve({"used": 1, "A": 1})]

    assert at_once([do_import, buy]) == [1, [1250, 500]]


@pytest.mark.django_db(transaction=True)
def test_two_imports_at_once_double_nothing():
    results = at_once([lambda: load(MONDAY).refusal] * 2)
    assert (results, shelf("sku", "stock")) == (["", ""], [("A", 5)])


def test_an_upload_is_previewed_then_imported_once_from_a_reference():
    job = jobs.upload(name="monday.csv", file=as_file(MONDAY), by="ida")
    assert [command.model_dump() for command in testing.published()] == [{"import_id": job.pk}]
    jobs.run(job.pk)
    jobs.revise(job.pk, Options(update_stock=True))
    jobs.run(job.pk)
    assert (Import.objects.get().state, shelf("sku")) == ("previewed", [])

    jobs.confirm(job.pk, by="ida")
    jobs.run(job.pk)
    stock.correct(Book.objects.get().pk, change=-1, reason="Counter", by="ida")
    jobs.confirm(job.pk, by="ida")
    jobs.run(job.pk)
    job.refresh_from_db()
    assert (job.state, bytes(job.data), shelf("stock")) == ("done", b"", [4])


@pytest.mark.parametrize("sku", ["9780141439587", "9780141439587-GOOD", "U-1"])
def test_a_price_list_by_isbn_is_for_the_new_book_and_never_reprices_a_used_copy(sku):
    isbn = "9780141439587"
    make_book(sku=sku, isbn=isbn, condition="good", price=300, sale_price=200)
    prices = f"isbn,price,sale price,pages\n{isbn},19,15,320"
    assert "used copy keeps its price" in load(prices).remarks[0].detail
    assert shelf("price", "sale_price", "pages") == [(300, 200, 320)]

    make_book(sku="new", isbn=isbn)
    assert not load(prices).remarks
    load(f"isbn,condition,price\n{isbn},good,4")
    assert shelf("condition", "price") == [("good", 400), ("new", 1900)]


def test_the_preview_writes_numbers_as_its_reader_does():
    make_book(sku="A", price=950)
    assert load("sku,price\nA,10", language="tr").changed[0].detail.endswith("9,50 → 10,00")
