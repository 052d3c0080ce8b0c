"""Who the client is, when a reverse proxy stands in between."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from outbox.context import View


def client_address_middleware(get_response: View) -> View:
    """Put the client's address in REMOTE_ADDR, and believe only our own proxies about it."""
    proxies = [ip_network(network) for network in settings.TRUSTED_PROXIES]

    def middleware(request: HttpRequest) -> HttpResponseBase:
        peer = _address(request.META.get("REMOTE_ADDR", ""))
        hops = request.META.pop("HTTP_X_FORWARDED_FOR", "").split(",")
        if peer and any(peer in network for network in proxies):
            # Each proxy appends the address it saw. Anything further left is the client's claim.
            client = _address(hops[-min(settings.PROXY_COUNT, len(hops))])
            request.META["REMOTE_ADDR"] = str(client or peer)
        else:
            request.META.pop("HTTP_X_FORWARDED_PROTO", None)
        return get_response(request)

    return middleware


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
