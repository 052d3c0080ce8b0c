"""Tidying the text of a cell."""

import html
import re
import unicodedata
from html.parser import HTMLParser

INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u2060\ufeff]")
TAG = re.compile(r"</(?:p|div|span|b|i|em|strong|a|ul|ol|li|h\d)>|<(?:br|p)\s*/?>", re.I)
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
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def with_windows_signs(text: str) -> str:
    return WINDOWS_SIGNS.sub(
        lambda sign: sign[0].encode("latin-1").decode("cp1252", "ignore"), text
    )


def without_html(text: str) -> str:
    """Other shop systems keep descriptions as HTML. Text that only has a "<" is left alone."""
    if not TAG.search(text):
        return without_entities(text)
    parser = _TextOfHtml()
    parser.feed(text.replace("<![", "<!"))  # the parser fails on some of Word's marked sections
    parser.close()
    return "".join(parser.parts)


class _TextOfHtml(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.in_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.in_code = tag in self.CDATA_CONTENT_ELEMENTS
        self.parts.append(BREAKS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self.in_code = False
        if BREAKS.get(tag) == "\n\n":
            self.parts.append("\n\n")

    def handle_data(self, data: str) -> None:
        if not self.in_code:
            self.parts.append(data)
