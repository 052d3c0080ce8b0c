"""Alerts, the token for monitors, and the record of housekeeping runs."""

from datetime import timedelta
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from .base import CELERY_BEAT_SCHEDULE, OUTBOX, env
from .notifications import SERVER_EMAIL

OUTBOX["METRICS_TOKEN"] = env.str("METRICS_TOKEN", "").strip()

# With nobody named, the shop's own address hears of trouble.
_addresses = [address.strip() for address in env.str("ALERT_EMAILS", "").split(",")]
OUTBOX["ALERT_EMAILS"] = tuple(filter(None, _addresses)) or (SERVER_EMAIL,)
if not all("@" in address for address in _addresses if address):
    raise ImproperlyConfigured("ALERT_EMAILS must be email addresses, separated by commas.")

OUTBOX["ALERT_LANGUAGE"] = "notifications.models.staff_language"

OUTBOX["ALERT_WEBHOOK"] = env.str("ALERT_WEBHOOK_URL", "").strip()
if OUTBOX["ALERT_WEBHOOK"] and urlsplit(OUTBOX["ALERT_WEBHOOK"]).scheme not in ("http", "https"):
    raise ImproperlyConfigured("ALERT_WEBHOOK_URL must look like https://chat.example.com/hooks/x")

if _silence := env.str("ALERT_SILENCE", "").strip():
    if not _silence.isdecimal() or not int(_silence):
        raise ImproperlyConfigured("ALERT_SILENCE must be a whole number of seconds, such as 30.")
    OUTBOX["SILENCE"] = int(_silence)

OUTBOX["HEALTH_CHECKS"] = (
    "bookstore.operations.web.problems",
    "bookstore.operations.housekeeping.problems",
    "bookstore.operations.figures.problems",
    "bookstore.operations.figures.account_problems",
    "bookstore.operations.refusals.problems",
    "bookstore.operations.recovery.problems",
)

# Without this a result is stored without the name of its task.
CELERY_RESULT_EXTENDED = True
CELERY_RESULT_EXPIRES = timedelta(days=7)
# Deletes the expired results. Only beat's file-backed scheduler would add this by itself.
CELERY_BEAT_SCHEDULE["celery.backend_cleanup"] = {
    "task": "celery.backend_cleanup",
    "schedule": 3600,
    "options": {"expires": 3600},
}
