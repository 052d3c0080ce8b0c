"""Correcting a dead letter's payload for its consumer."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import ValidationError

from outbox import operations
from outbox.console import audit
from outbox.console.attempts import failures_by_delivery
from outbox.console.deliveries.selection import Selection
from outbox.console.links import timeline_url
from outbox.console.tables import indented
from outbox.messages.encoding import MAX_PAYLOAD
from outbox.models import Delivery
from outbox.operations.models import Edit

GONE = gettext_lazy("Nothing changed: that is no longer a dead letter.")


class EditForm(forms.Form):
    payload = forms.CharField(
        label=gettext_lazy("Payload"),
        max_length=4 * MAX_PAYLOAD,  # It is stored without its indentation.
        widget=forms.Textarea({"rows": 14, "spellcheck": "false", "class": "ob-code"}),
    )


def page(request: HttpRequest, id: int) -> HttpResponse | dict[str, Any]:
    if not (letter := Selection.of(request).letters().filter(id=id).first()):
        messages.warning(request, GONE)
        return redirect("admin:outbox_dead_letters")
    message, consumer = letter.message, letter.consumer
    edit = Edit.objects.filter(message=message, consumer=consumer).order_by("id").last()
    initial = {"payload": indented(edit.data if edit and edit.data else message.data)}
    form = EditForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            _save(request, letter, form.cleaned_data["payload"])
        except ValidationError as error:
            for fault in error.errors()[:20]:
                field = ".".join(map(str, fault["loc"]))
                form.add_error("payload", f"{field}: {fault['msg']}" if field else fault["msg"])
        except ValueError as error:
            form.add_error("payload", str(error))
        else:
            return redirect(timeline_url(message))
    return {
        "title": _("Edit %(message)s") % {"message": message},
        "tab": "dead_letters",
        "form": form,
        "letter": letter,
        "original": indented(message.data),
        "failures": failures_by_delivery([message.id])[message.id, consumer],
    }


@transaction.atomic
def _save(request: HttpRequest, letter: Delivery, payload: str) -> None:
    if operations.edit_and_retry(letter, payload, author=request.user.get_username()):
        audit.log(request, letter.consumer, audit.EDITED % {"message": letter.message})
        messages.success(
            request,
            _("%(consumer)s will try %(message)s as edited.")
            % {"consumer": letter.consumer, "message": letter.message},
        )
    else:
        messages.warning(request, GONE)
