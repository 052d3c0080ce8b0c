from django.apps import AppConfig


class CatalogConfig(AppConfig):
    name = "ordering.catalog"
    verbose_name = "Catalogue"
    default_auto_field = "django.db.models.BigAutoField"
