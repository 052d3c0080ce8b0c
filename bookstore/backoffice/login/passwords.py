"""The pages on which staff reset a forgotten password. `consumers.py` sends the email."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.views import PasswordResetConfirmView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

import outbox
from bookstore.backoffice.consumers import SendPasswordReset, digest_of
from bookstore.backoffice.rendering import page
from ordering.checkout import limits
from ordering.checkout.errors import TooMany
from ordering.orders.digests import client_of

RESETS_PER_CLIENT, RESETS_PER_ADDRESS = 10, 3


class AddressForm(forms.Form):
    email = forms.EmailField(
        label=_("Email"), widget=forms.EmailInput({"autocomplete": "email", "autofocus": True})
    )


def ask(request: HttpRequest) -> HttpResponse:
    """Never looks the address up, so neither the answer nor its timing says whether it is known."""
    form, status = AddressForm(request.POST or None), 200
    if form.is_valid():
        client, address = (
            client_of(request.META["REMOTE_ADDR"]),
            digest_of(form.cleaned_data["email"]),
        )
        try:
            limits.spend("reset", client, limit=RESETS_PER_CLIENT, per=limits.HOUR)
            limits.spend("reset", address, limit=RESETS_PER_ADDRESS, per=limits.HOUR)
        except TooMany as error:
            form.add_error(None, str(error))
            status = 429
        else:
            with transaction.atomic():
                outbox.publish(SendPasswordReset(address_digest=address))
            return redirect(f"{request.path}?sent")
    response = page(request, "login/forgotten", _("Forgotten password"), form=form)
    response.status_code = status
    return response


class ChoosePassword(PasswordResetConfirmView):
    """It logs nobody in, so the second factor is still asked for."""

    template_name = "backoffice/login/new_password.html"
    title = _("Choose a new password")
    success_url = reverse_lazy("admin:login")

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return admin.site.each_context(self.request) | super().get_context_data(**context)

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, _("Your password has been changed. Log in with it."))
        return super().form_valid(form)
