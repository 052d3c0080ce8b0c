"""How a file was read, and what importing it does. Stored as JSON for the admin's preview."""

from typing import NamedTuple

from django.utils.translation import gettext as _
from pydantic import BaseModel

EXAMPLES = 500  # of added books, changed ones and remarks; every rejected row is listed


class Options(BaseModel):
    """Whatever is left empty is worked out from the file."""

    columns: dict[int, str] = {}  # the field of a column, by position; "" leaves it out
    column_names: list[str] = []  # the header that those positions are of, if it may be another
    header: bool | None = None  # whether the file has a row of column names
    encoding: str = ""
    decimal_mark: str = ""
    sheet: str = ""
    update_stock: bool = False
    recount: bool = False  # every number of copies is fresh, even if it was seen before
    language: str = "en"  # of the report


class Column(NamedTuple):
    name: str
    field: str
    example: str


class Entry(NamedTuple):
    line: int
    row: int
    book: str
    detail: str

    @property
    def place(self) -> str:
        """A spreadsheet numbers rows otherwise than an editor once a cell has a line break."""
        if self.row == self.line:
            return str(self.line)
        return _("%(line)s (spreadsheet row %(row)s)") % self._asdict()


class Report(BaseModel):
    refusal: str = ""  # why nothing can be loaded
    format: str = ""
    sheets: tuple[str, ...] = ()
    decimal_mark: str = ""
    columns: list[Column] = []
    shape: str = ""  # the same for files with the same columns
    notes: list[str] = []
    added_count: int = 0
    changed_count: int = 0
    unchanged_count: int = 0
    recounted_count: int = 0  # unchanged books whose count is worth remembering
    linked_count: int = 0  # unchanged books with a link to a cover, or an old address
    remark_count: int = 0
    overtaken_count: int = 0  # books that someone added, counted or deleted after the preview
    added: list[Entry] = []
    changed: list[Entry] = []
    remarks: list[Entry] = []  # on rows that are loaded, but not just as they stand
    rejected: list[Entry] = []
