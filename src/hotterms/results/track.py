from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any

import polars as pl

from hotterms.model.findings import Copies, Course, Group, Span, TrackData
from hotterms.model.messages import Message
from hotterms.output import data, labels
from hotterms.results.base import Result

if TYPE_CHECKING:
    from hotterms.output.screen import Screen

_TIME = pl.Datetime("us")
_COLUMNS: data.Record = {"term": pl.String, **data.SPAN_COLUMNS, "count": pl.Int64, "share": pl.Float64}
SUMMARY_COLUMNS: data.Record = {
    "term": pl.String,
    "total": pl.Int64,
    **dict.fromkeys(("first_seen", "took_off", "peak"), _TIME),
    "peak_count": pl.Int64,
    "faded": _TIME,
}
_ALL_COLUMNS = _COLUMNS | SUMMARY_COLUMNS
_SPARK, _IN_TITLE = 40, 6


class Track(Result, TrackData):
    """Named terms in every window, with when each was first seen, took off, peaked and faded."""

    kind = "track"

    @property
    def copies(self) -> list[Copies]:
        return []

    @property
    def summary(self) -> pl.DataFrame:
        """One row for each term; under `by`, for each term and group."""
        return data.frame(self._summaries(), self._schema(SUMMARY_COLUMNS))

    @property
    def origins(self) -> dict[str, list[Group]]:
        """Under `by`, the groups in which each term began: several, where they tie."""
        first: dict[str, tuple[datetime, datetime]] = {}
        found: dict[str, list[Group]] = {}
        for each in sorted((each for each in self.courses if each.total and each.group is not None), key=_beginning):
            if first.setdefault(each.term, _beginning(each)) == _beginning(each):
                found.setdefault(each.term, []).append(each.group)
        return found

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` prints."""
        return {
            "rows": list(map(data.with_iso_times, self._records())),
            "summary": list(map(data.with_iso_times, self._summaries())),
            **({"origins": self.origins} if "by" in self.reading.columns else {}),
            "span": data.span(self._whole),
            **data.source(self.reading, {"window": self.length, "copies": self.merges_copies}),
            "notes": data.notes(self.notes),
        }

    def to_polars(self) -> pl.DataFrame:
        """Every term in every window, zeros too."""
        return data.frame(self._records(), self._schema(_COLUMNS))

    def terminal_heading(self) -> Message:
        when = Message("track.windows", length=self.length, span=labels.span(self._whole))
        return labels.plain_heading(when, self.reading)

    def terminal_lines(self, screen: "Screen") -> Iterator[str]:
        courses, by = self.courses, self.reading.columns.get("by")
        table = {
            "term": [each.term for each in courses],
            **({"group": [each.group or Message("page.blank").text for each in courses]} if by else {}),
            "total": [labels.amount(each.total) for each in courses],
            "first_seen": [labels.day_or_moment(each.first_seen) for each in courses],
            "took_off": [labels.start(each.took_off, self.windows) for each in courses],
            "peak": [labels.start(each.peak, self.windows) for each in courses],
            "peak_count": [labels.amount(each.peak_count) for each in courses],
            "faded": [labels.start(each.faded, self.windows) for each in courses],
        }
        room = min(_SPARK, screen.room_beside(table))
        if room >= min(10, len(self.windows)):
            table["trend"] = [screen.sparkline(_highest(each.counts, room)) for each in courses]
        yield ""
        yield from screen.table(table, [name for name in table if name not in ("total", "peak_count")])
        if self.origins:
            yield ""
        for term, groups in self.origins.items():
            yield screen.plain(Message("track.origin", term=term, groups=", ".join(map(str, groups))).text)

    def page_values(self) -> dict[str, Any]:
        guide = {"count": f"about_{self.reading.kind}", "share": "about_share"}
        guide |= {name: f"about_{name}" for name in ("took_off", "faded")}
        by_term: dict[str, list[Course]] = {}
        for each in self.courses:
            by_term.setdefault(each.term, []).append(each)
        title = " · ".join(list(by_term)[:_IN_TITLE]) + " …" * (len(by_term) > _IN_TITLE)
        return {"title": title, "whole": self._whole, "rows": self.courses, "by_term": by_term, "guide": guide}

    @property
    def _whole(self) -> Span:
        return Span(self.windows[0].start, self.windows[-1].end)

    def _group_cell(self, value: object) -> data.Record:
        """Both tables give the column of groups the same name."""
        return data.group_cell(value, self.reading, _ALL_COLUMNS)

    def _schema(self, columns: data.Record) -> data.Record:
        return self._group_cell(pl.String) | columns

    def _records(self) -> list[data.Record]:
        return [
            own | {"start": start, "end": end, "count": count, "share": share}
            for each in self.courses
            for own in [self._group_cell(each.group) | {"term": each.term}]
            for (start, end), count, share in zip(self.windows, each.counts, each.shares, strict=True)
        ]

    def _summaries(self) -> list[data.Record]:
        return [
            self._group_cell(each.group) | {column: getattr(each, column) for column in SUMMARY_COLUMNS}
            for each in self.courses
        ]


def _beginning(course: Course) -> tuple[datetime, datetime]:
    """A stray mention says less than the surge. One that faded without taking off was up from the start."""
    return course.took_off or (datetime.min if course.faded else datetime.max), course.first_seen or datetime.max


def _highest(counts: list[int], most: int) -> list[int]:
    """No more than so many values, each the highest of its neighbours."""
    step = -(-len(counts) // most)
    return [max(counts[first : first + step]) for first in range(0, len(counts), step)]
