import io
import socket

import pytest

from ordering.catalog import covers
from ordering.catalog.covers import links
from ordering.catalog.models import Book, CoverLink
from outbox.testing import advance, deliver, published
from tests.support.catalog import load
from tests.support.covers import colours, picture

pytestmark = pytest.mark.django_db


def import_links(**by_sku):
    rows = [f"{sku},Book {sku},9,{link}" for sku, link in by_sku.items()]
    assert not load("\n".join(["SKU,Title,Price,Image URL", *rows])).rejected


def outcomes():
    """A failure of the consumer would fail the test."""
    deliver()
    rows = CoverLink.objects.values_list("book__sku", "state", "problem")
    return {sku: problem or state for sku, state, problem in rows}


def upload(sku, colour):
    covers.set_cover(Book.objects.get(sku=sku), covers.prepare(io.BytesIO(picture(colour))))


def test_a_link_is_fetched_once_however_often_it_is_imported(picture_site):
    for _ in range(2):
        import_links(A=f"{picture_site.url}/red", B=f"{picture_site.url}/red", C="")
        assert outcomes() == {"A": "loaded", "B": "loaded"}
    assert (colours(), picture_site.asked) == ({"A": "red", "B": "red"}, ["/red"])


def test_a_new_link_replaces_a_fetched_cover_but_never_an_uploaded_one(picture_site):
    import_links(**dict.fromkeys("ABC", f"{picture_site.url}/red"))
    deliver()
    upload("B", "red")
    import_links(**dict.fromkeys("ABC", f"{picture_site.url}/blue"))
    upload("C", "lime")  # while its link waits
    assert outcomes() == {"A": "loaded", "B": "kept", "C": "kept"}
    assert colours() == {"A": "blue", "B": "red", "C": "lime"}


def test_a_bad_link_is_noted_and_tried_again_at_the_next_import(picture_site):
    for _ in range(2):
        import_links(A=f"{picture_site.url}/404", B=f"{picture_site.url}/200")
        assert outcomes() == {"A": "gone", "B": "no_picture"}
    assert len(picture_site.asked) == 4


def test_a_dead_host_is_given_up_and_takes_turns_with_the_others(
    picture_site, settings, monkeypatch
):
    monkeypatch.setattr(links, "PER_TURN", links.AT_ONCE)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        dead = f"127.0.0.1:{deaf.getsockname()[1]}"
        settings.PRIVATE_COVER_HOSTS += [dead]
        import_links(
            **{f"D{n}": f"http://{dead}/{n}" for n in range(40)}, A=f"{picture_site.url}/red"
        )
        assert outcomes() == {f"D{n}": "unreachable" for n in range(40)} | {"A": "loaded"}
    turns = [(turn.host, turn.envelope.key) for turn in published(links.FetchCovers) if turn.host]
    assert [host for host, _ in turns[2:]] == [dead] * (links.MAX_STRIKES - 1)
    assert len({key for _, key in turns}) == 2


def test_a_busy_host_is_left_alone_for_a_while(picture_site):
    import_links(A=f"{picture_site.url}/429")
    for tries in range(1, links.MAX_STRIKES):
        assert (outcomes(), len(picture_site.asked)) == ({"A": "waiting"}, tries)
        advance(links.REST)
    assert outcomes() == {"A": "busy"}
