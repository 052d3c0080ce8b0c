"""The health check for a provider that blames every recipient."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from notifications.models import Channel, Notification, State, refused
from outbox.health import Problem

# Orders in a row. Too low: a few mistyped addresses raise an alarm. Too high: a server that
# blames every address for a fault of its own is noticed late.
RUN = 3


def problems() -> Iterator[Problem]:
    for channel, kind, summary in (
        (
            Channel.EMAIL,
            "refused_emails",
            _("The mail server refused the emails of the last %(count)s orders or more."),
        ),
        (
            Channel.SMS,
            "refused_texts",
            _("Twilio refused the texts of the last %(count)s orders or more."),
        ),
    ):
        if _has_a_run(channel):
            yield Problem(
                kind,
                summary % {"count": RUN},
                _(
                    "It blames the recipients, but so many in a row point to the shop's set-up. "
                    "The reasons are under Needs attention in the admin. Mend the cause, then send "
                    "them again or dismiss them there."
                ),
            )


def _has_a_run(channel: str) -> bool:
    orders = set()
    for id, number in (
        refused().filter(channel=channel).order_by("-id").values_list("id", "order_number")[:100]
    ):
        orders.add(number)
        if len(orders) == RUN:
            sent = Notification.objects.filter(channel=channel, state=State.SENT)
            return not sent.filter(id__gt=id).exists()
    return False
