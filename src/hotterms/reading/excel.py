"""Workbooks: xlsx and xls."""

import re
import zipfile
from contextlib import suppress

import fastexcel
import polars as pl

from hotterms.errors import Error
from hotterms.model.messages import Note
from hotterms.options import Options
from hotterms.reading import limits
from hotterms.reading.columns import choose_roles
from hotterms.reading.decoding import check_expansion
from hotterms.reading.layout import locate_table
from hotterms.reading.paths import File
from hotterms.reading.raw import Part, flag, in_chunks, listed, shown, unique_headers

_ROWS_OF_A_COVER = 10
"""A sheet with fewer rows, beside a longer one, only says who exported what and when."""


def open_workbook(file: File, options: Options) -> Part:
    try:
        _check_size(file)
        workbook = fastexcel.read_excel(file.path.read_bytes())
        names = workbook.sheet_names
        if options.sheet is not None:
            names = [_find(str(options.sheet), names, file)]
        sheets = [workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names]
        visible = [sheet for sheet in sheets if sheet.visible == "visible"] or sheets
        visible.sort(key=lambda sheet: -sheet.height)
        parts = {sheet.name: _part(file, sheet.to_polars(), options) for sheet in visible}
    except (fastexcel.FastExcelError, zipfile.BadZipFile):
        raise Error(
            f"{file.name} can't be read as a workbook: it is damaged, has a password, or is another kind of "
            "archive. Unpack it, or save it again as .xlsx or .csv."
        ) from None
    if len(parts) == 1:
        return parts[visible[0].name]

    tables = []
    for name, part in parts.items():
        with suppress(Error):
            choose_roles(part, options)
            tables.append(name)
    tables = [name for name in tables if parts[name].sample.height >= _ROWS_OF_A_COVER] or tables
    if len(tables) > 1:
        raise Error(f"{file.name} has tables on the sheets {listed(tables)}. Choose one with {flag('sheet')}.")
    name = (tables or list(parts))[0]
    part = parts[name]
    english = f"Of the sheets of {file.name}, only {shown(name)} was read."
    part.notes["sheet"] = Note("sheet", english, f"{file.name} 只读取了工作表 {shown(name)}。")
    part.name += f" (sheet {shown(name)})"
    return part


def _find(wanted: str, names: list[str], file: File) -> str:
    for position, name in enumerate(names, 1):
        if wanted.strip().lower() == name.strip().lower() or (wanted == str(position) and wanted not in names):
            return name
    raise Error(f"{file.name} has no sheet {shown(wanted)}. Its sheets are {listed(names)}.")


def _part(file: File, cells: pl.DataFrame, options: Options) -> Part:
    # Excel dates a bare time of day to its day zero, and escapes a carriage return.
    cells = cells.select(pl.all().str.strip_prefix("1899-12-31 ").str.replace_all("_x000D_", "", literal=True))
    grid = cells.head(limits.SAMPLE_ROWS).fill_null("").rows()
    header, first = locate_table(grid, options)
    cells.columns = unique_headers(grid[header] if grid and header is not None else [""] * cells.width, file.name)
    body = cells.slice(first)
    return Part(file.name, body.head(limits.SAMPLE_ROWS), lambda *_: in_chunks([body], first + 1))


def _check_size(file: File) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner would take all memory."""
    if not zipfile.is_zipfile(file.path):
        return
    with zipfile.ZipFile(file.path) as archive:
        check_expansion(file.name, file.path.stat().st_size, sum(each.file_size for each in archive.infolist()))
        for member in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            with archive.open(member) as sheet:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', sheet.read(4096))
            if corner:
                width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(corner[1])))
                if width * int(corner[2]) > limits.SHEET_CELLS:
                    raise Error(
                        f"A sheet of {file.name} reaches to {(corner[1] + corner[2]).decode()}, past "
                        f"{limits.SHEET_CELLS:,} cells. Delete what lies outside the table, or save as CSV."
                    )
