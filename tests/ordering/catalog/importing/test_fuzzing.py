"""Any file is loaded or clearly refused, within limits on time and memory."""

import csv
import io
import re
import zipfile

import pytest
from django.db import transaction

from ordering.catalog.exporting import export_books
from ordering.catalog.importing.files.delimited import ENCODINGS
from ordering.catalog.importing.names import FIELDS
from ordering.catalog.importing.onix.tags import NAMES
from ordering.catalog.models import Book
from outbox.tests.fuzzing import TEXTS, fuzz, mutate
from tests.support.catalog import SAMPLES, load, workbook
from tests.support.onix import element, group, message, price, product, supply

pytestmark = pytest.mark.django_db

CELLS = [
    *TEXTS,
    *("1.250", "1,5", "€ 9", "1e9", "2 kg", "-", "yes", "Used", "variable", "variation", "id:1"),
    *("9780141439587", "0141439580", "9.78E+12", "2027-01-31", "00000000", "99999999", "01", "08"),
    *(
        "A > B; C",
        "['a']",
        "http://old.example/a.jpg",
        "<p>a",
        "<![if",
        "&#0;",
        "&#xD800;",
        "#REF!",
    ),
    *(
        "a " * 5000,
        "a-" * 5000,
        "<p>" + "<a " * 40_000,
        "&" * 5000,
        "\ufdfa" * 400,
        "a, " * 600,
        "a>" * 90,
    ),
]


def check(case):
    """Imports it twice, since the second time its rows meet books that exist."""
    data, options = case
    with transaction.atomic():
        report = load(data, **options)
        report.model_dump_json()
        assert Book.objects.count() == (0 if report.refusal else report.added_count)
        assert all(entry.detail for entry in report.rejected)
        if report.added_count:
            assert not load(data, **options, update_stock=True).refusal
        transaction.set_rollback(True)
    return "refused" if report.refusal else "loaded" if report.added_count else "no book"


def any_options(random):
    options = {
        "encoding": random.choice([*ENCODINGS]),
        "header": random.choice([True, False]),
        "decimal_mark": random.choice(".,"),
        "columns": {random.randrange(12): random.choice([*FIELDS, ""]) for _ in range(3)},
        "language": "tr",
    }
    return {name: value for name, value in options.items() if random.random() < 0.1}


def tables():
    load((SAMPLES / "onix-3.xml").read_bytes())
    texts = [path.read_text("utf-8", "replace") for path in sorted(SAMPLES.glob("*.csv"))]
    texts += ["".join(export_books()), "Handle,Title,Option1 Value,Image Src\na,Emma,Used,\na,,B,"]
    Book.objects.all().delete()
    return [[*csv.reader(io.StringIO(text), delimiter=max(",;", key=text.count))] for text in texts]


def with_odd_cells(random, table):
    rows = [[*row] for row in table if row]
    for _ in range(random.choice([0, 1, 2, 6])):
        row = random.choice(rows)
        row[random.randrange(len(row))] = random.choice(CELLS)
    if random.random() < 0.3:
        rows[0].append(random.choice([*FIELDS]))
        for row in rows[1:]:
            row.append(random.choice(CELLS))
    return rows


def test_fuzz_delimited_text():
    samples = tables()

    def make(random):
        file = io.StringIO()
        rows = with_odd_cells(random, random.choice(samples))
        csv.writer(file, delimiter=random.choice(",;\t|")).writerows(rows)
        data = file.getvalue().encode(
            random.choice(["utf-8"] * 4 + ["utf-16", "cp1254"]), "replace"
        )
        return mutate(random, data) if random.random() < 0.4 else data, any_options(random)

    assert fuzz(make, check, quick=40).keys() >= {"loaded", "refused"}


def with_a_damaged_part(random, data):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        damaged = random.choice([name for name in old.namelist() if name.endswith(".xml")])
        for name in old.namelist():
            part = old.read(name)
            if name == damaged:
                part = random.choice([mutate, with_odd_text])(random, part)
            new.writestr(name, part)
    return file.getvalue()


def with_odd_text(random, xml):
    """Still well formed, so that it gets past the parser."""
    for _ in range(random.choice([1, 2, 6])):
        if places := [*re.finditer(rb'(?<=>)[^<>\s][^<>]*(?=</)|(?<==")[^"]*(?=")', xml)]:
            start, end = random.choice(places).span()
            text = random.choice(CELLS).replace("&", "&amp;").replace("<", "&lt;")
            xml = xml[:start] + text.encode(errors="replace") + xml[end:]
    return xml


def test_fuzz_workbooks():
    rows = [["ISBN", "Title", "Price", "Stock"], [9780141439587, "Emma", 9.5, 2]]
    samples = [workbook(Books=rows), *(p.read_bytes() for p in sorted(SAMPLES.glob("*.[xo][ld]s")))]

    def make(random):
        data = random.choice(samples)
        damage = with_a_damaged_part if data.startswith(b"PK") and random.random() < 0.8 else mutate
        return damage(random, data), any_options(random)

    assert fuzz(make, check, quick=10).keys() >= {"loaded", "refused"}


def with_other_elements(random, xml):
    """One element is dropped, doubled, renamed, or wrapped in another."""
    if not (elements := [*re.finditer(rb"(?=(<(\w+)>(.*?)</\2>))", xml, re.S)]):
        return xml
    found = random.choice(elements)
    name = random.choice([*NAMES]).encode()
    other = b"<%b>%b</%b>" % (name, found[random.choice([1, 3])], name)
    return xml[: found.start()] + random.choice([b"", found[1] * 2, other]) + xml[found.end(1) :]


def test_fuzz_onix():
    period = element("PriceQualifier", "08") + group("PriceDate", PriceDateRole=24, Date="2" * 16)
    heading = group("Subject", SubjectSchemeIdentifier=10, SubjectHeadingText="FICTION / Sea")
    sale = product(heading, supply(price(5, "01", more=period), price(9)))
    samples = [path.read_bytes() for path in sorted(SAMPLES.glob("onix*"))]
    samples.append(message(sale, product(isbn="0141439513", notification="05")).encode())

    def make(random):
        data = random.choice(samples)
        for damage in random.choices([with_odd_text, with_other_elements], k=2):
            data = damage(random, data)
        return mutate(random, data) if random.random() < 0.3 else data, any_options(random)

    assert fuzz(make, check, quick=40).keys() >= {"loaded", "refused"}
