"""The health check of beat's housekeeping tasks."""

from collections.abc import Iterator

from celery import states
from django.utils.translation import gettext as _

from bookstore.operations.models import HousekeepingRun
from outbox.health import Problem

# An outage of PostgreSQL has its own alert, and an hourly task would repeat it for an hour.
OUTAGE_ERRORS = {"OperationalError", "InterfaceError"}


def problems() -> Iterator[Problem]:
    runs = HousekeepingRun.objects.filter(status__in=[states.SUCCESS, states.FAILURE])
    failed = runs.filter(status=states.FAILURE).order_by("task_name")
    for task in failed.values_list("task_name", flat=True).distinct():
        last, *before = runs.filter(task_name=task).order_by("-date_done")[:2]
        if last.error and (last.error not in OUTAGE_ERRORS or any(run.error for run in before)):
            yield Problem(
                "housekeeping",
                _("The housekeeping task %(task)s failed with %(error)s.")
                % {"task": task, "error": last.error},
                _(
                    "Read its traceback under Housekeeping runs in the admin, and mend the cause. "
                    "This ends with its next good run."
                ),
                str(task),
                caused_by=("database",),
            )
