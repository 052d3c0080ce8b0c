"""Titles and names as search compares them: without case, accents or punctuation."""

import re
import unicodedata

# Letters that Unicode does not decompose into a plain letter and an accent.
PLAIN = {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe"}
# The accents of Latin, Greek and Cyrillic, and the vowel marks of Hebrew and Arabic.
MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670"
MARKS_AND_APOSTROPHES = re.compile(f"[{MARKS}\u00ad'\u2018\u2019\u02bc]")
MAX_WORD = 60
WORD = re.compile(rf"[^\W_]{{1,{MAX_WORD}}}")
SIGNS = {"++": "plusplus", "#": "sharp"}
SIGN = re.compile(r"(?<=[A-Za-z])(?:\+\+|#)")
BETWEEN_AUTHORS = re.compile(r"\s*[;|/]\s*|\s+(?:&|and|ve)\s+")


def words(text: str) -> list[str]:
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).casefold()
        for letter, plain in PLAIN.items():
            text = text.replace(letter, plain)
    text = MARKS_AND_APOSTROPHES.sub("", text.lower())
    if len(text) <= MAX_WORD and text.replace(" ", "").isalnum():  # as most names and titles are
        return text.split()
    return WORD.findall(text)


def fold(text: str) -> str:
    return " ".join(words(text))


def spell_signs(text: str) -> str:
    """So that C++ and C# are other words than C."""
    return SIGN.sub(lambda sign: SIGNS[sign[0]], text)


def split_authors(authors: str) -> list[str]:
    """A comma separates people only between full names: "Austen, Jane" is one person."""
    names = []
    for group in BETWEEN_AUTHORS.split(authors):
        parts = [part.strip() for part in group.split(",") if part.strip()]
        full_names = sum(" " in part and not part.endswith(".") for part in parts)
        if full_names >= 2 or len(parts) > 3:
            names.extend(parts)
        elif parts:
            names.append(", ".join(parts))
    return list(dict.fromkeys(names))
