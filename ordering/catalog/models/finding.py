"""What books are found by: words, old addresses and lists."""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models.functions import Reverse

from ordering.catalog.models.books import Book


class SearchEntry(models.Model):
    """What a book is found by. Only `ordering.catalog.search.indexing` writes it.

    Its indexes are slow to write. In a table of their own, an import can write them before it
    locks any row that checkout needs.
    """

    book = models.OneToOneField(Book, models.CASCADE, primary_key=True, related_name="entry")
    words = SearchVectorField()
    author_names = ArrayField(models.TextField())
    author_keys = ArrayField(models.TextField())

    class Meta:
        indexes = (
            GinIndex(fields=["words"], name="entry_by_word"),  # searching
            GinIndex(fields=["author_keys"], name="entry_by_author"),  # browsing one author
        )

    def __str__(self) -> str:
        return f"Search entry of book {self.pk}"


class Word(models.Model):
    """The catalogue's vocabulary, in which search looks up what a mistyped word may have meant."""

    text = models.TextField(primary_key=True, db_collation="C")

    class Meta:
        indexes = (models.Index(Reverse("text"), name="word_by_ending"),)

    def __str__(self) -> str:
        return self.text


class OldLink(models.Model):
    """A book's address in the shop that it was imported from. See `ordering.catalog.old_links`."""

    address = models.TextField(primary_key=True, db_collation="C")
    book = models.ForeignKey(Book, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.address


class StoredList(models.Model):
    """See `ordering.catalog.browse.stored`. The table is unlogged: it can be made again."""

    name = models.TextField(primary_key=True, db_collation="C")
    items = ArrayField(models.TextField())
    size = models.PositiveIntegerField()
    in_stock = models.PositiveIntegerField()  # so many items come before the first one sold out

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class ListRenewal(models.Model):
    """A time by which the stored lists must be made again. The table is unlogged, like theirs.

    Triggers on the books add one for every change that can move a book in a list, whichever code
    makes it: see the migration `list_renewals`. They only insert, so none waits for another.
    """

    due_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.due_at)
