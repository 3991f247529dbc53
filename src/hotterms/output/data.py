"""Findings as JSON objects and as frames."""

from dataclasses import asdict
from typing import Any

import polars as pl

from hotterms.model.findings import Copies, ExplanationData, RankingData, Row, Span, TimelineData
from hotterms.model.messages import Note

Findings = RankingData | TimelineData | ExplanationData

COLUMNS: dict[str, Any] = {
    "rank": pl.Int64,
    "term": pl.String,
    "score": pl.Float64,
    "count": pl.Int64,
    "history": pl.Int64,
    "expected": pl.Float64,
    "hot": pl.Boolean,
    "related": pl.List(pl.String),
    "examples": pl.List(pl.String),
}
_TIMELINE_COLUMNS: dict[str, Any] = {"start": pl.Datetime("us"), "end": pl.Datetime("us")}


def main_ranking(findings: Findings) -> RankingData:
    """The ranking whose settings and reading describe the findings: of a timeline, the last."""
    if isinstance(findings, TimelineData):
        return findings.rankings[-1]
    return findings.ranking if isinstance(findings, ExplanationData) else findings


def group_column(ranking: RankingData) -> str | None:
    """The column of groups: named as in the input, unless that name is one of ours."""
    by = ranking.reading.columns.get("by")
    if by is None:
        return None
    return "group" if by in (*COLUMNS, *_TIMELINE_COLUMNS, "new") else str(by)


def to_frame(findings: Findings) -> pl.DataFrame:
    """The rows of a ranking or a timeline, or the periods of an explanation."""
    if isinstance(findings, ExplanationData):
        return pl.DataFrame(_periods(findings))
    group = group_column(main_ranking(findings))
    schema = ({group: pl.String} if group else {}) | COLUMNS
    if isinstance(findings, TimelineData):
        schema = _TIMELINE_COLUMNS | schema | {"new": pl.Boolean}
    rows = _rows(findings)
    return pl.DataFrame({name: [row[name] for row in rows] for name in schema}, schema=schema)


def to_dict(findings: Findings) -> dict[str, Any]:
    ranking = main_ranking(findings)
    reading = ranking.reading
    shared = {
        "settings": asdict(ranking.settings) | {"tz": reading.zone},
        "columns": reading.columns,
        "rows_read": reading.rows,
        "rows_skipped": reading.skipped,
    }
    if isinstance(findings, TimelineData):
        return {
            "rows": [_iso(row) for row in _rows(findings)],
            "windows": [_span(each.window) | {"rows_merged": each.merged} for each in findings.rankings],
            **shared,
            "notes": _notes(findings.notes),
        }
    shared = {"window": _span(ranking.window), "history": _span(ranking.history), **shared}
    own = _explanation(findings) if isinstance(findings, ExplanationData) else {"rows": _rows(findings)}
    if isinstance(findings, ExplanationData):
        shared["history_span"] = shared.pop("history")
    return own | {
        **shared,
        "rows_merged": findings.merged,
        "copies": [_copies(group) for group in findings.copies],
        "notes": _notes(ranking.notes),
    }


def _rows(findings: RankingData | TimelineData) -> list[dict[str, Any]]:
    if isinstance(findings, RankingData):
        group = group_column(findings)
        return [({group: row.group} if group else {}) | _row(row) for row in findings.rows]
    return [
        ranking.window._asdict() | record | {"new": row.new}
        for ranking in findings.rankings
        for row, record in zip(ranking.rows, _rows(ranking), strict=True)
    ]


def _row(row: Row) -> dict[str, Any]:
    return {name: getattr(row, name) for name in COLUMNS}


def _explanation(explanation: ExplanationData) -> dict[str, Any]:
    row = explanation.row
    return _row(row) | {
        "rank": row.rank or None,
        "verdict": explanation.verdict,
        "reason": explanation.reason.text,
        "baseline": row.baseline,
        "baselines": explanation.baselines,
        "formula": explanation.formula,
        "tests": _notes(explanation.tests),
        "first_seen": explanation.first_seen and explanation.first_seen.isoformat(),
        "periods": [_iso(period) for period in _periods(explanation)],
    }


def _periods(explanation: ExplanationData) -> list[dict[str, Any]]:
    ranking, row = explanation.ranking, explanation.row
    return [
        period._asdict() | {"count": count, "expected": usual, "voices": voices}
        for period, count, usual, voices in zip(ranking.periods, row.counts, row.usual, ranking.voices, strict=True)
    ]


def _iso(record: dict[str, Any]) -> dict[str, Any]:
    return record | {name: record[name].isoformat() for name in _TIMELINE_COLUMNS}


def _span(span: Span) -> dict[str, Any]:
    return _iso(span._asdict())


def _copies(group: Copies) -> dict[str, Any]:
    return {"text": group.text, "rows": group.rows, "authors": group.authors, **_span(group.period)}


def _notes(notes: list[Note]) -> list[dict[str, str]]:
    return [{"kind": note.kind, "text": note.text} for note in notes]
