from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import polars as pl

from hotterms.model.findings import Copies, Reading, Row, Span, TimelineData
from hotterms.model.messages import Message
from hotterms.output import data, labels
from hotterms.results.base import Result
from hotterms.results.ranking import Ranking

if TYPE_CHECKING:
    from hotterms.output.screen import Screen

_BEFORE_NEW = list(data.COLUMNS)[: list(data.COLUMNS).index("confidence")]
"""A column keeps its place from one release to the next, so `new` stands among a ranking's."""
_COLUMNS = {name: data.COLUMNS[name] for name in _BEFORE_NEW} | {"new": pl.Boolean} | data.COLUMNS | {"story": pl.Int64}
_STORY_COLUMNS: data.Record = {
    "story": pl.Int64,
    "term": pl.String,
    **dict.fromkeys(("began", "peak", "ended"), pl.Datetime("us")),
    "peak_count": pl.Int64,
    "total": pl.Int64,
    "related": pl.List(pl.String),
    "headline": pl.String,
}


class Timeline(Result, TimelineData):
    """The rankings of consecutive windows."""

    kind = "timeline"

    @property
    def reading(self) -> Reading:
        return self._last.reading

    @property
    def copies(self) -> list[Copies]:
        return labels.largest_copies(group for ranking in self.rankings for group in ranking.copies)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` prints."""
        stories = list(map(data.with_iso_times, self._story_records()))
        return {
            "rows": stories if self.by_story else list(map(data.with_iso_times, self._records())),
            "windows": [
                data.span(each.window) | {"rows_merged": each.merged} | data.changes(each) for each in self.rankings
            ],
            "stories": stories,
            **data.provenance(self._last),
            "notes": data.notes(self.notes),
        }

    def to_polars(self) -> pl.DataFrame:
        if self.by_story:
            return self.stories()
        return data.frame(self._records(), data.SPAN_COLUMNS | data.row_schema(self.reading, _COLUMNS))

    def stories(self) -> pl.DataFrame:
        """One row for each story that was hot, whatever names it had, the largest first."""
        return data.frame(self._story_records(), data.row_schema(self.reading, _STORY_COLUMNS))

    def terminal_heading(self) -> Message:
        settings, whole = self._last.settings, labels.span(self._whole)
        when = Message("terminal.windows", length=settings.window, span=whole, history=settings.history)
        return labels.heading(when, self._last)

    def terminal_lines(self, screen: "Screen") -> Iterator[str]:
        if self.by_story:
            yield from self._story_lines(screen)
            return
        for ranking in self.rankings:
            yield from screen.lists(ranking, labels.span(ranking.window))
        yield from screen.legend(self._rows)

    def _story_lines(self, screen: "Screen") -> Iterator[str]:
        windows = [ranking.window for ranking in self.rankings]
        groups = sorted({group for ranking in self.rankings for group in ranking.groups})
        for group, stories in labels.by_group(self.hot_stories, groups).items():
            yield from screen.title(self.reading, group)
            if not stories:
                yield Message("terminal.quiet").text
                continue
            table = {
                "rank": [str(rank) for rank in range(1, len(stories) + 1)],
                "term": [story.term for story in stories],
                **{
                    name: [labels.start(getattr(story, name), windows) for story in stories]
                    for name in ("began", "peak", "ended")
                },
                "peak_count": [labels.amount(story.peak_count) for story in stories],
                "total": [labels.amount(story.total) for story in stories],
            }
            yield from screen.table(table, ("term", "began", "peak", "ended"), stories)

    def page_values(self) -> dict[str, Any]:
        own = {"rankings": self.rankings, "whole": self._whole, "rows": self._rows, "merged": None}
        return self._last.page_values() | own

    @property
    def _last(self) -> Ranking:
        """Its settings and its reading are those of every window."""
        return Ranking.of(self.rankings[-1])

    @property
    def _whole(self) -> Span:
        starts = [story.began for story in self.hot_stories if self.by_story]
        return Span(min([self.rankings[0].window.start, *starts]), self.rankings[-1].window.end)

    @property
    def _rows(self) -> list[Row]:
        return [row for ranking in self.rankings for row in ranking.rows]

    def _records(self) -> list[data.Record]:
        return [
            ranking.window._asdict() | data.row_record(row, ranking.reading, _COLUMNS)
            for ranking in self.rankings
            for row in ranking.rows
        ]

    def _story_records(self) -> list[data.Record]:
        return [data.row_record(story, self.reading, _STORY_COLUMNS) for story in self.hot_stories]
