"""The console's addresses, and the permissions that each needs."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, re_path
from django.utils.translation import gettext as _

from outbox.console import audit, consumers, diagram, timeline
from outbox.console.deliveries import actions, dead_letters, editing, waiting
from outbox.console.tables import ReadOnlyAdmin

# A view gives a response, or else the context for its template.
View = Callable[..., HttpResponse | dict[str, Any]]

# In the admin's own links to an object, an underscore is quoted as _5F.
CONSUMER = r"(?P<name>[A-Za-z0-9_.-]+)"


class ConsoleAdmin(ReadOnlyAdmin):
    """Takes the place of the consumers' list, so the console is where the admin links to."""

    def get_urls(self) -> list[URLPattern]:
        overview = self._serve(consumers.overview, "overview", "view_subscription")
        detail = self._serve(consumers.detail, "consumer", "view_subscription")
        pause = self._button(consumers.set_paused, "subscription_changelist", "pause_subscription")
        dead = self._serve(dead_letters.page, "dead_letters", "view_delivery", "view_failure")
        retry = self._button(actions.retry, "dead_letters", "retry_delivery")
        skip = self._serve(actions.skip, "skip", "skip_delivery")
        edit = self._serve(editing.page, "edit", "edit_delivery", "view_message", "view_failure")
        due = self._serve(waiting.page, "waiting", "view_delivery", "view_failure")
        retry_now = self._button(actions.retry_now, "waiting", "retry_delivery")
        by_cause = self._serve(timeline.page, "timeline", "view_message", "view_failure")
        catalogue = self._serve(diagram.page, "catalogue", "view_subscription")
        return [
            path("", overview, name="outbox_subscription_changelist"),
            re_path(rf"^{CONSUMER}/change/$", detail, name="outbox_subscription_change"),
            re_path(rf"^{CONSUMER}/pause/$", pause, {"paused": True}, name="outbox_pause"),
            re_path(rf"^{CONSUMER}/resume/$", pause, {"paused": False}, name="outbox_resume"),
            path("dead-letters/", dead, name="outbox_dead_letters"),
            path("dead-letters/retry/", retry, name="outbox_retry"),
            path("dead-letters/skip/", skip, {"noun": audit.DEAD}, name="outbox_skip"),
            path("dead-letters/<int:id>/edit/", edit, name="outbox_edit"),
            path("waiting/", due, name="outbox_waiting"),
            path("waiting/retry/", retry_now, name="outbox_retry_now"),
            path("waiting/skip/", skip, {"noun": audit.WAITING}, name="outbox_skip_waiting"),
            re_path(r"^timeline/(?P<correlation>[^\x00]*)/$", by_cause, name="outbox_timeline"),
            path("catalogue/", catalogue, name="outbox_catalogue"),
        ]

    def _button(self, view: View, found_on: str, permission: str) -> Callable[..., Any]:
        def press(request: HttpRequest, **arguments: Any) -> HttpResponse | dict[str, Any]:
            if request.method == "POST":
                return view(request, **arguments)
            # A press that found its session over comes back from the login page as a GET.
            messages.warning(request, _("Nothing has changed yet. Press the button again."))
            return redirect(f"admin:outbox_{found_on}")

        return self._serve(press, "", permission)

    def _serve(self, view: View, page: str, *permissions: str) -> Callable[..., Any]:
        def serve(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if not request.user.has_perms(f"outbox.{permission}" for permission in permissions):
                raise PermissionDenied
            if "name" in arguments:
                arguments["name"] = arguments["name"].replace("_5F", "_")
            result = view(request, **arguments)
            if isinstance(result, HttpResponse):
                return result
            request.current_app = self.admin_site.name
            context = (
                self.admin_site.each_context(request) | {"opts": self.opts, "tab": page} | result
            )
            return TemplateResponse(request, f"outbox/{page}.html", context)

        return self.admin_site.admin_view(serve)
