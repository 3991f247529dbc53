"""Workbooks: xlsx and xls."""

import io
import re
import zipfile
from contextlib import suppress

import fastexcel
import polars as pl

from hotterms.errors import Error
from hotterms.model.messages import Message, Note
from hotterms.options import Options
from hotterms.reading import limits
from hotterms.reading.columns import choose_roles
from hotterms.reading.decoding import check_expansion
from hotterms.reading.layout import locate_table
from hotterms.reading.non_tables import no_workbook
from hotterms.reading.paths import File
from hotterms.reading.raw import RawTable, in_chunks, unique_headers

_DAY_ZERO = r"^(?:1899-12-31|1904-01-01) (\d\d:)"
_ROWS_OF_A_COVER = 10
"""A sheet with fewer rows, beside a longer one, only says who exported what and when."""


def open_workbook(file: File, options: Options) -> RawTable:
    with file.open() as stream:
        content = stream.read()
    try:
        _check_size(file, io.BytesIO(content))
        workbook = fastexcel.read_excel(content)
        names = workbook.sheet_names
        if options.sheet is not None:
            names = [_find(str(options.sheet), names, file)]
        sheets = [workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names]
        visible = [sheet for sheet in sheets if sheet.visible == "visible"] or sheets
        visible.sort(key=lambda sheet: -sheet.height)
        tables = {sheet.name: _table(file, sheet.to_polars(), options) for sheet in visible}
    except (fastexcel.FastExcelError, zipfile.BadZipFile):
        raise no_workbook(file.name, content) from None
    if len(tables) == 1:
        return tables[visible[0].name]

    usable = []
    for name, table in tables.items():
        with suppress(Error):
            choose_roles(table, options)
            usable.append(name)
    usable = [name for name in usable if tables[name].sample.height >= _ROWS_OF_A_COVER] or usable
    if len(usable) > 1:
        raise Error("files.several_sheets", source=file.name, sheets=usable)
    name = (usable or list(tables))[0]
    table = tables[name]
    table.notes["sheet"] = Note("files.sheet", source=file.name, sheet=name)
    table.name = Message("files.on_sheet", source=file.name, sheet=name)
    return table


def _find(wanted: str, names: list[str], file: File) -> str:
    for position, name in enumerate(names, 1):
        if wanted.strip().lower() == name.strip().lower() or (wanted == str(position) and wanted not in names):
            return name
    raise Error("files.no_sheet", source=file.name, sheet=wanted, sheets=names)


def _table(file: File, cells: pl.DataFrame, options: Options) -> RawTable:
    # Excel dates a bare time of day to the day zero of its 1900 or 1904 system, and escapes a carriage return.
    cells = cells.select(pl.all().str.replace(_DAY_ZERO, "$1").str.replace_all("_x000D_", "", literal=True))
    grid = cells.head(limits.SAMPLE_ROWS).fill_null("").rows()
    header, first = locate_table(grid, options)
    cells.columns = unique_headers(grid[header] if grid and header is not None else [""] * cells.width, file.name)
    body = cells.slice(first)
    return RawTable(file.name, body.head(limits.SAMPLE_ROWS), lambda *_: in_chunks([body], first + 1))


def _check_size(file: File, content: io.BytesIO) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner would take all memory."""
    if not zipfile.is_zipfile(content):
        return
    with zipfile.ZipFile(content) as archive:
        check_expansion(file.name, file.size(), sum(each.file_size for each in archive.infolist()))
        for member in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            with archive.open(member) as sheet:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', sheet.read(4096))
            if corner:
                width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(corner[1])))
                if width * int(corner[2]) > limits.SHEET_CELLS:
                    raise Error(
                        "files.large_sheet",
                        source=file.name,
                        cell=(corner[1] + corner[2]).decode(),
                        limit=limits.SHEET_CELLS,
                    )
