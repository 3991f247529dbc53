from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import polars as pl

from hotterms.model.findings import ExplanationData, Reading
from hotterms.model.messages import Message, Note
from hotterms.output import data, labels
from hotterms.results.base import Result
from hotterms.results.ranking import Ranking

if TYPE_CHECKING:
    from hotterms.output.screen import Screen


class Explanation(Result, ExplanationData):
    """One term's counts and score, and why it is or is not listed."""

    kind = "explanation"

    @property
    def reading(self) -> Reading:
        return self.ranking.reading

    @property
    def notes(self) -> list[Note]:
        return self.ranking.notes

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` prints."""
        groups = {"groups": [Explanation.of(each).to_dict() for each in self.groups]} if self.groups else {}
        return data.row_record(self.row, self.reading) | {
            "rank": self.row.rank or None,
            "verdict": self.verdict,
            "reason": self.reason.text,
            "baseline": self.row.baseline,
            "baselines": self.baselines,
            "formula": self.formula,
            "tests": data.notes(self.tests),
            "first_seen": self.first_seen and self.first_seen.isoformat(),
            "periods": [data.with_iso_times(period) for period in self._periods()],
            "window": data.span(self.ranking.window),
            **data.provenance(self.ranking),
            "history_span": data.span(self.ranking.history),
            "rows_merged": self.merged,
            "copies": data.copies(self.copies),
            "notes": data.notes(self.notes),
            **groups,
        }

    def to_polars(self) -> pl.DataFrame:
        """The term's count in each period."""
        if not (name := data.group_column(self.reading, ["voices"])):
            return pl.DataFrame(self._periods())
        return pl.DataFrame([{name: each.row.group} | period for each in self._all for period in each._periods()])

    def terminal_heading(self) -> Message:
        return Ranking.of(self.ranking).terminal_heading()

    def terminal_lines(self, screen: "Screen") -> Iterator[str]:
        for each in self._all:
            yield from each._lines(screen)

    @property
    def _all(self) -> list["Explanation"]:
        return list(map(Explanation.of, self.groups)) or [self]

    def _lines(self, screen: "Screen") -> Iterator[str]:
        row, ranking = self.row, self.ranking
        yield from screen.title(self.reading, row.group)
        yield f"{screen.bold(row.term)}: {screen.plain(self.reason.text)}"
        if row.group is not None and not (row.count or row.history):
            return
        yield ""
        yield from screen.facts(self._facts())
        yield ""
        table = {
            "period": [labels.span(period) for period in ranking.periods],
            "voices": [labels.amount(voices) for voices in ranking.voices],
            "expected": [labels.amount(usual) for usual in row.usual],
            "count": [labels.amount(count) for count in row.counts],
        }
        trend = labels.trend(row, ranking)
        yield from screen.bar_chart(table, [0] * trend.first + [*trend.counts])

    def page_values(self) -> dict[str, Any]:
        own = {"title": self.row.term, "rows": [self.row], "merged": self.merged}
        return Ranking.of(self.ranking).page_values() | own

    def _facts(self) -> dict[str, list[str]]:
        row = self.row
        baselines = ", ".join(f"{name} {labels.amount(expected)}" for name, expected in self.baselines.items())
        expected = labels.amount(row.expected)
        status = Message(f"terminal.status_{row.status}")
        change = [Message("terminal.against_before", previous=row.previous, status=status).text] if row.status else []
        return {
            "count": [Message("terminal.counts", count=row.count, history=row.history).text, *change],
            "expected": [
                Message("terminal.baseline", expected=expected, chosen=row.baseline, baselines=baselines).text
            ],
            "score": [self.formula],
            "hot": [Message("terminal.yes" if row.hot else "terminal.no").text, *(test.text for test in self.tests)],
            "first_seen": [labels.moment(self.first_seen)] if self.first_seen else [],
            "related": [", ".join(row.related)] if row.related else [],
            "copies": [Message("terminal.more_rows", rows=self.merged).text] if self.merged else [],
            "examples": [labels.excerpt(text, 300) for text in row.examples],
        }

    def _periods(self) -> list[data.Record]:
        ranking, row = self.ranking, self.row
        return [
            period._asdict() | {"count": count, "expected": usual, "voices": voices}
            for period, count, usual, voices in zip(ranking.periods, row.counts, row.usual, ranking.voices, strict=True)
        ]
