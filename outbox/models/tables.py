"""The base of every table."""

from typing import ClassVar, Self, TypeVar

from django.db import DEFAULT_DB_ALIAS, models

M = TypeVar("M", bound=models.Model)


class Primary(models.Manager[M]):
    """Reads where the outbox writes, whatever the routers say: a replica may lag."""

    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().using(DEFAULT_DB_ALIAS)


class Table(models.Model):
    objects: ClassVar[Primary[Self]] = Primary()

    class Meta:
        abstract = True
