"""ISBNs as people type them and as spreadsheets leave them."""

import re

from django.utils.translation import gettext as _
from stdnum import isbn

DECORATION = re.compile(
    r"^\W*isbn(?:[- ]?1[03](?=[\s:]))?|[.,]00?$|[\s=\"'\u2018\u2019\[\]():.,\-\u2010-\u2015]", re.I
)
ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d\d", re.I)
ROUNDED_IN_FULL = re.compile(r"97[89]\d{4}0{6}")
TEN_DIGITS = re.compile(r"[0-9]{6,9}[0-9X]")
THIRTEEN_DIGITS = re.compile(r"97[89][0-9]{10}")
WHOLE_WITH_EXPONENT = re.compile(r"(\d)[.,](\d{12})e\+?12", re.I)  # all 13 digits are there


class NotAnIsbn(ValueError):
    """Its text says why, for the person who typed it."""


def parse(text: str) -> str:
    """The ISBN-13 that the text stands for."""
    digits, quoted = compact(text), {"text": text[:40]}
    if is_rounded(text) or ROUNDED_IN_FULL.fullmatch(digits):
        # Filling in the lost digits gives a valid ISBN of another book one time in ten.
        raise NotAnIsbn(
            _(
                "a spreadsheet rounded the ISBN to %(text)s and its last digits are lost; "
                "format the column as text and type it again"
            )
            % quoted
        )
    if TEN_DIGITS.fullmatch(digits):
        digits = digits.zfill(10)  # a spreadsheet drops leading zeros
    elif not THIRTEEN_DIGITS.fullmatch(digits):
        raise NotAnIsbn(_("“%(text)s” is not an ISBN, which has 10 or 13 digits") % quoted)
    if not (_checks_out(digits) if len(digits) == 13 else isbn.is_valid(digits)):
        raise NotAnIsbn(
            _("the ISBN %(text)s has a wrong check digit; look for a typing mistake") % quoted
        )
    return digits if len(digits) == 13 else str(isbn.to_isbn13(digits))


def _checks_out(digits: str) -> bool:
    """stdnum's own check would take a twentieth of a large import's time."""
    codes = digits.encode()
    return (sum(codes) + 2 * sum(codes[1::2]) - 25 * ord("0")) % 10 == 0


def find(text: str) -> str | None:
    """The ISBN-13, if the text is a whole ISBN in any spelling."""
    try:
        return parse(text) if len(compact(text)) >= 9 else None
    except NotAnIsbn:
        return None


def compact(text: str) -> str:
    if text.isdigit():
        return text
    whole = WHOLE_WITH_EXPONENT.fullmatch(text)
    return whole[1] + whole[2] if whole else DECORATION.sub("", text).upper()


def is_rounded(text: str) -> bool:
    return bool(ROUNDED.fullmatch(text)) and not WHOLE_WITH_EXPONENT.fullmatch(text)
