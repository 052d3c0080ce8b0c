from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from ordering.catalog.models.books import Book
from ordering.catalog.models.imports import Import


class Cover(models.Model):
    book = models.OneToOneField(Book, models.CASCADE, primary_key=True, related_name="cover")
    image = models.BinaryField()
    content_type = models.CharField(max_length=40)
    small = models.BinaryField(db_default=b"")
    small_of = models.CharField(max_length=16, db_default="")  # the version that it was made from
    fetched = models.BooleanField(db_default=False)  # from a link, and not uploaded

    def __str__(self) -> str:
        return f"Cover of book {self.pk}"


class CoverState(models.TextChoices):
    WAITING = "waiting"
    LOADED = "loaded"
    FAILED = "failed"
    KEPT = "kept"  # of a link whose book keeps the cover that was uploaded


class CoverLink(models.Model):
    """The last image link that a file gave for a book. See `ordering.catalog.covers.links`."""

    book = models.OneToOneField(Book, models.CASCADE, primary_key=True, related_name="cover_link")
    url = models.TextField()
    host = models.TextField()
    source = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="cover_links")
    state = models.CharField(max_length=10, choices=CoverState)
    problem = models.CharField(max_length=20, blank=True)  # a `covers.problems.Problem`

    class Meta:
        indexes = (  # A host's next links.
            models.Index(fields=["host"], condition=Q(state="waiting"), name="cover_link_waiting"),
        )

    def __str__(self) -> str:
        return self.url


class CoverArchive(models.Model):
    """An uploaded ZIP. See `ordering.catalog.covers.archives`."""

    name = models.CharField(max_length=255)
    by = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(db_default=Now())

    def __str__(self) -> str:
        return self.name


class CoverFile(models.Model):
    archive = models.ForeignKey(CoverArchive, models.CASCADE, related_name="files")
    name = models.TextField()
    book_id = models.BigIntegerField(null=True)  # no foreign key, so that an upload locks no book
    data = models.BinaryField()  # only while it waits
    state = models.CharField(max_length=10, choices=CoverState)
    problem = models.CharField(max_length=20, blank=True)  # a `covers.problems.Problem`

    def __str__(self) -> str:
        return self.name
