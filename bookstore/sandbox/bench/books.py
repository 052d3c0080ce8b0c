"""Invented books. Words, authors and publishers follow Zipf's law, as real ones do."""

import csv
import itertools
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import openpyxl
from stdnum import ean

COMMON = "the of and a in to history life new world love war night house ve bir aşk gece"
ONSETS = [*"bcçdfgğhjklmnprsştvyz", "th", "st", "br", "gr", "ch", "pl", ""]
VOWELS = [*"aaeeiioouıöüé", "ai", "ou"]
CODAS = [*"nrlstmk", "", "", "", "", "nd", "ng"]

ONIX_AUTHOR = (
    "<Contributor><ContributorRole>A01</ContributorRole><PersonName>{}</PersonName></Contributor>"
)
# The price names no currency, so that it suits any shop.
ONIX_PRODUCT = """<Product>
<RecordReference>{isbn}</RecordReference><NotificationType>03</NotificationType>
<ProductIdentifier><ProductIDType>15</ProductIDType><IDValue>{isbn}</IDValue></ProductIdentifier>
<DescriptiveDetail><ProductComposition>00</ProductComposition><ProductForm>BC</ProductForm>
  <TitleDetail><TitleType>01</TitleType><TitleElement><TitleElementLevel>01</TitleElementLevel>
    <TitleText>{title}</TitleText></TitleElement></TitleDetail>
  {people}
  <Subject><SubjectSchemeIdentifier>23</SubjectSchemeIdentifier>
    <SubjectHeadingText>{category}</SubjectHeadingText></Subject>
</DescriptiveDetail>
<CollateralDetail><TextContent><TextType>03</TextType><ContentAudience>00</ContentAudience>
  <Text textformat="05"><p>{description}</p></Text></TextContent></CollateralDetail>
<PublishingDetail>
  <Publisher><PublishingRole>01</PublishingRole><PublisherName>{publisher}</PublisherName></Publisher>
  <PublishingDate><PublishingDateRole>01</PublishingDateRole><Date dateformat="05">{year}</Date>
  </PublishingDate>
</PublishingDetail>
<ProductSupply><SupplyDetail><ProductAvailability>21</ProductAvailability>
  <Price><PriceType>02</PriceType><PriceAmount>{price}</PriceAmount></Price>
</SupplyDetail></ProductSupply>
</Product>
"""


class Row(NamedTuple):
    isbn: str
    title: str
    authors: str
    publisher: str
    year: int
    category: str
    description: str
    price: float
    stock: int


def invent(count: int, seed: int) -> Iterator[Row]:
    dice = random.Random(seed)

    def word() -> str:
        syllables = range(dice.choice((1, 2, 2, 2, 3, 3)))
        return "".join(dice.choice(part) for _ in syllables for part in (ONSETS, VOWELS, CODAS))

    def zipf(things: list[str], offset: int = 1) -> Callable[[int], list[str]]:
        weights = list(itertools.accumulate(1 / (rank + offset) for rank in range(len(things))))
        return lambda k: dice.choices(things, cum_weights=weights, k=k)

    words = zipf(COMMON.split() + [word() for _ in range(count // 2)])
    forenames = zipf([word().title() for _ in range(2000)], 5)
    authors = zipf([f"{forenames(1)[0]} {word().title()}" for _ in range(count // 3 + 1)], 20)
    publishers = zipf([f"{word().title()} {dice.choice(('Press', 'Books'))}" for _ in range(800)])
    categories = zipf([word().title() for _ in range(60)])
    for number in dice.sample(range(10**6, 10**9), count):
        stem = f"978{number:09}"
        yield Row(
            isbn=stem + ean.calc_check_digit(stem),
            title=" ".join(words(dice.randint(1, 8))).capitalize(),
            authors="; ".join(authors(dice.choice((1, 1, 1, 1, 2, 3)))),
            publisher=publishers(1)[0],
            year=dice.randint(1900, 2026),
            category=categories(1)[0],
            description=" ".join(words(dice.randint(0, 80))),
            price=dice.randint(199, 9999) / 100,
            stock=dice.randint(0, 20),
        )


def write(path: Path, books: list[Row]) -> Path:
    rows: list[Any] = [Row._fields, *books]
    if path.suffix == ".xlsx":
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.worksheets[0].append(row)
        workbook.save(path)
    elif path.suffix == ".xml":
        with path.open("w", encoding="utf-8") as file:
            file.write('<ONIXMessage release="3.0">\n')
            file.writelines(map(_onix_product, books))
            file.write("</ONIXMessage>\n")
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    return path


def _onix_product(book: Row) -> str:
    people = "".join(ONIX_AUTHOR.format(name) for name in book.authors.split("; "))
    return ONIX_PRODUCT.format(people=people, **book._asdict())
