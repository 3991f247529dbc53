"""Follows stories from window to window, while their names change."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from hotterms.model.findings import Group, Kind, Row, Span
from hotterms.stories.names import NameIndex, holds, same_story

_NAMES_KEPT = 20
_MINOR = 1 / 5
"""A name that had less than this share of a story's rise was not what the story was about."""

Count = Callable[[Row, Sequence[Span]], Sequence[int]]
"""How often a row's term occurs in each span, in the row's group."""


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
    began: datetime | None = None
    """The end of its first window, where that is known."""
    rise: float | None = None
    """How far its count was then above the expected."""

    def extend(self, row: Row, end: datetime) -> None:
        self.terms, self.related = _latest([row.term, *self.terms]), _latest([*row.related, *self.related])
        self.until = max(self.until, end)


class Match(NamedTuple):
    story: int
    new: bool


class Tracker:
    """A story ends once `patience` lies between the last window that had it and the start of the current one.

    Without patience, it goes on only from one window to the very next. An ended story is kept for `lateness`
    more, for callers that come back to earlier windows. For `absence`, it is still taken up by a row that is not
    `new` by its status: such a story had only dropped off the list. With `turns`, a story also goes on under
    a name that is wholly new, if its last name is still in most of the documents.
    """

    def __init__(
        self,
        kind: Kind,
        patience: timedelta = timedelta.resolution,
        tracks: Iterable[Track] = (),
        *,
        lateness: timedelta = timedelta(0),
        absence: timedelta = timedelta(0),
        turns: bool = False,
    ) -> None:
        self._absence, self._turns = absence, turns
        self._kind, self._patience, self._lateness, self.tracks = kind, patience, lateness, list(tracks)
        self._last_id = max((track.id for track in self.tracks), default=0)

    def follow(self, rows: Sequence[Row], window: Span, count: Count | None = None) -> list[Match]:
        """The story of each of a window's rows. Rows are matched with earlier windows, not with each other.

        Names alone can't tell a story's new name from a new event on the same subject. With `count`, the data does.
        """
        ended = window.start - self._patience
        self.tracks = [track for track in self.tracks if track.until > ended - max(self._lateness, self._absence)]
        going = [track for track in self.tracks if track.until > ended]
        near = self._index(going)
        by_term = {(track.group, term): track for track in reversed(going) for term in track.terms}
        absent = (track for track in self.tracks if ended - self._absence < track.until <= ended)
        resting = {(track.group, term): track for track in absent for term in track.terms}
        earlier = [
            by_term.get((row.group, row.term))
            or (resting.get((row.group, row.term)) if row.status != "new" else None)
            or self._renamed(row, near(row), window, count)
            for row in rows
        ]
        tracks = [track or self._begin(row, window) for row, track in zip(rows, earlier, strict=True)]
        for row, track in zip(reversed(rows), reversed(tracks), strict=True):
            track.extend(row, window.end)
        return [Match(track.id, known is None) for track, known in zip(tracks, earlier, strict=True)]

    def _index(self, tracks: list[Track]) -> Callable[[Row], list[Track]]:
        """The terms of a log are what they are; those of a text grow and swap places with their related terms."""
        by_group: dict[Group, list[Track]] = {}
        for track in tracks if self._kind == "text" else ():
            by_group.setdefault(track.group, []).append(track)
        names = {group: NameIndex((each.terms, each.related) for each in own) for group, own in by_group.items()}

        def near(row: Row) -> list[Track]:
            places = names[row.group].near(row.term, row.related) if row.group in names else []
            return [by_group[row.group][at] for at in places]

        return near

    def _renamed(self, row: Row, tracks: list[Track], window: Span, count: Count | None) -> Track | None:
        names = [row.term, *row.related]
        alike = (each for each in tracks if any(same_story(names, [term, *each.related]) for term in each.terms))
        found = next((each for each in alike if count is None or _was_in_use(row, each, window, count)), None)
        if found is None and count and self._turns:
            return next((each for each in tracks if _has_turned(row, each, window, count)), None)
        return found

    def _begin(self, row: Row, window: Span) -> Track:
        self._last_id += 1
        self.tracks.append(Track(self._last_id, row.group, window.end, began=window.end, rise=row.count - row.expected))
        return self.tracks[-1]


def _was_in_use(row: Row, track: Track, window: Span, count: Count) -> bool:
    """Whether the row's name was already up when the story began, or in the window before this one.

    The latest window that had the story would prove nothing, since it may overlap this one almost wholly.
    """
    length, rise = window.end - window.start, row.count - row.expected
    spans = [Span(end - length, end) for end in {track.began or track.until, window.start}]
    return max(count(row, spans)) - row.expected >= _MINOR * min(rise, track.rise or rise)


def _has_turned(row: Row, track: Track, window: Span, count: Count) -> bool:
    """A name that merely holds the old one proves nothing: 小程序闪退 is no turn in a story of 小程序."""
    name = track.terms[0]
    if name not in row.related or holds(row.term, name):
        return False
    return 2 * count(replace(row, term=name), [window])[0] >= row.count


def _latest(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))[:_NAMES_KEPT]
