"""Cells as people type them, and as other systems export them."""

from datetime import date

import pytest

from tests.support.catalog import load, reasons, shelf

pytestmark = pytest.mark.django_db


def load_column(name, *cells, **options):
    rows = (f"S{at}\tBook {at}\t{cell}" for at, cell in enumerate(cells))
    return load("\n".join([f"SKU\tTitle\t{name}", *rows]), **options)


@pytest.mark.parametrize(
    ("name", "cell", "value"),
    [
        ("price", "€ 8.99", 899),
        ("price", "8,99\u00a0EUR", 899),
        ("price", "1 250,5", 125050),
        ("price", "1'250.50", 125050),
        ("price", "12,-", 1200),
        ("price", ".99", 99),
        ("price", "0", None),
        ("price", "8.9900000000000002", 899),
        ("price", "N/A", None),
        ("stock", "3.0", 3),
        ("stock", "4 adet", 4),
        ("stock", "Tükendi", 0),
        ("year", "2008.0", 2008),
        ("year", "12/03/1999", 1999),
        ("stock", "-1", 0),
        ("year", "n.d.", None),
        ("year", "2,003", 2003),
        ("listed", "1.0", True),
        ("year", "1200 BC", None),
        ("isbn", "9.789750718533E+12", "9789750718533"),
        ("pages", "1.024 sayfa", 1024),
        ("pages", "xii + ?", None),
        ("weight", "0.5 pounds", 227),
        ("weight", "300", 300),
        ("weight", "0.3", None),
        ("binding", "Karton Kapak", "paperback"),
        ("condition", "Used - Very Good", "very_good"),
        ("condition", "Cover torn", "used"),
        ("release_date", "01.02.2027", date(2027, 2, 1)),
        ("release_date", "01/02/2027", None),
        ("categories", "['Crime', 'Mind, Body']", ["Crime", "Mind, Body"]),
        ("isbn", "[0141439513]", "9780141439518"),
        ("isbn", "ISBN-13: 978\u20130-14-143951-8", "9780141439518"),
        ("isbn", "9,780,141,439,518", "9780141439518"),
        ("isbn", "9780141439518.0", "9780141439518"),
        ("isbn", "080442957x", "9780804429573"),
        ("isbn", "4006381333931", ""),
        ("authors", "Ann Other, " * 67 + "Ida B", "Ann Other, " * 67 + "Ida B"),
        ("description", "<p>A &amp; B</p><script>x()</script><p>C<br>D</p>", "A & B\n\nC\nD"),
        ("description", "<p>A<!-- <p> --><![endif]></p><STYLE>p{}</style>", "A"),
        ("description", "if a<b and c>d", "if a<b and c>d"),
    ],
)
def test_a_cell_is_understood(name, cell, value):
    assert load_column(name, cell).rejected == []
    assert shelf(name) == [value]


@pytest.mark.parametrize(
    ("name", "cell", "reason"),
    [
        ("price", "1.250", "could be 1.25 or 1250"),
        ("price", "(4.00)", "negative"),
        ("price", "8.9999", "more decimals"),
        ("price", "5-7", "not a number"),
        ("price", "from 5", "not a number"),
        ("price", "Infinity", "not a number"),
        ("price", "#REF!", "spreadsheet's error"),
        ("price", "9780141439518", "too high"),
        ("stock", "1.5", "not a whole number"),
        ("stock", "-3", "negative"),
        ("stock", "9e99", "too high"),
        ("isbn", "9.78043902348e+12", "rounded"),
        ("isbn", "9780140000000", "rounded"),
        ("isbn", "12345", "not an ISBN"),
        ("publisher", "x" * 301, "longer than 300"),
        ("listed", "maybe", "yes or no"),
    ],
)
def test_a_cell_that_is_wrong_or_ambiguous_rejects_its_row(name, cell, reason):
    assert reason in reasons(load_column(name, cell))[2]
    assert shelf("sku") == []


@pytest.mark.parametrize(
    ("other", "options", "price"),
    [("9,50", {}, 125000), ("9.50", {}, 125), ("9", {"decimal_mark": ","}, 125000)],
)
def test_other_rows_or_the_owner_settle_the_decimal_mark(other, options, price):
    load_column("price", "1.250", other, **options)
    assert shelf("price")[0] == price


def test_a_file_with_both_decimal_marks_settles_nothing():
    assert list(reasons(load_column("price", "1.250", "9,50", "9.50"))) == [2]


def test_another_currency_is_pointed_out_and_a_mix_is_rejected():
    assert "marked TL" in load_column("price", "9 TL", "8").notes[0]
    assert list(reasons(load_column("price", "€9", "$8"))) == [3]


def test_books_without_a_price_load_but_are_not_for_sale():
    report = load("Title,Author,Qty\nEmma,Jane Austen,2")
    assert shelf("price", "stock") == [(None, 2)]
    assert "cannot be bought: 1" in report.notes[0]


def test_a_total_row_is_not_a_book():
    assert "total" in reasons(load("Title,Author,Price\nEmma,Jane Austen,9\nTOTAL,,9"))[3]


def test_a_barcode_stands_in_for_a_missing_sku():
    load("Barkod,Ürün Adı\n4006381333931,Notebook\n9780141439518,Pride and Prejudice")
    assert shelf("sku", "isbn") == [("4006381333931", ""), ("9780141439518", "9780141439518")]


def test_two_isbns_that_disagree_reject_the_row():
    assert "different ISBNs" in reasons(load("Title,ISBN,ISBN13\nA,0141439513,9780141439587"))[2]


def test_a_shopify_export():
    report = load(
        "Handle,Title,Body (HTML),Vendor,Type,Published,Option1 Value,Variant SKU,"
        "Variant Inventory Qty,Variant Price,Variant Compare At Price,Variant Barcode,Image Src\n"
        "emma,Emma,<p>A match.</p>,Penguin,Novels,TRUE,Paperback,'001,3,9.50,12,'9780141439587,a\n"
        "emma,,,,,,Hardback,'002,1,19.50,,,\n"
        "emma,,,,,,,,,,,,b\n"
        "draft,Sanditon,,Penguin,Novels,FALSE,Default Title,,0,5.00,,,\n"
    )
    assert report.rejected == []
    assert shelf("title", "isbn", "description", "categories", "price", "stock", "listed") == [
        ("Emma (Paperback)", "9780141439587", "A match.", ["Novels"], 1200, 3, True),
        ("Emma (Hardback)", "", "A match.", ["Novels"], 1950, 1, True),
        ("Sanditon", "", "", ["Novels"], 500, 0, False),
    ]
    assert shelf("sku")[:2] == ["001", "002"]


def test_a_woocommerce_export_and_its_in_stock_without_a_quantity():
    report = load(
        "ID,Type,SKU,Name,Published,Visibility in catalog,Short description,Description,"
        "In stock?,Stock,Sale price,Regular price,Categories\n"
        "7,simple,W-1,Emma,1,visible,Short,One\\nTwo,1,4,8,9.50,Love &amp; Money\n"
        "8,simple,W-2,Persuasion,-1,visible,,,1,,,7,\n"
    )
    assert shelf("sku", "description", "categories", "price", "stock", "listed") == [
        ("W-1", "One\nTwo", ["Love & Money"], 950, 4, True),
        ("W-2", "", [], 700, 0, False),
    ]
    assert "sold out until you set one: 1" in report.notes[0]


def test_woocommerces_variations_take_what_they_lack_from_their_product():
    report = load(
        "ID,Type,SKU,Name,Published,Stock,Regular price,Categories,Images,Parent,"
        "Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s),Meta: _isbn\n"
        '7,variable,,Emma,0,,,"Mind\\, Body, Novels",http://a.example/e.jpg,,'
        'Format,"Hardback, Paperback",Author,Jane Austen,\n'
        "8,variation,H,Emma - Hardback,1,2,20,,,id:7,Format,Hardback,,,0141439580\n"
    )
    assert report.rejected == []
    assert shelf("title", "authors", "binding", "isbn", "listed", "categories") == [
        (
            "Emma - Hardback",
            "Jane Austen",
            "hardback",
            "9780141439587",
            False,
            ["Mind, Body", "Novels"],
        )
    ]


def test_a_woocommerce_export_of_a_few_columns_is_known_as_one():
    load("SKU,Name,Attribute 1 name,Attribute 1 value(s)\nA,Emma,Author,Jane Austen")
    load("Type,SKU,Name,Regular price,Parent\nvariable,P,Walden,,\nvariation,V,,5,P")
    assert shelf("title", "authors") == [("Emma", "Jane Austen"), ("Walden", "")]


def test_shopifys_used_variants_are_offers_of_one_edition_and_its_reductions_are_sales():
    load(
        "Handle,Title,Option1 Name,Option1 Value,Variant Price,Variant Compare At Price,Status\n"
        "emma,Emma,Condition,New,8,10,archived\nemma,,,Used - Good,4,,\n"
    )
    assert shelf("title", "condition", "price", "sale_price", "listed") == [
        ("Emma", "new", 1000, 800, False),
        ("Emma", "good", 400, None, False),
    ]
    assert len(set(shelf("edition"))) == 1


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("ISBN/UID", "barcode"),
        ("publish_date", "year"),
        ("Author(s)", "authors"),
        ("Author 2", "authors"),
        ("Book-Title", "title"),
        ("kitap_sayfa_sayısı", "pages"),
        ("Author (product.metafields.custom.author)", "authors"),
        ("Price (EUR, incl. VAT)", "price"),
        ("Tax code", ""),
        ("Book Id", ""),
        ("Author l-f", ""),
        ("Purchase Price", ""),
    ],
)
def test_a_column_is_known_by_its_name(name, field):
    assert load(f"SKU\t{name}\nA\t").columns[1].field == field


def test_a_goodreads_export():
    report = load(
        "Book Id,Title,Author,Author l-f,Additional Authors,ISBN,ISBN13,Publisher,"
        "Year Published,Original Publication Year\n"
        '1,Emma,Jane Austen,"Austen, Jane",Fiona Stafford,"=""0141439580""",'
        '"=""9780141439587""",Penguin,2003,1815\n'
        '2,Walden,Henry Thoreau,"Thoreau, Henry",,"=""""","=""""",,,1854\n'
    )
    assert report.rejected == []
    assert shelf("isbn", "authors", "year") == [
        ("9780141439587", "Jane Austen; Fiona Stafford", 2003),
        ("", "Henry Thoreau", None),
    ]
