from bookstore.backoffice.admin import books, imports, orders, shop, staff, stock

__all__ = ["books", "imports", "orders", "shop", "staff", "stock"]
