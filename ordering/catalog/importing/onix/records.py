"""An ONIX file's header and products, one at a time.

expat opens nothing by itself, and is given no handler that would: no DTD or entity is ever fetched.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from html.entities import html5
from typing import IO, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from ordering.catalog.importing.errors import BadFile
from ordering.catalog.importing.onix.tags import NAMES

MAX_RECORD_BYTES = 2 * 1024 * 1024
MAX_DEPTH = 64
MAX_NAMES = 5000  # of elements and attributes, which expat never forgets; ONIX has about 1,000
PIECE = 64 * 1024
XML = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*<[?!a-zA-Z]")
# XML forbids these, but they come with text that was pasted from a word processor.
CONTROLS = bytes.maketrans(controls := bytes({*range(32)} - {9, 10, 13}), b" " * len(controls))
BLOCKS = ("DescriptiveDetail", "CollateralDetail", "PublishingDetail")


def is_xml(start: bytes) -> bool:
    return bool(XML.match(start.replace(b"\0", b"")))


def read(file: IO[bytes], encoding: str) -> Iterator[tuple[int, Element]]:
    """Each record with its line. What ONIX 3 keeps in `BLOCKS` is right in the product, as in 2.1.

    `encoding` overrides the one that the file declares.
    """
    file.seek(0)
    parser, unfinished = _Parser(encoding), 0
    piece = file.read(PIECE)
    in_utf16 = b"\0" in piece[:4]
    while True:
        parser.feed(piece if in_utf16 else piece.translate(CONTROLS))
        unfinished = 0 if parser.records else unfinished + len(piece)
        if unfinished > MAX_RECORD_BYTES:
            parser.refuse(_("a record is larger than %(size)s MB"), size=MAX_RECORD_BYTES // 2**20)
        for line, record in parser.records:
            for block in [child for child in record if child.tag in BLOCKS]:
                record.extend(block)
            yield line, record
        parser.records.clear()
        if not piece:
            return
        piece = file.read(PIECE)


class _Parser:
    def __init__(self, encoding: str) -> None:
        self.records: list[tuple[int, Element]] = []
        self.depth = self.line = 0
        self.record_depth = -1  # until the root is known
        self.names: dict[str, str] = {}
        self.expat = expat.ParserCreate(_as_expat_calls(encoding), intern=self.names)
        self.expat.buffer_text = True
        self.expat.UseForeignDTD(True)  # so that 2.1's entities are skipped, even with no DOCTYPE
        self.expat.SkippedEntityHandler = self._entity
        self.expat.EntityDeclHandler = self.expat.AttlistDeclHandler = self._declaration
        self.expat.StartElementHandler = self._root
        self.expat.EndElementHandler = self._end
        self.tree = TreeBuilder()

    def feed(self, piece: bytes) -> None:
        try:
            self.expat.Parse(piece, not piece)
        except (LookupError, ValueError):
            self.refuse(_("its encoding is not known; save it as UTF-8"))
        except expat.ExpatError as error:
            if not piece:
                self.refuse(_("it ends too early; download it again"))
            self.refuse(
                _("%(fault)s in column %(column)s; if a letter is there, choose another encoding"),
                fault=expat.ErrorString(error.code),
                column=error.offset + 1,
            )
        if len(self.names) > MAX_NAMES:
            self.refuse(_("it has more than %(limit)s names of tags"), limit=intcomma(MAX_NAMES))

    def refuse(self, reason: str, **values: object) -> NoReturn:
        raise BadFile(
            _("This XML cannot be read as ONIX. At line %(line)s: %(reason)s."),
            line=self.expat.CurrentLineNumber,
            reason=reason % values,
        ) from None

    def _root(self, tag: str, attributes: dict[str, str]) -> None:
        if _name(tag) not in ("ONIXMessage", "Product"):
            raise BadFile(
                _("This is XML or HTML (“%(root)s”), not a table of books or ONIX."),
                root=tag[:40],
            )
        self.record_depth = int(_name(tag) == "ONIXMessage")
        self.expat.StartElementHandler = self._start
        self._start(tag, attributes)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.depth == self.record_depth:
            self.line, self.tree = self.expat.CurrentLineNumber, TreeBuilder()
            self.expat.CharacterDataHandler = self.tree.data
        elif self.depth == MAX_DEPTH:
            self.refuse(_("its tags are nested more than %(limit)s deep"), limit=MAX_DEPTH)
        self.depth += 1
        self.tree.start(_name(tag), attributes)

    def _end(self, tag: str) -> None:
        self.depth -= 1
        if self.depth > self.record_depth:
            self.tree.end(_name(tag))
        elif self.depth == self.record_depth:
            self.records.append((self.line, self.tree.end(_name(tag))))

    def _entity(self, name: str, is_parameter: bool) -> None:
        """HTML has all the entities of the DTD of ONIX 2.1."""
        self.tree.data(html5.get(f"{name};", f"&{name};"))

    def _declaration(self, *declared: object) -> None:
        self.refuse(_("it declares entities or attributes of its own"))


@lru_cache(maxsize=2000)
def _name(tag: str) -> str:
    bare = tag.rpartition(":")[2].lower()
    return NAMES.get(bare, bare)


def _as_expat_calls(encoding: str) -> str | None:
    return encoding.removesuffix("-sig").replace("-le", "le").replace("-be", "be") or None


def text(parent: Element | None, name: str) -> str:
    """That of the first child with this name."""
    return "" if parent is None else parent.findtext(name, "").strip()


def texts(parent: Element, name: str) -> set[str]:
    """The words in all children with this name."""
    return {word for child in parent.findall(name) for word in (child.text or "").upper().split()}


def coded(parent: Element, name: str, by: str, codes: tuple[str, ...]) -> list[Element]:
    """The children whose element `by` has one of these codes, in the order of the codes."""
    found = [child for child in parent.findall(name) if text(child, by) in codes]
    return sorted(found, key=lambda child: codes.index(text(child, by))) if found[1:] else found
