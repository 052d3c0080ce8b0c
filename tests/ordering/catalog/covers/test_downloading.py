"""Every connection here is to a server of the test's own, on loopback."""

import asyncio
import io
import socket
import ssl
import subprocess
from ipaddress import ip_address

import pytest

from ordering.catalog.covers import BadCover, downloading
from tests.support.covers import colour_of, serving


def outcome(link):
    try:
        asyncio.run(downloading.download(link, file := io.BytesIO()))
    except BadCover as bad:
        return bad.problem
    return colour_of(file.getvalue())


@pytest.fixture
def dns(monkeypatch):
    """Each name's answers, in turn. The last is repeated."""
    answers, real = {}, socket.getaddrinfo

    def look_up(host, port, family=0, type=0, proto=0, flags=0):
        turns = answers.get(host, [[host]])
        addresses = turns.pop(0) if len(turns) > 1 else turns[0]
        numeric = {"type": type, "flags": socket.AI_NUMERICHOST}
        return [found for each in addresses for found in real(each, port, **numeric)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return answers


@pytest.fixture
def one_is_public(monkeypatch):
    monkeypatch.setattr(downloading, "is_public", lambda address: str(address) == "127.0.0.1")


def test_addresses_are_told_apart_without_a_connection():
    private = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 168.63.129.16 169.254.169.254
    172.16.0.1 192.0.0.192 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1
    ::10.0.0.1 ::ffff:127.0.0.1 ::ffff:169.254.169.254 ::ffff:100.64.0.1 64:ff9b::10.0.0.1
    64:ff9b:1::1 2001::1 2001:db8::1 2002:7f00:1:: fc00::1 fd00:ec2::254 fe80::1 fe80::1%1 fec0::1
    ff0e::1""".split()  # noqa: SIM905
    public = ["93.184.215.14", "::ffff:93.184.215.14", "64:ff9b::93.184.215.14", "2606:2800::1"]
    assert [each for each in private + public if downloading.is_public(ip_address(each))] == public


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1", "old.test", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", "old.test@127.0.0.1"],
)
def test_by_default_no_spelling_of_loopback_is_fetched(dns, host):
    dns["old.test"] = [["127.0.0.1"]]
    with serving() as site:
        assert outcome(f"http://{host}:{site.server_port}/red") == "private"
    assert not site.asked


def test_an_allowed_host_cannot_redirect_to_another_private_one(picture_site):
    with serving() as other:
        assert outcome(f"{picture_site.url}/to/{other.url}/red") == "private"
    assert not other.asked


def test_the_address_that_was_checked_is_the_one_connected_to(dns, one_is_public):
    with serving() as public, serving("127.0.0.2", public.server_port) as private:
        dns["old.test"] = [["127.0.0.1"], ["127.0.0.2"], ["127.0.0.1", "127.0.0.2"]]
        link = f"http://old.test:{public.server_port}/red"
        assert [outcome(link) for _ in range(3)] == ["red", "private", "private"]
    assert public.headers["Host"] == f"old.test:{public.server_port}"
    assert not private.asked


def test_a_hosts_next_address_is_tried(dns, settings):
    dns["old.test"], settings.PRIVATE_COVER_HOSTS = [["127.0.0.2", "127.0.0.1"]], ["old.test"]
    with serving() as site, socket.socket() as deaf:
        deaf.bind(("127.0.0.2", site.server_port))
        assert outcome(f"http://old.test:{site.server_port}/red") == "red"


def test_a_certificate_must_be_for_the_links_host(dns, one_is_public, monkeypatch, tmp_path):
    make = "openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=old.test"
    names = ["-addext", "subjectAltName=DNS:old.test"]
    subprocess.run([*make.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    dns["old.test"] = dns["other.test"] = [["127.0.0.1"]]
    with serving(tls=tls) as site:
        assert outcome(f"https://old.test:{site.server_port}/red") == "unreachable"
        trusting = ssl.create_default_context(cafile=tmp_path / "cert")
        monkeypatch.setattr(downloading, "_certificates", lambda: trusting)
        assert outcome(f"https://old.test:{site.server_port}/red") == "red"
        assert outcome(f"https://other.test:{site.server_port}/red") == "unreachable"


def test_what_a_server_does_wrong_has_a_name(picture_site, dns):
    expected = {
        "to//to//blue": "blue",
        "to/": "loop",
        "to/file:///cover.jpg": "bad_link",
        "to/http://old.test:x/": "bad_link",
        "to/http://127.0.0.1:99999/": "bad_link",
        f"to/http://{'x' * 70}.test/": "bad_link",
        "to/http://unknown.test/": "unreachable",
        "404": "gone",
        "403": "refused",
        "500": "refused",
        "429": "busy",
        "huge": "too_large",
        "endless": "too_large",
    }
    assert {path: outcome(f"{picture_site.url}/{path}") for path in expected} == expected


@pytest.mark.parametrize("part", ["head", "body"])
def test_a_server_that_drips_bytes_is_cut_off(picture_site, monkeypatch, part):
    monkeypatch.setattr(downloading, "SECONDS", 0.2)
    assert outcome(f"{picture_site.url}/drip/{part}") == "too_slow"
