"""Follows stories from window to window, while their names change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from hotterms.model.findings import Group, Kind, Row, Span
from hotterms.stories.names import same_story

_NAMES_KEPT = 20


@dataclass
class Track:
    """What is remembered of a story."""

    id: int
    group: Group
    until: datetime
    """The end of the last window that had it."""
    terms: list[str] = field(default_factory=list)
    """The names that its rows have had, the latest first."""
    related: list[str] = field(default_factory=list)

    def extend(self, row: Row, end: datetime) -> None:
        self.terms, self.related = _latest([row.term, *self.terms]), _latest([*row.related, *self.related])
        self.until = max(self.until, end)


class Match(NamedTuple):
    story: int
    new: bool


class Tracker:
    """A story ends once `patience` lies between the last window that had it and the start of the current one.

    Without patience, it goes on only from one window to the very next.
    """

    def __init__(self, kind: Kind, patience: timedelta = timedelta.resolution, tracks: Iterable[Track] = ()) -> None:
        self._kind, self._patience, self.tracks = kind, patience, list(tracks)
        self._last_id = max((track.id for track in self.tracks), default=0)

    def follow(self, rows: Sequence[Row], window: Span) -> list[Match]:
        """The story of each of a window's rows. Rows are matched with earlier windows, not with each other."""
        self.tracks = [track for track in self.tracks if track.until > window.start - self._patience]
        by_group: dict[Group, list[Track]] = {}
        for track in self.tracks:
            by_group.setdefault(track.group, []).append(track)
        by_term = {(track.group, term): track for track in reversed(self.tracks) for term in track.terms}
        earlier = [
            by_term.get((row.group, row.term)) or self._renamed(row, by_group.get(row.group, [])) for row in rows
        ]
        tracks = [track or self._begin(row, window) for row, track in zip(rows, earlier, strict=True)]
        for row, track in zip(reversed(rows), reversed(tracks), strict=True):
            track.extend(row, window.end)
        return [Match(track.id, known is None) for track, known in zip(tracks, earlier, strict=True)]

    def _renamed(self, row: Row, tracks: list[Track]) -> Track | None:
        """The terms of a log are what they are; those of a text grow and swap places with their related terms."""
        if self._kind == "term":
            return None
        names = [row.term, *row.related]
        return next(
            (each for each in tracks if any(same_story(names, [term, *each.related]) for term in each.terms)), None
        )

    def _begin(self, row: Row, window: Span) -> Track:
        self._last_id += 1
        self.tracks.append(Track(self._last_id, row.group, window.end))
        return self.tracks[-1]


def _latest(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))[:_NAMES_KEPT]
