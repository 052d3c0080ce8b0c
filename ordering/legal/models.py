import hashlib
import json

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ordering import rows
from ordering.orders.models import Order


class Page(models.TextChoices):
    TERMS = "terms", _("Terms of sale")
    RETURNS = "returns", _("Returns")
    PRIVACY = "privacy", _("Privacy")
    COMPANY = "company", _("Company details")


class Version(models.Model):
    """All the pages, as they stood from one edit to the next. The database refuses any change."""

    number = models.PositiveIntegerField(primary_key=True)
    # What an order's `terms_digest` refers to.
    digest = models.CharField(max_length=64, unique=True)
    # The text by page and then by language. Empty ones are left out.
    texts = models.JSONField()
    # The placeholders in them, so that checkout need not read the texts.
    placeholders = models.JSONField(default=list)
    published_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"Version {self.number}"

    @classmethod
    def current(cls, *, texts: bool = True) -> "Version":
        """Until the owner writes a page, an unsaved version 0 that has none."""
        latest = rows.select(cls, "ORDER BY number DESC LIMIT 1", defer=() if texts else ("texts",))
        return latest[0] if latest else cls(0, hashlib.sha256().hexdigest(), {})

    @classmethod
    def publish(cls, number: int, texts: dict[str, dict[str, str]], used: list[str]) -> "Version":
        digest = hashlib.sha256(json.dumps([number, texts], sort_keys=True).encode()).hexdigest()
        return cls.objects.create(number=number, digest=digest, texts=texts, placeholders=used)

    def text(self, page: str, language: str) -> tuple[str, str]:
        """The text and its language: the one asked for, or else the shop's, or else any."""
        written = self.texts.get(page, {})
        found = (each for each in (language, settings.LANGUAGE_CODE, *written) if each in written)
        language = next(found, language)
        return written.get(language, ""), language


class FilledIn(models.Model):
    """What the placeholders stood for when an order was placed, if its version has any."""

    order = models.OneToOneField(Order, models.CASCADE, primary_key=True, related_name="+")
    details = models.JSONField()
    # What the buyer typed, which erasure removes.
    personal = models.JSONField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Details of order {self.pk}"
