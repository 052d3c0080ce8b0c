"""A bookseller who works in the admin, and downloads the accounts."""

import csv
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from typing import Any
from uuid import uuid4

import httpx

from bookstore.sandbox.drill.visitors import GaveUp, Visitor
from bookstore.sandbox.drill.wares import DISCOUNT
from ordering.shop.money import to_decimal, to_minor

ORDERS, CODES = "/admin/orders/order/", "/admin/pricing/discountcode/"


@dataclass
class Staff(Visitor):
    client: httpx.Client

    def log_in(self, credentials: dict[str, str]) -> None:
        self.session = self._post("/admin/login/", **credentials).cookies["sessionid"]

    def add_code(self, code: str, uses: int) -> None:
        self._post(f"{CODES}add/", code=code, amount=to_decimal(DISCOUNT), max_uses=uses)

    def refund(self, number: str, amount: int) -> None:
        self._post(f"{self._find(number)}do/refund/", key=uuid4(), amount=to_decimal(amount))

    def acknowledge_failovers(self) -> None:
        for restore in re.findall(r'name="restore" value="(\d+)"', self._get("/admin/").text):
            self._post("/admin/dealt-with/", restore=restore)

    def sees_unconfirmed_refund(self, number: str) -> bool:
        with suppress(GaveUp):
            return "has not confirmed it" in self._get(f"{self._find(number)}change/").text
        return False

    def code_uses(self) -> dict[str, int]:
        rows = re.findall(r'>(CODE-\d+)</a>.*?"field-uses">(\d+)<', self._get(CODES).text)
        return {code: int(uses) for code, uses in rows}

    def copies_on_sale(self) -> dict[str, int]:
        copies: dict[str, int] = {}
        for page in count(1):
            if not (books := self._get("/api/books", page=page).json()["items"]):
                break
            copies |= {book["sku"]: book["available"] for book in books}
        return copies

    def accounts(self) -> tuple[dict[str, int], list[tuple[str, str]]]:
        """What each order's lines add up to, and the order and document of each entry."""
        export = self._get("/admin/export-lines/").content.decode("utf-8-sig")
        sums: Counter[str] = Counter()
        entries = {}
        for line in csv.DictReader(export.splitlines()):
            sums[line["number"]] += to_minor(Decimal(line["amount"]), line["currency"])
            entries[line["entry"]] = line["number"], line["document_number"]
        return sums, list(entries.values())

    def _find(self, number: str) -> str:
        found = self._get(ORDERS, q=number)
        if link := re.search(rf'href="({ORDERS}\d+/)change/[^"]*">{number}<', found.text):
            return link[1]
        raise GaveUp

    def _get(self, path: str, **query: Any) -> httpx.Response:
        return self.insist(self.client, "GET", path, params=query)

    def _post(self, path: str, **form: object) -> httpx.Response:
        return self.insist(self.client, "POST", path, data=form)
