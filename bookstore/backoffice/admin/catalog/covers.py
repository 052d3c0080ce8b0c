"""Upload a ZIP of covers, and see what became of its files and of imported image links."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST

from bookstore.backoffice.access import require
from bookstore.backoffice.rendering import page
from ordering.catalog.covers import archives, links
from ordering.catalog.covers.problems import Problem
from ordering.catalog.importing.text import short
from ordering.catalog.models import CoverArchive, CoverLink
from ordering.catalog.models import CoverState as State

FAILURES_SHOWN = 2000


@dataclass
class Progress:
    """Of a ZIP's files, or of links."""

    counts: dict[str, int]  # by state
    failures: list[dict[str, Any]]

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def finished(self) -> int:
        return self.total - self.counts[State.WAITING]


def _progress(rows: QuerySet[Any], *columns: str) -> Progress:
    counts = dict.fromkeys(State.values, 0) | dict(rows.values_list("state").annotate(n=Count("*")))
    failed = rows.filter(state=State.FAILED).order_by("problem", *columns)
    shown = failed.values("problem", *columns)[:FAILURES_SHOWN]
    return Progress(counts, [row | {"problem": Problem(row["problem"]).label} for row in shown])


def link_progress(rows: QuerySet[CoverLink]) -> Progress:
    return _progress(rows, "book__title", "url", "book_id")


class ArchiveForm(forms.Form):
    file = forms.FileField(
        label=_("Your ZIP"),
        help_text=_("Up to 1 GB and 20,000 pictures: JPEG, PNG, WebP or GIF."),
        widget=forms.FileInput(
            {
                "accept": ".zip",
                "data-max-bytes": archives.MAX_BYTES,
                "data-too-large": archives.TOO_LARGE,
            }
        ),
    )


# The token is checked after the login and not before, since that check takes in the whole upload.
@csrf_exempt
@csrf_protect
def upload_covers(request: HttpRequest) -> HttpResponse:
    require(request, "catalog.add_import")
    form = ArchiveForm(request.POST, request.FILES) if request.method == "POST" else ArchiveForm()
    if form.is_valid():
        file, by = form.cleaned_data["file"], request.user.get_username()
        try:
            archive = archives.upload(name=short(file.name), file=file, by=by)
        except archives.BadArchive as error:
            form.add_error("file", str(error))
        else:
            return redirect("admin:cover_archive", archive.pk)
    earlier = CoverArchive.objects.order_by("-id")[:20]
    fetched = link_progress(CoverLink.objects.all())
    return page(request, "covers", str(_("Covers")), form=form, earlier=earlier, links=fetched)


def cover_archive(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, "catalog.add_import")
    archive = get_object_or_404(CoverArchive, pk=pk)
    return page(
        request, "cover_archive", archive.name, files=_progress(archive.files.all(), "name")
    )


@require_POST
def retry_links(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """Those of one import, or all."""
    require(request, "catalog.add_import")
    links.try_again(CoverLink.objects.filter(source=pk) if pk else CoverLink.objects.all())
    return redirect("admin:catalog_import_change", pk) if pk else redirect("admin:covers")
