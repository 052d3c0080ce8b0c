from django.core.validators import MaxValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from ordering.accounting.models import Entry
from ordering.orders.models import Order
from ordering.orders.receipt import address_lines


class InvoiceSettings(models.Model):
    """One row: what the owner decides about invoices."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    enabled = models.BooleanField(
        _("issue invoices"),
        default=True,
        help_text=_(
            "Switch this off if your invoices must come from a state system, such as e-Arşiv. "
            "An order that already has an invoice still gets its credit notes."
        ),
    )
    seller = models.TextField(
        _("seller"),
        max_length=1000,
        blank=True,
        help_text=_(
            "Your legal name, address and tax number, as invoices must show them. "
            "Leave empty for the shop's name and address."
        ),
    )
    note = models.TextField(_("note at the end"), max_length=1000, blank=True)
    keep_years = models.PositiveSmallIntegerField(
        _("years to keep an erased buyer's invoices"),
        default=10,
        validators=[MaxValueValidator(30)],
        help_text=_(
            "Counted from the end of the year of issue. A change applies to new documents only."
        ),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("invoice settings")
        default_permissions = ()
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="invoicing_one_row")]

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    @classmethod
    def current(cls) -> "InvoiceSettings":
        return cls.objects.first() or cls()


class BillingDetails(models.Model):
    """What a buyer wants on the invoice. Most orders have none."""

    order = models.OneToOneField(Order, models.CASCADE, primary_key=True, related_name="billing")
    company = models.TextField(blank=True)
    tax_number = models.TextField(blank=True)
    line1 = models.TextField(blank=True)
    line2 = models.TextField(blank=True)
    city = models.TextField(blank=True)
    region = models.TextField(blank=True)
    postcode = models.TextField(blank=True)
    country = models.CharField(max_length=2, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Billing details of order {self.pk}"

    @property
    def lines(self) -> list[str]:
        """Whom to bill. Without an address of its own, it is that of the delivery."""
        address = address_lines(self if self.line1 else self.order)
        tax_number = self.tax_number and f"{_('Tax number')}: {self.tax_number}"
        return [line for line in (self.company, self.order.name, *address, tax_number) if line]


class DocumentQuerySet(models.QuerySet["Document"]):
    def kept(self) -> "DocumentQuerySet":
        return self.filter(pdf__isnull=False).defer("pdf")

    def for_buyer(self) -> "DocumentQuerySet":
        """What a dispute causes is between the shop and the bank."""
        return self.kept().filter(entry__dispute_id=None)


class Document(models.Model):
    """An invoice or a credit note.

    The database refuses every change but one: dropping an erased buyer's `pdf` after `keep_until`.
    """

    class Kind(models.TextChoices):
        INVOICE = "INV", _("Invoice")
        CREDIT_NOTE = "CN", _("Credit note")

    entry = models.OneToOneField(Entry, models.PROTECT, related_name="document")
    order = models.ForeignKey(Order, models.PROTECT, related_name="documents")
    kind = models.CharField(max_length=3, choices=Kind)
    # Each kind counts from 1 in each series: a year, or what is left of it after a restore.
    series = models.CharField(max_length=20)
    serial = models.PositiveIntegerField()
    number = models.CharField(max_length=40)
    issued_on = models.DateField()
    keep_until = models.DateField()
    pdf = models.BinaryField(null=True)

    objects = DocumentQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        default_permissions = ()
        constraints = [
            # Also the index for the next serial.
            models.UniqueConstraint(fields=["kind", "series", "serial"], name="document_number")
        ]
        indexes = [
            # Those that may be due for removal.
            models.Index(
                fields=["keep_until"], condition=models.Q(pdf__isnull=False), name="document_kept"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.number}"

    @property
    def filename(self) -> str:
        return f"{self.number}.pdf"

    def read(self) -> bytes:
        return bytes(self.pdf or b"")
