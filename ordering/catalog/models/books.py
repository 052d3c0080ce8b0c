from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models, transaction
from django.db.models import F, Q, Value
from django.db.models.functions import Coalesce, Now, NullIf
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ordering.catalog import editions
from ordering.catalog.search import indexing
from ordering.catalog.search.words import fold, split_authors

MAX_PRICE = 2_000_000_000  # minor units
MAX_COPIES = 1_000_000
MAX_WEIGHT = 1_000_000  # grams
MAX_PAGES = 100_000


class Condition(models.TextChoices):
    NEW = "new", _("New")
    LIKE_NEW = "like_new", _("Used, like new")
    VERY_GOOD = "very_good", _("Used, very good")
    GOOD = "good", _("Used, good")
    ACCEPTABLE = "acceptable", _("Used, acceptable")
    USED = "used", _("Used")


class Goods(models.TextChoices):
    """The kinds of goods that may be taxed at different rates."""

    BOOKS = "books", _("Books")
    PERIODICALS = "periodicals", _("Magazines and newspapers")
    OTHER = "other", _("Other goods")


def _text(name: Any, length: int, **options: Any) -> "models.CharField[str, str]":
    return models.CharField(
        name, max_length=length, blank=True, default="", db_default="", **options
    )


class Book(models.Model):
    """One offer of an edition, with its own SKU, price and stock."""

    sku = models.CharField(_("SKU"), max_length=64, unique=True, db_collation="C")
    isbn = models.CharField("ISBN", max_length=13, blank=True, db_collation="C")
    title = models.CharField(_("title"), max_length=500)
    authors = models.CharField(_("authors"), max_length=2000, blank=True)
    translator = _text(_("translator"), 500)
    publisher = models.CharField(_("publisher"), max_length=300, blank=True)
    year = models.SmallIntegerField(_("year"), null=True, blank=True)
    language = _text(_("language"), 100)  # a code such as "tr", or else any text
    binding = _text(_("binding"), 100)  # "paperback", "hardback", or else any text
    pages = models.PositiveIntegerField(_("pages"), null=True, blank=True)
    weight = models.PositiveIntegerField(_("weight in grams"), null=True, blank=True)
    # Paths, each after those above it, as `ordering.catalog.categories` makes them.
    categories = ArrayField(
        models.TextField(), verbose_name=_("categories"), blank=True, default=list, db_default=[]
    )
    description = models.TextField(_("description"), max_length=20_000, blank=True)

    condition = models.CharField(
        _("condition"), max_length=10, choices=Condition, default="new", db_default="new"
    )
    condition_note = _text(_("note on the condition"), 300)
    # Without an ISBN, this is what joins a copy to an edition: the SKU of the edition's first book.
    copy_of = _text("copy of", 64, db_collation="C", editable=False)
    edition = models.GeneratedField(
        expression=Coalesce(NullIf("isbn", Value("")), NullIf("copy_of", Value("")), "sku"),
        output_field=models.CharField(max_length=64, db_collation="C"),
        db_persist=True,
    )
    # Whether this offer stands for its edition in lists. `editions.choose_leads` sets it.
    leads = models.BooleanField(default=True, db_default=True, editable=False)

    # In minor units of settings.CURRENCY. A book without a price is shown but not sold.
    price = models.PositiveIntegerField(_("price"), null=True, blank=True)
    sale_price = models.PositiveIntegerField(_("sale price"), null=True, blank=True)
    sale_from = models.DateField(_("first day of the sale"), null=True, blank=True)
    sale_until = models.DateField(_("last day of the sale"), null=True, blank=True)
    goods = models.CharField(
        _("taxed as"), max_length=20, choices=Goods, default="books", db_default="books"
    )
    listed = models.BooleanField(_("shown in the shop"), default=True, db_default=True)
    release_date = models.DateField(_("release date"), null=True, blank=True)
    preorder_quota = models.PositiveIntegerField(_("pre-order quota"), null=True, blank=True)

    # The counts change only through `ordering.catalog.stock` and imports. None is indexed,
    # so that a sale rewrites no index entry.
    stock = models.PositiveIntegerField(_("free to sell"), default=0)
    held = models.PositiveIntegerField(_("held for orders"), default=0, db_default=0)
    # What pre-orders have taken of the quota, and how much of that has yet to come from `stock`.
    preordered = models.PositiveIntegerField(_("pre-ordered"), default=0, db_default=0)
    awaited = models.PositiveIntegerField(_("owed to pre-orders"), default=0, db_default=0)
    # By these, `importing.counts` tells a fresh count from one that it has seen before.
    counted = models.PositiveIntegerField(null=True, editable=False)  # in the last file
    counted_in = ArrayField(models.BigIntegerField(), default=list, db_default=[], editable=False)
    times_counted = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    # Empty without an uploaded cover. It changes with the image, so a URL may be cached for good.
    cover_version = models.CharField(max_length=16, blank=True, db_default="", editable=False)
    # The version of the cover that it shows for want of its own. `editions.choose_leads` sets it.
    edition_cover = _text("edition's cover", 16, editable=False)
    sort_title = models.CharField(max_length=100, db_collation="C", editable=False)

    class Meta:
        verbose_name, verbose_name_plural = _("book"), _("books")
        indexes = (
            # Browsing in title order, and searching for the start of a title.
            models.Index(
                fields=["sort_title", "id"], include=["listed", "leads"], name="book_by_title"
            ),
            # Matching an imported row that has an ISBN and no SKU.
            models.Index(fields=["isbn"], name="book_by_isbn"),
            models.Index(fields=["edition"], name="book_by_edition"),  # an edition's offers
            # Whether an edition has further offers, which a list asks of each of its books.
            models.Index(fields=["edition"], condition=Q(leads=False), name="book_further_offers"),
            GinIndex(fields=["categories"], name="book_by_categories"),  # browsing one category
        )

    def __str__(self) -> str:
        return self.title

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.sku = self.sku or self.isbn
        self.sort_title = sort_title(self.title)
        with transaction.atomic():
            left = list(Book.objects.filter(pk=self.pk).values_list("edition", flat=True))
            super().save(*args, **kwargs)
            fields = {name: getattr(self, name) for name in indexing.SEARCHED}
            indexing.index_book(self.pk, fields)
            self.refresh_from_db(fields=["edition"])
            editions.choose_leads([*left, self.edition])

    @property
    def name(self) -> str:
        return offer_name(self.title, self.condition, self.condition_note)

    @property
    def used(self) -> bool:
        return self.condition != Condition.NEW

    @property
    def for_sale(self) -> bool:
        return self.listed and self.price is not None

    @property
    def on_sale(self) -> bool:
        """Whether the sale price holds today."""
        if self.price is None or self.sale_price is None or self.sale_price >= self.price:
            return False
        today = timezone.localdate()
        return (self.sale_from or today) <= today <= (self.sale_until or today)

    @property
    def current_price(self) -> int | None:
        """What a copy costs now. `browse.offers.PRICE` says the same in SQL."""
        return self.sale_price if self.on_sale else self.price

    @property
    def upcoming(self) -> bool:
        return self.release_date is not None and self.release_date > timezone.localdate()

    @property
    def on_preorder(self) -> bool:
        """Until its release date, a book with a quota is sold from that and not from stock."""
        return self.upcoming and self.preorder_quota is not None

    @property
    def available(self) -> int:
        """The copies that a buyer can order now. `can_be_ordered()` asks for any in a query."""
        if not self.for_sale:
            return 0
        if self.on_preorder:
            return max((self.preorder_quota or 0) - self.preordered, 0)
        return max(self.stock - self.awaited, 0)

    @property
    def author_names(self) -> list[str]:
        return split_authors(self.authors)

    @property
    def slug(self) -> str:
        return book_slug(self.sort_title)


def book_slug(sort_title: str) -> str:
    return "-".join(sort_title.split()[:8]) or "book"


def offer_name(title: str, condition: str, note: str) -> str:
    """The title, with what sets this copy apart: "Emma (Used, good: a name inside)"."""
    label = "" if condition == Condition.NEW else str(Condition(condition).label)
    details = ": ".join(filter(None, [label, note]))
    return f"{title} ({details})" if details else title


def can_be_ordered() -> Q:
    on_preorder = Q(release_date__gt=timezone.localdate(), preorder_quota__isnull=False)
    from_quota = on_preorder & Q(preorder_quota__gt=F("preordered"))
    from_stock = ~on_preorder & Q(stock__gt=F("awaited"))
    return Q(listed=True, price__isnull=False) & (from_quota | from_stock)


def sort_title(title: str) -> str:
    return fold(title)[:100]


class StockChange(models.Model):
    """A change of stock other than by an online sale: the history that the owner reads."""

    book = models.ForeignKey(
        Book, models.CASCADE, related_name="stock_changes", verbose_name=_("book")
    )
    time = models.DateTimeField(_("time"), db_default=Now())
    change = models.IntegerField(_("change in copies"))
    stock_after = models.PositiveIntegerField(_("free to sell afterwards"))
    reason = models.CharField(_("reason"), max_length=300)
    by = models.CharField(_("changed by"), max_length=150, blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("stock change"), _("stock history")

    def __str__(self) -> str:
        return f"{self.change:+}: {self.reason}"
