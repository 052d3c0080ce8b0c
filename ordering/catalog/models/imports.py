from django.db import models
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _


class Import(models.Model):
    """A file uploaded in the admin. See `ordering.catalog.importing.jobs`."""

    class State(models.TextChoices):
        READING = "reading", _("Being read")
        PREVIEWED = "previewed", _("Waiting for you to confirm")
        REFUSED = "refused", _("Could not be read")
        IMPORTING = "importing", _("Being imported")
        DONE = "done", _("Imported")

    name = models.CharField("file", max_length=255)
    # These three are emptied once it is imported.
    data = models.BinaryField()
    shelves = models.JSONField(default=dict, db_default={})  # each book's copies at the upload
    staged = models.BinaryField(db_default=b"")  # what the preview showed, for `merging.merge`
    # Of a file whose columns were corrected.
    shape = models.CharField("shape", max_length=32, blank=True, default="", db_default="")
    options = models.JSONField(default=dict)
    report = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.READING)
    percent = models.PositiveSmallIntegerField(default=0)
    by = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField("uploaded", db_default=Now())

    class Meta:
        verbose_name, verbose_name_plural = _("import"), _("imports")

    def __str__(self) -> str:
        return self.name
