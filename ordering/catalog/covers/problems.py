"""Why a file or a link gave no cover. A worker stores the code; each reader gets their language."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Problem(models.TextChoices):
    NO_PICTURE = "no_picture", _("This is not a whole JPEG, PNG, WebP or GIF picture.")
    TOO_LARGE = "too_large", _("The picture is larger than 20 MB.")
    TOO_WIDE = (
        "too_wide",
        _("The picture has more than 13 megapixels, or 52 for a JPEG as cameras save it."),
    )
    NO_BOOK = "no_book", _("No book has this ISBN or SKU.")
    REPEATED = "repeated", _("Another file in the ZIP is for the same book.")
    DAMAGED = "damaged", _("This file is damaged inside the ZIP.")
    BAD_LINK = "bad_link", _("The link, or one that it leads to, is not a web address.")
    PRIVATE = "private", _("The link leads to a private network, which the shop does not visit.")
    GONE = "gone", _("The site no longer has this picture.")
    REFUSED = "refused", _("The site would not hand the picture over.")
    BUSY = "busy", _("The site asked the shop to come back later.")
    LOOP = "loop", _("The link redirects too many times.")
    UNREACHABLE = "unreachable", _("The site could not be reached.")
    TOO_SLOW = "too_slow", _("The site took too long to send the picture.")


class BadCover(Exception):
    """Its text is for the person who chose the file."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return str(self.problem.label)
