"""The parts that results' JSON objects and frames are made of."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from typing import Any

import polars as pl

from hotterms.model.findings import Copies, RankingData, Reading, Span
from hotterms.model.messages import Note

Record = dict[str, Any]

COLUMNS: Record = {
    "rank": pl.Int64,
    "term": pl.String,
    "score": pl.Float64,
    "count": pl.Int64,
    "history": pl.Int64,
    "expected": pl.Float64,
    "hot": pl.Boolean,
    "related": pl.List(pl.String),
    "examples": pl.List(pl.String),
    "confidence": pl.Float64,
    "headline": pl.String,
    "example_ids": pl.List(pl.String),
    "previous": pl.Int64,
    "status": pl.String,
}
COOLED_COLUMNS: Record = {
    "term": pl.String,
    "previous": pl.Int64,
    "count": pl.Int64,
    "cooling": pl.Float64,
    "half_life": pl.Float64,
    "related": pl.List(pl.String),
    "headline": pl.String,
}
SPAN_COLUMNS: Record = {"start": pl.Datetime("us"), "end": pl.Datetime("us")}


def group_column(reading: Reading, columns: Iterable[str] = ()) -> str | None:
    """The column of groups: named as in the input, unless that name is one of ours."""
    by = reading.columns.get("by")
    if by is None:
        return None
    return "group" if by in (*columns, *COLUMNS, *SPAN_COLUMNS, "new") else str(by)


def group_cell(value: object, reading: Reading, columns: Iterable[str]) -> Record:
    """How a record of these columns begins: under `by`, with its group."""
    name = group_column(reading, columns)
    return {name: value} if name else {}


def row_schema(reading: Reading, columns: Record = COLUMNS) -> Record:
    return group_cell(pl.String, reading, columns) | columns


def row_record(row: Any, reading: Reading, columns: Record = COLUMNS) -> Record:
    """Of a row, or of any other finding that has a `group` and these columns."""
    return group_cell(row.group, reading, columns) | {name: getattr(row, name) for name in columns}


def frame(records: list[Record], schema: Record) -> pl.DataFrame:
    return pl.DataFrame({name: [record[name] for record in records] for name in schema}, schema=schema)


def provenance(ranking: RankingData) -> Record:
    """What was read, and with which settings it was ranked."""
    return source(ranking.reading, asdict(ranking.settings))


def source(reading: Reading, settings: Record) -> Record:
    return {
        "settings": settings | {"tz": reading.zone},
        "columns": reading.columns,
        "rows_read": reading.rows,
        "rows_skipped": reading.skipped,
    }


def changes(ranking: RankingData) -> Record:
    """What refers to the window before; and under `by`, the groups that have nothing to list."""
    listed = {row.group for row in ranking.rows}
    quiet = {"quiet_groups": [group for group in ranking.groups if group not in listed]} if ranking.groups else {}
    return {
        "previous_window": ranking.before and span(ranking.before),
        "cooled": [row_record(each, ranking.reading, COOLED_COLUMNS) for each in ranking.cooled],
        **quiet,
    }


def with_iso_times(record: Record) -> Record:
    return {name: value.isoformat() if isinstance(value, datetime) else value for name, value in record.items()}


def span(span: Span) -> Record:
    return with_iso_times(span._asdict())


def copies(groups: Iterable[Copies]) -> list[Record]:
    return [{"text": each.text, "rows": each.rows, "authors": each.authors, **span(each.period)} for each in groups]


def notes(notes: Iterable[Note]) -> list[Record]:
    return [{"kind": note.kind, "text": note.text} for note in notes]
