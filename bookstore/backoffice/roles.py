"""The two staff roles, as groups that `migrate` keeps up to date."""

from typing import Any

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db.models import Q
from django.utils.translation import gettext, gettext_noop

OWNER = gettext_noop("Owner")
PACKER = gettext_noop("Packer")
PACKER_MAY = (
    Q(content_type__app_label="backoffice", codename="pack")
    | Q(content_type__app_label="orders", codename="view_order")
    | Q(content_type__app_label="catalog", codename="view_book")
)


def name_of_role(group: Group) -> str:
    return gettext(group.name) if group.name in (OWNER, PACKER) else group.name


def create_roles(*, app_config: AppConfig, using: str, **signal: Any) -> None:
    create_permissions(app_config, verbosity=0, using=using)  # Django's receiver runs after ours
    for name, may in ((OWNER, Q()), (PACKER, PACKER_MAY)):
        group, _ = Group.objects.using(using).get_or_create(name=name)
        group.permissions.add(*Permission.objects.using(using).filter(may))
