import json

import django_celery_results.admin  # noqa: F401 (registers what is replaced below)
from django.contrib import admin
from django.utils.translation import gettext_lazy as _
from django_celery_results.models import GroupResult, TaskResult

from bookstore.operations.models import HousekeepingRun
from outbox.console.tables import ReadOnlyAdmin

admin.site.unregister([TaskResult, GroupResult])


@admin.register(HousekeepingRun)
class HousekeepingRunAdmin(ReadOnlyAdmin):
    list_display = ("task", "finished", "succeeded", "outcome")
    list_filter = ("task_name", "status")
    fields = ("task", "finished", "succeeded", "outcome", "worker", "traceback")

    @admin.display(description=_("Task"))
    def task(self, run: HousekeepingRun) -> str:
        return str(run.task_name)

    @admin.display(description=_("Finished"))
    def finished(self, run: HousekeepingRun) -> object:
        return run.date_done

    @admin.display(description=_("Succeeded"), boolean=True)
    def succeeded(self, run: HousekeepingRun) -> bool | None:
        return None if run.dropped else run.status == "SUCCESS"

    @admin.display(description=_("Outcome"))
    def outcome(self, run: HousekeepingRun) -> str:
        """Each task returns a dict of counts."""
        if run.dropped:
            return str(_("Not run: no worker took it before the next was due"))
        result = run.error or json.loads(run.result or "null") or {}
        if not isinstance(result, dict):
            return str(result)
        counts = ", ".join(f"{name.replace('_', ' ')}: {value}" for name, value in result.items())
        return counts or str(_("Nothing to do"))
