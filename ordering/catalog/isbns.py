"""ISBNs as people type them and as spreadsheets leave them."""

import re

from stdnum import ean, isbn

DECORATION = re.compile(
    r"^\W*isbn(?:[- ]?1[03](?=[\s:]))?|[.,]00?$|[\s=\"'\u2018\u2019\[\]():.,\-\u2010-\u2015]", re.I
)
ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d\d", re.I)


class NotAnIsbn(ValueError):
    """Its text says why, for the person who typed it."""


def parse(text: str) -> str:
    """The ISBN-13 that the text stands for."""
    digits = compact(text)
    if ROUNDED.fullmatch(text) or re.fullmatch(r"97[89]\d{4}0{6}", digits):
        # Filling in the lost digits gives a valid ISBN of another book one time in ten.
        raise NotAnIsbn(
            f"a spreadsheet rounded the ISBN to {text} and its last digits are lost; "
            "format the column as text and type it again"
        )
    if re.fullmatch(r"[0-9]{6,9}[0-9X]", digits):
        digits = digits.zfill(10)  # a spreadsheet drops leading zeros
    elif not re.fullmatch(r"97[89][0-9]{10}", digits):
        raise NotAnIsbn(f"“{text[:40]}” is not an ISBN, which has 10 or 13 digits")
    if not (_checks_out(digits) if len(digits) == 13 else isbn.is_valid(digits)):
        raise NotAnIsbn(f"the ISBN {text[:40]} has a wrong check digit; look for a typing mistake")
    return digits if len(digits) == 13 else str(isbn.to_isbn13(digits))


def _checks_out(digits: str) -> bool:
    return bool(ean.calc_check_digit(digits[:12]) == digits[12])


def find(text: str) -> str | None:
    """The ISBN-13, if the text is a whole ISBN in any spelling."""
    try:
        return parse(text) if len(compact(text)) >= 9 else None
    except NotAnIsbn:
        return None


def compact(text: str) -> str:
    return text if text.isdigit() else DECORATION.sub("", text).upper()
