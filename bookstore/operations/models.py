import json

from celery import states
from django.utils.translation import gettext_lazy as _
from django_celery_results.models import TaskResult


class HousekeepingRun(TaskResult):
    """One run of a periodic task, as django-celery-results recorded it."""

    class Meta:
        proxy = True
        verbose_name = _("housekeeping run")
        verbose_name_plural = _("housekeeping runs")
        default_permissions = ("view",)

    @property
    def error(self) -> str:
        """The class of the exception, if it failed."""
        if self.status != states.FAILURE:
            return ""
        return str(json.loads(self.result or "{}").get("exc_type", "an error"))

    @property
    def dropped(self) -> bool:
        """It expired in the broker, which Celery records as revoked."""
        return bool(self.status == states.REVOKED)
