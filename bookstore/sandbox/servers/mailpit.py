"""A mail server that keeps what it is sent and shows it in a browser."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import httpx

from bookstore.sandbox.processes import HOST, Process, free_port
from bookstore.sandbox.servers.programs import program


@dataclass(frozen=True)
class Email:
    to: str
    subject: str
    message_id: str
    received: float
    url: str = ""

    @property
    def text(self) -> str:
        return str(_get(self.url)["Text"])

    @property
    def html(self) -> str:
        return str(_get(self.url)["HTML"])

    @property
    def headers(self) -> dict[str, list[str]]:
        return dict(_get(f"{self.url}/headers"))


class Mailpit(Process):
    def __init__(self, folder: Path) -> None:
        port, smtp_port = free_port(), free_port()
        self.url = f"http://{HOST}:{port}"
        self.smtp_url = f"smtp://{HOST}:{smtp_port}"
        self.smtp_port = smtp_port
        command = [
            *(program("mailpit"), "--database", folder / "mail.db", "--max", 0),
            *("--listen", f"{HOST}:{port}", "--smtp", f"{HOST}:{smtp_port}"),
            *("--disable-version-check", "--smtp-disable-rdns", "--enable-chaos"),
        ]
        super().__init__("mailpit", command, folder, port=smtp_port)

    def answers(self) -> bool:
        try:
            return super().answers() and _get(f"{self.url}/api/v1/messages", limit=1) is not None
        except httpx.HTTPError:
            return False

    def emails(self, to: str = "") -> list[Email]:
        """Every email received, or those to one address, oldest first."""
        path, query = ("search", {"query": f'to:"{to}"'}) if to else ("messages", {})
        found = _get(f"{self.url}/api/v1/{path}", limit=1_000_000, **query)["messages"]
        emails = [
            Email(
                to=item["To"][0]["Address"],
                subject=item["Subject"],
                message_id=item["MessageID"],
                received=datetime.fromisoformat(item["Created"]).timestamp(),
                url=f"{self.url}/api/v1/message/{item['ID']}",
            )
            for item in reversed(found)
        ]
        return [email for email in emails if not to or email.to == to]

    def clear(self) -> None:
        _call("DELETE", f"{self.url}/api/v1/messages")

    def take(self) -> list[Email]:
        """Every email, oldest first. They are deleted, since a search reads all that are kept."""
        emails = self.emails()
        for start in range(0, len(emails), 1000):
            ids = [email.url.rpartition("/")[2] for email in emails[start : start + 1000]]
            _call("DELETE", f"{self.url}/api/v1/messages", json={"IDs": ids})
        return emails

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Every recipient is answered with 554."""
        chaos = f"{self.url}/api/v1/chaos"
        _call("PUT", chaos, json={"Recipient": {"ErrorCode": 554, "Probability": 100}})
        try:
            yield
        finally:
            _call("PUT", chaos, json={})


def _get(url: str, **params: Any) -> Any:
    return _call("GET", url, params=params).json()


def _call(method: str, url: str, **request: Any) -> httpx.Response:
    # Plain HTTP on loopback: skip the proxy settings, and the slow loading of certificates.
    response = httpx.request(method, url, timeout=30, trust_env=False, verify=False, **request)
    return response.raise_for_status()
