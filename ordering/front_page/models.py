import hashlib

from django.conf import settings
from django.db import models
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from ordering import rows
from ordering.catalog.models import Book

LOGO_SIZE = (720, 240)


def in_language(texts: dict[str, str]) -> str:
    """The text in the reader's language, or else in the shop's, or else in any."""
    languages = (translation.get_language(), settings.LANGUAGE_CODE, *texts)
    return next((texts[code] for code in languages if code in texts), "")


class FrontPage(models.Model):
    """One row. Its texts are by language. The logo and the notice are on every page."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    logo = models.BinaryField(default=b"")  # a WebP
    # Empty without a logo. It changes with the picture, so a URL may be cached for good.
    logo_version = models.CharField(max_length=16, blank=True, editable=False)
    notice = models.JSONField(default=dict, blank=True)
    heading = models.JSONField(default=dict, blank=True)
    welcome = models.JSONField(default=dict, blank=True)
    best_sellers = models.BooleanField(_("show best sellers"), default=True)
    new_arrivals = models.BooleanField(_("show new arrivals"), default=True)

    class Meta:
        verbose_name = verbose_name_plural = _("front page")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_front_page")]

    def __str__(self) -> str:
        return str(_("Front page"))

    @classmethod
    def current(cls) -> "FrontPage":
        """The defaults, unsaved, until the owner saves some."""
        return next(iter(rows.select(cls, "", defer=("logo",))), None) or cls()

    def set_logo(self, image: bytes) -> None:
        self.logo = image
        self.logo_version = hashlib.sha256(image).hexdigest()[:16] if image else ""


class Shelf(models.Model):
    """Books that the owner picked, or else the newest of a category."""

    page = models.ForeignKey(FrontPage, models.CASCADE, related_name="shelves")
    title = models.JSONField(default=dict)
    position = models.PositiveSmallIntegerField(
        _("position"), default=1, help_text=_("The shelf with the lowest number comes first.")
    )
    books = models.ManyToManyField(Book, verbose_name=_("books"), blank=True, related_name="+")
    category = models.TextField(blank=True)

    class Meta:
        ordering = ["position", "id"]
        verbose_name = _("shelf")
        verbose_name_plural = _("shelves")

    def __str__(self) -> str:
        return in_language(self.title)
