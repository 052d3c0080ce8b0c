"""Tidying the text of a cell."""

import html
import re
import unicodedata

INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u2060\ufeff]")
TAG = re.compile(r"</(?:p|div|span|b|i|em|strong|a|ul|ol|li|h\d)>|<(?:br|p)\s*/?>", re.I)
# Not `html.parser`, which takes minutes over one cell of tags that are never closed.
MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?P<code>script|style)\b.*?(?:</(?P=code)>|\Z)|<[!?][^<>]*+>"
    r"""|<(?P<end>/)?(?P<tag>[a-z][^\s/<>]*+)(?>(?:="[^"<]*"|[^<>])*)>""",
    re.I | re.S,
)
ENTITY = re.compile(r"&(?:\w{2,8}|#\w{1,7});")
# Windows-1252's quotes and dashes, in text that was taken for ISO 8859-1.
WINDOWS_SIGNS = re.compile("[\x80-\x9f]")
BREAKS = {"br": "\n", "li": "\n", "tr": "\n", "td": " "} | dict.fromkeys(
    ("p", "div", "ul", "ol", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"), "\n\n"
)


def one_line(text: str) -> str:
    if text.isprintable() and "  " not in text:  # nearly every cell
        return unicodedata.normalize("NFC", text.strip())
    return unicodedata.normalize("NFC", " ".join(INVISIBLE.sub("", text).split()))


def short(text: str) -> str:
    text = one_line(text[:200]).encode(errors="replace").decode()
    return text if len(text) <= 80 else text[:79] + "…"


def paragraphs(text: str) -> str:
    lines = "\n".join(map(one_line, text.splitlines())).strip()
    return re.sub(r"\n{3,}", "\n\n", lines) if "\n" in lines else lines


def without_entities(text: str) -> str:
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def with_windows_signs(text: str) -> str:
    return WINDOWS_SIGNS.sub(
        lambda sign: sign[0].encode("latin-1").decode("cp1252", "ignore"), text
    )


def without_html(text: str) -> str:
    """Other shop systems keep descriptions as HTML. Text that only has a "<" is left alone."""
    if "<" not in text or not TAG.search(text):
        return without_entities(text)
    return without_entities(MARKUP.sub(_break_for, text))


def _break_for(markup: re.Match[str]) -> str:
    found = BREAKS.get((markup["tag"] or "").lower(), "")
    return "" if markup["end"] and found != "\n\n" else found
