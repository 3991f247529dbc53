"""What the workbook of each kind of result holds besides its rows: further tables, and charts."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import polars as pl

from hotterms.model.findings import Group, RankingData, Row
from hotterms.output import labels
from hotterms.output.report import outline
from hotterms.output.report.phrases import Phrases
from hotterms.output.workbook.writing import Chart

Contents = tuple[dict[str, pl.DataFrame], list[Chart]]

_MOST_BARS, _MOST_LINES, _MOST_GROUPS = 20, 5, 12


def _ranking(ranking: Any, say: Phrases) -> Contents:
    groups = [(group, rows) for group, rows in outline.groups(ranking) if rows][:_MOST_GROUPS]
    return {}, [chart for group, rows in groups for chart in _list_charts(ranking, group, rows, say)]


def _list_charts(ranking: RankingData, group: Group, rows: list[Row], say: Phrases) -> Iterator[Chart]:
    rows, whose = rows[:_MOST_BARS], _title(say.span(ranking.window), group, say)
    figures = {say(name): _rounded([getattr(row, name) for row in rows]) for name in ("count", "expected")}
    yield Chart(f"{say('ranking')} · {whose}", "bar", [row.term for row in rows], figures)
    trends = {row.term: labels.trend(row, ranking) for row in rows[:_MOST_LINES]}
    first, _, _, scaled = trends[rows[0].term]
    lines = {term: _rounded(trend.counts) for term, trend in trends.items()}
    title = " · ".join([say("trend"), whose, *[say("scaled")] * scaled])
    yield Chart(title, "line", _starts(ranking.periods[first:], say), lines)


def _timeline(timeline: Any, say: Phrases) -> Contents:
    windows = _starts([each.window for each in timeline.rankings], say)
    hot = [sum(row.hot for row in each.rows) for each in timeline.rankings]
    return {}, [Chart(say("overview"), "column", windows, {say("hot_stories"): hot})]


def _explanation(explanation: Any, say: Phrases) -> Contents:
    first, counts, usual, scaled = labels.trend(explanation.row, explanation.ranking)
    title = " · ".join([explanation.row.term, *[say("scaled")] * scaled])
    lines = {say("count"): _rounded(counts), say("expected"): _rounded(usual)}
    return {}, [Chart(title, "line", _starts(explanation.ranking.periods[first:], say), lines)]


def _title(title: str, group: Group, say: Phrases) -> str:
    return title if group is None else f"{title} · {group or say('blank')}"


def _starts(spans: Sequence[Any], say: Phrases) -> list[str]:
    """An axis has no room for both ends of a week."""
    return [name.partition(say("to"))[0] for name in say.spans(spans)]


def _rounded(values: Sequence[float]) -> list[float]:
    return [round(value, 2) for value in values]


CONTENTS: dict[str, Callable[[Any, Phrases], Contents]] = {
    "ranking": _ranking,
    "timeline": _timeline,
    "explanation": _explanation,
}
"""By the result's `kind`."""
