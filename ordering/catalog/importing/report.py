"""How a file was read, and what importing it does. Stored as JSON for the admin's preview."""

from typing import NamedTuple

from pydantic import BaseModel

EXAMPLES = 500  # of added books and of changed ones; every rejected row is listed


class Options(BaseModel):
    """Whatever is left empty is worked out from the file."""

    columns: dict[int, str] = {}  # the field of a column, by position; "" leaves it out
    encoding: str = ""
    decimal_mark: str = ""
    sheet: str = ""
    update_stock: bool = False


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
        return str(self.line) + (f" (spreadsheet row {self.row})" if self.row != self.line else "")


class Report(BaseModel):
    refusal: str = ""  # why nothing can be loaded
    format: str = ""
    sheets: tuple[str, ...] = ()
    decimal_mark: str = ""
    columns: list[Column] = []
    notes: list[str] = []
    added_count: int = 0
    changed_count: int = 0
    unchanged_count: int = 0
    added: list[Entry] = []
    changed: list[Entry] = []
    rejected: list[Entry] = []
