from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl

from hotterms.model.findings import Copies, Reading, Span, Status
from hotterms.model.messages import Message, Note
from hotterms.output import data, labels
from hotterms.results.base import Result

if TYPE_CHECKING:
    from hotterms.output.screen import Screen

_COLUMNS: data.Record = {
    "id": pl.String,
    "label": pl.String,
    "rank": pl.Int64,
    "previous_rank": pl.Int64,
    "heat": pl.Float64,
    "status": pl.String,
    "listed_since": pl.Datetime("us"),
    "pinned": pl.Boolean,
}


class Place(NamedTuple):
    """A row of a board."""

    id: str
    label: str
    rank: int
    previous_rank: int | None
    heat: float
    status: Status
    listed_since: datetime
    pinned: bool

    @property
    def term(self) -> str:
        return self.label

    @property
    def state(self) -> Message:
        return Message("board.pinned" if self.pinned else f"board.status_{self.status}")


@dataclass(frozen=True, repr=False)
class Board(Result):
    """A store's board, as of its newest row."""

    kind = "standings"

    published: data.Record
    """What the service answers."""
    window: Span
    reading: Reading
    notes: list[Note]

    @property
    def rows(self) -> list[Place]:
        return [
            Place(**row | {"listed_since": datetime.fromisoformat(row["listed_since"])})
            for row in self.published["rows"]
        ]

    @property
    def stale(self) -> bool:
        return bool(self.published["stale"])

    @property
    def copies(self) -> list[Copies]:
        """A board quotes no document."""
        return []

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` prints."""
        return deepcopy(self.published)

    def to_polars(self) -> pl.DataFrame:
        return data.frame([row._asdict() for row in self.rows], _COLUMNS)

    def terminal_heading(self) -> Message:
        return Message("board.heading", time=labels.moment(self.window.end), window=self.published["window"])

    def terminal_lines(self, screen: "Screen") -> Iterator[str]:
        if not self.rows:
            yield Message("board.empty").text
        yield from screen.records(
            {
                "rank": str(row.rank),
                "label": row.label,
                "heat": f"{row.heat:.1f}",
                "status": row.state.text,
                "previous_rank": str(row.previous_rank or "-"),
                "listed_since": labels.moment(row.listed_since),
                "id": row.id,
            }
            for row in self.rows
        )

    def page_values(self) -> dict[str, Any]:
        return {
            "whole": self.window,
            "rows": self.rows,
            "empty": Message("board.empty"),
            "guide": {"heat": "about_heat"},
        }
