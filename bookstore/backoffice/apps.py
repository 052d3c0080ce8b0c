from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class BackofficeConfig(AppConfig):
    name = "bookstore.backoffice"
    default = True


class BackofficeAdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "bookstore.backoffice.site.BackofficeSite"
