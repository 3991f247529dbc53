"""A result as flat cells, and as an Excel workbook."""

import io
import unicodedata
from collections.abc import Iterator
from typing import Any

import polars as pl

from hotterms.errors import Error
from hotterms.output.views import Views

_SHEET_ROWS = 1_048_575
_WIDEST = 80
_NUMBER_FORMATS = {"score": "0.000", "expected": "#,##0.0", "confidence": "0.00", "count": "#,##0", "history": "#,##0"}


def to_cells(result: Views, between_examples: str) -> pl.DataFrame:
    """The rows, with each list as one text."""
    frame = result.to_polars()
    if "examples" in frame:
        examples = pl.col("examples").list.eval(pl.element().str.replace_all(r"\s+", " "))
        frame = frame.with_columns(examples.list.join(between_examples))
    return frame.with_columns(pl.col(pl.List(pl.String)).list.join(", "))


def to_xlsx(result: Views) -> bytes:
    """One sheet of rows, and one that says how they came about."""
    import xlsxwriter

    from hotterms.output.masking import masked

    result = masked(result, result.reading.files)
    cells = to_cells(result, between_examples="\n")
    if cells.height > _SHEET_ROWS:
        raise Error("output.sheet_too_long", limit=_SHEET_ROWS, rows=cells.height)
    facts = [(name, str(value)) for name, value in _facts(result.to_dict())]
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        _add_sheet(workbook, "rows", cells)
        _add_sheet(workbook, "about", pl.DataFrame(facts, schema=["name", "value"], orient="row"))
    return buffer.getvalue()


def _facts(record: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for name, value in record.items():
        if name in ("notes", "tests"):
            yield from ((name[:-1], note["text"]) for note in value)
        elif isinstance(value, dict):
            yield from ((f"{name} {inner}", each) for inner, each in _facts(value))
        elif isinstance(value, list):
            if value and isinstance(value[0], str):
                yield name, "\n".join(value)
        elif value is not None:
            yield name, value


def _add_sheet(workbook: Any, name: str, cells: pl.DataFrame) -> None:
    sheet = workbook.add_worksheet(name)
    heading = workbook.add_format({"bold": True, "bottom": 1, "bg_color": "#F2F2F2"})
    for at, column in enumerate(cells):
        # Each type has its own call: `write` would make formulas and links of text.
        if column.dtype == pl.String:
            write, style = sheet.write_string, {"num_format": "@", "text_wrap": True}
            width = max(
                (_width(line[:_WIDEST]) for cell in column.drop_nulls() for line in cell.split("\n")), default=0
            )
        elif column.dtype == pl.Datetime:
            write, style, width = sheet.write_datetime, {"num_format": "yyyy-mm-dd hh:mm"}, 16
        else:
            write = sheet.write_boolean if column.dtype == pl.Boolean else sheet.write_number
            style, width = {"num_format": _NUMBER_FORMATS.get(column.name, "General")}, 9
        form = workbook.add_format(style | {"valign": "top"})
        sheet.set_column(at, at, min(max(width, _width(column.name) + 2), _WIDEST) + 2)
        sheet.write_string(0, at, column.name, heading)
        for row, cell in enumerate(column, 1):
            if cell not in (None, ""):
                write(row, at, cell, form)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, cells.height, cells.width - 1)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
