"""Orders, with their prices frozen at checkout."""

import secrets
from datetime import datetime
from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.db.models import F, Q, Value
from django.db.models.functions import Cast, Concat
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ordering import rows
from ordering.catalog.models import Book, Condition, offer_name
from ordering.orders.contact import stored_email
from ordering.pricing.options import PAID_AT_HANDOVER, DeliveryKind, PaymentMethod


class Status(models.TextChoices):
    PAYMENT_PENDING = "payment_pending", _("Checking payment")
    ACTION_REQUIRED = "action_required", _("Awaiting card payment")
    AWAITING_TRANSFER = "awaiting_transfer", _("Awaiting bank transfer")
    CONFIRMED = "confirmed", _("Confirmed")
    PACKED = "packed", _("Packed")
    SHIPPED = "shipped", _("Shipped")
    COLLECTED = "collected", _("Collected")
    CANCELLED = "cancelled", _("Cancelled")


CARD_UNSETTLED = (Status.PAYMENT_PENDING, Status.ACTION_REQUIRED)
UNDELIVERED = (Status.CONFIRMED, Status.PACKED)
FULFILLED = (Status.SHIPPED, Status.COLLECTED)
FINISHED = (*FULFILLED, Status.CANCELLED)
# Unlike "not finished", this list can be looked up in an index.
UNFINISHED = tuple(status for status in Status if status not in FINISHED)
# The buyer's bank has taken the payment back, or may yet. Such an order does not leave the shop.
DISPUTED = Q(disputes__state__in=("open", "in_review", "lost"))


class CancelReason(models.TextChoices):
    DECLINED = "declined", _("The card was declined")
    PAYMENT_EXPIRED = "payment_expired", _("The card payment was not completed")
    LAPSED = "lapsed", _("Not paid in time")
    REPLACED = "replaced", _("The buyer went back to checkout")
    BUYER = "buyer", _("Cancelled by the buyer")
    STAFF = "staff", _("Cancelled by the shop")
    REFUNDED = "refunded", _("Refunded in full")
    RETURNED = "returned", _("The parcel came back")
    SOLD_OUT = "sold_out", _("Sold out during the payment")


# An order that ended for one of these was only a try at paying by card.
FAILED_TRY = (CancelReason.DECLINED, CancelReason.PAYMENT_EXPIRED, CancelReason.REPLACED)


class DeclineNotice(models.TextChoices):
    """Whether a declined card needs an email. Until either is known, it is taken to need one."""

    PROMISED = "promised"  # the buyer was told to wait, and that we would email
    SEEN = "seen"  # the buyer has read of the decline


AWAITING_CASH = Q(
    status=Status.SHIPPED, payment_method=PaymentMethod.CASH_ON_DELIVERY, paid_at__isnull=True
)
HOLDS_UNPAID = Q(holds_stock=True, paid_at__isnull=True) & ~Q(status__in=FINISHED)


class HistoryEntry(NamedTuple):
    """One entry of an order's timeline. Only a refund has an amount."""

    kind: str
    at: datetime
    amount: int | None = None


def new_token() -> str:
    return secrets.token_urlsafe(24)


def mailbox_of(email: str) -> str:
    """The inbox behind an address: Ada+books@Example.com reaches ada@example.com."""
    local, _at, domain = email.lower().rpartition("@")
    return f"{local.partition('+')[0]}@{domain}" if email else ""


class OrderQuerySet(models.QuerySet["Order"]):
    def of_buyer(self, email: str) -> "OrderQuerySet":
        """`email` may be as somebody pasted it."""
        email = stored_email(email)
        return self.filter(mailbox=mailbox_of(email), email__iexact=email) if email else self.none()

    def without_failed_tries(self) -> "OrderQuerySet":
        return self.exclude(cancel_reason__in=FAILED_TRY, paid_at=None)

    def awaiting_cash(self) -> "OrderQuerySet":
        return self.filter(AWAITING_CASH, total__gt=0)


class Order(models.Model):
    number = models.GeneratedField(
        verbose_name=_("number"),
        expression=Concat(Value("B-"), Cast(F("id") + 1000, models.CharField())),
        output_field=models.TextField(),
        db_persist=True,
    )
    status = models.CharField(_("status"), max_length=20, choices=Status)
    # Whoever holds the token can see and cancel the order.
    token = models.CharField(max_length=32, default=new_token, editable=False)
    # Digests of the idempotency key and of what was ordered with it.
    key = models.CharField(max_length=64, editable=False)
    fingerprint = models.CharField(max_length=64, editable=False)
    correlation_id = models.TextField(editable=False)

    name = models.CharField(_("name"), max_length=200, blank=True)
    email = models.EmailField(_("email"), blank=True)
    phone = models.CharField(_("phone"), max_length=20, blank=True)
    sms = models.BooleanField(_("wants text messages"), default=False)
    language = models.CharField(_("language"), max_length=10)
    line1 = models.CharField(_("address"), max_length=200, blank=True)
    line2 = models.CharField(_("address, second line"), max_length=200, blank=True)
    city = models.CharField(_("city"), max_length=100, blank=True)
    region = models.CharField(
        _("state or province"), max_length=100, blank=True, default="", db_default=""
    )
    postcode = models.CharField(_("postcode"), max_length=20, blank=True)
    country = models.CharField(_("country"), max_length=2, blank=True)
    # What the limits count by: the inbox, and a keyed digest of the network address.
    mailbox = models.CharField(max_length=254, editable=False)
    client = models.CharField(max_length=64, editable=False)
    terms_accepted_at = models.DateTimeField(_("terms accepted"))
    terms_digest = models.CharField(_("SHA-256 of the terms"), max_length=64)

    delivery = models.CharField(_("delivery"), max_length=10, choices=DeliveryKind)
    carrier = models.CharField(_("carrier"), max_length=100, blank=True)
    tracking_number = models.CharField(_("tracking number"), max_length=100, blank=True)
    tracking_url = models.URLField(_("tracking link"), max_length=500, blank=True)

    payment_method = models.CharField(_("payment"), max_length=20, choices=PaymentMethod)
    currency = models.CharField(_("currency"), max_length=3)
    copies = models.PositiveIntegerField(_("copies"))
    subtotal = models.PositiveBigIntegerField(_("books"))
    delivery_price = models.PositiveBigIntegerField(_("delivery price"))
    # Off the books and the delivery together. Each line has its share, and so has the delivery.
    discount = models.PositiveBigIntegerField(_("discount"), default=0, db_default=0)
    discount_code = models.CharField(
        _("discount code"), max_length=40, blank=True, default="", db_default=""
    )
    delivery_discount = models.PositiveBigIntegerField(default=0, db_default=0)
    total = models.PositiveBigIntegerField(_("total"))
    # The first line's. Only processes from before lines had their own rates read it.
    book_tax_rate = models.DecimalField(max_digits=5, decimal_places=2)
    book_tax = models.PositiveBigIntegerField(_("tax in books"))
    delivery_tax_rate = models.DecimalField(max_digits=5, decimal_places=2)
    delivery_tax = models.PositiveBigIntegerField(_("tax in delivery"))
    refunded = models.PositiveBigIntegerField(_("refunded"), default=0)
    high_value = models.BooleanField(default=False)

    placed_at = models.DateTimeField(_("placed"), default=timezone.now)
    # When an order that waits for its buyer to pay or to collect is given up.
    hold_until = models.DateTimeField(_("held until"), null=True, blank=True)
    # False for a card order past the limit on unpaid copies, which takes its books once it is paid.
    holds_stock = models.BooleanField(default=True, db_default=True, editable=False)
    paid_at = models.DateTimeField(_("paid"), null=True, blank=True)
    confirmed_at = models.DateTimeField(_("confirmed"), null=True, blank=True)
    packed_at = models.DateTimeField(_("packed"), null=True, blank=True)
    shipped_at = models.DateTimeField(_("shipped"), null=True, blank=True)
    collected_at = models.DateTimeField(_("collected"), null=True, blank=True)
    cancelled_at = models.DateTimeField(_("cancelled"), null=True, blank=True)
    cancel_reason = models.CharField(_("reason"), max_length=20, choices=CancelReason, blank=True)
    decline_notice = models.CharField(
        max_length=10, choices=DeclineNotice, default="", db_default="", editable=False
    )
    # Staff asked to cancel without restocking. A card payment may be cancelled only later.
    write_off = models.BooleanField(default=False, db_default=False, editable=False)
    erased_at = models.DateTimeField(_("buyer erased"), null=True, blank=True)

    objects = OrderQuerySet.as_manager()

    class Meta:
        verbose_name = _("order")
        verbose_name_plural = _("orders")
        constraints = [
            models.UniqueConstraint(fields=["number"], name="order_number"),
            models.UniqueConstraint(fields=["token"], name="order_token"),
            models.UniqueConstraint(fields=["key"], name="order_once_per_key"),
            models.CheckConstraint(condition=Q(status__in=Status.values), name="order_status"),
            models.CheckConstraint(
                condition=Q(total=F("subtotal") + F("delivery_price") - F("discount")),
                name="order_adds_up",
            ),
            models.CheckConstraint(
                condition=Q(refunded__lte=F("total")), name="order_refunded_at_most_once"
            ),
        ]
        indexes = [
            # A buyer's orders, and a client's recent ones.
            models.Index(fields=["mailbox", "placed_at"], name="order_by_mailbox"),
            models.Index(fields=["client", "placed_at"], name="order_by_client"),
            # The limit on unpaid copies.
            models.Index(
                fields=["mailbox"], condition=HOLDS_UNPAID, name="order_unpaid_by_mailbox"
            ),
            models.Index(fields=["client"], condition=HOLDS_UNPAID, name="order_unpaid_by_client"),
            # The back office's filters. It lists by id, and its search finds ids.
            models.Index(fields=["status", "id"], name="order_by_state"),
            models.Index(fields=["delivery", "id"], name="order_by_delivery"),
            models.Index(fields=["payment_method", "id"], name="order_by_payment_method"),
            models.Index(fields=["id"], condition=Q(paid_at=None), name="order_not_paid"),
            models.Index(fields=["placed_at"], name="order_by_time"),
            # Holds that are due to lapse.
            models.Index(
                fields=["hold_until"], condition=Q(hold_until__isnull=False), name="order_holds"
            ),
            # Cash that carriers owe, under Needs attention.
            models.Index(fields=["shipped_at"], condition=AWAITING_CASH, name="order_cash_due"),
        ]

    def __str__(self) -> str:
        return str(self.number)

    @property
    def tax(self) -> int:
        return self.book_tax + self.delivery_tax

    @property
    def page_url(self) -> str:
        return str(settings.SITE_URL) + reverse(settings.ORDER_PAGE, args=[self.token])

    @property
    def to_collect(self) -> int:
        """What the counter or the carrier must take from the buyer."""
        due = self.payment_method in PAID_AT_HANDOVER and not (self.paid_at or self.cancelled_at)
        return self.total if due else 0

    @property
    def awaits_cash(self) -> bool:
        return self.status == Status.SHIPPED and self.to_collect > 0

    @property
    def buyer_can_cancel(self) -> bool:
        return self.status in (Status.ACTION_REQUIRED, Status.AWAITING_TRANSFER, Status.CONFIRMED)

    def is_disputed(self) -> bool:
        by_card = self.payment_method == PaymentMethod.CARD
        return by_card and Order.objects.filter(DISPUTED, pk=self.pk).exists()

    def read_lines(self) -> list["OrderLine"]:
        return rows.select(OrderLine, "WHERE order_id = %s ORDER BY id", self.pk)

    def awaits_copies(self) -> bool:
        return OrderLine.objects.waiting().filter(order=self).exists()

    def history(self) -> list[HistoryEntry]:
        """What has happened so far, oldest first."""
        kinds = ("placed", "paid", "confirmed", "packed", "shipped", "collected", "cancelled")
        entries = [HistoryEntry(kind, at) for kind in kinds if (at := getattr(self, f"{kind}_at"))]
        if self.refunded:
            made = self.refunds.filter(state="succeeded").values_list("made_at", "amount")
            entries += [HistoryEntry("refunded", at, amount) for at, amount in made if at]
        return sorted(entries, key=lambda entry: entry.at)


class OrderLineQuerySet(models.QuerySet["OrderLine"]):
    def waiting(self) -> "OrderLineQuerySet":
        return self.filter(awaited__gt=0)


class OrderLine(models.Model):
    # The unique constraint below is the index for an order's lines.
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines", db_index=False)
    book = models.ForeignKey(Book, models.PROTECT, related_name="order_lines")
    sku = models.TextField(_("SKU"))
    title = models.TextField(_("title"))
    condition = models.CharField(max_length=10, choices=Condition, default="new", db_default="new")
    condition_note = models.TextField(blank=True, default="", db_default="")
    unit_price = models.PositiveBigIntegerField(_("price"))
    quantity = models.PositiveIntegerField(_("quantity"))
    discount = models.PositiveBigIntegerField(_("discount"), default=0, db_default=0)
    # An older process gives neither. A trigger sees the -1, and fills in both from the order.
    tax_rate = models.DecimalField(max_digits=5, decimal_places=2, db_default=-1)
    tax = models.PositiveBigIntegerField(_("tax included"), db_default=0)
    # Copies that were paid for, and then taken off the order before it left the shop.
    dropped = models.PositiveIntegerField(default=0, db_default=0)
    restocked = models.PositiveIntegerField(_("returned to stock"), default=0)
    # Of a pre-order: the copies that have yet to come, the date that the buyer was last given,
    # and when the copies came. They come all at once, and until then the line holds no stock.
    awaited = models.PositiveIntegerField(default=0, db_default=0)
    release_date = models.DateField(null=True, blank=True)
    arrived_at = models.DateTimeField(null=True, blank=True)

    objects = OrderLineQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name = _("order line")
        verbose_name_plural = _("order lines")
        # The pre-orders that are waiting.
        indexes = [models.Index(fields=["order"], condition=Q(awaited__gt=0), name="line_waiting")]
        constraints = [
            models.UniqueConstraint(fields=["order", "book"], name="line_once_per_book"),
            models.CheckConstraint(
                condition=Q(restocked__lte=F("quantity")), name="line_restocked_at_most_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.quantity} x {self.title}"

    @property
    def name(self) -> str:
        return offer_name(self.title, self.condition, self.condition_note)

    @property
    def total(self) -> int:
        return self.unit_price * self.quantity

    @property
    def amount(self) -> int:
        """What the buyer pays for it."""
        return self.total - self.discount

    @property
    def to_deliver(self) -> int:
        return self.quantity - self.dropped


class RateLimitCounter(models.Model):
    """How often someone has done something in the current window of a rate limit."""

    pk = models.CompositePrimaryKey("subject", "action")
    subject = models.CharField(max_length=64)
    action = models.CharField(max_length=40)
    count = models.PositiveIntegerField()
    resets_at = models.DateTimeField()

    class Meta:
        db_table = "orders_tally"

    def __str__(self) -> str:
        return f"{self.action}: {self.count}"
