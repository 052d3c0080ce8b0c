"""Which book a file in a ZIP is named after."""

import re
import unicodedata
from contextlib import suppress
from zipfile import ZipInfo

from django.db.models import Q
from django.db.models.functions import Lower

from ordering.catalog import isbns
from ordering.catalog.models import Book, Condition

UTF_8 = 0x800  # a flag of the entry
# What macOS and Windows leave in a folder.
LITTER = re.compile(r"(^|/)(__MACOSX/|\.[^/]*$|thumbs\.db$|desktop\.ini$|$)", re.I)
EXTENSION = re.compile(r"(\.(jpe?g|jfif|png|webp|gif|heic|avif|tiff?|bmp))+$", re.I)
# What people and browsers add to a name: "cover_978…", "978… (1)".
EXTRAS = re.compile(r"^(cover|kapak)[-_ ]*|([-_ ]?(cover|front|kapak|ön|\(\d+\)))+$", re.I)
MAX_NAME = 300


def path_of(entry: ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and Turkish Windows its own code page."""
    path = entry.filename
    if not entry.flag_bits & UTF_8:
        with suppress(UnicodeEncodeError):  # zipfile has found a better name in an extra field
            raw = path.encode("cp437")
            try:
                path = raw.decode()
            except UnicodeDecodeError:
                path = raw.decode("cp857", errors="replace")
    return unicodedata.normalize("NFC", path).replace("\\", "/").replace("\0", "")[-MAX_NAME:]


def is_litter(path: str) -> bool:
    return bool(LITTER.search(path))


def is_picture(path: str) -> bool:
    return bool(EXTENSION.search(path))


def books_for(paths: list[str]) -> list[int | None]:
    """An ISBN means the edition's new book, whose cover the other offers then show."""
    stems = [EXTENSION.sub("", path.rpartition("/")[2]).strip() for path in paths]
    spellings = [(stem, EXTRAS.sub("", stem)) for stem in stems]
    names = {name for pair in spellings for name in pair}
    isbn_of = {name: isbns.find(name.replace("_", "")) for name in names}

    offers = Book.objects.filter(isbn__in={*isbn_of.values()} - {None})
    best_last = offers.alias(new=Q(condition=Condition.NEW)).order_by("new", "leads", "-id")
    by_isbn: dict[str | None, int] = dict(best_last.values_list("isbn", "id"))
    # The column's collation lowers only ASCII letters, and so does `_lower`.
    alike = Book.objects.annotate(lower=Lower("sku")).filter(lower__in={*map(_lower, names)})
    by_sku = dict(alike.values_list("sku", "id"))
    by_lower = {_lower(sku): id for sku, id in by_sku.items()}

    def book(name: str) -> int | None:
        return by_isbn.get(isbn_of[name]) or by_sku.get(name) or by_lower.get(_lower(name))

    return [book(stem) or book(bare) for stem, bare in spellings]


def _lower(name: str) -> str:
    return name.encode().lower().decode()
