"""A board as its readers and its editors see it."""

from dataclasses import dataclass, field
from datetime import datetime

import polars as pl

from hotterms.board.editing import Edits, same_name
from hotterms.board.feed import Feed
from hotterms.board.stories import Stories, Story
from hotterms.model.findings import Reading, Span
from hotterms.model.messages import Note
from hotterms.output import labels
from hotterms.output.data import Record
from hotterms.output.masking import masked
from hotterms.results import Board
from hotterms.tables.lengths import Length
from hotterms.tables.table import Table

_EXAMPLES, _LONGEST_EXAMPLE, _LONGEST_QUEUE = 3, 280, 50


@dataclass(frozen=True)
class Standings:
    as_of: datetime | None = None
    rows: list[Record] = field(default_factory=list)
    waiting: list[Story] = field(default_factory=list)
    """For approval."""
    window: Length | None = None
    feed: Feed = field(default_factory=Feed)
    pins: dict[str, int] = field(default_factory=dict)
    """By a story's id, the decision that pins it."""
    reading: Reading | None = None

    @classmethod
    def of(cls, stories: Stories, edits: Edits, window: Length, feed: Feed, *, review: bool) -> "Standings":
        pins = {each.key: pin.id for each in stories.all if (pin := edits.about("pin", each.names))}
        waiting = stories.waiting(edits) if review else []
        return cls(stories.clock, listed(stories, edits, review=review), waiting, window, feed, pins)

    def to_dict(self, top: int | None = None) -> Record:
        """What may be published: no document, and nothing that waits."""
        return self._heading() | {"rows": self.rows[:top]}

    def result(self, top: int | None) -> Board:
        """Of a store that has rows."""
        assert self.as_of and self.window and self.reading and self.feed.newest
        published = self.to_dict(top)
        notes = [Note("board.stale_feed", time=labels.moment(self.feed.newest))] if published["stale"] else []
        return Board(published, Span(self.window.before(self.as_of), self.as_of), self.reading, notes)

    def queue(self, table: Table | None) -> Record:
        """What waits, with its evidence. The quotes are read from the rows, and kept nowhere."""
        rows = [
            _evidence(story, table, self.window) for story in self.waiting[:_LONGEST_QUEUE] if table and self.window
        ]
        return self._heading() | {"rows": rows}

    def _heading(self) -> Record:
        return {
            "as_of": self.as_of and self.as_of.isoformat(),
            "tz": self.feed.zone and str(self.feed.zone),
            "window": self.window and str(self.window),
            **self.feed.to_dict(),
        }


def listed(stories: Stories, edits: Edits, *, review: bool) -> list[Record]:
    return [
        {
            "id": story.key,
            "label": _label(story, edits, review=review),
            "rank": story.rank,
            "previous_rank": story.previous_rank,
            "heat": round(story.heat, 3),
            "status": stories.status(story),
            "listed_since": story.listed_since and story.listed_since.isoformat(),
            "pinned": edits.about("pin", story.names) is not None,
        }
        for story in sorted((each for each in stories.all if each.rank), key=lambda each: each.rank or 0)
    ]


def _label(story: Story, edits: Edits, *, review: bool) -> str:
    """Under review, only words that an editor has seen are published."""
    if renamed := edits.about("rename", story.names):
        return str(renamed.label)
    seen = [edits.about(action, names) for names in ([story.name], story.names) for action in ("approve", "pin")]
    term = next((str(each.term) for each in seen if each), story.name)
    return term if review and not same_name(term, story.name) else story.shown


def _evidence(story: Story, table: Table, window: Length) -> Record:
    """From the last window in which it was warm."""
    examples: list[str] = []
    if table.reading.kind == "text":
        rows = table.between(Span(window.before(story.until), story.until))
        holding = rows.filter(pl.col("text").str.contains_any(story.names, ascii_case_insensitive=True)).sort("time")
        for text in holding["text"].reverse().unique(maintain_order=True).head(_EXAMPLES):
            examples.append(masked({"text": text})["text"])
    return {
        "id": story.key,
        "label": story.shown,
        "heat": round(story.heat, 3),
        "hot": story.hot,
        "count": story.count,
        "expected": story.expected,
        "began": story.began and story.began.isoformat(),
        "related": masked(
            list(dict.fromkeys(name for name in (*story.terms, *story.related) if name != story.name))[:8]
        ),
        "examples": [text if len(text) <= _LONGEST_EXAMPLE else text[:_LONGEST_EXAMPLE] + "…" for text in examples],
    }
