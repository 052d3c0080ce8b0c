"""The sample files, through the commands."""

import io

import pytest
from django.core.management import CommandError, call_command

from ordering.catalog.browse import search
from ordering.catalog.models import Book
from tests.support.catalog import SAMPLES, load, shelf

pytestmark = pytest.mark.django_db


def run(*arguments):
    """The exit status and the output."""
    output = io.StringIO()
    try:
        call_command(*map(str, arguments), stdout=output)
    except SystemExit as exit:
        return exit.code, output.getvalue()
    return 0, output.getvalue()


def rejections(output):
    return [line for line in output.splitlines() if ": rejected" in line]


def test_a_clean_file_loads_with_the_isbn_as_sku():
    assert run("import_books", SAMPLES / "clean.csv")[0] == 0
    assert shelf("sku", "title", "authors", "publisher", "price", "stock") == [
        ("9780141439518", "Pride and Prejudice", "Jane Austen", "Penguin", 899, 12),
        ("9780141439587", "Emma", "Jane Austen", "Penguin", 950, 3),
        ("9780141439556", "Wuthering Heights", "Emily Brontë", "Penguin", 725, 0),
    ]


def test_a_turkish_excel_file_loads_and_can_be_searched():
    status, output = run("import_books", SAMPLES / "turkish-excel.csv")
    assert status == 0
    assert (
        "Windows-1254) text, separated by semicolons, from line 3, with a decimal comma" in output
    )
    assert shelf("title", "price") == [
        ("Aşk-ı Memnu", 15271),
        ("İntibah", 125000),
        ("Şıpsevdi", 9000),
    ]
    found = [
        [book.sku for book in search(q)] for q in ("ask-i memnu", "intibah", "sipsevdi", "isik")
    ]
    assert found == [["K-1"], ["K-2"], ["K-3"], ["K-1", "K-2"]]


def test_mangled_isbns_are_mended_only_where_nothing_was_lost():
    status, output = run("import_books", SAMPLES / "mangled-isbns.csv")
    assert status == 1
    assert shelf("isbn") == ["9780141439518", "9780141439587", "9780141439556"]
    rounded, mistyped = rejections(output)
    assert rounded.startswith("line 5:") and "rounded" in rounded
    assert mistyped.startswith("line 6:") and "check digit" in mistyped


def test_notes_and_prices_that_are_words_are_rejected_by_line_with_the_reason():
    status, output = run("import_books", SAMPLES / "notes-and-formulas.csv")
    assert status == 1
    assert shelf("sku", "title") == [("N-1", "Middlemarch"), ("N-3", "=1+1 <b>A Primer</b>")]
    assert rejections(output) == [
        "line 3: rejected “reorder these in spring”: it looks like a note: "
        "only the title is filled in",
        "line 4: rejected “Ulysses (first edition)”: the price “ask us” is not a number",
        "line 6: rejected “Dubliners”: the stock “-2” is negative",
    ]


@pytest.mark.parametrize(
    ("sample", "fields", "books"),
    [
        (
            "square.csv",
            "title price stock listed",
            [
                ("Emma (Paperback)", 800, 3, True),
                ("Emma (Hardback)", 2000, 1, True),
                ("Old Atlas", 500, 2, False),
            ],
        ),
        (
            "librarything.tsv",
            "authors year isbn stock",
            [("Jane Austen", 2003, "9780141439587", 1)],
        ),
        (
            "turkish-prefixed.csv",
            "title authors isbn stock",
            [("Göl", "Ayşe Kaya", "9789750718533", 4)],
        ),
        ("turkish-refused.csv", "title categories price stock", [("Göl", ["roman"], 10000, 4)]),
        (
            "woo-turkish.csv",
            "sku authors price sale_price weight stock",
            [("T1", "Ayşe Kaya", 12000, 9000, 300, 4)],
        ),
        ("woo-turkish.csv", "categories", [["Edebiyat", "Edebiyat > Roman", "Çok Satanlar"]]),
        ("woo-hidden-negative.csv", "sku listed stock", [("W1", False, 2), ("W2", True, 0)]),
        (
            "shopify-first-variant.csv",
            "title binding",
            [("Emma (Hardback)", "hardback"), ("Emma (Paperback)", "paperback")],
        ),
        ("years.csv", "year", [None, None]),
        (
            "new-and-used.csv",
            "edition condition price leads",
            [
                ("9780141439587", "new", 899, True),
                ("9780141439587", "good", 400, False),
                ("9780141439518", "new", None, True),
            ],
        ),
    ],
)
def test_a_sample_gives_its_books_and_gives_them_once(sample, fields, books):
    for _ in range(2):
        assert run("import_books", SAMPLES / sample, "--update-stock")[0] == 0
        assert shelf(*fields.split()) == books


@pytest.mark.parametrize(
    ("sample", "remark"),
    [
        ("woo-hidden-negative.csv", "line 3: note on “Persuasion”: the stock “-1” is taken as 0"),
        ("new-and-used.csv", "line 4: note on “Pride and Prejudice”: a price of 0 is left out"),
    ],
)
def test_what_is_not_taken_as_it_stands_is_pointed_out(sample, remark):
    assert remark in run("import_books", SAMPLES / sample)[1]


def test_a_file_without_a_header_keeps_its_first_book():
    with pytest.raises(CommandError, match="Say which column is which"):
        run("import_books", SAMPLES / "no-header.csv")
    run("import_books", SAMPLES / "no-header.csv", "--column", "3=isbn", "--column", "4=title")
    assert shelf("title") == ["Emma", "Long Winter", "Short Summer"]


def test_a_stray_byte_raises_the_question_of_the_encoding_and_then_costs_one_row():
    with pytest.raises(CommandError, match="encoding is not certain.*UTF-8"):
        run("import_books", SAMPLES / "mixed-encoding.csv")
    output = run("import_books", SAMPLES / "mixed-encoding.csv", "--encoding", "utf-8")[1]
    assert shelf("title") == ["Altın Kapı", "Üç Gün"]
    assert rejections(output)[0].startswith("line 4:")


@pytest.mark.parametrize("title", ["Die Blechtrommel, für 8 €", "L'Étranger", "Only £5", "Brontë"])
def test_western_text_as_excel_saves_it_raises_no_question(title):
    load(f'Title;Author;Price\n"{title}";Ann Lee;5\n'.encode("cp1252"))
    assert shelf("title") == [title]


def test_export_then_import_changes_nothing(tmp_path):
    for sample in sorted(SAMPLES.glob("*.?sv")):
        load(sample.read_bytes())
    before = run("export_books")[1]
    assert before.startswith("sku,isbn,title,authors,publisher,price,stock,held,")
    assert ",'=1+1 <b>A Primer</b>," in before
    (tmp_path / "books.csv").write_bytes(before.encode())
    status, output = run("import_books", tmp_path / "books.csv", "--update-stock")
    assert status == 0
    assert output.endswith(f"0 added, 0 changed, {Book.objects.count()} unchanged, 0 rejected.\n")
    assert run("export_books")[1] == before


def test_a_dry_run_lists_the_books_and_saves_none():
    status, output = run("import_books", SAMPLES / "clean.csv", "--dry-run")
    assert (status, shelf("sku")) == (0, [])
    assert "line 3: would add “Emma”" in output


def test_columns_can_be_corrected_on_the_command_line():
    run("import_books", SAMPLES / "clean.csv", "--column", "4=category", "--column", "6=")
    assert shelf("publisher", "categories", "stock")[0] == ("", ["Penguin"], 0)


def test_a_missing_file_is_named():
    with pytest.raises(CommandError, match="Cannot read nowhere.csv: No such file"):
        run("import_books", "nowhere.csv")
