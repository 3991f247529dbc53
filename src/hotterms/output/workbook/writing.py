"""Puts tables and charts on sheets."""

from collections.abc import Mapping, Sequence
from datetime import time
from typing import Any, Literal, NamedTuple

import polars as pl

from hotterms.output.cells import flat
from hotterms.output.report.quotes import is_wide

_WIDEST = 80
_NUMBER_FORMATS = {"score": "0.000", "expected": "#,##0.0", "confidence": "0.00", "share": "0.00%"}
_NUMBER_FORMATS |= {"cooling": "0.000", "half_life": "0.0", "story": "0", "other_share": "0.00%"}
_HEADING = {"bold": True, "bottom": 1, "bg_color": "#F2F2F2"}
_COLOURS = ("#C8381A", "#2C6A9B", "#2E9467", "#D19A12", "#9562C4", "#1FA6B5", "#D668A2", "#6D675F")
_CHART_WIDTH, _CHART_HEIGHT, _ROW_HEIGHT = 860, 360, 20
"""In pixels."""


class Chart(NamedTuple):
    title: str
    type: Literal["bar", "column", "line"]
    categories: Sequence[str]
    series: Mapping[str, Sequence[float]]
    number_format: str = "General"


def add_table(book: Any, name: str, table: pl.DataFrame, headings: list[str]) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format(_HEADING)
    for at, (heading, column) in enumerate(zip(headings, flat(table, between_examples="\n"), strict=True)):
        # Each type has its own call: `write` would make formulas and links of text.
        if column.dtype == pl.String:
            write, style = sheet.write_string, {"num_format": "@", "text_wrap": True}
            width = max(
                (_width(line[:_WIDEST]) for cell in column.drop_nulls() for line in cell.split("\n")), default=0
            )
        elif column.dtype == pl.Datetime:
            shape = "yyyy-mm-dd" if (column.dt.time() == time.min).all() else "yyyy-mm-dd hh:mm"
            write, style, width = sheet.write_datetime, {"num_format": shape}, len(shape)
        else:
            write = sheet.write_boolean if column.dtype == pl.Boolean else sheet.write_number
            usual = "#,##0" if column.dtype.is_integer() else "General"
            style, width = {"num_format": _NUMBER_FORMATS.get(column.name, usual)}, 9
        form = book.add_format(style | {"valign": "top"})
        sheet.set_column(at, at, min(max(width, _width(heading) + 2), _WIDEST) + 2)
        sheet.write_string(0, at, heading, bold)
        for row, cell in enumerate(column, 1):
            if cell not in (None, ""):
                write(row, at, cell, form)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, table.height, table.width - 1)


def add_charts(book: Any, name: str, data_name: str, charts: list[Chart]) -> None:
    """One below the other. Their titles, names and figures are cells of a second sheet, so text stays text."""
    sheet, cells, bold = book.add_worksheet(name), book.add_worksheet(data_name), book.add_format(_HEADING)
    sheet.hide_gridlines(2)
    sheet.fit_to_pages(1, 0)
    cells.set_column(0, 0, 36)
    cells.set_column(1, max(len(chart.series) for chart in charts), 14)
    top = place = 0
    for chart in charts:
        first, last = top + 1, top + len(chart.categories)
        for row, text in enumerate([chart.title, *chart.categories], top):
            cells.write_string(row, 0, text, bold if row == top else None)
        drawn, form = _frame(book, chart), book.add_format({"num_format": chart.number_format})
        drawn.set_title({"name": [data_name, top, 0], "name_font": {"size": 13}})
        for column, (label, values) in enumerate(chart.series.items(), 1):
            cells.write_string(top, column, label, bold)
            cells.write_column(first, column, values, form)
            colour = {"color": _COLOURS[(column - 1) % len(_COLOURS)]}
            look = {"line": colour | {"width": 2}} if chart.type == "line" else {"fill": colour, "gap": 60}
            ranges = {"categories": [data_name, first, 0, last, 0], "values": [data_name, first, column, last, column]}
            drawn.add_series({"name": [data_name, top, column]} | ranges | look)
        height = 120 + 28 * len(chart.categories) if chart.type == "bar" else _CHART_HEIGHT
        drawn.set_size({"width": _CHART_WIDTH, "height": height})
        sheet.insert_chart(place, 0, drawn, {"x_offset": 12, "y_offset": 12, "description": chart.title})
        top, place = last + 2, place + height // _ROW_HEIGHT + 2


def _frame(book: Any, chart: Chart) -> Any:
    drawn = book.add_chart({"type": chart.type})
    values = {"num_format": chart.number_format, "major_gridlines": {"visible": True, "line": {"color": "#E6E2DA"}}}
    if chart.type == "bar":
        drawn.set_x_axis(values)
        drawn.set_y_axis({"reverse": True, "interval_unit": 1})
    else:
        drawn.set_y_axis(values)
    drawn.set_legend({"position": "bottom"})
    return drawn


def _width(text: str) -> int:
    return sum(1 + is_wide(character) for character in text)
