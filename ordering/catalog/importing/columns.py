"""Which column holds what, going by the names that booksellers and other shop systems use."""

import re
from collections.abc import Mapping, Sequence

from ordering.catalog.importing.errors import BadFile
from ordering.catalog.words import fold

FIELDS = {
    "sku": "SKU (your own code)",
    "isbn": "ISBN",
    "barcode": "Barcode",
    "title": "Title",
    "authors": "Authors",
    "publisher": "Publisher",
    "year": "Year",
    "category": "Category",
    "description": "Description",
    "price": "Price",
    "stock": "Stock",
    "held": "Held for orders",
    "listed": "Shown in the shop",
    "handle": "Product that a variant belongs to",
    "variant": "Name of the variant",
}
# These may come from several columns. Any other field takes the first of its names in the file.
REPEATABLE = {"isbn", "authors", "variant"}
NAMES = {
    "sku": "sku, variant sku, stok kodu, ürün kodu, kitap kodu, stock code, product code, "
    "item code, item number, item no, stock no, stock number, stok no, code, kod, reference, ref",
    "isbn": "isbn13, isbn, isbn10, isbn no, isbn number, isbn numarası, isbn ean",
    "barcode": "barcode, variant barcode, barkod, barkod no, ean, ean13, gtin, upc, "
    "gtin upc ean or isbn, isbn barkod, barkod isbn",
    "title": "title, book title, kitap adı, kitabın adı, eser adı, ürün adı, başlık, kitap ismi, "
    "product name, product title, book name, item name, name, kitap, eser, book, adı, ad",
    "authors": "authors, author, author name, book author, writer, additional authors, yazar, "
    "yazarlar, yazarı, yazar adı",
    "publisher": "publisher, publishers, publisher name, yayınevi, yayınevi adı, yayıncı, "
    "imprint, vendor, brand, brands, marka",
    "year": "year, year published, publication year, year of publication, basım yılı, yayın yılı, "
    "baskı yılı, yıl, publication date, pub date, basım tarihi, yayın tarihi, published, "
    "original publication year",
    "category": "category, categories, kategori, kategoriler, genre, genres, tür, türü, subject, "
    "section, konu, product category",
    "description": "description, body html, açıklama, ürün açıklaması, tanıtım, arka kapak, blurb, "
    "summary, synopsis, özet, short description",
    "price": "price, variant price, selling price, satış fiyatı, fiyat, fiyatı, regular price, "
    "retail price, unit price, birim fiyat, birim fiyatı, sale price, list price, liste fiyatı, "
    "etiket fiyatı, rrp",
    "stock": "stock, variant inventory qty, inventory quantity, stok, stok adedi, stok miktarı, "
    "stock quantity, stock qty, stock level, stock count, quantity, qty, adet, miktar, copies, "
    "on hand, qty on hand, quantity on hand, inventory, mevcut, owned copies, in stock",
    "held": "held",
    "listed": "listed",
}
# Names that mean something else in one system's export, which a name of its own gives away.
SHOPIFY = {
    "handle": "handle, url handle",
    "variant": "option1 value, option2 value, option3 value",
    "category": "type, product category",
    "listed": "status, published, published on online store",
}
WOOCOMMERCE = {"listed": "published"}
DIALECTS = {"handle": SHOPIFY, "urlhandle": SHOPIFY, "visibilityincatalog": WOOCOMMERCE}

# "Price (EUR, incl. VAT)" is the price. "Price (cents)" and "Price ex VAT" are not.
QUALIFIERS = re.compile(
    r"\b(eur|euro|usd|gbp|try|tl|chf|cad|aud|jpy|incl?|including|vat|tax|kdv|dahil|pcs|units)\b"
)

Columns = dict[str, list[int]]  # for each field, the positions of its columns


def key(name: str) -> str:
    return QUALIFIERS.sub("", fold(name[:100])).replace(" ", "")


def _keys(names: Mapping[str, str]) -> dict[str, list[str]]:
    return {field: [key(name) for name in text.split(",")] for field, text in names.items()}


KEYS = _keys(NAMES)
FIELD_OF = {name: field for field, names in KEYS.items() for name in names}


def likeness(cells: Sequence[str]) -> int:
    """How many fields a row names: the header is the row that names most."""
    return len({FIELD_OF[name] for name in map(key, cells) if name in FIELD_OF})


def recognise(header: Sequence[str], corrections: Mapping[int, str]) -> Columns:
    """`corrections` gives the field of a column by position, or "" to leave the column out."""
    free = {at: key(name) for at, name in enumerate(header) if at not in corrections}
    dialect = _keys(next((DIALECTS[name] for name in map(key, header) if name in DIALECTS), {}))
    columns: Columns = {}
    for at, field in sorted(corrections.items()):
        if field and at < len(header):
            columns.setdefault(field, []).append(at)
    for field, names in [*dialect.items(), *KEYS.items()]:
        for name in names:
            found = [at for at in free if free[at] == name]
            if found and (field in REPEATABLE or field not in columns):
                columns.setdefault(field, []).extend(found)
            for at in found:
                del free[at]
    return columns


def check(header: Sequence[str], columns: Columns) -> None:
    for field, positions in columns.items():
        if len(positions) > 1 and field not in REPEATABLE:
            names = " and ".join(f"“{header[at]}” (column {at + 1})" for at in positions)
            raise BadFile(f"Both {names} could be the {field}. Choose one, or rename the other.")
    if not columns.keys() & {"title", "sku", "isbn", "barcode"}:
        raise BadFile(
            "No column is named as a title, SKU or ISBN. Say which column is which, or put a row "
            "of names such as Title, Author, ISBN, Price and Stock above the books."
        )
