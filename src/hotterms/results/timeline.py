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
        return {
            "rows": [data.with_iso_times(record) for record in self._records()],
            "windows": [data.span(each.window) | {"rows_merged": each.merged} for each in self.rankings],
            **data.provenance(self._last),
            "notes": data.notes(self.notes),
        }

    def to_polars(self) -> pl.DataFrame:
        return data.frame(self._records(), data.SPAN_COLUMNS | data.row_schema(self.reading) | {"new": pl.Boolean})

    def terminal_heading(self) -> Message:
        settings, whole = self._last.settings, labels.span(self._whole)
        when = Message("terminal.windows", length=settings.window, span=whole, history=settings.history)
        return labels.heading(when, self._last)

    def terminal_lines(self, screen: "Screen") -> Iterator[str]:
        for ranking in self.rankings:
            yield from screen.lists(ranking, labels.span(ranking.window))
        yield from screen.legend(self._rows)

    def page_values(self) -> dict[str, Any]:
        own = {"rankings": self.rankings, "whole": self._whole, "rows": self._rows, "merged": None}
        return self._last.page_values() | own

    @property
    def _last(self) -> Ranking:
        """Its settings and its reading are those of every window."""
        return Ranking.of(self.rankings[-1])

    @property
    def _whole(self) -> Span:
        return Span(self.rankings[0].window.start, self.rankings[-1].window.end)

    @property
    def _rows(self) -> list[Row]:
        return [row for ranking in self.rankings for row in ranking.rows]

    def _records(self) -> list[data.Record]:
        return [
            ranking.window._asdict() | data.row_record(row, ranking.reading) | {"new": row.new}
            for ranking in self.rankings
            for row in ranking.rows
        ]
