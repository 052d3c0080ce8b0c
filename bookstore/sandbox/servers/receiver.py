"""An HTTP server in this process, which plays a partner or the operator's chat."""

import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from bookstore.sandbox.processes import HOST


@dataclass
class Call:
    path: str
    headers: dict[str, str]
    body: bytes
    # What it was answered.
    status: int
    received: float = field(default_factory=time.time)


class Receiver(ThreadingHTTPServer):
    """Keeps every request in `calls`, and answers as last told."""

    request_queue_size = 256

    def __init__(self, *, keep_alive: bool = False) -> None:
        super().__init__((HOST, 0), _Persistent if keep_alive else _Recorder)
        self.url = f"http://{HOST}:{self.server_port}"
        self.calls: list[Call] = []
        self.answer(200)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def answer(self, status: int, body: str = "{}", headers: dict[str, str] | None = None) -> None:
        self.reply = status, body.encode(), headers or {}

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Its callers get killed."""


class _Recorder(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        if len(sent := self.rfile.read(length)) < length:
            raise ConnectionAbortedError
        status, body, headers = self.server.reply
        self.server.calls.append(Call(self.path, dict(self.headers), sent, status))
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        """`calls` is the record."""


class _Persistent(_Recorder):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
