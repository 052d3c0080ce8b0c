"""A product's subjects, as categories that a buyer can read.

A code of Thema, BIC or BISAC gives a broad category, and a heading in the file a narrower one.
"""

import re
import string
from xml.etree.ElementTree import Element

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from ordering.catalog.categories import MAX_PATH, STEP
from ordering.catalog.importing.onix.records import text

MOST = 3  # categories for a book
# List 27. The others are keywords, qualifiers such as a place, and libraries' classifications.
THEMA, BIC, BISAC = "93", "12", "10"
NATIONAL = ("26", "29", "32", "53", "92")
SENDERS_OWN = ("23", "24", "04")
SCHEMES = (BISAC, THEMA, BIC, *NATIONAL, *SENDERS_OWN)
# How the codes of each category begin: in Thema, in BIC, and in BISAC. The longest match counts.
CATEGORIES = (
    (_("Fiction"), "F", "F", "FIC"),
    (_("Fiction > Crime and thrillers"), "FF FH", "FF FH", "FIC022 FIC030 FIC031 FIC050"),
    (_("Fiction > Fantasy"), "FM", "FM", "FIC009"),
    (_("Fiction > Historical fiction"), "FV", "FV", "FIC014"),
    (_("Fiction > Horror"), "FK", "FK", "FIC015"),
    (_("Fiction > Romance"), "FR", "FR", "FIC027"),
    (_("Fiction > Science fiction"), "FL", "FL", "FIC028"),
    (_("Comics"), "X", "FX", "CGN"),
    (_("Poetry and drama"), "DC DD", "DC DD", "POE DRA"),
    (_("Essays and criticism"), "D", "D", "LCO LIT"),
    (_("Biography and true stories"), "DNB DNC DNX", "B", "BIO TRU"),
    (_("Children and young adults"), "Y", "Y", "JUV JNF YAF YAN"),
    (_("Education"), "JN YP", "JN YQ", "EDU STU"),
    (_("Languages"), "C", "C E", "FOR LAN"),
    (_("Reference books"), "G", "G", "REF"),
    (_("Art and design"), "A", "A", "ART ARC DES PHO"),
    (_("Music, film and theatre"), "AT AV", "AN AP AS AV", "MUS PER"),
    (pgettext_lazy("category of books", "History"), "N", "HB HD", "HIS"),
    (_("Philosophy"), "QD", "HP", "PHI"),
    (_("Religion"), "QR", "HR", "REL BIB"),
    (_("Society and politics"), "J", "J", "SOC POL"),
    (_("Psychology"), "JM", "JM", "PSY"),
    (_("Business and economics"), "K", "K", "BUS"),
    (_("Law"), "L", "L", "LAW"),
    (_("Medicine"), "M", "M", "MED"),
    (_("Science and nature"), "P R WN", "P R WN", "SCI MAT NAT PET"),
    (_("Technology"), "T WG", "T WG", "TEC TRA"),
    (_("Computing"), "U", "U", "COM"),
    (_("Health and self-help"), "V", "V", "HEA FAM SEL OCC"),
    (_("Cookery"), "WB", "WB", "CKB"),
    (_("Home and hobbies"), "W", "W", "ANT CRA GAM GAR HOM"),
    (_("Humour"), "WH", "WH", "HUM"),
    (_("Sport"), "S", "WS", "SPO"),
    (_("Travel"), "WT", "WT", "TRV"),
)
BY_CODE = {
    (scheme, start): category
    for category, *codes in CATEGORIES
    for scheme, starts in zip((THEMA, BIC, BISAC), codes, strict=True)
    for start in starts.split()
}


def categories(product: Element) -> str:
    """All come from one scheme, since a second would say the same in other words."""
    others = sorted(product.findall("Subject"), key=lambda s: s.find("MainSubject") is None)
    subjects = [
        (BISAC, text(product, "BASICMainSubject"), ""),
        (BIC, text(product, "BICMainSubject"), ""),
    ] + [
        (text(s, "SubjectSchemeIdentifier"), text(s, "SubjectCode"), text(s, "SubjectHeadingText"))
        for s in [*product.findall("MainSubject"), *others]
    ]
    found: dict[tuple[int, bool, int], list[str]] = {}
    for scheme, code, words in subjects:
        if scheme in SCHEMES and (code or words):
            heading = _heading(words, scheme) if words != code else ""
            broad = _category(code.upper(), scheme)
            if heading and broad and scheme != BISAC:  # only BISAC's headings name their parents
                heading = _below(broad.partition(STEP)[0], heading)
            if category := heading or broad:
                rank = (scheme in SENDERS_OWN, not heading, SCHEMES.index(scheme))
                found.setdefault(rank, []).append(category)
    return "; ".join([*dict.fromkeys(found[min(found)])][:MOST]) if found else ""


def _heading(words: str, scheme: str) -> str:
    """Makes "Fiction > Mystery" of "FICTION / Mystery / General"."""
    if len(words) > MAX_PATH // 2 or not any(map(str.isalpha, words)):
        return ""
    # In the headings of Thema and BIC, a slash means "or".
    between = ">" if scheme in (THEMA, BIC) else "/" if scheme == BISAC else " / |--|>"
    steps = [step.strip() for step in re.split(between, words.replace(";", ","))]
    return STEP.join(
        string.capwords(step) if step.isupper() and len(step) > 2 else step
        for step in steps[:4]
        if step and step.lower() != "general"
    )


def _below(parent: str, heading: str) -> str:
    repeats = heading.partition(STEP)[0].casefold() == parent.casefold()
    return heading if repeats else parent + STEP + heading


def _category(code: str, scheme: str) -> str:
    starts = ((scheme, code[:length]) for length in (6, 3, 2, 1))
    return next((str(BY_CODE[start]) for start in starts if start in BY_CODE), "")
