"""python -m ...oscar_shop CSV: make the tables, add the books, and print their ids and paths."""

import csv
import json
import sys
from pathlib import Path
from typing import Any

import django
from django.apps import apps
from django.core.management import call_command
from django.db import connection, transaction


def create(model: str, **fields: object) -> Any:
    return apps.get_model(model).objects.create(**fields)


@transaction.atomic
def add_books(file: Path) -> list[tuple[int, str]]:
    create("address.Country", iso_3166_1_a2="GB", printable_name="UK", is_shipping_country=True)
    kind, shop = create("catalogue.ProductClass", name="Book"), create("partner.Partner")
    added = []
    for row in csv.DictReader(file.read_text("utf-8").splitlines()):
        texts = {"upc": row["isbn"], "title": row["title"], "description": row["description"]}
        book = create("catalogue.Product", product_class=kind, **texts)
        offer = {"partner_sku": row["isbn"], "price": row["price"], "num_in_stock": row["stock"]}
        create("partner.StockRecord", product=book, partner=shop, **offer)
        added.append((book.pk, book.get_absolute_url()))
    return added


if __name__ == "__main__":
    django.setup()
    call_command("migrate", verbosity=0)
    print(json.dumps(add_books(Path(sys.argv[1]))))
    connection.cursor().execute("ANALYZE")
