from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import polars as pl

from hotterms.model.findings import ComparisonData, Row, Segment, Side
from hotterms.model.messages import Message
from hotterms.output import data, labels
from hotterms.results.base import Result

if TYPE_CHECKING:
    from hotterms.output.screen import Screen

_OF_ROW = {name: kind for name, kind in data.COLUMNS.items() if name not in ("history", "previous", "status")}
_COLUMNS = _OF_ROW | {"side": pl.String, "other": pl.Int64, "share": pl.Float64, "other_share": pl.Float64}


class Comparison(Result, ComparisonData):
    """What each of two sides says more than the other."""

    kind = "comparison"

    @property
    def rows(self) -> list[Row]:
        return [row for segment in self.segments for row in segment.rows]

    def side_name(self, side: Side) -> Message:
        conditions = self.this if side == "this" else self.against
        return Message("compare.side", name=" & ".join(conditions)) if conditions else Message("compare.the_rest")

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` prints."""
        sides = [
            data.group_cell(each.group, self.reading, _COLUMNS) | {"side": each.side, "voices": each.voices}
            for each in self.segments
        ]
        return {
            "rows": self._records(),
            "this": self.this,
            "against": self.against,
            "sides": sides,
            "span": data.span(self.span),
            **data.source(self.reading, self.settings),
            "rows_merged": self.merged,
            "copies": data.copies(self.copies),
            "notes": data.notes(self.notes),
        }

    def to_polars(self) -> pl.DataFrame:
        return data.frame(self._records(), data.row_schema(self.reading, _COLUMNS))

    def terminal_heading(self) -> Message:
        this, against = self.side_name("this"), self.side_name("against")
        when = Message("compare.heading", this=this, against=against, span=labels.span(self.span))
        return labels.plain_heading(when, self.reading)

    def terminal_lines(self, screen: "Screen") -> Iterator[str]:
        for segment in self.segments:
            title = Message("compare.more_in", side=self.side_name(segment.side), voices=segment.voices)
            yield from screen.title(self.reading, segment.group, title.text)
            if not (rows := segment.rows):
                yield Message("terminal.quiet").text
                continue
            table = {
                "rank": [f"{'*' if row.hot else ' '} {row.rank:>2}" for row in rows],
                "term": [row.term for row in rows],
                "count": [labels.amount(row.count) for row in rows],
                "share": [labels.percent(row.count / segment.voices) for row in rows],
                "other": [labels.amount(row.history) for row in rows],
                "other_share": [labels.percent(row.history / segment.other_voices) for row in rows],
                "score": [labels.score(row.score, "lift") for row in rows],
            }
            yield from screen.table(table, ["term"], rows)
        yield from screen.legend(self.rows, "compare.legend")

    def page_values(self) -> dict[str, Any]:
        guide = {"count": f"about_{self.reading.kind}", "share": "about_side_share", "score": "about_side_score"}
        return {"whole": self.span, "rows": self.rows, "merged": self.merged, "guide": guide | {"clear": "about_clear"}}

    def _records(self) -> list[data.Record]:
        return [self._record(row, segment) for segment in self.segments for row in segment.rows]

    def _record(self, row: Row, segment: Segment) -> data.Record:
        group = data.group_cell(row.group, self.reading, _COLUMNS)
        own = {"side": segment.side, "other": row.history}
        shares = {"share": row.count / segment.voices, "other_share": row.history / segment.other_voices}
        return group | {name: getattr(row, name) for name in _OF_ROW} | own | shares
