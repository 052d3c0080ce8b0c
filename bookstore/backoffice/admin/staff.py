"""Staff accounts, with a role in place of Django's hundred permissions."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django_otp.plugins.otp_static import admin as static
from django_otp.plugins.otp_totp import admin as totp

from bookstore.backoffice.login import factors
from bookstore.backoffice.roles import name_of_role

# django-otp's own pages would show one owner the keys and codes of another.
admin.site.unregister([User, static.StaticDevice, totp.TOTPDevice])


@admin.register(User)
class StaffAdmin(UserAdmin):
    list_display = ("username", "email", "role", "second_factor", "is_active", "last_login")
    list_filter = ()
    filter_horizontal = ()
    actions = ("remove_second_factor",)
    add_fieldsets = ((None, {"fields": ("username", "email", "password1", "password2", "groups")}),)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        enrolled = Exists(totp.TOTPDevice.objects.filter(user=OuterRef("pk"), confirmed=True))
        return super().get_queryset(request).annotate(enrolled=enrolled).prefetch_related("groups")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": _("Staff")})

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # it would delete the record of what they did; untick "Active" instead

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return ("role", "is_active") if obj == request.user else ()  # or they lock themselves out

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None:
            return self.add_fieldsets
        role = "role" if obj == request.user else "groups"
        fields = ("username", "password", "email", "first_name", role, "is_active")
        return ((None, {"fields": fields}),)

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = db_field.formfield(
            label=_("Role"),
            widget=forms.CheckboxSelectMultiple,
            help_text=_(
                "An owner can do everything. A packer sees orders and books, and can pack, ship "
                "and hand over."
            ),
        )
        field.label_from_instance = name_of_role
        return field

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, *args, **kwargs)
        if role := form.base_fields.get("groups"):
            role.required = not (obj and obj.is_superuser)  # who may do everything already
            role.error_messages["required"] = _("Tick a role. Without one, they can do nothing.")
        return form

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = True
        super().save_model(request, obj, form, change)

    @admin.display(description=_("Role"))
    def role(self, user: User) -> str:
        roles = ", ".join(map(name_of_role, user.groups.all()))
        return str(_("Administrator") if user.is_superuser else roles or _("None yet"))

    @admin.display(description=_("Second factor"), boolean=True)
    def second_factor(self, user: Any) -> bool:
        return bool(user.enrolled)

    @admin.action(
        description=_("Remove the second factor, for a lost phone"), permissions=["change"]
    )
    def remove_second_factor(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            if user == request.user:  # There it takes a password.
                self.message_user(request, _("Remove your own under Second factor."), "warning")
            else:
                factors.remove(user)
                self.log_change(request, user, "Removed the second factor.")
                self.message_user(request, _("%(user)s has no second factor now.") % {"user": user})
