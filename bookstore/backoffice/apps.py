from django.apps import AppConfig, apps
from django.contrib.admin import apps as admin_apps
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _

from outbox.apps import OutboxConfig


class BackofficeConfig(AppConfig):
    name = "bookstore.backoffice"
    verbose_name = _("Back office")
    default = True

    def ready(self) -> None:
        from bookstore.backoffice.roles import create_roles

        # Permissions are created app by app, and the owner needs those of the last one too.
        last = [app for app in apps.get_app_configs() if app.models_module][-1]
        post_migrate.connect(create_roles, sender=last)


class BackgroundWorkConfig(OutboxConfig):
    """The outbox, under a name that a bookseller understands."""

    default = False
    verbose_name = _("Background work")


class BackofficeAdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "bookstore.backoffice.site.BackofficeSite"
