"""Writing CSV that a spreadsheet shows as text, and reading such cells back."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

# Apostrophes count too, so that a text which itself starts with '= survives the round trip.
FORMULA = re.compile(r"[\s']*[=+\-@]|'*[\t\r]")
CHUNK = 64 * 1024


def protect(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def unprotect(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The file in chunks. Pass amounts as numbers: a string that starts with "-" is protected."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(header)
    for row in rows:
        writer.writerow([protect(cell) if isinstance(cell, str) else cell for cell in row])
        if buffer.tell() > CHUNK:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()
