"""Products that span several rows, as Shopify, WooCommerce and Square export them.

Each variant is a book. It takes from its product whatever its own row leaves empty.
"""

from ordering.catalog.importing.columns import field_named
from ordering.catalog.importing.names import SHOPIFY, WOOCOMMERCE, Program
from ordering.catalog.importing.reading import cells, links
from ordering.catalog.search.words import fold

Texts = dict[str, str]

NOT_INHERITED = {"sku", "isbn", "barcode", "stock", "variant", "variant_image", "kind"} | {
    *("price", "sale_price", "former_price", "sale_from", "sale_until")
}
# An attribute such as "Author" counts as a column of that name, for these fields.
ATTRIBUTES = {"isbn", "barcode", "authors", "translator", "publisher", "year", "language"} | {
    *("binding", "pages", "condition", "condition_note", "subtitle", "release_date")
}
ONLY_VARIANT = {"default title", "regular", "default"}


class Variants:
    """Give it the rows in their order."""

    def __init__(self, program: Program) -> None:
        self.is_woocommerce = program is WOOCOMMERCE
        self.is_shopify = program is SHOPIFY
        self.addresses = links.WooCommerceAddresses()
        self.products: dict[str, Texts] = {}
        self.names: list[str] = []  # Shopify names the options on a product's first row only

    def complete(self, texts: Texts, attributes: list[tuple[str, str]]) -> bool:
        """Fills in the row's texts. False if the row is no book, but a product or its picture."""
        if "title" in texts:
            self.names = [name for name, _value in attributes]
        for at, (name, value) in enumerate(attributes):
            field = field_named(name or "".join(self.names[at : at + 1]))
            if value and field in ATTRIBUTES:
                texts.setdefault(field, value)
        if self.is_woocommerce:
            return self._join_by_parent(texts)
        options = [value for _name, value in attributes if value]
        if "handle" in texts and not self._join_by_handle(texts, options):
            return False
        if "variant_image" in texts:
            texts["image_link"] = texts.pop("variant_image")
        _name_variant(texts, texts["variant"].split("; ") if "variant" in texts else options)
        return True

    def _join_by_parent(self, texts: Texts) -> bool:
        kind = texts.get("kind", "")
        if not kind.startswith("variation"):
            texts["old_addresses"] = self.addresses.of(
                name=texts.get("title", ""),
                id=texts.get("product_id", ""),
                sku=texts.get("sku", ""),
            )
        if product := self.products.get(texts.get("handle", "")):
            if "listed" in texts and "listed" in product:  # a hidden product hides its variations
                texts["listed"] += f"; {product['listed']}"
            _inherit(texts, product)
            if texts.get("stock") == "parent":  # one count for all variations fits none of them
                del texts["stock"]
        if kind.startswith("variable"):
            self.products[f"id:{texts.get('product_id')}"] = texts
            if "sku" in texts:
                self.products[texts["sku"]] = texts
        return not kind.startswith(("variable", "grouped"))

    def _join_by_handle(self, texts: Texts, options: list[str]) -> bool:
        if self.is_shopify:
            texts["old_addresses"] = links.shopify_addresses(texts["handle"])
        if "title" in texts:
            self.products = {texts["handle"]: dict(texts)}
        elif not options and not texts.keys() & {"sku", "barcode", "price", "variant"}:
            return False
        elif product := self.products.get(texts["handle"]):
            texts.pop("image_link", None)  # the product's next picture, not this variant's
            _inherit(texts, product)
        return True


def _inherit(texts: Texts, product: Texts) -> None:
    for name in product.keys() - NOT_INHERITED:
        texts.setdefault(name, product[name])


def _name_variant(texts: Texts, options: list[str]) -> None:
    """As in "Emma (Hardback)". A used copy keeps its title: it is shown beside the new one."""
    named = []
    for option in options:
        if cells.condition(option):
            texts["condition"] = option
        elif fold(option) not in ONLY_VARIANT:
            named.append(option)
            if fold(option) in cells.BINDINGS:
                texts["binding"] = option
    if named and "title" in texts and named != [texts["title"]]:
        texts["title"] += f" ({'; '.join(named)})"
