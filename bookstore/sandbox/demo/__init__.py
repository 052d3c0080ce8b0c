"""Sixty public-domain classics with invented prices, so that a new shop has something to sell."""

import csv
from decimal import Decimal
from importlib.resources import files

from babel.numbers import get_currency_precision
from django.conf import settings
from django.db import transaction

from ordering.catalog.models import Book


@transaction.atomic
def load() -> None:
    """Does nothing once the shop has any book."""
    if Book.objects.exists():
        return
    minor_units = 10 ** get_currency_precision(settings.CURRENCY)
    lines = (files(__name__) / "books.csv").read_text("utf-8").splitlines()
    for row in csv.DictReader(lines):
        numbers = {"price": int(Decimal(row["price"]) * minor_units), "year": row["year"] or None}
        Book.objects.create(**row | numbers)
