"""The log of what each buyer was told, and the language that each member of staff reads."""

from django.conf import settings
from django.db import connection, models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

# One round trip. The ORM's upsert opens a transaction, and takes an eighth of an email's time.
RECORD = """
INSERT INTO notifications_notification
    (order_number, channel, message_id, kind, amount, subject, state, detail, deferrals, created_at,
     document_id)
VALUES (%(order_number)s, %(channel)s, %(message_id)s, %(kind)s, %(amount)s, %(subject)s,
        %(state)s, %(detail)s, %(deferrals)s, %(created_at)s, %(document_id)s)
ON CONFLICT (order_number, channel, message_id) DO UPDATE SET
    state = excluded.state, detail = excluded.detail, deferrals = excluded.deferrals,
    created_at = excluded.created_at
"""


class Channel(models.TextChoices):
    EMAIL = "email", _("Email")
    SMS = "sms", _("Text message")


class Kind(models.TextChoices):
    AWAITING_TRANSFER = "awaiting_transfer", _("How to pay")
    ACTION_REQUIRED = "action_required", _("Approve the payment")
    CONFIRMED = "confirmed", _("Confirmation")
    RESCHEDULED = "rescheduled", _("New release date")
    BOOKS_DROPPED = "books_dropped", _("Books dropped")
    PACKED = "packed", _("Ready to collect")
    SHIPPED = "shipped", _("Shipped")
    COLLECTED = "collected", _("Collected")
    CANCELLED = "cancelled", _("Cancellation")
    PAID_LATE = "paid_late", _("Late payment")
    REFUNDED = "refunded", _("Refund")
    REFUND_FAILED = "refund_failed", _("Failed refund")
    CORRECTED = "corrected", _("Correction")
    RETURN_DECLARED = "return_declared", _("Receipt for a withdrawal")
    DOCUMENT = "document", _("Invoice or credit note")
    LINKS = "links", _("Links to orders")


class State(models.TextChoices):
    SENT = "sent", _("Sent")
    DEFERRED = "deferred", _("Put off by the mail server")
    REFUSED = "refused", _("Refused")


class Notification(models.Model):
    """One email or text message.

    It names no recipient. A worker writes it after sending, when the buyer may have just been
    erased, and must not bring their address back.
    """

    order_number = models.TextField()
    channel = models.CharField(_("channel"), max_length=10, choices=Channel)
    message_id = models.TextField(help_text="The outbox message that caused it.")
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    amount = models.PositiveBigIntegerField(default=0, help_text="Of a refund, in minor units.")
    document_id = models.BigIntegerField(null=True, help_text="Of an invoice or credit note.")
    subject = models.TextField()
    state = models.CharField(max_length=10, choices=State)
    detail = models.TextField(blank=True, help_text="The provider's reason for not sending it.")
    deferrals = models.PositiveSmallIntegerField(default=0)
    dealt_with = models.BooleanField(
        db_default=False, help_text="Staff have sent it again, or dismissed its refusal."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("id",)
        verbose_name = _("notification")
        verbose_name_plural = _("refused emails and texts")  # The admin lists only those.
        indexes = (
            # The refusals that wait for staff.
            models.Index(
                fields=["id"],
                condition=models.Q(state="refused", dealt_with=False),
                name="notification_refused",
            ),
            # Whether a channel has sent anything since.
            models.Index(
                fields=["channel", "id"], condition=models.Q(state="sent"), name="notification_sent"
            ),
        )
        constraints = (
            # Also the index for an order's log.
            models.UniqueConstraint(
                fields=["order_number", "channel", "message_id"], name="one_entry_per_message"
            ),
        )

    def __str__(self) -> str:
        return self.subject

    def record(self) -> None:
        """Saves this entry over that of an earlier try at the same message."""
        with connection.cursor() as cursor:
            cursor.execute(RECORD, vars(self))


def refused() -> models.QuerySet[Notification]:
    """Those that staff have neither sent again nor dismissed."""
    return Notification.objects.filter(state=State.REFUSED, dealt_with=False)


class LanguageChoice(models.Model):
    """The language that a member of staff has chosen for their pages and emails."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    language = models.CharField(max_length=10)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.language


def chosen_language(**whose: object) -> str | None:
    return LanguageChoice.objects.filter(**whose).values_list("language", flat=True).first()


def staff_language(email: str) -> str:
    """For an email to staff. An address that is no user's gets the shop's language."""
    chosen = chosen_language(user__email__iexact=email, user__is_active=True)
    return chosen or settings.LANGUAGE_CODE
