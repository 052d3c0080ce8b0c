"""Emails a member of staff the link with which to choose a new password."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils import translation
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

import outbox
from notifications.email import smtp
from notifications.email.compose import compose
from notifications.models import staff_language
from notifications.refusals import MessageRefused
from ordering.shop.models import Shop


class SendPasswordReset(outbox.Command, type="mail.reset_password", version=1):
    """Email a reset link to the member of staff, if any, whose address has this keyed digest."""

    address_digest: str


def digest_of(email: str) -> str:
    return salted_hmac("backoffice.reset", email.lower(), algorithm="sha256").hexdigest()


@outbox.consumer(
    "mail.passwords",
    external=True,
    concurrency=1,
    circuit=smtp.SMTP,
    alert_after=timedelta(minutes=10),
)
def email_reset_links(command: SendPasswordReset) -> None:
    staff = User.objects.filter(is_staff=True, is_active=True).order_by("username")
    users = [user for user in staff if digest_of(user.email) == command.address_digest]
    if not users:
        return
    with translation.override(staff_language(users[0].email)):
        email = compose(
            "password_reset",
            to=users[0].email,
            subject=_("Choose a new password"),
            message_id=command.envelope.id,
            shop=Shop.current(),
            context={"links": [(user.username, _link(user)) for user in users]},
        )
    try:
        smtp.send(email)
    except MessageRefused as refusal:
        outcome = outbox.Refused if refusal.permanent else outbox.Retry
        raise outcome(f"The mail server refused a member of staff's address: {refusal}") from None


def _link(user: User) -> str:
    """Made as it is sent, so it is stored nowhere and no outage uses up its hour."""
    who, token = urlsafe_base64_encode(b"%d" % user.pk), default_token_generator.make_token(user)
    return f"{settings.SITE_URL}{reverse('admin_new_password', args=[who, token])}"
