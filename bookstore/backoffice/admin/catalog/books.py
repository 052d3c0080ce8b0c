from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from bookstore.backoffice.admin.catalog.book_form import BookForm
from bookstore.backoffice.admin.catalog.book_pages import add_used_copy, change_categories
from bookstore.backoffice.admin.catalog.repricing import change_prices, end_sale
from bookstore.backoffice.admin.catalog.stock import correct_stock
from ordering.catalog import categories, covers, editing, stock
from ordering.catalog.models import Book, Condition, can_be_ordered
from ordering.catalog.search.matching import matches
from ordering.orders.models import OrderLine
from ordering.shop.money import format_money

DETAILS = ("title", "authors", "publisher", "year", "categories", "description", "isbn", "sku")
EDITION = ("translator", "language", "binding", "pages", "weight", "goods")
CONDITION = ("condition", "condition_note")
SALE = ("sale_price", "sale_from", "sale_until")
PREORDERS = ("release_date", "preorder_quota")


class Availability(admin.SimpleListFilter):
    title, parameter_name = _("availability"), "availability"

    def kinds(self) -> dict[str, tuple[Any, Q]]:
        return {
            "on_sale": (_("On sale"), can_be_ordered()),
            "sold_out": (_("Sold out"), Q(stock=0) & ~can_be_ordered()),
            "no_price": (_("Without a price"), Q(price=None)),
            "held": (_("Held for orders"), Q(held__gt=0)),
            "awaited": (_("Awaited by pre-orders"), Q(awaited__gt=0)),
            "used": (Condition.USED.label, ~Q(condition=Condition.NEW)),
            "hidden": (_("Hidden"), Q(listed=False)),
        }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(kind, label) for kind, (label, _books) in self.kinds().items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Book]) -> QuerySet[Book]:
        return queryset.filter(self.kinds().get(self.value() or "", ("", Q()))[1])


class Category(admin.SimpleListFilter):
    """Lists the top categories, and opens the one that is chosen."""

    title, parameter_name = _("category"), "category"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        opened = {"", *categories.parse(self.value() or "")}
        return [
            (each, "\N{EM SPACE}" * each.count(categories.STEP) + categories.name(each))
            for each in sorted(editing.categories_of(Book.objects.all()), key=categories.tree_order)
            if categories.parent(each) in opened
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Book]) -> QuerySet[Book]:
        paths = categories.parse(self.value() or "")
        return queryset.filter(categories__contains=paths) if paths else queryset


@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    form = BookForm
    list_display = ("thumbnail", "name", "authors", "sku", "shown_price", "stock", "held", "listed")
    list_display_links = ("name",)
    list_filter = (Availability, Category)
    list_per_page = 50
    ordering = ("sort_title", "id")
    search_fields = ("title",)  # turns the box on; `get_search_results` does the searching
    search_help_text = _("Title, author, publisher, ISBN or SKU")
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    readonly_fields = (
        *("stock", "held", "preordered", "awaited"),
        *("current_cover", "shown_price", "other_offers"),
    )
    actions = ("show", "hide", change_categories, change_prices, end_sale)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/stock/", view(correct_stock), name="correct_stock"),
            path("<int:pk>/used-copy/", view(add_used_copy), name="add_used_copy"),
            *super().get_urls(),
        ]

    def get_fieldsets(self, request: HttpRequest, obj: Book | None = None) -> Any:
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": (*DETAILS, *CONDITION, "shown_price", "stock", "held")})]
        counts = ("stock", "held", "other_offers") if obj else ("copies",)
        shown = ("current_cover",) if obj and covers.url(obj) else ()
        cover = (*shown, "picture", *(("remove_picture",) if obj and obj.cover_version else ()))
        taken = ("preordered", "awaited") if obj and obj.preordered else ()

        def folded(title: Any, *fields: str) -> Any:
            """Open if the book makes use of it."""
            used = obj and any(getattr(obj, n) != getattr(Book(), n) for n in fields)
            return title, {"fields": fields, "classes": () if used else ("collapse",)}

        return [
            (None, {"fields": (*DETAILS, "opened")}),
            (_("Selling"), {"fields": ("price", "listed", *counts)}),
            (_("Cover"), {"fields": (*cover, "kept_picture")}),
            folded(_("More about this edition"), *EDITION),
            folded(_("Condition"), *CONDITION),
            folded(_("Sale price"), *SALE),
            folded(_("Pre-orders"), *PREORDERS, *taken),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": _("Books")})

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        context["title"] = capfirst(context["title"])  # in Turkish, it starts with the model's name
        return super().render_change_form(request, context, *args, **kw)

    def get_list_display(self, request: HttpRequest) -> Any:
        link = ("correct",) if request.user.has_perm("backoffice.correct_stock") else ()
        return (*self.list_display, *link)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Book], search_term: str
    ) -> tuple[QuerySet[Book], bool]:
        if search_term.strip():
            queryset = queryset.filter(pk__in=list(matches(search_term, hidden=True)))
        return queryset, False

    def save_model(self, request: HttpRequest, obj: Book, form: Any, change: bool) -> None:
        if change:
            editing.save_edits(obj, form.edited)
        else:
            obj.save()
        given = form.cleaned_data
        if given.get("copies") and not change:
            by = request.user.get_username()
            stock.correct(obj.pk, change=given["copies"], reason="First stock", by=by)
        if given["picture"] or given.get("remove_picture"):
            covers.set_cover(obj, given["picture"])

    def delete_model(self, request: HttpRequest, obj: Book) -> None:
        self.delete_queryset(request, Book.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Book]) -> None:
        editing.delete(queryset)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would load every order line and stock change. The stock history goes too."""
        chosen = Book.objects.filter(pk__in=[book.pk for book in objs])
        ordered = chosen.filter(Exists(OrderLine.objects.filter(book=OuterRef("pk"))))
        reason = _("The orders for “%(title)s”. Hide the book instead.")
        protected = [reason % {"title": book.name} for book in ordered]
        counts = {Book._meta.verbose_name_plural: len(objs)}
        return [str(book) for book in objs], counts, set(), protected

    def view_on_site(self, obj: Book) -> str:
        return reverse("storefront:book", args=[obj.pk, obj.slug])

    @admin.display(description=_("price"), ordering="price")
    def shown_price(self, book: Book) -> str:
        if book.price is None:
            return str(_("No price"))
        now = format_money(book.current_price or 0)
        return format_html("{} <s>{}</s>", now, format_money(book.price)) if book.on_sale else now

    @admin.display(description=_("title"), ordering="sort_title")
    def name(self, book: Book) -> str:
        return book.name

    @admin.display(description=_("cover"))
    def thumbnail(self, book: Book) -> str:
        if not (url := covers.url(book, small=True)):
            return mark_safe('<span class="thumbnail"></span>')
        return format_html('<img class="thumbnail" src="{}" alt="" loading="lazy">', url)

    @admin.display(description=_("other offers"))
    def other_offers(self, book: Book) -> str:
        others = Book.objects.filter(edition=book.edition).exclude(pk=book.pk).order_by("-stock")
        rows = [
            (
                reverse("admin:catalog_book_change", args=[other.pk]),
                other.sku,
                other.get_condition_display(),
                self.shown_price(other),
                _("%(copies)s free to sell") % {"copies": other.stock},
            )
            for other in others[:20]
        ]
        return format_html_join("", '<div><a href="{}">{}</a>: {} · {} · {}</div>', rows) or "-"

    @admin.display(description=_("stock"))
    def correct(self, book: Book) -> str:
        return format_html(
            '<a href="{}">{}</a>', reverse("admin:correct_stock", args=[book.pk]), _("Correct")
        )

    @admin.display(description=_("cover"))
    def current_cover(self, book: Book) -> str:
        return format_html('<img src="{}" alt="" height="180">', covers.url(book, small=True))

    @admin.action(description=_("Show in the shop"), permissions=["change"])
    def show(self, request: HttpRequest, books: QuerySet[Book]) -> None:
        self.message_user(
            request, _("Books now shown: %(count)s.") % {"count": editing.set_listed(books, True)}
        )

    @admin.action(description=_("Hide from the shop"), permissions=["change"])
    def hide(self, request: HttpRequest, books: QuerySet[Book]) -> None:
        self.message_user(
            request, _("Books now hidden: %(count)s.") % {"count": editing.set_listed(books, False)}
        )
