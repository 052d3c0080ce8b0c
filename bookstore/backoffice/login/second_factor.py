"""The pages of the second factor: giving a code, setting it up and looking after it."""

from base64 import b32encode
from collections.abc import Callable
from functools import wraps
from textwrap import wrap
from typing import cast

import django_otp
import segno
from axes.decorators import axes_dispatch
from django import forms
from django.contrib import messages
from django.contrib.auth import authenticate, user_login_failed
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST
from django_otp.models import Device
from django_otp.plugins.otp_totp.models import TOTPDevice, default_key

from bookstore.backoffice.access import require
from bookstore.backoffice.language import in_own_language
from bookstore.backoffice.login import factors
from bookstore.backoffice.models import LoginPolicy
from bookstore.backoffice.rendering import page

# In the session: the key that is being set up, and recovery codes that have yet to be shown.
KEY, CODES = "second_factor_key", "recovery_codes"


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code"),
        max_length=40,
        widget=forms.TextInput({"autocomplete": "one-time-code", "autocapitalize": "none"}),
    )

    def clean_code(self) -> str:
        return "".join(self.cleaned_data["code"].lower().split())


class PasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


def after_the_password(
    view: Callable[[HttpRequest, User], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    @wraps(view)
    @never_cache
    @in_own_language
    def for_staff(request: HttpRequest) -> HttpResponse:
        user = cast(User, request.user)
        return view(request, user) if user.is_staff else redirect("admin:login")

    return for_staff


@axes_dispatch
@after_the_password
def give_code(request: HttpRequest, user: User) -> HttpResponse:
    if factors.step_due(user) != "admin:login_code":
        return redirect("admin:index")
    form = CodeForm(request.POST or None)
    form.fields["code"].widget.attrs["autofocus"] = True
    if form.is_valid():
        try:
            _log_in(request, factors.verify(user, form.cleaned_data["code"]))
        except factors.WrongCode as error:
            form.add_error("code", str(error))
            # django-axes counts it like a wrong password.
            user_login_failed.send(
                __name__, credentials={"username": user.username}, request=request
            )
        else:
            wanted = request.GET.get("next", "")
            ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
            return redirect(wanted if ours else "admin:index")
    return page(request, "login/code", _("Enter your code"), form=form)


@after_the_password
def set_up(request: HttpRequest, user: User) -> HttpResponse:
    if factors.is_enrolled(user):
        return redirect("admin:second_factor")
    key, form = request.session.setdefault(KEY, default_key()), CodeForm(request.POST or None)
    if form.is_valid():
        try:
            _log_in(request, factors.enrol(user, key, form.cleaned_data["code"]))
        except factors.WrongCode as error:
            form.add_error("code", str(error))
        else:
            del request.session[KEY]
            request.session[CODES] = factors.new_recovery_codes(user)
            return redirect("admin:second_factor")
    device = TOTPDevice(user=user, key=key)
    return page(
        request,
        "login/set_up",
        _("Set up a second factor"),
        form=form,
        qr_code=segno.make(device.config_url).svg_data_uri(scale=4, light="#fff"),
        key=" ".join(wrap(b32encode(device.bin_key).decode(), 4)),
    )


@sensitive_post_parameters()
def overview(request: HttpRequest) -> HttpResponse:
    user, form = cast(User, request.user), PasswordForm(request.POST or None)
    enrolled = factors.is_enrolled(user)
    if enrolled and form.is_valid():
        # Through the backends, so that django-axes counts a wrong one.
        if authenticate(request, username=user.username, password=form.cleaned_data["password"]):
            if "remove" in request.POST:
                factors.remove(user)
                messages.success(request, _("Your second factor has been removed."))
            else:
                request.session[CODES] = factors.new_recovery_codes(user)
            return redirect("admin:second_factor")
        form.add_error("password", _("That is not your password."))
    return page(
        request,
        "login/second_factor",
        _("Second factor"),
        form=form,
        enrolled=enrolled,
        codes=request.session.pop(CODES, None),
        codes_left=factors.recovery_codes_left(user),
        policy=LoginPolicy.current(),
    )


@require_POST
def set_policy(request: HttpRequest) -> HttpResponse:
    require(request, "auth.change_user")
    required = "required" in request.POST
    LoginPolicy.objects.update_or_create(defaults={"second_factor_required": required})
    return redirect("admin:second_factor")


def _log_in(request: HttpRequest, device: Device) -> None:
    request.session.cycle_key()
    django_otp.login(request, device)
