from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models

from ordering.orders.models import Order


class StaffPermission(models.Model):
    """Has no table. It carries the permissions for work that is not the editing of a row."""

    class Meta:
        managed = False
        default_permissions = ()
        permissions = (
            ("pack", "Can pack, ship and hand over orders"),
            ("manage_orders", "Can mark orders paid, cancel them, clear flags and resend emails"),
            ("refund", "Can refund"),
            ("correct_stock", "Can correct stock"),
            ("see_sales", "Can see the sales figures"),
            ("export", "Can export books, orders and refunds"),
            ("erase", "Can erase a buyer"),
        )

    def __str__(self) -> str:
        return "Staff permission"


class LoginPolicy(models.Model):
    """One row: what the owner asks of staff when they log in."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    second_factor_required = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return "Login policy"

    @classmethod
    def current(cls) -> "LoginPolicy":
        return cls.objects.first() or cls()


class OrderWords(models.Model):
    """What order search matches. A trigger on the orders writes it."""

    order = models.OneToOneField(
        Order, models.CASCADE, primary_key=True, related_name="+", db_constraint=False
    )
    words = SearchVectorField()

    class Meta:
        default_permissions = ()
        # Every search reads the pending list, and the checkout that fills it must empty it.
        indexes = (GinIndex(fields=["words"], name="order_by_word", gin_pending_list_limit=128),)

    def __str__(self) -> str:
        return f"Words of order {self.pk}"
