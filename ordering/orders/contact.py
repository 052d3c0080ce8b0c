"""Email addresses, phone numbers and postcodes, from what people type or paste to what is stored.

Each `clean_` function raises ValueError with a message for the buyer. None uses the network.
"""

import re
import stringprep
import unicodedata
from collections.abc import Sequence, Set
from functools import cache, lru_cache
from typing import NamedTuple

import email_validator
import i18naddress
import phonenumbers
from django.utils.translation import gettext as _
from phonenumbers import SUPPORTED_REGIONS, PhoneNumberType

COUNTRIES = frozenset(SUPPORTED_REGIONS)
MAX_EMAIL = 254
# What comes along when an address is copied from a link, a mail program or a sentence.
PASTED_EMAIL = re.compile(r"(?:[^@<]*<)?\s*(?:mailto:)?(.*?)[\s>.,;]*", re.IGNORECASE | re.DOTALL)
# Joiners between letters of some scripts are part of the spelling, and so of a domain's name.
JOINER = re.compile(r"(?<=[^\x00-\x7f])[\u200c\u200d](?=[^\W\x00-\x7f])")
MOBILE = (PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE_OR_MOBILE)
# Turkish carriers go by district, and few people there know their postcode.
POSTCODE_OPTIONAL = {"TR"}

# Trials of the API order under names such as shop.test, and a private mail server may know .local.
email_validator.SPECIAL_USE_DOMAIN_NAMES.clear()


def visible(text: str) -> str:
    """Without the direction marks, zero-width spaces and the like that a paste can bring."""
    return "".join(
        character
        for index, character in enumerate(text)
        if JOINER.match(text, index)
        or not (unicodedata.category(character) == "Cf" or stringprep.in_table_b1(character))
    ).strip()


@lru_cache(maxsize=32)  # The check is slow, and an order or an email asks for it several times.
def clean_email(typed: str) -> str:
    """The address in ASCII, so that no mail library can send it to another domain.

    Python's own codec is IDNA 2003, which turns straße.example into strasse.example.
    """
    invalid = ValueError(_("Enter a valid email address."))
    pasted = len(typed) <= MAX_EMAIL and PASTED_EMAIL.fullmatch(visible(typed))
    # An encoded word spells one inbox in endless ways, each with limits of its own.
    if not pasted or "=?" in (email := pasted[1]):
        raise invalid
    if not email.rpartition("@")[0].isascii():
        raise ValueError(
            _("We cannot send mail to an address with letters such as ı, ş or é before the @.")
        )
    try:
        checked = email_validator.validate_email(email, check_deliverability=False)
    except email_validator.EmailNotValidError:
        raise invalid from None
    return email if email.isascii() else str(checked.ascii_email)


def stored_email(typed: str) -> str:
    """`clean_email` for looking up and sending. An older order may have one that it refuses."""
    try:
        return clean_email(typed)
    except ValueError:
        return visible(typed)


def clean_phone(typed: str, countries: Sequence[str] = ()) -> str:
    """The number in E.164. The national form will do if it fits just one of `countries`."""
    text = re.sub(r"^\(?00", "+", unicodedata.normalize("NFKC", visible(typed)))
    if not text:
        return ""
    readings = {
        phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
        for number in _read_phone(text, countries)
    }
    if len(readings) != 1:
        raise ValueError(
            _("Check the number, and enter it with its country code, such as +90 or +49.")
        )
    return readings.pop()


def _read_phone(text: str, countries: Sequence[str]) -> list[phonenumbers.PhoneNumber]:
    try:
        if "+" in text:
            return [*filter(phonenumbers.is_possible_number, [phonenumbers.parse(text)])]
        numbers = [
            phonenumbers.parse(text, country)
            for country in countries
            if country in SUPPORTED_REGIONS
        ]
    except phonenumbers.NumberParseException:
        return []
    if len(countries) == 1:
        return [*filter(phonenumbers.is_valid_number, numbers)]
    # Almost any digits are a landline somewhere.
    return [number for number in numbers if phonenumbers.number_type(number) in MOBILE]


def clean_postcode(typed: str, country: str) -> str:
    postcode = unicodedata.normalize("NFKC", visible(typed)).upper()
    required, pattern, example = _rules(country)
    if not postcode and "postal_code" in required and country not in POSTCODE_OPTIONAL:
        raise ValueError(_("Enter the postcode, such as %(example)s.") % {"example": example})
    if not (postcode and pattern):
        return postcode
    # People put the country first, as in D-04109, and are free with spaces and dashes.
    bare = re.sub(r"^[A-Z]{1,3}-", "", postcode)
    compact = re.sub(r"\W", "", bare)
    split = (compact[:at] + gap + compact[at:] for gap in "- " for at in range(1, len(compact)))
    for spelling in postcode, bare, compact, *split:
        if re.fullmatch(pattern, spelling, re.ASCII):
            return spelling
    raise ValueError(_("Postcodes in this country look like %(example)s.") % {"example": example})


def needs_region(country: str) -> bool:
    """Whether addresses there name a state or a province."""
    return "country_area" in _rules(country).required


class Rules(NamedTuple):
    required: Set[str] = frozenset()
    postcode_pattern: str = ""
    postcode_example: str = ""


@cache
def _rules(country: str) -> Rules:
    try:
        rules = i18naddress.get_validation_rules({"country_code": country})
    except ValueError:  # Settings take a few codes that no post office has, such as IC
        return Rules()
    return Rules(
        rules.required_fields,
        next((matcher.pattern for matcher in rules.postal_code_matchers), ""),
        next(iter(rules.postal_code_examples), ""),
    )
