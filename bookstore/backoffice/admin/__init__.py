from bookstore.backoffice.admin import discounts, front_page, refusals, shop, staff
from bookstore.backoffice.admin.catalog import books, imports, stock
from bookstore.backoffice.admin.orders import pages

__all__ = [
    "books",
    "discounts",
    "front_page",
    "imports",
    "pages",
    "refusals",
    "shop",
    "staff",
    "stock",
]
