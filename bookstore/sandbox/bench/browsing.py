"""A buyer's browser that costs little, since it shares the processor with the shop."""

import re
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection
from ipaddress import IPv4Address
from itertools import count
from typing import NamedTuple, Protocol
from urllib.parse import urlencode

from bookstore.sandbox.processes import HOST

_buyers = count(1)


def stranger() -> tuple[str, str]:
    """A new buyer's email address and network address, so that no limit is reached."""
    n = next(_buyers)
    return f"buyer-{n}@example.com", str(IPv4Address("127.1.0.0") + n)


class Answer(NamedTuple):
    status: int
    location: str
    cookies: list[str]
    text: str


class Site(Protocol):
    def __call__(self, method: str, path: str, body: str, headers: dict[str, str]) -> Answer: ...


class OverHttp(NamedTuple):
    port: int

    def __call__(self, method: str, path: str, body: str, headers: dict[str, str]) -> Answer:
        with closing(HTTPConnection(HOST, self.port, timeout=120)) as connection:
            connection.request(method, path, body, headers)
            answer = connection.getresponse()
            location, cookies = answer.headers["Location"], answer.headers.get_all("Set-Cookie", [])
            return Answer(answer.status, location, cookies, answer.read().decode())


@dataclass
class Buyer:
    """Keeps cookies and follows redirects. It fetches no pictures, styles or scripts."""

    site: Site
    book_id: int
    book_path: str
    identity: tuple[str, str] = field(default_factory=stranger)
    cookies: dict[str, str] = field(default_factory=dict)

    @property
    def email(self) -> str:
        return self.identity[0]

    def get(self, path: str) -> str:
        answer = self._send("GET", path, "", expect=(200, 302))
        return self.get(answer.location) if answer.status == 302 else answer.text

    def post(self, path: str, **fields: object) -> str:
        """Submit a form, and return where the shop sends the browser next."""
        body = urlencode({"csrfmiddlewaretoken": self.cookies["csrftoken"], **fields})
        return self._send("POST", path, body, expect=(302,)).location

    def _send(self, method: str, path: str, body: str, expect: tuple[int, ...]) -> Answer:
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": "; ".join(map("=".join, self.cookies.items())),
            "X-Forwarded-For": self.identity[1],
        }
        answer = self.site(method, path, body, headers)
        if answer.status not in expect:
            raise RuntimeError(f"{method} {path} answered {answer.status}")
        for cookie in answer.cookies:
            name, _, value = cookie.strip().partition(";")[0].partition("=")
            self.cookies[name] = value
        return answer

    def look(self) -> None:
        self.get(self.book_path)

    def fill_in(self) -> None:
        """Every step from the book's page to the last button: one copy, by post, without a card."""
        self.look()
        self.get(self.post(f"/cart/{self.book_id}/", quantity=1))
        [self._offer] = re.findall('name="offer" value="([^"]+)"', self.get("/checkout/"))

    def order(self) -> None:
        """The one request that places the order."""
        self._receipt = self.post(
            "/checkout/",
            offer=self._offer,
            name="Ada Reader",
            email=self.email,
            phone="+44 20 7946 0000",
            delivery="standard",
            line1="12 Paper Lane",
            city="London",
            postcode="N12 9ET",
            country="GB",
            method="cash_on_delivery",
            accept_terms="on",
        )

    def read_receipt(self) -> None:
        if "12 Paper Lane" not in self.get(self._receipt):
            raise RuntimeError(f"{self._receipt} does not show the order.")
