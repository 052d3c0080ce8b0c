"""Django's admin site, with the shop's own home page and menu."""

from collections.abc import Callable
from functools import wraps
from posixpath import commonpath
from typing import Any

from django.contrib import admin
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path, reverse
from django.utils.translation import gettext_lazy as _

from bookstore.backoffice.rendering import page

MENU = (
    (_("Needs attention"), "admin:index", None),
    (_("Pack list"), "admin:pack_list", "backoffice.pack"),
    (_("Orders"), "admin:orders_order_changelist", "orders.view_order"),
    (_("Books"), "admin:catalog_book_changelist", "catalog.view_book"),
    (_("Import"), "admin:catalog_import_changelist", "catalog.add_import"),
    (_("Sales"), "admin:sales", "backoffice.see_sales"),
    (_("Front page"), "admin:front_page_frontpage_changelist", "front_page.change_frontpage"),
    (_("Settings"), "admin:shop_shop_changelist", "shop.change_shop"),
    (_("Background work"), "admin:outbox_subscription_changelist", "outbox.view_subscription"),
    (_("More"), "admin:more", "auth.view_user"),
)


class BackofficeSite(admin.AdminSite):
    site_header = site_title = _("Back office")
    enable_nav_sidebar = False

    def get_urls(self) -> list[URLPattern | URLResolver]:
        # The site is made before any model can be imported.
        from bookstore.backoffice import language
        from bookstore.backoffice.login import second_factor
        from bookstore.backoffice.pages import (
            erasure,
            exports,
            invoices,
            legal,
            new_order,
            packing,
            recovery,
            sales,
        )

        pages: dict[str, Callable[..., Any]] = {
            "dealt_with": recovery.dealt_with,
            "pack_list": packing.pack_list,
            "packing_slips": packing.packing_slips,
            "sales": sales.sales,
            "export_books": exports.books,
            "export_orders": exports.orders,
            "export_refunds": exports.refunds,
            "export_lines": exports.lines,
            "export_taxes": exports.taxes,
            "take_order": new_order.take_order,
            "erase_buyer": erasure.erase,
            "invoices": invoices.settings,
            "legal_pages": legal.edit,
            "language": language.choose,
            "more": self.more,
            "second_factor": second_factor.overview,
            "second_factor_policy": second_factor.set_policy,
        }
        own = [
            path(f"{name.replace('_', '-')}/", self.admin_view(view), name=name)
            for name, view in pages.items()
        ]
        own += [
            path("documents/<int:pk>/", self.admin_view(invoices.download), name="document"),
            path("legal-pages/<int:number>/", self.admin_view(legal.version), name="legal_version"),
            path("accepted/<int:pk>/", self.admin_view(legal.accepted), name="accepted_pages"),
        ]
        before_the_second_factor = [
            path("login/code/", second_factor.give_code, name="login_code"),
            path("login/set-up/", second_factor.set_up, name="login_set_up"),
            path("logout/", _in_own_language(self.logout), name="logout"),
        ]
        return [*before_the_second_factor, *own, *super().get_urls()]

    def has_permission(self, request: HttpRequest) -> bool:
        """`admin_view` asks this for every page, and sends whoever fails it to `login`."""
        return super().has_permission(request) and not _step_due(request)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.method == "GET" and request.user.is_staff and (step := _step_due(request)):
            return redirect(reverse(step, query=request.GET))
        return _in_own_language(super().login)(request, extra_context)

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if "%00" in request.get_full_path():  # Django's list filters would pass it to SQL
                raise BadRequest("The address contains a NUL character.")
            return view(request, *args, **kwargs)

        return super().admin_view(_in_own_language(checked), cacheable)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        allowed = [
            (label, reverse(name))
            for label, name, permission in MENU
            if permission is None or request.user.has_perm(permission)
        ]
        # The entry whose address has most in common with this page's, beyond "/admin/".
        common = {url: commonpath([url, request.path]).count("/") for _label, url in allowed}
        here = max(common, key=common.__getitem__)
        if common[here] < 2 and here != request.path:
            here = ""
        menu = [{"label": label, "url": url, "current": url == here} for label, url in allowed]
        return {**super().each_context(request), "menu": menu}

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        from bookstore.backoffice.pages.attention import todo_items

        return page(request, "attention", _("Needs attention"), todo_items=todo_items(request))

    def more(self, request: HttpRequest) -> HttpResponse:
        in_menu = {"catalog", "front_page", "orders", "shop"}
        apps = [app for app in self.get_app_list(request) if app["app_label"] not in in_menu]
        return page(request, "more", _("More"), app_list=apps)


def _in_own_language(view: Callable[..., Any]) -> Callable[..., Any]:
    from bookstore.backoffice.language import in_own_language

    return in_own_language(view)


def _step_due(request: Any) -> str:
    from bookstore.backoffice.login.factors import step_due

    if not hasattr(request, "step_due"):  # Django asks twice for each page.
        request.step_due = step_due(request.user)
    return str(request.step_due)
