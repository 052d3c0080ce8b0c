"""A book's cover in its two sizes, and their addresses."""

import hashlib
import io

from django.db import transaction
from django.urls import reverse

from ordering.catalog import editions
from ordering.catalog.covers import pictures
from ordering.catalog.models import Book, Cover


@transaction.atomic
def set_cover(
    book: Book, image: bytes | None, small: bytes = b"", *, fetched: bool = False
) -> bool:
    """`image` comes from `prepare`, and None removes the cover. Says whether it was done.

    A cover that was `fetched` from a link never replaces one that was uploaded.
    """
    # By id, as checkout locks them.
    offers = Book.objects.filter(edition=book.edition).order_by("id").select_for_update(no_key=True)
    if book.pk not in offers.values_list("id", flat=True):
        return False
    stored = Cover.objects.filter(book=book)
    if fetched and stored.filter(fetched=False).exists():
        return False
    version = book.cover_version = hashlib.sha256(image).hexdigest()[:16] if image else ""
    stored.delete()
    if image is not None:
        sizes = {"image": image, "small": small, "small_of": version if small else ""}
        Cover.objects.create(book=book, content_type="image/webp", fetched=fetched, **sizes)
    Book.objects.filter(pk=book.pk).update(cover_version=version)
    editions.choose_leads([book.edition])
    return True


def url(book: Book, *, small: bool = False) -> str:
    """The path of its own cover, or else of its edition's. Empty if there is neither."""
    version = book.cover_version or book.edition_cover
    view = "storefront:small_cover" if small else "storefront:cover"
    return version and reverse(view, args=[book.pk, version])


def read(book_id: int, version: str, *, small: bool) -> bytes | None:
    """The WebP behind a `url`. A small size that is missing is made now, and kept."""
    edition = Book.objects.filter(pk=book_id).values("edition")[:1]
    cover = Cover.objects.filter(book__edition=edition, book__cover_version=version)
    if small and (made := cover.filter(small_of=version).values_list("small", flat=True).first()):
        return bytes(made)
    image = cover.values_list("image", flat=True).first()
    if image is None:
        return None
    if not small:
        return bytes(image)
    made = pictures.prepare(io.BytesIO(image), pictures.SMALL)
    cover.update(small=made, small_of=version)
    return made
