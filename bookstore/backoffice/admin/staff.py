"""Staff accounts, with a role in place of Django's hundred permissions."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest

admin.site.unregister(User)


@admin.register(User)
class StaffAdmin(UserAdmin):
    list_display = ("username", "role", "is_active", "last_login")
    list_filter = ()
    filter_horizontal = ()
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2", "groups")}),)
    fieldsets = ((None, {"fields": ("username", "password", "first_name", "groups", "is_active")}),)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": "Staff"})

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # it would delete the record of what they did; untick "Active" instead

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return ("groups", "is_active") if obj == request.user else ()  # or they lock themselves out

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return db_field.formfield(
            label="Role",
            widget=forms.CheckboxSelectMultiple,
            help_text="An owner can do everything. A packer sees orders and books, and can pack, "
            "ship and hand over.",
        )

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = True
        super().save_model(request, obj, form, change)

    def role(self, user: User) -> str:
        roles = ", ".join(group.name for group in user.groups.all())
        return "Administrator" if user.is_superuser else roles or "None yet"
