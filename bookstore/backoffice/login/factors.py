"""A member of staff's second factor: an authenticator app, and recovery codes for losing it."""

import django_otp
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django_otp.models import Device
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from bookstore.backoffice.models import LoginPolicy
from outbox.health.wording import span

RECOVERY_CODES = 10


class WrongCode(Exception):
    def __init__(self, text: str = "") -> None:
        super().__init__(text or _("That code is wrong, or has been used already."))


def is_enrolled(user: User) -> bool:
    return bool(TOTPDevice.objects.devices_for_user(user, confirmed=True).exists())


def step_due(user: User) -> str:
    """The name of the page that stands between this user's password and the back office, or ""."""
    if user.is_verified():  # type: ignore[attr-defined]
        return ""
    if is_enrolled(user):
        return "admin:login_code"
    return "admin:login_set_up" if LoginPolicy.current().second_factor_required else ""


def verify(user: User, code: str) -> Device:
    """Each kind of device slows down guessing by itself, so only the kind that fits is asked."""
    kind = TOTPDevice if len(code) == 6 and code.isdecimal() else StaticDevice
    if not (device := kind.objects.devices_for_user(user, confirmed=True).first()):
        raise WrongCode
    allowed, why = device.verify_is_allowed()
    if not allowed:
        wait = span(max(1, round((why["locked_until"] - timezone.now()).total_seconds())))
        raise WrongCode(
            _("The last code was wrong. Wait %(wait)s, then try again.") % {"wait": wait}
        )
    if not django_otp.verify_token(user, device.persistent_id, code):
        raise WrongCode
    return device


@transaction.atomic
def enrol(user: User, key: str, code: str) -> Device:
    """The code proves that the app has the key. A wrong one rolls the device back."""
    remove(user)
    device = TOTPDevice.objects.create(user=user, key=key, name="Authenticator app")
    if not device.verify_token(code):
        raise WrongCode(_("That code is wrong. Check that the phone's clock is right."))
    return device


@transaction.atomic
def new_recovery_codes(user: User) -> list[str]:
    """The earlier ones stop working. The device stays, since sessions are verified by it."""
    device, _made = StaticDevice.objects.get_or_create(
        user=user, defaults={"name": "Recovery codes"}
    )
    device.token_set.all().delete()
    return [
        device.token_set.create(token=StaticToken.random_token()).token
        for _ in range(RECOVERY_CODES)
    ]


def recovery_codes_left(user: User) -> int:
    return int(StaticToken.objects.filter(device__user=user).count())


@transaction.atomic
def remove(user: User) -> None:
    for kind in TOTPDevice, StaticDevice:
        kind.objects.filter(user=user).delete()
