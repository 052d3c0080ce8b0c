"""The health check of what a restore leaves behind."""

from collections.abc import Iterator

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ordering.payments.differences import open_differences
from ordering.recovery.restores import open_restores
from outbox.health import Problem
from outbox.health.wording import figure


def problems() -> Iterator[Problem]:
    if restore := open_restores().first():
        time = f"{timezone.localtime(restore.whole_until):%Y-%m-%d %H:%M %Z}"
        yield Problem(
            "database_restored",
            _(
                "The database was restored, or a standby took over. What happened after %(time)s "
                "may be missing."
            )
            % {"time": time},
            _(
                "No order number will be given out twice. Needs attention in the admin says what "
                "to check, and lists the card payments and refunds that the shop did not know."
            ),
        )
    if differences := open_differences().count():
        yield Problem(
            "payment_differences",
            ngettext(
                "The shop's records lacked %(count)s card transaction.",
                "The shop's records lacked %(count)s card transactions.",
                differences,
            )
            % {"count": figure(differences)},
            _(
                "Each is under Needs attention in the admin. Refund a lost order, or fill it by "
                "hand."
            ),
            caused_by=("database_restored",),
        )
