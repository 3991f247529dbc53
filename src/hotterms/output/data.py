"""The parts that results' JSON objects and frames are made of."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import polars as pl

from hotterms.model.findings import Copies, RankingData, Reading, Row, Span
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
}
SPAN_COLUMNS: Record = {"start": pl.Datetime("us"), "end": pl.Datetime("us")}


def group_column(reading: Reading) -> str | None:
    """The column of groups: named as in the input, unless that name is one of ours."""
    by = reading.columns.get("by")
    if by is None:
        return None
    return "group" if by in (*COLUMNS, *SPAN_COLUMNS, "new") else str(by)


def row_schema(reading: Reading) -> Record:
    group = group_column(reading)
    return ({group: pl.String} if group else {}) | COLUMNS


def row_record(row: Row, reading: Reading) -> Record:
    group = group_column(reading)
    return ({group: row.group} if group else {}) | {name: getattr(row, name) for name in COLUMNS}


def frame(records: list[Record], schema: Record) -> pl.DataFrame:
    return pl.DataFrame({name: [record[name] for record in records] for name in schema}, schema=schema)


def provenance(ranking: RankingData) -> Record:
    """What was read, and with which settings it was ranked."""
    reading = ranking.reading
    return {
        "settings": asdict(ranking.settings) | {"tz": reading.zone},
        "columns": reading.columns,
        "rows_read": reading.rows,
        "rows_skipped": reading.skipped,
    }


def with_iso_times(record: Record) -> Record:
    return record | {name: record[name].isoformat() for name in SPAN_COLUMNS}


def span(span: Span) -> Record:
    return with_iso_times(span._asdict())


def copies(groups: Iterable[Copies]) -> list[Record]:
    return [{"text": each.text, "rows": each.rows, "authors": each.authors, **span(each.period)} for each in groups]


def notes(notes: Iterable[Note]) -> list[Record]:
    return [{"kind": note.kind, "text": note.text} for note in notes]
