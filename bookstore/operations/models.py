from django_celery_results.models import TaskResult


class HousekeepingRun(TaskResult):
    """One run of a periodic task, as django-celery-results recorded it."""

    class Meta:
        proxy = True
        default_permissions = ("view",)
