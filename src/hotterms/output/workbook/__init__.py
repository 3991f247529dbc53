"""A result as an Excel workbook: its rows, how they came about, its other tables, and charts that Excel can edit."""

import io
from collections.abc import Iterator
from typing import Any

import polars as pl
import xlsxwriter

from hotterms.errors import Error
from hotterms.model.messages import Message, catalogue
from hotterms.output import data
from hotterms.output.masking import masked
from hotterms.output.report.phrases import Phrases, phrases_for
from hotterms.output.views import Views
from hotterms.output.workbook import writing
from hotterms.output.workbook.contents import CONTENTS

_SHEET_ROWS = 1_048_575
_CODES = {"status", "side", "baseline", "verdict"}
"""The columns and facts whose values are our own words."""


def to_xlsx(result: Views, *, lang: str | None = None) -> bytes:
    """Without `lang`, it is in the language of the terms."""
    say = phrases_for(result, lang)
    result = masked(result, result.reading.files)
    rows = result.to_polars()
    if rows.height > _SHEET_ROWS:
        raise Error("output.sheet_too_long", limit=_SHEET_ROWS, rows=rows.height)
    others, charts = CONTENTS[result.kind](result, say)
    about = pl.DataFrame(list(_about(result, say)), schema=["name", "value"], orient="row")
    group = data.group_column(result.reading)
    own = {group} if group == result.reading.columns.get("by") else set()
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        for name, table in ({"rows": rows, "about": about} | others).items():
            headings = [each if each in own else _word(say, each, "column") for each in table.columns]
            codes = {each: _values(table[each], say) for each in _CODES.intersection(table.columns) - own}
            writing.add_table(book, _word(say, name, "sheet"), table.with_columns(**codes), headings)
        if charts := [chart for chart in charts if chart.categories]:
            writing.add_charts(book, _word(say, "charts", "sheet"), _word(say, "chart_data", "sheet"), charts)
    return buffer.getvalue()


def _word(say: Phrases, name: str, *roles: str) -> str:
    """The word for a name in the first of these roles that has one. A name without any stays."""
    key = next((key for role in roles if (key := f"{role}_{name.replace(' ', '_')}") in catalogue("workbook")), None)
    return say.note(Message(f"workbook.{key}")) if key else name


def _values(codes: pl.Series, say: Phrases) -> pl.Series:
    return codes.replace({code: _word(say, code, "value") for code in codes.drop_nulls().unique()})


def _about(result: Views, say: Phrases) -> Iterator[tuple[str, str]]:
    """What the JSON object says besides its tables, and the notes."""
    for name, value in (result.to_dict() | {"notes": None}).items():
        if name in ("notes", "tests"):
            yield from ((_word(say, name[:-1], "column"), say.note(note)) for note in getattr(result, name))
        elif isinstance(message := getattr(result, name, None), Message):
            yield _word(say, name, "column"), say.note(message)
        elif isinstance(value, dict):
            roles = () if name == "origins" else ("fact", "column")  # Those are by term.
            for inner, text in _facts(value, say, *roles):
                yield say.note(Message("workbook.within", outer=_word(say, name, "fact", "column"), inner=inner)), text
        else:
            yield from _facts({name: value}, say, "column")


def _facts(record: dict[str, Any], say: Phrases, *roles: str) -> Iterator[tuple[str, str]]:
    for name, value in record.items():
        if isinstance(value, list):
            value = "\n".join(each for each in value if isinstance(each, str)) or None
        elif isinstance(value, bool) or name in _CODES:
            value = value if value is None else _word(say, str(value), "value")
        if value is not None:
            yield _word(say, name, *roles), str(value)
