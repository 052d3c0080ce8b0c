"""Any file that can be imported, as a table of text."""

import io
from typing import IO

from django.utils.translation import gettext as _

from ordering.catalog.importing.errors import BadFile
from ordering.catalog.importing.files import delimited, tables, workbooks
from ordering.catalog.importing.onix import table as onix
from ordering.catalog.importing.onix.records import is_xml
from ordering.catalog.importing.report import Options


def open_table(file: IO[bytes], options: Options) -> tables.Table:
    """Close the table's `file` when done with it."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    start = file.read(4096)
    if is_xml(start):
        tables.check_size(size, onix.MAX_BYTES)
        return onix.read(file, options)
    tables.check_size(size)
    if start.startswith(workbooks.SIGNATURES):
        table = workbooks.read(file, options)
    else:
        table = delimited.read(file, options)
    if not table.header.cells:
        raise BadFile(_("The file is empty."))
    tables.check_width(len(table.header.cells))
    return table
