"""What the owner decides about the shop, in the admin.

The one row of settings is also the first delivery zone and the usual tax rates, so that a simple
shop is set up on one page. Further zones and rates are exceptions to it.
"""

from decimal import Decimal
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from ordering import rows
from ordering.shop.countries import by_country, require_own_countries, validate_countries
from ordering.shop.fields import MoneyField, RateField, WeightPricesField

PERCENT = [MinValueValidator(Decimal(0)), MaxValueValidator(Decimal(100))]
DAYS = [MinValueValidator(1), MaxValueValidator(60)]


def _rate(label: Any, **options: Any) -> RateField:
    return RateField(label, max_digits=5, decimal_places=2, validators=PERCENT, **options)


def _countries(*, blank: bool = False) -> "models.CharField[str, str]":
    return models.CharField(
        _("countries delivered to"),
        max_length=1000,
        blank=blank,
        validators=[validate_countries],
        help_text=_("Two-letter codes, such as TR, DE, UK. EU stands for all its members."),
    )


def _days(label: Any) -> "models.CharField[str, str]":
    return models.CharField(
        label,
        max_length=7,
        blank=True,
        default="",
        db_default="",
        validators=[RegexValidator(r"^[0-9]{1,3}(-[0-9]{1,3})?\Z", _("Write it as 3 or 2-4."))],
    )


class Postage(models.Model):
    """What delivery to some countries costs, and how long it takes."""

    countries = _countries(blank=True)
    standard_price = MoneyField(
        _("standard delivery"), null=True, blank=True, help_text=_("Leave empty not to offer it.")
    )
    standard_by_weight = WeightPricesField(_("heavier standard parcels"))
    standard_days = _days(_("working days for standard delivery"))
    free_delivery_from = MoneyField(
        _("free standard delivery from"),
        null=True,
        blank=True,
        help_text=_("Leave empty to charge for it always."),
    )
    express_price = MoneyField(
        _("express delivery"), null=True, blank=True, help_text=_("Leave empty not to offer it.")
    )
    express_by_weight = WeightPricesField(_("heavier express parcels"))
    express_days = _days(_("working days for express delivery"))
    max_weight = models.PositiveIntegerField(
        _("heaviest order, in grams"),
        null=True,
        blank=True,
        help_text=_("Leave empty for no limit."),
    )
    pay_on_delivery = models.BooleanField(
        _("accept cash on delivery"),
        default=False,
        db_default=False,
        help_text=_("Your carrier must collect it, in every country of this zone."),
    )

    class Meta:
        abstract = True


class TaxRates(models.Model):
    book_tax_rate = _rate(_("tax included in book prices (%)"), default=Decimal(0))
    periodical_tax_rate = _rate(
        _("tax included in magazines and newspapers (%)"),
        null=True,
        blank=True,
        help_text=_("Leave empty for the rate of books."),
    )
    other_tax_rate = _rate(
        _("tax included in other goods (%)"),
        null=True,
        blank=True,
        help_text=_("Leave empty for the rate of books."),
    )
    delivery_tax_rate = _rate(_("tax included in delivery prices (%)"), default=Decimal(0))

    class Meta:
        abstract = True

    def rate_of(self, goods: str) -> Decimal:
        own = {"periodicals": self.periodical_tax_rate, "other": self.other_tax_rate}.get(goods)
        return self.book_tax_rate if own is None else own


class Shop(Postage, TaxRates):
    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)

    name = models.CharField(_("name"), max_length=100, default="Bookstore")
    email = models.EmailField(_("email"), blank=True)
    phone = models.CharField(_("phone"), max_length=40, blank=True)
    address = models.TextField(_("address"), blank=True, help_text=_("Where orders are collected."))

    pickup = models.BooleanField(_("offer pickup"), default=True, db_default=True)
    # Unlike a further zone, the first starts with prices.
    standard_price = MoneyField(_("standard delivery"), default=490)
    free_delivery_from = MoneyField(
        _("free standard delivery from"),
        null=True,
        blank=True,
        default=5000,
        help_text=_("Leave empty to charge for it always."),
    )
    express_price = MoneyField(
        _("express delivery"),
        null=True,
        blank=True,
        default=1290,
        help_text=_("Leave empty not to offer it."),
    )
    default_weight = models.PositiveIntegerField(
        _("usual weight of a book, in grams"),
        default=400,
        db_default=400,
        help_text=_("For books that have no weight of their own."),
    )

    pay_by_card = models.BooleanField(
        _("accept cards"),
        default=True,
        db_default=True,
        help_text=_("Needs the keys of a payment provider on the server."),
    )
    pay_on_pickup = models.BooleanField(_("accept payment on pickup"), default=True)
    pickup_days = models.PositiveSmallIntegerField(
        _("days to collect an unpaid order"), default=7, validators=DAYS
    )
    pay_by_transfer = models.BooleanField(_("accept bank transfers"), default=True, db_default=True)
    bank_details = models.TextField(
        _("bank details"),
        blank=True,
        help_text=_("Account holder and IBAN. Bank transfer is not offered without them."),
    )
    transfer_days = models.PositiveSmallIntegerField(
        _("days to wait for a bank transfer"), default=7, validators=DAYS
    )

    flag_above = MoneyField(_("flag orders above"), db_column="review_above", default=25000)
    low_stock_at = models.PositiveIntegerField(
        _("low-stock notice at"),
        null=True,
        blank=True,
        default=2,
        help_text=_("Copies left after a sale. Leave empty for no notices."),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("shop settings")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="shop_is_one_row")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Shop":
        """The settings as they are now; the defaults, unsaved, until the owner saves some."""
        return next(iter(rows.select(cls, "")), None) or cls()

    @cached_property
    def zones(self) -> dict[str, Postage]:
        """By the code of each country that the shop delivers to."""
        return by_country([self, *rows.select(Zone, "ORDER BY id")])

    @cached_property
    def taxes_abroad(self) -> dict[str, "CountryTax"]:
        """By the code of each country that has rates of its own."""
        return by_country(rows.select(CountryTax, "ORDER BY id"))


class Zone(Postage):
    name = models.CharField(_("name"), max_length=100, unique=True)
    countries = _countries()

    class Meta:
        verbose_name = _("delivery zone")
        verbose_name_plural = _("delivery zones")

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        require_own_countries(self, Zone.objects.exclude(pk=self.pk))
        if self.standard_price is None and self.express_price is None:
            raise ValidationError(_("Give a price for standard or for express delivery."))


class CountryTax(TaxRates):
    countries = _countries()

    class Meta:
        verbose_name = _("tax rates of a country")
        verbose_name_plural = _("tax rates by country")

    def __str__(self) -> str:
        return self.countries

    def clean(self) -> None:
        require_own_countries(self, CountryTax.objects.exclude(pk=self.pk))


class Currency(models.Model):
    """What the stored amounts are in: one row, which `ordering.shop.currency` keeps."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    code = models.CharField(max_length=3)
    decimals = models.PositiveSmallIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.code
