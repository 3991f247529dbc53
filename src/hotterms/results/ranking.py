from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import polars as pl

from hotterms.model.findings import RankingData
from hotterms.model.messages import Message
from hotterms.output import data, labels
from hotterms.results.base import Result

if TYPE_CHECKING:
    from hotterms.output.screen import Screen


class Ranking(Result, RankingData):
    """The stories of one window, best first, with the counts and settings behind them."""

    kind = "ranking"

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` prints."""
        return {
            "rows": self._records(),
            **data.changes(self),
            "window": data.span(self.window),
            "history": data.span(self.history),
            **data.provenance(self),
            "rows_merged": self.merged,
            "copies": data.copies(self.copies),
            "notes": data.notes(self.notes),
        }

    def to_polars(self) -> pl.DataFrame:
        return data.frame(self._records(), data.row_schema(self.reading))

    def terminal_heading(self) -> Message:
        window, history = labels.span(self.window), labels.span(self.history)
        when = Message("terminal.window", span=window, length=self.settings.window, history=history)
        return labels.heading(when, self)

    def terminal_lines(self, screen: "Screen") -> Iterator[str]:
        yield from screen.lists(self)
        yield from screen.legend(self.rows)

    def page_values(self) -> dict[str, Any]:
        guide = {
            "count": f"about_{self.reading.kind}",
            "expected": "about_expected",
            "score": "about_" + self.settings.method.replace("-", "_"),
        }
        return {"ranking": self, "whole": self.window, "rows": self.rows, "merged": self.merged, "guide": guide}

    def _records(self) -> list[data.Record]:
        return [data.row_record(row, self.reading) for row in self.rows]
