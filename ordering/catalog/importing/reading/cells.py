"""Cells that hold neither plain text nor an amount. Each function takes one that is not empty."""

import re
from contextlib import suppress
from datetime import date

from django.utils.translation import gettext as _

from ordering.catalog import categories
from ordering.catalog.importing.errors import BadCell, BadRow
from ordering.catalog.importing.reading import numbers
from ordering.catalog.models import MAX_PAGES, Condition, Goods
from ordering.catalog.search.words import fold


def _meanings(**spellings: str) -> dict[str, str]:
    return {fold(word): value for value, text in spellings.items() for word in text.split(",")}


YES = {"yes", "y", "true", "1", "evet", "e", "dogru", "var"}
NO = {"no", "n", "false", "0", "hayir", "h", "yanlis", "yok"}
STATUSES = _meanings(
    shown="active, published, publish, visible, catalog, search, aktif, yayında, satışta, görünür",
    hidden="draft, archived, unlisted, hidden, private, pending, inactive, unavailable, pasif, "
    "withdrawn, taslak, gizli, arşiv, arşivlendi, satış dışı",
    discontinued="out of print, discontinued, deleted, baskısı yok",
)
# Those that begin with "used" or "ikinci el" are looked up without that.
CONDITIONS = _meanings(
    new="new, brand new, yeni, sıfır",
    like_new="like new, as new, fine, mint, yeni gibi, sıfır gibi, mükemmel",
    very_good="very good, near fine, vg, çok iyi",
    good="good, iyi",
    acceptable="acceptable, fair, poor, orta, kabul edilebilir, yıpranmış",
    used="used, second hand, secondhand, pre-owned, ikinci el, 2. el, kullanılmış",
)
USED = re.compile(r"^(?:used|ikinci el) | condition$")
BINDINGS = _meanings(
    paperback="paperback, softcover, soft cover, softback, trade paperback, pb, karton kapak, "
    "ciltsiz, ince kapak",
    hardback="hardback, hardcover, hard cover, hb, hc, ciltli, sert kapak",
)
YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
BEFORE_OUR_ERA = re.compile(r"^[-\u2212]|\b(?:B\.?C|M\.?Ö)", re.I)
YEAR_FIRST = re.compile(r"(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)(?:[ T].*)?")
YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(?: .*)?")


def year(text: str) -> int | None:
    if BEFORE_OUR_ERA.search(text[:40]):
        return None
    # A spreadsheet may have formatted it as a number, such as 2,003.
    whole = [
        f"{number:.0f}"
        for number in numbers.readings(text)[0].values()
        if number == number.to_integral()
    ]
    found = YEAR.search(" ".join([text[:40], *whole]))
    return int(found[1]) if found else None


def day(text: str) -> date:
    orders = []
    if found := YEAR_FIRST.fullmatch(text):
        orders = [(found[1], found[2], found[3])]
    elif found := YEAR_LAST.fullmatch(text):
        orders = [(found[4], found[3], found[1])]
        if found[2] != ".":  # with points, the day always comes first
            orders.append((found[4], found[1], found[3]))
    days = set()
    for order in orders:
        with suppress(ValueError):
            days.add(date(*map(int, order)))
    if len(days) != 1:
        raise BadRow(_("“%(text)s” is not a clear date; write it like 2027-01-31"), text=text[:40])
    return days.pop()


def day_if_clear(text: str) -> date:
    try:
        return day(text)
    except BadRow as reason:
        raise BadCell(str(reason)) from None


def pages(text: str) -> int | None:
    found = re.fullmatch(r"(\d{1,2}[.,]\d{3}|\d{1,6})(?:[.,]0+)?[^\d]*", text)
    if not found or (number := int(re.sub(r"\D", "", found[1]))) > MAX_PAGES:
        raise BadCell(_("“%(text)s” is not a number of pages, and is left out"), text=text[:40])
    return number or None


def yes_or_no(text: str) -> bool:
    text = re.sub(r"[.,]0+$", "", text)
    word = fold(text)
    # WooCommerce has -1 for a draft, and 2 for one that awaits review.
    if text in ("-1", "2") or word in NO or STATUSES.get(word, "shown") != "shown":
        return False
    if word in YES or word in STATUSES:
        return True
    raise BadRow(
        _("“%(text)s” does not say whether to show the book; write yes or no"), text=text[:40]
    )


def condition(text: str) -> str | None:
    return CONDITIONS.get(USED.sub("", fold(text)))


def any_condition(text: str) -> str:
    """A dealer's own words for a condition describe a used copy."""
    return condition(text) or Condition.USED.value


def binding(text: str) -> str:
    return BINDINGS.get(fold(text), text)


def goods(text: str) -> str:
    if text.lower() not in Goods.values:
        raise BadRow(_("“%(text)s” is none of %(kinds)s"), text=text[:40], kinds=", ".join(Goods))
    return text.lower()


def category_paths(text: str) -> str | None:
    """As `Book.categories` has them, one a line."""
    paths = categories.parse(text)
    if any(len(path) > categories.MAX_PATH for path in paths):
        raise BadRow(
            _("the %(what)s is longer than %(limit)s characters"),
            what=_("category"),
            limit=categories.MAX_PATH,
        )
    return "\n".join(paths) or None


def category_list(text: str, *, commas: bool) -> str:
    """Another program's list of categories, with semicolons between them."""
    if text.startswith("[") and text.endswith("]"):  # ['Fiction', 'Crime']
        return "; ".join(name for _quote, name in re.findall(r"""(['"])(.+?)\1""", text))
    if commas:
        text = re.sub(r"(?<!\\),", ";", text).replace("\\,", ",")
    return text.replace("|", ";")


def forenames_first(name: str) -> str:
    """Makes "Jane Austen" of "Austen, Jane"."""
    surname, _comma, forenames = name.partition(", ")
    return name if "," in forenames else f"{forenames} {surname}".strip()
