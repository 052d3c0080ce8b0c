"""The forms of a book, and of a used copy of it."""

import hashlib
from base64 import b64decode, b64encode
from typing import Any

from django import forms
from django.core import signing
from django.utils.translation import gettext_lazy as _

from bookstore.database.limits import long_pause_allowed
from ordering.catalog import categories, covers, isbns
from ordering.catalog.importing.text import one_line
from ordering.catalog.models import MAX_COPIES, MAX_PAGES, MAX_PRICE, MAX_WEIGHT, Book, Condition
from ordering.shop.fields import MoneyFormField
from ordering.shop.money import to_decimal

SALT = "backoffice.book"
CATEGORIES_HELP = _("One on each line. For one inside another, write: Fiction > Crime")


class CategoriesField(forms.CharField):
    widget = forms.Textarea({"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(categories.deepest(value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        paths = categories.parse(super().clean(value))
        if any(len(path) > categories.MAX_PATH for path in paths):
            text = _("A category can have at most %(most)s characters.")
            raise forms.ValidationError(text % {"most": categories.MAX_PATH})
        return paths

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool((initial or []) != categories.parse(data or ""))


def _price(label: Any, help_text: Any, *, required: bool = False) -> MoneyFormField:
    most = to_decimal(MAX_PRICE)
    return MoneyFormField(label=label, help_text=help_text, required=required, max_value=most)


def _day(label: Any, help_text: Any = "") -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    return forms.DateField(label=label, help_text=help_text, required=False, widget=widget)


class CoverForm(forms.ModelForm):
    """A browser forgets a chosen file when the form comes back, so the form carries it along."""

    picture = forms.FileField(
        label=_("New cover"), required=False, widget=forms.FileInput({"accept": "image/*"})
    )
    kept_picture = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean_picture(self) -> bytes | None:
        if upload := self.cleaned_data["picture"]:
            try:
                with long_pause_allowed():
                    picture = covers.prepare(upload)
            except covers.BadCover as error:
                raise forms.ValidationError(str(error)) from None
            self.send_back("kept_picture", b64encode(picture).decode())
        elif kept := self.sent_back("kept_picture"):
            picture = b64decode(kept)
        else:
            return None
        self["picture"].help_text = _(
            "The picture that you chose is kept. Choose one to replace it."
        )
        return picture

    def send_back(self, field: str, value: Any) -> None:
        """Put this in a hidden field, should the form be shown again."""
        self.data = {**dict(self.data.items()), field: signing.dumps(value, salt=SALT)}

    def sent_back(self, field: str) -> Any:
        try:
            return signing.loads(self.data.get(field, ""), salt=SALT)
        except signing.BadSignature:
            return None


class BookForm(CoverForm):
    """Saves only what was changed in it, so a form that was left open undoes no newer edit."""

    isbn = forms.CharField(label="ISBN", required=False, max_length=40)
    sku = forms.CharField(
        label=_("SKU"),
        required=False,
        max_length=64,
        help_text=_("Your own code. Empty for the ISBN."),
    )
    year = forms.IntegerField(label=_("Year"), required=False, min_value=100, max_value=9999)
    pages = forms.IntegerField(
        label=_("Number of pages"), required=False, min_value=1, max_value=MAX_PAGES
    )
    weight = forms.IntegerField(
        label=_("Weight in grams"),
        help_text=_("For postage. Empty for the usual weight in Settings."),
        required=False,
        min_value=1,
        max_value=MAX_WEIGHT,
    )
    categories = CategoriesField(
        label=_("Categories"),
        help_text=CATEGORIES_HELP,
        required=False,
        max_length=20_000,
    )
    price = _price(
        _("Price"), _("Tax included. A book without a price is shown but cannot be bought.")
    )
    sale_price = _price(_("Sale price"), _("Shown beside the usual price."))
    sale_from = _day(_("First day"), _("Empty for at once."))
    sale_until = _day(_("Last day"), _("Empty for no end."))
    release_date = _day(_("Release date"), _("If you change it, waiting buyers are emailed."))
    preorder_quota = forms.IntegerField(
        label=_("Pre-order quota"),
        help_text=_("The most copies to sell before the release date, in all."),
        required=False,
        min_value=0,
        max_value=MAX_COPIES,
    )
    copies = forms.IntegerField(
        label=_("Copies"), required=False, min_value=0, max_value=MAX_COPIES
    )
    remove_picture = forms.BooleanField(label=_("Remove the cover"), required=False)
    # A digest of each value as it was when the form was opened.
    opened = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        columns = {field.name for field in Book._meta.fields} & self.fields.keys()
        self.stored = {name: getattr(self.instance, name) for name in columns}
        digests = {name: _digest(value) for name, value in self.stored.items()}
        self.initial["opened"] = signing.dumps(digests, salt=SALT)
        for name in columns & {"condition", "goods"}:
            self.fields[name].required = False
        self.edited: list[str] = []

    def clean_isbn(self) -> str:
        try:
            return self.cleaned_data["isbn"] and isbns.parse(self.cleaned_data["isbn"])
        except isbns.NotAnIsbn as error:
            raise forms.ValidationError(
                _("Please check: %(problem)s.") % {"problem": error}
            ) from None

    def clean_sku(self) -> str:
        sku = one_line(self.cleaned_data["sku"]) or self.cleaned_data.get("isbn")
        if not sku:
            raise forms.ValidationError(_("A book without an ISBN needs a code of your own."))
        return str(sku)

    def clean(self) -> None:
        super().clean()
        self._keep_newer_edits()
        given = self.cleaned_data
        price, sale_price = given.get("price"), given.get("sale_price")
        if "sale_price" in self.edited and sale_price is not None and sale_price >= (price or 0):
            self.add_error("sale_price", _("The sale price must be below the price."))
        first, last = given.get("sale_from"), given.get("sale_until")
        if first and last and last < first:
            self.add_error("sale_until", _("The last day is before the first."))
        if (
            "preorder_quota" in self.edited
            and given["preorder_quota"]
            and not given.get("release_date")
        ):
            self.add_error("release_date", _("Pre-orders need a release date."))

    def _keep_newer_edits(self) -> None:
        opened = self.sent_back("opened") or {}
        for name in self.stored.keys() & self.cleaned_data.keys():
            typed, now = _digest(self.cleaned_data[name]), _digest(self.stored[name])
            then = opened.get(name, now)
            if typed in (then, now):
                self.cleaned_data[name] = self.stored[name]
            elif then == now:
                self.edited.append(name)
            else:
                text = _("Meanwhile this was changed to “%(value)s”. Save again to replace that.")
                shown = self.fields[name].prepare_value(self.stored[name])
                self.add_error(name, text % {"value": "" if shown is None else str(shown)[:200]})
                opened[name] = now
        self.send_back("opened", opened)

    @property
    def changed_data(self) -> list[str]:
        """For the book's list of edits."""
        pictures = [name for name in ("picture", "remove_picture") if self.cleaned_data.get(name)]
        return [*sorted(self.edited), *pictures]


def _digest(value: Any) -> str:
    """The same for a value and for what a browser makes of it untouched."""
    text = "" if value is None else "\n".join(str(value).strip().splitlines())
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class UsedCopyForm(CoverForm):
    condition = forms.ChoiceField(
        label=_("Condition"),
        choices=[choice for choice in Condition.choices if choice[0] != Condition.NEW],
    )
    price = _price(_("Price"), _("Tax included."), required=True)
    copies = forms.IntegerField(label=_("Copies"), initial=1, min_value=1, max_value=MAX_COPIES)
    field_order = ("condition", "condition_note", "price", "copies", "sku", "picture")

    class Meta:
        model = Book
        fields = ("condition", "condition_note", "price", "sku")
        help_texts = {
            "condition_note": _("Buyers read this. For example: a name inside the cover.")
        }
        error_messages = {
            "sku": {"unique": _("A book has this SKU. Did you add this copy already?")}
        }

    def clean_sku(self) -> str:
        return one_line(self.cleaned_data["sku"])
