"""Fetches what a link in a stranger's file points to, but never from a private address."""

import asyncio
import socket
import ssl
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import IO

import httpx
from django.conf import settings

from ordering.catalog.covers.pictures import MAX_BYTES
from ordering.catalog.covers.problems import BadCover, Problem

SECONDS = 20  # for one link: the lookups, the redirects and the last byte
CONNECT_SECONDS = 5  # for each of a host's addresses
MAX_REDIRECTS = 5
PORTS = {"http": 80, "https": 443}
HEADERS = {
    "User-Agent": "Bookstore (fetching covers)",
    "Accept": "image/jpeg, image/png, image/webp, image/gif",
    "Accept-Encoding": "identity",
}
STATUSES = {404: Problem.GONE, 410: Problem.GONE, 429: Problem.BUSY}

# IPv6 addresses that end in the IPv4 address which they reach: mapped ones, and NAT64's.
STAND_FOR_IPV4 = [ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96")]
GLOBAL_UNICAST = ip_network("2000::/3")
# Some Pythons call these global: the IETF's own, 6to4 tunnels, and Azure's service for its guests.
NOT_PUBLIC = [*map(ip_network, ("192.0.0.0/24", "2002::/16", "168.63.129.16/32"))]


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if any(address in network for network in STAND_FOR_IPV4):
        address = IPv4Address(address.packed[-4:])
    if address.version == 6 and address not in GLOBAL_UNICAST:
        return False
    return address.is_global and not (
        address.is_multicast or any(address in network for network in NOT_PUBLIC)
    )


async def download(link: str, into: IO[bytes]) -> None:
    """Raises `BadCover` for whatever the link or its server does wrong."""
    # httpx's client would read a redirect's body without limit, and let a proxy pick the address.
    transport = httpx.AsyncHTTPTransport(verify=_certificates())
    try:
        async with transport, asyncio.timeout(SECONDS):
            url = httpx.URL(link)
            for _ in range(MAX_REDIRECTS + 1):
                response = await _get(transport, url)
                if not response.has_redirect_location:
                    return await _save(response, into)
                await response.aclose()
                url = url.join(response.headers["Location"])
    except TimeoutError:
        raise BadCover(Problem.TOO_SLOW) from None
    except (httpx.HTTPError, socket.gaierror, ssl.SSLError):
        raise BadCover(Problem.UNREACHABLE) from None
    except (httpx.InvalidURL, ValueError):
        raise BadCover(Problem.BAD_LINK) from None
    raise BadCover(Problem.LOOP)


async def _get(transport: httpx.AsyncHTTPTransport, url: httpx.URL) -> httpx.Response:
    """Connects to the address that was checked, since a second lookup could give another."""
    *others, last = await _addresses(url)
    headers = {**HEADERS, "Host": url.netloc.decode(), "Connection": "close"}

    async def get(address: str, seconds: float | None) -> httpx.Response:
        extensions = {"sni_hostname": url.raw_host.decode(), "timeout": {"connect": seconds}}
        pinned = url.copy_with(host=address)
        request = httpx.Request("GET", pinned, headers=headers, extensions=extensions)
        return await transport.handle_async_request(request)

    for address in others:
        with suppress(httpx.ConnectError, httpx.ConnectTimeout):
            return await get(address, CONNECT_SECONDS)
    return await get(last, 2 * CONNECT_SECONDS)


async def _addresses(url: httpx.URL) -> list[str]:
    if url.scheme not in PORTS or not url.raw_host or not 0 <= (url.port or 0) < 2**16:
        raise BadCover(Problem.BAD_LINK)
    host, port = url.raw_host.decode(), url.port or PORTS[url.scheme]
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = [str(address[0]) for *_, address in found]
    allowed = {host, f"{host}:{port}"} & set(settings.PRIVATE_COVER_HOSTS)
    if not (allowed or all(is_public(ip_address(address)) for address in addresses)):
        raise BadCover(Problem.PRIVATE)
    return addresses


async def _save(response: httpx.Response, into: IO[bytes]) -> None:
    if response.status_code != 200:
        raise BadCover(STATUSES.get(response.status_code, Problem.REFUSED))
    if int(response.headers.get("Content-Length", 0)) > MAX_BYTES:
        raise BadCover(Problem.TOO_LARGE)
    async for piece in response.aiter_raw():
        into.write(piece)
        if into.tell() > MAX_BYTES:
            raise BadCover(Problem.TOO_LARGE)


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()
