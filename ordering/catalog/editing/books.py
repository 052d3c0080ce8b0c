"""A book together with its copies, and the listing and categories of a selection."""

from collections.abc import Collection
from itertools import count

from django.db import transaction
from django.db.models import F, Func, QuerySet, TextField, Value

from ordering.catalog import categories, editions
from ordering.catalog.models import Book

# What the offers of an edition have in common.
SHARED = (
    *("isbn", "title", "authors", "translator", "publisher", "year", "language", "binding"),
    *("pages", "weight", "categories", "description", "goods"),
)


def new_copy(book: Book) -> Book:
    """An unsaved offer of the same edition, with an SKU that is free."""
    first = book.copy_of or book.sku
    stem = f"{first[:56]}-U"
    taken = set(Book.objects.filter(sku__startswith=stem).values_list("sku", flat=True))
    sku = next(sku for number in count(1) if (sku := f"{stem}{number}") not in taken)
    return Book(sku=sku, copy_of=first, **{name: getattr(book, name) for name in SHARED})


@transaction.atomic
def save_edits(book: Book, fields: Collection[str]) -> None:
    """Writes these fields alone. The copies that were made from the book follow it."""
    sku, edition = Book.objects.values_list("sku", "edition").get(pk=book.pk)
    shared = {name: getattr(book, name) for name in SHARED if name in fields}
    if "sku" in fields:
        shared["copy_of"] = book.sku
    family = Book.objects.filter(edition=edition).order_by("id").select_for_update(no_key=True)
    copies = [each for each in family if each.copy_of == sku and each != book and shared]
    book.save(update_fields=[*fields, "sort_title"] if "title" in fields else fields)
    for copy in copies:
        for name, value in shared.items():
            setattr(copy, name, value)
        copy.save()


@transaction.atomic
def set_listed(books: QuerySet[Book], listed: bool) -> int:
    touched = _lock_editions(books)
    changed = books.update(listed=listed)
    editions.choose_leads(touched)
    return changed


@transaction.atomic
def delete(books: QuerySet[Book]) -> None:
    touched = _lock_editions(books)
    books.delete()
    editions.choose_leads(touched)


def _lock_editions(books: QuerySet[Book]) -> list[str]:
    """With all their offers in one go, or `choose_leads` would lock those out of order."""
    touched = list(books.values_list("edition", flat=True))
    locked(Book.objects.filter(edition__in=touched))
    return touched


@transaction.atomic
def change_categories(books: QuerySet[Book], *, add: list[str], remove: list[str]) -> None:
    """Books that leave a category leave those inside it too, and stay in those above it."""
    books, unwanted = locked(books), set(categories.deepest(remove))
    for path in categories_of(books):
        if not unwanted.isdisjoint(categories.with_parents([path])):
            books.filter(categories__contains=[path]).update(categories=_array("remove", path))
    for path in add:
        books.exclude(categories__contains=[path]).update(categories=_array("append", path))


def categories_of(books: QuerySet[Book]) -> list[str]:
    each = Func("categories", function="unnest", output_field=TextField())
    return list(books.values_list(each, flat=True).distinct())


def _array(change: str, path: str) -> Func:
    return Func(F("categories"), Value(path), function=f"array_{change}")


def locked(books: QuerySet[Book]) -> QuerySet[Book]:
    """Locked in checkout's order, and the same books whatever is then changed in them."""
    ids = books.order_by("id").select_for_update(no_key=True).values_list("pk", flat=True)
    return Book.objects.filter(pk__in=list(ids))
