from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst

from bookstore.backoffice.access import require


class OneRowAdmin(admin.ModelAdmin):
    """For settings: one form, and no list."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        app, model = self.opts.app_label, self.opts.model_name
        require(request, f"{app}.change_{model}")
        return redirect(f"admin:{app}_{model}_change", 1)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        title = capfirst(self.opts.verbose_name)
        context |= {"title": title, "subtitle": None, "show_save_and_continue": False}
        return super().render_change_form(request, context, *args, **kw)
