import pytest

from bookstore.proxies import client_address_middleware

PROXY, CLIENT, FORGED = "10.0.0.2", "203.0.113.7", "198.51.100.1"


@pytest.fixture
def arrive(rf, settings):
    settings.TRUSTED_PROXIES = ["10.0.0.0/8"]

    def arrive(peer, forwarded_for):
        headers = {"X-Forwarded-For": forwarded_for, "X-Forwarded-Proto": "https"}
        request = rf.get("/", REMOTE_ADDR=peer, headers=headers)
        client_address_middleware(lambda request: None)(request)
        return request.META["REMOTE_ADDR"], request.is_secure()

    return arrive


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        (PROXY, CLIENT, CLIENT),
        (PROXY, f"{FORGED}, {CLIENT}", CLIENT),
        (PROXY, f"{FORGED}, 10.0.0.9", "10.0.0.9"),
        (f"::ffff:{PROXY}", f"::ffff:{CLIENT}", CLIENT),
        (PROXY, "2001:DB8::1", "2001:db8::1"),
        (PROXY, "", PROXY),
        (PROXY, f"{FORGED}, unknown", PROXY),
    ],
)
def test_the_client_is_whoever_our_proxy_saw(arrive, peer, forwarded_for, client):
    assert arrive(peer, forwarded_for) == (client, True)


def test_a_stranger_is_believed_about_neither_address_nor_scheme(arrive):
    assert arrive(CLIENT, FORGED) == (CLIENT, False)


def test_with_two_proxies_the_client_is_whoever_the_outer_one_saw(arrive, settings):
    settings.PROXY_COUNT = 2
    assert arrive(PROXY, f"{FORGED}, {CLIENT}, 192.0.2.1") == (CLIENT, True)
