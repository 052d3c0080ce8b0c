"""Upload a spreadsheet, check the preview, correct the columns, import."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.text import capfirst
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from bookstore.backoffice.access import require
from bookstore.backoffice.admin.catalog import covers
from bookstore.backoffice.admin.read_only import ReadOnlyAdmin
from bookstore.backoffice.rendering import page
from bookstore.database.limits import long_pause_allowed
from ordering.catalog.importing import jobs
from ordering.catalog.importing.errors import BadFile
from ordering.catalog.importing.files.delimited import ENCODINGS
from ordering.catalog.importing.files.tables import check_size
from ordering.catalog.importing.names import FIELDS
from ordering.catalog.importing.report import Options, Report
from ordering.catalog.importing.text import one_line
from ordering.catalog.models import Import

State = Import.State
AUTOMATIC = {"": _("Work it out")}
REJECTED_SHOWN = 2000


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Your spreadsheet or ONIX file"),
        help_text=_("xlsx, xls, ods, CSV, TSV or ONIX, up to 100 MB and 500,000 rows."),
        widget=forms.FileInput({"accept": ".xlsx,.xls,.ods,.csv,.tsv,.txt,.xml,.onix,.onx"}),
    )

    def clean_file(self) -> Any:
        try:
            check_size(self.cleaned_data["file"].size)
        except BadFile as error:
            raise forms.ValidationError(str(error)) from None
        return self.cleaned_data["file"]


class ReadingForm(forms.Form):
    """How to read the file. It starts out as the preview read it."""

    encoding = forms.ChoiceField(
        label=_("Encoding"),
        choices=AUTOMATIC | ENCODINGS,
        required=False,
        help_text=_("Change this if letters such as ş or é look wrong."),
    )
    header = forms.NullBooleanField(
        label=_("The first row"),
        required=False,
        widget=forms.Select(
            choices=[*AUTOMATIC.items(), (True, _("Names the columns")), (False, _("Is a book"))]
        ),
    )
    decimal_mark = forms.ChoiceField(
        label=_("Decimal mark"),
        choices=AUTOMATIC | {".": _("Point: 1,250.00"), ",": _("Comma: 1.250,00")},
        required=False,
    )
    sheet = forms.ChoiceField(label=_("Sheet"), required=False)
    update_stock = forms.BooleanField(
        label=_("Also update the stock of books that are already in the shop"),
        help_text=_("A number that is as it was in your last file or export changes nothing."),
        required=False,
    )
    recount = forms.BooleanField(
        label=_("I have just counted every book in this file"),
        help_text=_("Every number is taken, even one that was imported before."),
        required=False,
    )

    def __init__(self, data: Any, options: Options, report: Report) -> None:
        super().__init__(data, initial=options.model_dump())
        self.options, self.report = options, report
        self.fields["sheet"].choices = AUTOMATIC | {name: name for name in report.sheets}  # type: ignore[attr-defined]
        fields = {"": _("Not used")} | {name: capfirst(label) for name, label in FIELDS.items()}
        for at, column in enumerate(report.columns):
            self.fields[f"column_{at}"] = forms.ChoiceField(
                choices=fields, initial=column.field, required=False
            )

    def columns(self) -> list[tuple[Any, forms.BoundField]]:
        return [(column, self[f"column_{at}"]) for at, column in enumerate(self.report.columns)]

    def chosen(self) -> Options:
        given, columns = self.cleaned_data, self.report.columns
        corrected = self.options.model_dump(include={"columns", "column_names"})
        if any(name.startswith("column_") for name in self.changed_data):
            corrected["columns"] = {at: given[f"column_{at}"] for at in range(len(columns))}
            corrected["column_names"] = [column.name for column in columns]
        return Options(language=get_language() or "en", **corrected, **given)


@admin.register(Import)
class ImportAdmin(ReadOnlyAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Import]:
        return Import.objects.defer(*jobs.BULKY)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("covers/", view(covers.upload_covers), name="covers"),
            path("covers/<int:pk>/", view(covers.cover_archive), name="cover_archive"),
            path("covers/retry/", view(covers.retry_links), name="retry_cover_links"),
            path("<int:pk>/retry/", view(covers.retry_links), name="retry_cover_links"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        require(request, "catalog.add_import")
        form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
        if form.is_valid():
            file = form.cleaned_data["file"]
            with long_pause_allowed():
                job = jobs.upload(
                    name=one_line(file.name),
                    file=file,
                    by=request.user.get_username(),
                    language=get_language() or "en",
                )
            return redirect("admin:catalog_import_change", job.pk)
        earlier = self.get_queryset(request).defer("report").order_by("-id")[:20]
        return page(request, "import_upload", str(_("Import books")), form=form, earlier=earlier)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kw: Any) -> Any:
        require(request, "catalog.add_import")
        job = self.find(request, object_id)
        if job.state in (State.READING, State.IMPORTING):
            return page(request, "import_progress", job.name, job=job)
        report = Report(**job.report)
        form = ReadingForm(request.POST or None, Options(**job.options), report)
        if form.is_valid():
            if "confirm" in request.POST and not form.has_changed():
                jobs.confirm(job.pk, by=request.user.get_username())
            else:
                jobs.revise(job.pk, form.chosen())
                if "confirm" in request.POST and job.state != State.DONE:
                    messages.warning(request, _("Nothing is imported yet: check the new preview."))
            return redirect(request.path)
        return page(
            request,
            "import_report",
            job.name,
            job=job,
            form=form,
            report=report,
            links=covers.link_progress(job.cover_links.all()),
            rejected=report.rejected[:REJECTED_SHOWN],
            to_import=report.added_count + report.changed_count,
        )
