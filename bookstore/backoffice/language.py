"""The language in which each member of staff works. The buyers' language cookie has no say."""

from collections.abc import Callable
from copy import copy
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from notifications.models import LanguageChoice, chosen_language


def in_own_language(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def wrapped(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        request.LANGUAGE_CODE = chosen_language(user=request.user.pk) or _of_browser(request)
        translation.activate(request.LANGUAGE_CODE)
        return view(request, *args, **kwargs)

    return wrapped


def lowfirst(words: object) -> str:
    """For a label within a sentence. Python's `lower` knows neither of Turkish's two i's."""
    first, rest = str(words)[:1], str(words)[1:]
    if translation.get_language() == "tr":
        first = first.translate(str.maketrans("İI", "iı"))
    return first.lower() + rest


@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    if (code := request.POST.get("language")) not in dict(settings.LANGUAGES):
        raise BadRequest("The shop has no such language.")
    LanguageChoice(pk=request.user.pk, language=code).save()
    back = request.POST.get("next", "")
    ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if ours else "admin:index")


def _of_browser(request: HttpRequest) -> str:
    without_cookies = copy(request)
    without_cookies.COOKIES = {}
    return translation.get_language_from_request(without_cookies)
