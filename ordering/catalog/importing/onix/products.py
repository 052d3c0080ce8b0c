"""What a product is. Only its own elements are read, never those of a related product or a part."""

import html
import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, tostring

from babel.core import get_global
from django.utils.translation import gettext_lazy as _

from ordering.catalog import isbns
from ordering.catalog.importing.onix.records import coded, text, texts
from ordering.catalog.importing.reading.cells import forenames_first
from ordering.catalog.importing.text import without_html

# List 17. A book is shown under the first of these groups that it has: its makers, its editors, or
# its illustrators.
AUTHORS = (
    {"A01", "A02", "A03", "A06", "A07", "A08", "A09", "A14", "A38", "A45", "B03", "B07"},
    {"B01", "B10", "B11", "B13", "B15", "C01", "C02"},
    {"A12", "A13", "A35", "A99"},
)
TRANSLATORS = {"B06", "B08", "B10"}
NAME_PARTS = ("NamesBeforeKey", "PrefixToKey", "KeyNames", "NamesAfterKey", "SuffixToKey")
# List 15, best first. The title of the original, or a former one, is never this book's.
TITLE_TYPES = ("01", "00", "", "11", "13", "10", "05")
# Lists 150 and 7. A single letter stands for all the codes that it starts.
BINDINGS = {
    **dict.fromkeys(("BB", "BG"), "hardback"),
    "BC": "paperback",
    "BE": _("Spiral bound"),
    "BH": _("Board book"),
    "A": _("Audiobook"),
    **dict.fromkeys(("E", "DG", "DH"), _("E-book")),
}
PAGE_COUNTS = ("00", "11", "05", "07", "06", "08", "10")  # list 23
PAGES = "03"  # list 24
WEIGHT = "08"  # list 48
FOR_BUYERS = {"00", "03"}  # list 154: anyone, and end customers
UNSHOWN_FORMATS = {"D504", "D505", "D506", "D507", "D508", "D401", "E107"}  # list 178: TIFF, PDF...
LAID_OUT = re.compile(r"<(?:p|br|li|div)[\s/>]", re.I)


def identifiers(product: Element) -> dict[str, str]:
    """By list 5: ISBN-13, GTIN-13, ISBN-10 and UPC."""
    given = {
        text(identifier, "ProductIDType"): text(identifier, "IDValue")
        for identifier in product.findall("ProductIdentifier")
    }
    gtin = given.get("03") or text(product, "EAN13")
    isbn10 = given.get("02") or text(product, "ISBN")
    if isbn := given.get("15") or (gtin if gtin.startswith(("978", "979")) else isbn10):
        return {"isbn": isbn}
    if barcode := gtin or given.get("04"):
        return {"barcode": barcode}
    return {"isbn": isbns.find(text(product, "RecordReference")) or ""}


def title(product: Element) -> str:
    detail = next(iter(coded(product, "TitleDetail", "TitleType", TITLE_TYPES)), product)
    own = next(iter(coded(detail, "TitleElement", "TitleElementLevel", ("01", ""))), detail)
    name = _title_text(own)
    if not name:  # a volume that is known only by its collection and its number
        parts = [*detail.iter("TitleElement")] if detail is not product else []
        if parts and not any(map(_title_text, parts)):
            parts[:0] = product.findall("Collection/TitleDetail/TitleElement")[:1]
        name = " ".join(f"{_title_text(part)} {text(part, 'PartNumber')}" for part in parts)
    subtitle = text(own, "Subtitle")
    return f"{name}: {subtitle}" if name and subtitle not in name else name


def _title_text(element: Element) -> str:
    prefix, rest = text(element, "TitlePrefix"), text(element, "TitleWithoutPrefix")
    if not (prefix and rest):
        return text(element, "TitleText") or rest
    return prefix + rest if prefix.endswith(("'", "\u2019", "-")) else f"{prefix} {rest}"


def contributors(product: Element) -> dict[str, str]:
    people = [
        (name, texts(contributor, "ContributorRole"))
        for contributor in sorted(product.findall("Contributor"), key=_sequence)
        if (name := _name(contributor))
    ]

    def named(wanted: set[str]) -> str:
        return "; ".join(dict.fromkeys(name for name, roles in people if roles & wanted))

    return {"authors": _first(map(named, AUTHORS)), "translator": named(TRANSLATORS)}


def _sequence(contributor: Element) -> int:
    return _number(text(contributor, "SequenceNumber")) or 10**9


def _name(contributor: Element) -> str:
    """Some senders put only the surname into one of the forms."""
    forms = (
        text(contributor, "PersonName"),
        " ".join(filter(None, (text(contributor, part) for part in NAME_PARTS))),
        forenames_first(text(contributor, "PersonNameInverted")),
        text(contributor, "CorporateName") or text(contributor, "CorporateNameInverted"),
    )
    return _first(form for form in forms if " " in form and "," not in form) or _first(forms)


def publisher(product: Element) -> str:
    companies = [*coded(product, "Publisher", "PublishingRole", ("01", "", "02")), product]
    imprints = [*product.findall("Imprint"), product]
    return _first(text(company, "PublisherName") for company in companies) or _first(
        text(imprint, "ImprintName") for imprint in imprints
    )


def language(product: Element, header: Element) -> str:
    languages = coded(product, "Language", "LanguageRole", ("01",))
    code = (
        _first(text(language, "LanguageCode") for language in languages)
        or text(product, "LanguageOfText")
        or text(header, "DefaultLanguageOfText")
    ).lower()
    return "" if code in ("und", "zxx", "mul") else get_global("language_aliases").get(code, code)


def binding(product: Element) -> str:
    form = text(product, "ProductForm").upper()
    return str(BINDINGS.get(form) or BINDINGS.get(form[:1], ""))


def pages(product: Element) -> str:
    extents = coded(product, "Extent", "ExtentType", PAGE_COUNTS)
    return (
        text(product, "NumberOfPages")
        or _first(
            text(each, "ExtentValue") for each in extents if text(each, "ExtentUnit") == PAGES
        )
        or text(product, "PagesArabic")
    )


def weight(product: Element, header: Element) -> str:
    weights = [
        (text(measure, "Measurement"), text(measure, "MeasureUnitCode"))
        for measure in coded(product, "Measure", "MeasureType", (WEIGHT,))
    ]
    weights.sort(key=lambda weight: weight[1] not in ("gr", "kg"))
    weights.append((text(product, "Weight"), text(header, "DefaultWeightUnit")))
    return _first(f"{number} {unit}" for number, unit in weights if number)


def description(product: Element) -> str:
    """The long one, or else the short one or the cover's: list 153, and list 33 for 2.1."""
    contents = [
        *coded(product, "TextContent", "TextType", ("03", "02", "05", "30")),
        *coded(product, "OtherText", "TextTypeCode", ("01", "03", "12", "02", "18", "17")),
    ]
    found = [product.find("MainDescription"), *(c.find("Text") for c in contents if _is_public(c))]
    return _first(_plain(each) for each in [*found, product.find("Annotation")] if each is not None)


def _plain(element: Element) -> str:
    """It may be plain text, XHTML, or HTML that is escaped or in CDATA, whatever it claims."""
    markup = element.text or ""
    if len(element):
        children = "".join(tostring(child, "unicode", "html") for child in element)
        markup = f"<span>{html.escape(markup)}{children}</span>"
    return without_html(" ".join(markup.split()) if LAID_OUT.search(markup) else markup).strip()


def cover(product: Element) -> str:
    """The largest picture of the front: lists 158 and 162, and lists 38 and 39 for 2.1."""
    pictures = []
    for resource in coded(product, "SupportingResource", "ResourceContentType", ("01",)):
        for version in resource.findall("ResourceVersion") if _is_public(resource) else ():
            features = {
                text(feature, "ResourceVersionFeatureType"): text(feature, "FeatureValue")
                for feature in version.findall("ResourceVersionFeature")
            }
            if features.get("01") not in UNSHOWN_FORMATS:
                pictures.append((_number(features.get("02", "")), text(version, "ResourceLink")))
    links = [link for _height, link in sorted(pictures, key=lambda picture: -picture[0])]
    for file in coded(product, "MediaFile", "MediaFileTypeCode", ("04", "06", "07")):
        if text(file, "MediaFileFormatCode") not in ("04", "05"):
            links.append(text(file, "MediaFileLink"))
    links.append(text(product, "CoverImageLink"))
    return _first(link for link in links if link.lower().startswith(("http://", "https://")))


def _is_public(content: Element) -> bool:
    audiences = texts(content, "ContentAudience")
    return not audiences or not audiences.isdisjoint(FOR_BUYERS)


def _number(digits: str) -> int:
    return int(digits) if digits.isdecimal() and len(digits) < 9 else 0


def _first(texts: Iterable[str]) -> str:
    return next(filter(None, texts), "")
