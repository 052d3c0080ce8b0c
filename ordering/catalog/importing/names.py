"""The fields that a column can hold, and what booksellers and other programs call them."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

FIELDS = {
    "sku": _("SKU"),
    "isbn": _("ISBN"),
    "barcode": _("barcode"),
    "title": _("title"),
    "subtitle": _("subtitle"),
    "authors": _("authors"),
    "translator": _("translator"),
    "publisher": _("publisher"),
    "year": _("year"),
    "language": _("language"),
    "binding": _("binding"),
    "pages": _("pages"),
    "weight": _("weight"),
    "category": _("category"),
    "description": _("description"),
    "image_link": _("link to the cover"),
    "variant_image": _("link to the variant's cover"),
    "condition": _("condition"),
    "condition_note": _("note on the condition"),
    "price": _("price"),
    "sale_price": _("sale price"),
    "former_price": _("price before the sale"),
    "sale_from": _("first day of the sale"),
    "sale_until": _("last day of the sale"),
    "goods": _("taxed as"),
    "stock": _("stock"),
    "held": _("held for orders"),
    "count_mark": _("stock at the export"),
    "release_date": _("release date"),
    "preorder_quota": _("pre-order quota"),
    "listed": _("shown in the shop"),
    "hidden": _("hidden or archived"),
    "status": _("status, such as active or draft"),
    "copy_of": _("SKU of another copy"),
    "product_id": _("number of the product"),
    "kind": _("kind of product"),
    "handle": _("product that a variant belongs to"),
    "variant": _("name of the variant"),
    "attribute": _("name of an attribute"),
    "attribute_value": _("value of that attribute"),
}
# These may come from several columns. Any other field takes the first of its names in the file.
REPEATABLE = {"isbn", "authors", "listed", "variant", "attribute", "attribute_value"}
# Digits in a name count only where they are given here: "Author 2" is read as "Author".
NAMES = {
    "sku": "sku, variant sku, stok kodu, stok kodu sku, ürün kodu, kitap kodu, stock code, "
    "product code, item code, item number, item no, stock no, stock number, stok no, seller sku, "
    "custom label, custom label sku, code, kod, reference, ref",
    "isbn": "isbn13, isbn, isbn10, isbn no, isbn number, isbn numarası, isbn kodu, isbn ean",
    "barcode": "barcode, variant barcode, barkod, barkodu, barkod no, ean, ean13, gtin, upc, "
    "gtin upc ean or isbn, gtin upc ean veya isbn, global unique id, isbn barkod, barkod isbn, "
    "isbn uid, isbn asin, isbn issn",
    "title": "title, book title, kitap adı, kitabın adı, eser adı, ürün adı, başlık, kitap ismi, "
    "product name, product title, book name, item name, post title, name, isim, ismi, kitap, "
    "eser, book, adı, ad",
    "subtitle": "subtitle, alt başlık",
    "authors": "authors, author, primary author, author name, author names, book author, writer, "
    "additional authors, secondary author, author details, yazar, yazarlar, yazarı, yazar adı, "
    "yazar adı soyadı, yazar ismi",
    "translator": "translator, translators, translated by, çevirmen, çevirmeni, çeviren, çeviri",
    "publisher": "publisher, publishers, publisher name, yayınevi, yayınevi adı, yayıncı, "
    "yayımcı, imprint, vendor, brand, brands, marka, markalar",
    "year": "year, year published, publication year, year of publication, published year, "
    "publish year, pub year, basım yılı, yayın yılı, baskı yılı, yıl, yılı, publication date, "
    "publish date, published date, date published, pub date, basım tarihi, baskı tarihi, "
    "yayın tarihi, published, release year, original publication year",
    "language": "language, languages, language code, dil, dili, yayın dili, basım dili",
    "binding": "binding, format, cover type, cilt, cilt tipi, cilt türü, cilt durumu, "
    "cilt bilgisi, kapak türü, kapak tipi",
    "pages": "pages, number of pages, num pages, no of pages, page count, sayfa, sayfa sayısı",
    "weight": "weight, weight grams, variant grams, weight value grams, grams, shipping weight, "
    "ağırlık, ağırlığı, ağırlık gram",
    "category": "category, categories, kategori, kategoriler, kategorisi, kategori adı, genre, "
    "genres, tür, türü, subject, section, konu, product category, reporting category",
    "description": "description, body html, açıklama, ürün açıklaması, tanıtım, tanıtım yazısı, "
    "arka kapak, blurb, summary, synopsis, özet, short description, kısa açıklama",
    "image_link": "images, image src, product image url, image url, image link, cover url, "
    "cover image, cover link, image, görseller, görsel, resimler, resim, resim url, kapak resmi",
    "variant_image": "variant image, variant image url",
    "condition": "condition, kondisyon, kondisyonu, ürün durumu",
    "condition_note": "condition note, condition notes, condition description, item note, "
    "kondisyon notu, durum notu",
    "price": "price, variant price, selling price, satış fiyatı, fiyat, fiyatı, regular price, "
    "normal fiyat, retail price, unit price, birim fiyat, birim fiyatı, list price, liste fiyatı, "
    "etiket fiyatı, ücret, ücreti, rrp",
    "sale_price": "sale price, online sale price, discounted price, special price, "
    "indirimli fiyat, indirimli fiyatı, indirimli satış fiyatı",
    "former_price": "variant compare at price, compare at price",
    "sale_from": "sale from, date sale price starts, indirimli fiyatın başladığı tarih",
    "sale_until": "sale until, date sale price ends, indirimli fiyatın bittiği tarih",
    "goods": "taxed as",
    "stock": "stock, variant inventory qty, inventory quantity, stok, stok adedi, stok miktarı, "
    "stok sayısı, stock quantity, stock qty, stock level, stock count, current quantity, quantity, "
    "qty, adet, miktar, copies, on hand, qty on hand, quantity on hand, inventory, mevcut, "
    "owned copies, in stock, stokta, stok durumu",
    "held": "held",
    "count_mark": "count mark",
    "release_date": "release date, on sale date, çıkış tarihi",
    "preorder_quota": "preorder quota, ön sipariş kotası",
    "listed": "listed, visible, visibility, visibility in catalog, katalogda görünürlük, "
    "square online item visibility",
    "hidden": "hidden, archived, gizli",
    "status": "status, durum, durumu",
    "copy_of": "copy of",
    "variant": "variation name, variant name, variant title",
    "attribute": "attribute name, nitelik ismi, nitelik adı, option name",
    "attribute_value": "attribute values, attribute value, nitelik değerleri, option value",
}


class Program(NamedTuple):
    """One whose export is known by its columns, and in which some names mean something else."""

    marks: str = ""  # any of these gives it away; "+" joins names that must both be there
    names: dict[str, str] = {}
    is_shop: bool = False  # its stock goes below zero, and an empty sale price ends a sale
    category_lists: bool = False  # a comma stands between categories


WOOCOMMERCE = Program(
    "visibility in catalog, katalogda görünürlük, attribute 1 name, nitelik 1 ismi, "
    "type + regular price, tür + normal fiyat, published + regular price, yayımlanmış",
    {
        "product_id": "id, kimlik",
        "kind": "type, tür",
        "listed": "published, yayımlanmış, yayınlanmış, yayımlandı",
        "handle": "parent, ebeveyn",
    },
    is_shop=True,
    category_lists=True,
)
SHOPIFY = Program(
    "handle, url handle",
    {
        "handle": "handle, url handle",
        "category": "type, product category",
        "listed": "published, published on online store",
    },
    is_shop=True,
)
SQUARE = Program("item name + variation name", is_shop=True, category_lists=True)
LIBRARYTHING = Program(
    "primary author",
    {"year": "date", "publisher": "publication", "binding": "media", "": "summary, barcode"},
)
# It holds no HTML and no placeholders: its texts are as they should be.
OWN_EXPORT = Program("sku + isbn + title + authors + stock + held + listed + description")
PROGRAMS = (OWN_EXPORT, WOOCOMMERCE, SHOPIFY, SQUARE, LIBRARYTHING)
