"""Pictures, ZIPs of them, and a site on loopback that serves them."""

import io
import threading
import zipfile
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image

from ordering.catalog.models import Cover

COLOURS = {"red": (255, 0, 0), "lime": (0, 255, 0), "blue": (0, 0, 255)}


def picture(colour="red", size=(20, 30), kind="JPEG", **options):
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, kind, **options)
    return file.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    file.seek(0)
    file.name = "covers.zip"
    return file


def colour_of(data):
    pixel = Image.open(io.BytesIO(data)).convert("RGB").getpixel((0, 0))
    return {rgb: name for name, rgb in COLOURS.items()}[tuple(255 * (n > 127) for n in pixel)]


def colours():
    """Of each stored cover, by SKU."""
    return {sku: colour_of(data) for sku, data in Cover.objects.values_list("book__sku", "image")}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.headers = self.headers
        kind, _, rest = self.path[1:].partition("/")
        with suppress(OSError):  # the shop has hung up
            if kind in COLOURS:
                self.answer(200, picture(kind))
            elif kind == "to":
                self.answer(302, Location=rest or self.path)
            elif kind == "huge":
                self.answer(200, **{"Content-Length": 10**9})
            elif kind == "endless":
                self.answer(200)
                while True:
                    self.wfile.write(bytes(2**20))
            elif kind == "drip":
                self.wfile.write(b"HTTP/1.0 200 OK\r\n" + (b"\r\n" if rest == "body" else b""))
                while not self.server.closing.wait(0.01):
                    self.wfile.write(b"x")
            else:
                self.answer(int(kind), b"<html>")

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@contextmanager
def serving(address="127.0.0.1", port=0, tls=None):
    """Its paths are /COLOUR, /STATUS, /to/URL, /huge, /endless, /drip/head and /drip/body."""
    with ThreadingHTTPServer((address, port), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.asked, server.closing = [], threading.Event()
        server.host = f"{address}:{server.server_port}"
        server.url = f"http://{server.host}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


@pytest.fixture
def picture_site(settings):
    """One that the shop is allowed to fetch from."""
    with serving() as server:
        settings.PRIVATE_COVER_HOSTS = [server.host]
        yield server
