from django.apps import AppConfig
from django.core import checks
from django.db.models.signals import post_migrate, pre_migrate
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _


class OutboxConfig(AppConfig):
    name = "outbox"
    verbose_name = _("Outbox")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from outbox.adapters import celery_tasks, declare_task_backends
        from outbox.bridges import forwarding
        from outbox.contracts.checks import check_outbox
        from outbox.health import models as health_models  # noqa: F401
        from outbox.inbox import models as inbox_models  # noqa: F401
        from outbox.operations import installation
        from outbox.operations import models as operations_models  # noqa: F401

        autodiscover_modules("events")
        autodiscover_modules("consumers")
        celery_tasks.discover()
        declare_task_backends()
        forwarding.declare_all()
        checks.register(check_outbox, "outbox")
        checks.register(installation.check_functions, checks.Tags.database)
        pre_migrate.connect(installation.before_migrate, sender=self)
        post_migrate.connect(installation.after_migrate, sender=self)
