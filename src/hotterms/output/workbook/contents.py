"""What the workbook of each kind of result holds besides its rows: further tables, and charts."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import polars as pl

from hotterms.model.findings import Course, Group, RankingData, Row, Span
from hotterms.output import data, labels
from hotterms.output.report import outline
from hotterms.output.report.phrases import Phrases
from hotterms.output.workbook.writing import Chart

Contents = tuple[dict[str, pl.DataFrame], list[Chart]]

_MOST_BARS, _MOST_LINES, _MOST_GROUPS = 20, 5, 12


def _ranking(ranking: Any, say: Phrases) -> Contents:
    groups = [(group, rows) for group, rows in outline.groups(ranking) if rows][:_MOST_GROUPS]
    charts = [chart for group, rows in groups for chart in _list_charts(ranking, group, rows, say)]
    falls = _bars(f"{say('cooled')} · {say.span(ranking.window)}", outline.falls(ranking), ("previous", "count"), say)
    return {"cooled": _cooled(ranking)}, [*charts, falls]


def _cooled(ranking: RankingData) -> pl.DataFrame:
    records = [data.row_record(each, ranking.reading, data.COOLED_COLUMNS) for each in ranking.cooled]
    return data.frame(records, data.row_schema(ranking.reading, data.COOLED_COLUMNS))


def _list_charts(ranking: RankingData, group: Group, rows: list[Row], say: Phrases) -> Iterator[Chart]:
    whose = _title(say.span(ranking.window), group, say)
    yield _bars(f"{say('ranking')} · {whose}", rows, ("count", "expected"), say)
    trends = {row.term: labels.trend(row, ranking) for row in rows[:_MOST_LINES]}
    first, _, _, scaled = trends[rows[0].term]
    lines = {term: _rounded(trend.counts) for term, trend in trends.items()}
    title = " · ".join([say("trend"), whose, *[say("scaled")] * scaled])
    yield Chart(title, "line", _starts(ranking.periods[first:], say), lines)


def _timeline(timeline: Any, say: Phrases) -> Contents:
    windows = _starts([each.window for each in timeline.rankings], say)
    hot = [sum(row.hot for row in each.rows) for each in timeline.rankings]
    stories = sorted(timeline.hot_stories, key=lambda story: -story.total)
    whole = say.span(timeline.page_values()["whole"])
    charts = [
        _bars(f"{say('stories')} · {whole}", stories, ("total",), say),
        Chart(f"{say('overview')} · {whole}", "column", windows, {say("hot_stories"): hot}),
    ]
    cooled = [_cooled(each).select(pl.lit(each.window.start).alias("start"), pl.all()) for each in timeline.rankings]
    return ({} if timeline.by_story else {"stories": timeline.stories()}) | {"cooled": pl.concat(cooled)}, charts


def _explanation(explanation: Any, say: Phrases) -> Contents:
    charts = []
    for each in explanation.groups[:_MOST_GROUPS] or [explanation]:
        first, counts, usual, scaled = labels.trend(each.row, each.ranking)
        title = " · ".join([_title(each.row.term, each.row.group, say), *[say("scaled")] * scaled])
        lines = {say("count"): _rounded(counts), say("expected"): _rounded(usual)}
        charts.append(Chart(title, "line", _starts(each.ranking.periods[first:], say), lines))
    groups = [
        data.row_record(each.row, explanation.reading, dict.fromkeys(("count", "expected", "hot")))
        | {"reason": say.note(each.reason)}
        for each in explanation.groups
    ]
    return {"summary": pl.DataFrame(groups)} if groups else {}, charts


def _bars(title: str, stories: Sequence[Any], fields: Sequence[str], say: Phrases) -> Chart:
    """These fields of the first stories. Where they are of several groups, each is named with its own."""
    stories = stories[:_MOST_BARS]
    is_mixed = len({each.group for each in stories}) > 1
    names = [_title(each.term, each.group if is_mixed else None, say) for each in stories]
    return Chart(
        title, "bar", names, {say(name): _rounded([getattr(each, name) for each in stories]) for name in fields}
    )


def _track(track: Any, say: Phrases) -> Contents:
    """Counts and shares: of all the terms together or, under `by`, of each term by group."""
    lines: dict[str, dict[str, Course]] = {}
    for each in track.courses:
        title, name = (say("track"), each.term) if each.group is None else (each.term, each.group or say("blank"))
        lines.setdefault(title, {})[name] = each
    windows, charts = _starts(track.windows, say), []
    for title, courses in lines.items():
        largest = sorted(courses.items(), key=lambda line: -line[1].total)[:_MOST_BARS]
        counts, shares = {name: each.counts for name, each in largest}, {name: each.shares for name, each in largest}
        charts.append(Chart(f"{title} · {say('count')}", "line", windows, counts))
        charts.append(Chart(f"{title} · {say('share')}", "line", windows, shares, "0.00%"))
    return {"summary": track.summary}, charts


def _comparison(comparison: Any, say: Phrases) -> Contents:
    charts = []
    for segment in comparison.segments[: 2 * _MOST_GROUPS]:
        rows, side = segment.rows[:_MOST_BARS], say.note(comparison.side_name(segment.side))
        shares = {
            side: [row.count / segment.voices for row in rows],
            say("other_side"): [row.history / segment.other_voices for row in rows],
        }
        title = _title(say("more_in", side=side), segment.group, say)
        charts.append(Chart(title, "bar", [row.term for row in rows], shares, "0.0%"))
    return {}, charts


def _board(board: Any, say: Phrases) -> Contents:
    rows, title = board.rows[:_MOST_BARS], f"{say('standings')} · {labels.moment(board.window.end)}"
    return {}, [Chart(title, "bar", [row.label for row in rows], {say("heat"): [row.heat for row in rows]})]


def _title(title: str, group: Group, say: Phrases) -> str:
    return title if group is None else f"{title} · {group or say('blank')}"


def _starts(spans: Sequence[Span], say: Phrases) -> list[str]:
    """An axis has no room for both ends of a week."""
    return [name.partition(say("to"))[0] for name in say.spans(spans)]


def _rounded(values: Sequence[float]) -> list[float]:
    return [round(value, 2) for value in values]


CONTENTS: dict[str, Callable[[Any, Phrases], Contents]] = {
    "ranking": _ranking,
    "timeline": _timeline,
    "explanation": _explanation,
    "track": _track,
    "comparison": _comparison,
    "standings": _board,
}
"""By the result's `kind`."""
