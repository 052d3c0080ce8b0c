"""The front page's logo, words and shelves, on one form."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from bookstore.backoffice.admin.one_row import OneRowAdmin
from ordering.catalog import browse, covers
from ordering.catalog.categories import tree_order
from ordering.front_page.models import LOGO_SIZE, FrontPage, Shelf
from ordering.front_page.shelves import MAX_PICKED


class InEachLanguageInput(forms.MultiWidget):
    template_name = "backoffice/parts/in_each_language.html"
    use_fieldset = False

    def __init__(self, length: int) -> None:
        super().__init__(
            {
                code: forms.TextInput({"lang": code, "title": name, "maxlength": length})
                for code, name in settings.LANGUAGES
            }
        )

    def decompress(self, texts: dict[str, str] | None) -> list[str]:
        return [(texts or {}).get(code, "") for code, _name in settings.LANGUAGES]

    def id_for_label(self, id: str) -> str:
        return f"{id}_0"


class InEachLanguage(forms.MultiValueField):
    """A text for each language. One is enough, since the others fall back on it."""

    def __init__(self, length: int, **options: Any) -> None:
        fields = [forms.CharField(max_length=length, required=False) for _ in settings.LANGUAGES]
        widget = InEachLanguageInput(length)
        super().__init__(fields, require_all_fields=False, widget=widget, **options)

    def compress(self, texts: list[str]) -> dict[str, str]:
        pairs = zip(dict(settings.LANGUAGES), texts, strict=False)
        if not (written := {code: text for code, text in pairs if text}) and self.required:
            raise forms.ValidationError(self.error_messages["required"])
        return written


class FrontPageForm(forms.ModelForm):
    new_logo = forms.FileField(
        label=_("New logo"),
        required=False,
        help_text=_("A PNG, JPEG or WebP picture. It takes the place of the shop's name."),
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)
    notice = InEachLanguage(
        300,
        label=_("Notice"),
        required=False,
        help_text=_("At the top of every page: a holiday, an event or an offer."),
    )
    heading = InEachLanguage(100, label=_("Heading"), required=False)
    welcome = InEachLanguage(500, label=_("Words of welcome"), required=False)

    def clean_new_logo(self) -> bytes:
        upload = self.cleaned_data["new_logo"]
        try:
            return covers.prepare(upload, size=LOGO_SIZE) if upload else b""
        except covers.BadCover as error:
            raise forms.ValidationError(str(error)) from None

    def save(self, commit: bool = True) -> Any:
        if self.cleaned_data["new_logo"] or self.cleaned_data.get("remove_logo"):
            self.instance.set_logo(self.cleaned_data["new_logo"])
        return super().save(commit)


class ShelfForm(forms.ModelForm):
    title = InEachLanguage(100, label=_("Heading"))
    category = forms.ChoiceField(label=_("Or the newest books of"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Its own category stays a choice while that has no books.
        paths = {"", self.instance.category, *dict(browse.categories())}
        field: Any = self.fields["category"]
        field.choices = [(path, path or "—") for path in sorted(paths, key=tree_order)]

    def clean(self) -> None:
        super().clean()
        books = self.cleaned_data.get("books", [])
        if bool(books) == bool(self.cleaned_data.get("category")):
            raise forms.ValidationError(_("Pick either some books or a category."))
        if len(books) > MAX_PICKED:
            self.add_error("books", _("A shelf holds %(most)s books.") % {"most": MAX_PICKED})


class Shelves(admin.StackedInline):
    model, form, extra = Shelf, ShelfForm, 0
    fields = ("title", "position", "books", "category")
    autocomplete_fields = ("books",)


@admin.register(FrontPage)
class FrontPageAdmin(OneRowAdmin):
    form = FrontPageForm
    inlines = (Shelves,)
    readonly_fields = ("shown_logo",)

    class Media:
        css = {"all": ["backoffice/front_page.css"]}

    def get_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        logo = ("shown_logo", "remove_logo") if obj.logo_version else ()
        return (*logo, "new_logo", "notice", "heading", "welcome", "best_sellers", "new_arrivals")

    @admin.display(description=_("Logo"))
    def shown_logo(self, page: FrontPage) -> str:
        url = reverse("storefront:logo", args=[page.logo_version])
        return format_html('<img src="{}" alt="" height="56">', url)

    def view_on_site(self, page: FrontPage) -> str:
        return reverse("storefront:books")

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> FrontPage:
        return FrontPage.objects.get_or_create()[0]
