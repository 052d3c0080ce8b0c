import re
import socket
import tracemalloc
from datetime import date

import pytest

from ordering.catalog.importing.onix import records, table
from ordering.catalog.importing.onix.tags import TAGS
from ordering.catalog.importing.report import Options
from ordering.catalog.models import Book
from ordering.shop.models import Shop
from tests.support.catalog import SAMPLES, as_file, load, reasons, shelf
from tests.support.onix import ISBN, element, group, message, price, product, supply
from tests.support.shop import make_book

pytestmark = pytest.mark.django_db

THREE = (SAMPLES / "onix-3.xml").read_text("utf-8")
TWO = (SAMPLES / "onix-2.1-short.xml").read_text("utf-8")
OTHER = "9780141439518"
SALT_ROAD = {
    "sku": ISBN,
    "title": "The Salt Road: Café & Sea",
    "authors": "Ayşe Kaya; Jan van Dijk; Harbour Society",
    "translator": "Ann Lee",
    "publisher": "Harbour Press",
    "year": 2019,
    "release_date": date(2019, 3, 7),
    "language": "en",
    "binding": "hardback",
    "pages": 320,
    "weight": 567,
    "categories": ["Fiction", "Fiction > Crime and thrillers"],
    "description": "A long road.\n\n1 < 2\nFin",
    "price": 1250,
    "stock": 0,
    "listed": True,
}


def in_short_tags(text):
    short = {tag.split("=")[0]: tag.split("=")[-1].lower() for tag in TAGS.split()}
    return re.sub(r"(</?)(\w+)", lambda tag: tag[1] + short.get(tag[2], tag[2]), text)


FILES = {
    "3": THREE,
    "3, short tags": in_short_tags(THREE),
    "3, prefixed": re.sub(r"(</?)(?=[A-Z])", r"\1o:", THREE).replace("xmlns", "xmlns:o"),
    "3, UTF-16": THREE.replace("UTF-8", "UTF-16").encode("utf-16"),
    "3, Turkish code page": THREE.replace("UTF-8", "ISO-8859-9").encode("iso-8859-9"),
    "3, on one line": " ".join(THREE.split()),
    "2.1": TWO,
    "2.1, Latin-1": TWO.replace("&eacute;", "é").encode("latin-1"),
    "2.1, no DOCTYPE": re.sub("<!DOCTYPE.*", "", TWO),
}


@pytest.mark.parametrize("kind", FILES)
def test_each_kind_of_onix_gives_the_same_book(kind):
    report = load(FILES[kind])
    assert list(Book.objects.values(*SALT_ROAD)) == [SALT_ROAD]
    assert (report.rejected, report.remarks) == ([], [])
    assert ("image_link", "image_link", "https://press.example/cover.jpg") in report.columns
    assert load(FILES[kind]).unchanged_count == 1


def in_countries(included="", excluded=""):
    regions = "" if included else "WORLD"
    return group(
        "Territory", CountriesIncluded=included, RegionsIncluded=regions, CountriesExcluded=excluded
    )


def dated(role, day):
    return group("PriceDate", PriceDateRole=role, Date=day)


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ([price(10, "01")], 1070),
        ([price(10, "01"), price(11, "02")], 1100),
        ([price(10, "02"), price(11, "04")], 1100),
        ([price(6, "05"), price(7, "07"), price(8, "12")], None),
        ([price(10, currency="USD")], None),
        ([price(10, more=in_countries("AT")), price(11, more=in_countries("CH DE"))], 1100),
        ([price(10, more=in_countries()), price(11, more=in_countries("DE"))], 1100),
        ([price(10, more=in_countries(excluded="DE"))], None),
        ([price(10, more=element("CountryCode", "AT")), price("11,50")], 1150),
        ([element("SupplyToCountry", "AT"), price(10)], None),
        ([price(10, more=dated(15, 20200101)), price(11, more=dated(14, 20200102))], 1100),
        ([price(10, more=dated(14, 29990101)), price(11)], 1100),
        ([price(10), price(11, more=dated(14, 20200101))], 1100),
        ([price(11, more=dated(14, 29990101)), price(10, more=dated(14, 29980101))], 1000),
        ([price(10, more=dated(24, 2019010120191231))], None),
        ([price(90, more=element("PriceQualifier", "06")), price(11)], 1100),
        ([price(5, more=element("MinimumOrderQuantity", 50)), price(11)], 1100),
        ([price(2, more=group("PriceCondition", PriceConditionType=10)), price(11)], 1100),
        ([price("0.00")], None),
    ],
)
def test_the_price_is_what_a_buyer_in_the_shops_country_pays_today(details, expected):
    Shop.objects.update_or_create(id=1, defaults={"countries": "DE, AT", "book_tax_rate": 7})
    abroad = supply(price(99), market=element("Market", in_countries("FR")))
    report = load(message(product(abroad, supply(*details))))
    assert shelf("price") == [expected]
    assert expected or report.remarks or "no retail price in EUR" in report.notes[0]


def test_a_promotional_price_is_a_sale():
    promotion = element("PriceQualifier", "08") + dated(14, 20200101) + dated(15, 29990101)
    load(message(product(supply(price(5, more=promotion), price(10)))))
    assert shelf("price", "sale_price", "sale_until") == [(1000, 500, date(2999, 1, 1))]


def test_the_headers_currency_counts_and_none_at_all_is_told():
    priced = product(supply(price(10, currency="")))
    load(message(group("Header", DefaultCurrencyCode="USD"), priced))
    assert shelf("price") == [None]
    assert "name no currency" in load(message(priced)).notes[0]
    assert shelf("price") == [1000]


def availability(code):
    return supply(element("ProductAvailability", code))


@pytest.mark.parametrize(
    ("record", "listed"),
    [
        (product(notification="05", title=""), [False, True]),
        (product(element("PublishingStatus", "07")), [False, True]),
        (product(availability(40)), [False, True]),
        (product(availability(49)), [False, False]),
        (product(availability(31)), [True, True]),
        (product(availability(40), availability(21)), [True, True]),
    ],
)
def test_a_book_that_is_gone_is_hidden_but_the_shops_copies_only_if_withdrawn(record, listed):
    make_book(isbn=ISBN, stock=0)
    make_book(isbn=OTHER, stock=2)
    load(message(record, record.replace(ISBN, OTHER)), update_stock=True)
    assert shelf("listed", "stock") == [(listed[0], 0), (listed[1], 2)]


def test_an_update_changes_only_what_it_has_and_shows_no_hidden_book():
    make_book(sku="A", isbn=ISBN, title="Emma", price=500, listed=False)
    update = product(supply(element("ProductAvailability", 21), price(9)), title="")
    report = load(message(update, product(isbn=OTHER, notification="05")))
    assert shelf("sku", "title", "price", "listed") == [("A", "Emma", 900, False)]
    assert (report.rejected, report.notes) == ([], ["Deletions of books that you do not have: 1."])


@pytest.mark.parametrize("skus", [["U1"], ["U1", "U2"], [ISBN], [f"{ISBN}-GOOD"]])
def test_a_product_is_a_new_book_and_leaves_the_shops_used_copies_alone(skus):
    for sku in skus:
        make_book(sku=sku, isbn=ISBN, condition="good", price=300)
    file = message(product(supply(price(19))))
    load(file)
    assert shelf("condition", "price") == [("good", 300)] * len(skus) + [("new", 1900)]
    assert load(file).unchanged_count == 1


def test_a_later_record_replaces_an_earlier_and_a_bad_one_is_rejected_by_its_line():
    test_record = product(isbn=OTHER, notification="89")
    file = message(product(), product(isbn="9780141439588"), product(title="Emma!"), test_record)
    assert list(reasons(load(file))) == [3]
    assert shelf("title") == ["Emma!"]


def test_a_partial_update_changes_only_what_it_has_of_an_earlier_record():
    promotion = price(8, more=element("PriceQualifier", "08"))
    full = product(supply(price(10), promotion), element("NumberOfPages", 320), title="Emma")
    dearer = product(supply(price(12)), title="", notification="04")
    renamed = product(title="Emma!", notification="04")
    assert not load(message(renamed, full, product(isbn=OTHER), dearer, renamed)).rejected
    books = Book.objects.filter(isbn=ISBN).values_list("title", "pages", "price", "sale_price")
    assert list(books) == [("Emma!", 320, 1200, None)]


def subject(scheme, code="", heading=""):
    given = {"SubjectCode": code, "SubjectHeadingText": heading}
    return group("Subject", SubjectSchemeIdentifier=scheme, **given)


@pytest.mark.parametrize(
    ("subjects", "language", "deepest"),
    [
        (subject(10, "FIC022000", "FICTION / Mystery / General"), "en", "Fiction > Mystery"),
        (subject(12, "FH", "Thriller / suspense"), "en", "Fiction > Thriller / suspense"),
        (subject(24, "7", "Spring list") + subject(93, "NHB"), "en", "History"),
        (subject(93, "NHB"), "tr", "Tarih"),
        (subject(23, "7", "Roman; Öykü"), "tr", "Roman, Öykü"),
        (subject(20, "", "salt") + subject("01", "823.7") + subject(94, "1DT", "Turkey"), "en", ""),
    ],
)
def test_subjects_become_categories_in_the_shops_language(subjects, language, deepest, settings):
    settings.LANGUAGE_CODE = language
    load(message(product(subjects)))
    assert "".join(shelf("categories")[0][-1:]) == deepest


def test_a_volume_without_a_title_is_named_by_its_collection_and_has_its_editor():
    series = group("TitleElement", TitleElementLevel="02", TitleText="Letters")
    volume = group("TitleElement", TitleElementLevel="01", PartNumber="2")
    editor = group("Contributor", ContributorRole="B01", PersonName="Ann Lee")
    load(message(product(element("TitleDetail", series, volume), editor, title="")))
    assert shelf("title", "authors") == [("Letters 2", "Ann Lee")]


def test_what_a_word_processor_left_and_a_long_text_lose_no_book():
    text = group("OtherText", TextTypeCode="01", Text="word " * 5000)
    load(message(product(text, title="Ann\x92s\vBook")))
    assert shelf("title") == ["Ann\u2019s Book"]
    assert shelf("description")[0].endswith("word…")


def test_a_file_that_is_not_in_the_encoding_it_declares_loads_once_that_is_chosen():
    file = THREE.encode("cp1254")
    assert "line 21" in load(file).refusal
    load(file, encoding="cp1254")
    assert shelf("authors") == [SALT_ROAD["authors"]]


@pytest.mark.parametrize(
    ("file", "refusal"),
    [
        ("<rss><channel/></rss>", "“rss”"),
        ("<product><title>Emma</title></product>", "no ONIX products"),
        (THREE[:3000], "ends too early"),
        (THREE.replace("UTF-8", "Shift_JIS"), "save it as UTF-8"),
        (message(product("<a>" * 100)), "more than 64 deep"),
        (message(product(element("a", "b" * 1000) * 3000)), "larger than 2 MB"),
        (message(f"<!--{'a' * 3_000_000}-->"), "larger than 2 MB"),
        (message(product(*(f"<a{n}/>" for n in range(6000)))), "5,000 names"),
        ('<!DOCTYPE a [<!ENTITY a "a"><!ENTITY b "&a;&a;">]>' + message(product()), "entities"),
    ],
    ids=lambda value: value[:20],
)
def test_other_xml_and_xml_past_a_limit_is_refused(file, refusal):
    assert refusal in load(file).refusal
    assert not Book.objects.exists()


def test_no_dtd_or_entity_is_fetched(tmp_path):
    (dtd := tmp_path / "onix.dtd").write_text('<!ENTITY name "Fetched">')
    file = message(product(title="&name;"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        for address in (f"http://127.0.0.1:{server.getsockname()[1]}/", dtd.as_uri()):
            assert not load(f'<!DOCTYPE ONIXMessage SYSTEM "{address}" []>{file}').refusal
            assert load(f'<!DOCTYPE ONIXMessage [<!ENTITY name SYSTEM "{address}">]>{file}').refusal
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert shelf("title") == ["&name;"]


def test_the_file_is_not_held_in_memory():
    record = product(element("Note", "a" * records.PIECE))
    file = as_file(message(*[record] * 200))
    tracemalloc.start()
    try:
        table.read(file, Options()).file.close()
        assert tracemalloc.get_traced_memory()[1] < 40 * records.PIECE
    finally:
        tracemalloc.stop()
