"""Card payments, their disputes, and refunds of any kind."""

import uuid
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import F, Q, Sum
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ordering.accounting.parts import Named
from ordering.orders.models import Order
from ordering.payments.providers import get_provider
from ordering.payments.providers.records import Sale

# How long a provider has to confirm a refund, before staff may say that it was not made.
TIME_TO_CONFIRM = timedelta(minutes=5)
UNMADE = Q(state__in=("pending", "due", "failed"), resolved=False)


class Payment(models.Model):
    """An order's one card payment. It is open while the order's status says so."""

    order = models.OneToOneField(Order, models.CASCADE, primary_key=True, related_name="payment")
    provider = models.CharField(max_length=30, db_default="stripe", editable=False)
    # The stem of our idempotency keys. Order numbers will not do: shops may share an account.
    reference = models.UUIDField(default=uuid.uuid4, editable=False)
    # Stands for the card at the provider. Emptied when the payment ends.
    token = models.CharField(max_length=255, blank=True, editable=False)
    intent_id = models.CharField(_("provider's id"), max_length=255, blank=True)
    # Whatever else the provider needs to find the payment again.
    details = models.JSONField(default=dict, db_default={}, editable=False)
    # Until then the buyer is waiting for checkout's answer, and needs no email to learn it.
    attended_until = models.DateTimeField(editable=False)
    # Why we are giving up, saved first so that whoever hears of the cancellation knows it.
    give_up_reason = models.CharField(max_length=20, blank=True, editable=False)
    # Staff tried to cancel and were told that the provider does not know it. They now decide.
    left_to_staff = models.BooleanField(default=False, editable=False)
    decline_code = models.CharField(_("decline code"), max_length=100, blank=True)
    # The provider's code for refusing the payment through no fault of the card.
    fault = models.CharField(max_length=100, blank=True, db_default="", editable=False)
    # The buyer has come back from the provider's page, so a try that failed there was their last.
    returned = models.BooleanField(db_default=False, default=False, editable=False)
    # The card is charged, but the order counts as unpaid until the provider's fraud review ends.
    under_review = models.BooleanField(db_default=False, default=False, editable=False)
    instalments = models.PositiveSmallIntegerField(db_default=1, default=1, editable=False)
    # What the instalments add to the buyer's bill. It is no part of the shop's sales.
    surcharge = models.BigIntegerField(db_default=0, default=0, editable=False)

    class Meta:
        verbose_name = _("card payment")
        indexes = [
            # The latest payment that was refused, for the health check.
            models.Index(fields=["order"], condition=~Q(fault=""), name="payment_faults")
        ]
        constraints = [
            # Also finds the payment that a webhook is about.
            models.UniqueConstraint(
                fields=["intent_id"], condition=~Q(intent_id=""), name="payment_intent"
            )
        ]

    def __str__(self) -> str:
        return self.intent_id or str(self.reference)

    @property
    def hosted(self) -> bool:
        """Whether the buyer gives the card on the provider's own page."""
        return not get_provider(self.provider).needs_token

    @property
    def lacks_page(self) -> bool:
        return self.hosted and not self.intent_id

    @property
    def sale(self) -> Sale:
        order = self.order
        return Sale(
            reference=str(self.reference),
            number=order.number,
            amount=order.total,
            currency=order.currency,
            placed_at=order.placed_at,
            return_url=settings.SITE_URL
            + reverse(settings.PAYMENT_RETURN_PAGE, args=[order.token]),
            token=self.token,
            id=self.intent_id,
            details=self.details,
        )


class RefundQuerySet(models.QuerySet["Refund"]):
    def pending(self) -> "RefundQuerySet":
        return self.filter(state=Refund.State.PENDING)

    def unanswered(self) -> "RefundQuerySet":
        return self.pending().filter(provider_id="")

    def expected_at_provider(self) -> "RefundQuerySet":
        """Not yet seen in its list. Money that staff paid back another way never will be."""
        in_dashboard = self.filter(state=Refund.State.SUCCEEDED, sent_at__isnull=False)
        return self.unanswered() | in_dashboard.filter(provider_id="")

    def owing(self) -> "RefundQuerySet":
        return self.filter(state=Refund.State.FAILED, resolved=False)

    def owed(self) -> int:
        """How much has yet to reach the buyer, whether it is on its way, due or failed."""
        unmade = self.filter(UNMADE)
        return int(unmade.aggregate(sum=Sum(F("amount") - F("made_good"), default=0))["sum"])


class Refund(models.Model):
    class State(models.TextChoices):
        PENDING = "pending", _("With the payment provider")
        DUE = "due", _("To be given back by hand")
        SUCCEEDED = "succeeded", _("Refunded")
        FAILED = "failed", _("Failed")

    order = models.ForeignKey(Order, models.CASCADE, related_name="refunds")
    # Names one wish to refund, so that a form sent twice refunds once, here and at the provider.
    key = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    amount = models.PositiveBigIntegerField(_("amount"))
    tax = models.BigIntegerField(_("tax included"), default=0)
    # What it is for: copies and amount by SKU, with "" for the delivery. Empty for a plain amount.
    lines = models.JSONField(default=dict, db_default={}, editable=False)
    state = models.CharField(_("state"), max_length=10, choices=State)
    provider_id = models.CharField(_("provider's id"), max_length=255, blank=True)
    failure = models.CharField(_("failure"), max_length=100, blank=True)
    # How much of a failed refund has since reached the buyer another way, and whether all has.
    made_good = models.PositiveBigIntegerField(default=0, db_default=0, editable=False)
    resolved = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(_("asked"), default=timezone.now)
    made_at = models.DateTimeField(_("made"), null=True, blank=True)
    # Set before the provider is asked, or when staff say that they have asked it themselves. From
    # then on the money may have moved.
    sent_at = models.DateTimeField(null=True, editable=False)

    objects = RefundQuerySet.as_manager()

    class Meta:
        verbose_name = _("refund")
        verbose_name_plural = _("refunds")
        ordering = ["id"]
        indexes = [
            # The refunds that need attention.
            models.Index(fields=["state"], condition=UNMADE, name="refund_open")
        ]
        constraints = [
            models.CheckConstraint(condition=Q(amount__gt=0), name="refund_is_positive"),
            models.UniqueConstraint(
                fields=["provider_id"], condition=~Q(provider_id=""), name="refund_provider_id"
            ),
        ]

    def __str__(self) -> str:
        return f"Refund {self.pk}"

    @property
    def owed(self) -> int:
        return self.amount - self.made_good

    @property
    def named(self) -> dict[str, Named]:
        return {sku: Named(*line) for sku, line in self.lines.items()}

    @property
    def unconfirmed(self) -> bool:
        """It was sent, had no answer, and must not be sent again."""
        unanswered = self.state == Refund.State.PENDING and not self.provider_id
        if not (unanswered and self.sent_at):
            return False
        return not get_provider(self.order.payment.provider).idempotent_refunds

    @property
    def overdue(self) -> bool:
        late = self.sent_at is not None and self.sent_at < timezone.now() - TIME_TO_CONFIRM
        return late and self.unconfirmed


class DisputeQuerySet(models.QuerySet["Dispute"]):
    def undecided(self) -> "DisputeQuerySet":
        return self.filter(state__in=(Dispute.State.OPEN, Dispute.State.IN_REVIEW))

    def freezing_refunds(self) -> "DisputeQuerySet":
        return self.undecided().filter(refundable=False)


class Dispute(models.Model):
    """A buyer's bank questions a card payment, and may take it back."""

    class State(models.TextChoices):
        OPEN = "open", _("Needs your answer")
        IN_REVIEW = "in_review", _("With the buyer's bank")
        WON = "won", _("Closed in your favour")
        LOST = "lost", _("Lost")

    order = models.ForeignKey(Order, models.CASCADE, related_name="disputes")
    provider_id = models.CharField(max_length=255, unique=True)
    amount = models.PositiveBigIntegerField()
    state = models.CharField(max_length=10, choices=State, db_index=True)
    reason = models.CharField(max_length=100)
    respond_by = models.DateTimeField(null=True)
    # It is only an inquiry so far: the bank has taken no money.
    refundable = models.BooleanField()

    objects = DisputeQuerySet.as_manager()

    def __str__(self) -> str:
        return self.provider_id


class Comparison(models.Model):
    """When a provider's payments were last compared with ours."""

    provider = models.CharField(max_length=30, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.provider


class Difference(models.Model):
    """A charge with no order here or, if it has an `order`, a refund that the shop did not know."""

    provider = models.CharField(max_length=30)
    provider_id = models.CharField(max_length=255, unique=True)
    order = models.ForeignKey(Order, models.CASCADE, null=True, related_name="+")
    number = models.TextField()
    amount = models.PositiveBigIntegerField()
    currency = models.CharField(max_length=3)
    at = models.DateTimeField(default=timezone.now)
    # The amounts of a charge's refunds, by their ids.
    refunds = models.JSONField(default=dict)
    dealt_with_by = models.CharField(max_length=150, default="")

    def __str__(self) -> str:
        return self.provider_id

    @property
    def refunded(self) -> int:
        return sum(self.refunds.values())
