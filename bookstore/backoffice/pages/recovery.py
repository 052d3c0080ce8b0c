"""The buttons that take a restore, or a difference from the provider, off Needs attention."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookstore.backoffice.access import require
from ordering.payments.differences import open_differences
from ordering.recovery.restores import open_restores


@require_POST
def dealt_with(request: HttpRequest) -> HttpResponse:
    require(request, "backoffice.refund")
    for name, waiting in (("restore", open_restores()), ("difference", open_differences())):
        if (pk := request.POST.get(name, "")).isdecimal() and len(pk) < 19:
            waiting.filter(pk=pk).update(dealt_with_by=request.user.get_username())
            messages.success(request, _("Marked as dealt with."))
    return redirect("admin:index")
