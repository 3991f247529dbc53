"""The rules of a board: how its stories gain and lose heat, and which of them have a place."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from hotterms.board.editing import Edits, same_name
from hotterms.model.findings import Kind, Row, Span, Status
from hotterms.output.masking import masked
from hotterms.stories.names import same_story
from hotterms.stories.tracking import Count, Track, Tracker
from hotterms.tables.lengths import floor

WARM = 1.5
"""The lift from which a row counts towards a story's time of holding."""
HOLD = 1 / 6
"""For what part of a window a story that is not hot must stay warm."""
ENTERS, LEAVES = 1.0, 0.5
"""Heats. A lift of 1 is a term's usual level."""
MARGIN = 1.25
"""How many times the heat of the coldest story it takes to displace it."""
_LONGEST_REST = timedelta(minutes=40)
_LONGEST_MOVE = timedelta(minutes=5)
_FOR_EVER = timedelta(days=36_500)
"""A story ends by the board's rules, never by the tracker's."""
_MOST_HALF_LIVES = 500
"""More would overflow."""
_SIGMAS, _FEWEST = 3, 3
_RISING, _COOLING = 1.1, 0.8


@dataclass
class Story(Track):
    key: str = ""
    """The id that readers see."""
    name: str = ""
    """Its first term."""
    shown: str = ""
    """That, without personal details."""
    heat: float = 0
    peak: datetime | None = None
    """The end of the window that gave it this heat, and its counts there."""
    peak_count: int = 0
    peak_expected: float = 0
    score: float = 0
    """Its lift in the latest window; 0 if it was not warm there."""
    hot: bool = False
    count: int = 0
    expected: float = 0
    warm_since: datetime | None = None
    qualified: bool = False
    """Whether it has been hot or has held, and has not gone cold since."""
    listed_since: datetime | None = None
    left: datetime | None = None
    rank: int | None = None
    previous_rank: int | None = None
    previous_heat: float = 0

    @property
    def names(self) -> list[str]:
        return [self.name, *self.terms]


class Stories:
    """All times are the rows'. `clock` is the end of the latest window."""

    def __init__(self, stories: list[Story], clock: datetime | None, length: timedelta, half_life: timedelta) -> None:
        self.all, self.clock, self._length, self._half_life = stories, clock, length, half_life
        self._rest = min(2 * length / 3, _LONGEST_REST)

    def start_over(self) -> None:
        """The heat came from other options. Ids, names and places wait for what the rows will show now."""
        self.clock = None
        for story in self.all:
            story.heat, story.warm_since = 0, None

    def recount(self, count: Callable[[list[str], Span], list[int]]) -> None:
        """Rows have been taken out. A story loses the share of its heat that came from them."""
        for story in self.all:
            story.warm_since = None
            if story.heat and story.peak:
                left = max(count(story.names, Span(story.peak - self._length, story.peak)))
                share = min(left / story.peak_count, 1)
                is_story = left >= _FEWEST and left >= WARM * story.peak_expected
                story.heat *= share if is_story or share == 1 else 0
                story.peak_count = min(left, story.peak_count)

    def observe(self, kind: Kind, rows: Sequence[Row], window: Span, count: Count | None) -> None:
        """Cool by Newton's law up to the window's end, and warm the stories of its rows."""
        self._advance(now := window.end)
        rows = [row for row in rows if _is_warm(row, kind)]
        tracker = Tracker(kind, _FOR_EVER, self.all)
        matches = tracker.follow(rows, window, count)
        best = {match.story: row for row, match in zip(reversed(rows), reversed(matches), strict=True)}
        hot = {match.story for row, match in zip(rows, matches, strict=True) if row.hot}
        self.all = [each if isinstance(each, Story) else _story(each, best[each.id]) for each in tracker.tracks]
        for story in self.all:
            story.hot = story.id in hot
            if row := best.get(story.id):
                story.score, story.count, story.expected = row.score, row.count, row.expected
                story.warm_since = story.warm_since or now
                if row.score >= story.heat:
                    story.heat, story.peak = row.score, now
                    story.peak_count, story.peak_expected = row.count, row.expected
                story.qualified |= story.hot or now - story.warm_since >= HOLD * self._length
            else:
                story.score, story.warm_since = 0, None

    def _advance(self, now: datetime) -> None:
        """The clock may go back, to go over earlier windows again. The heat then cools to what it was."""
        if self.clock is not None:
            move = min(self._length / 12, _LONGEST_MOVE)
            for story in self.all:
                if floor(now, move) > floor(self.clock, move):
                    story.previous_rank, story.previous_heat = story.rank, story.heat
                story.heat *= 0.5 ** max((now - self.clock) / self._half_life, -_MOST_HALF_LIVES)
        self.clock = now

    def place(self, edits: Edits, places: int, *, review: bool) -> None:
        """Pinned stories come first. The others keep their places until they are cold, or well outdone."""
        now = self._now
        pinned = [story for story in self._pinned(edits) if not edits.blocks(*story.names)][:places]
        for story in self.all:
            story.qualified &= story.heat >= LEAVES
        allowed = [each for each in self._publishable(edits) if each not in pinned]
        allowed = [each for each in allowed if not review or edits.about("approve", each.names)]
        listed = [story for story in allowed if story.rank][: places - len(pinned)]
        for story in allowed:
            is_resting = story.left is not None and timedelta(0) <= now - story.left < self._rest
            may_enter = not (story.rank or is_resting or _is_superseded(story, listed))
            if may_enter and story.heat >= ENTERS:
                _challenge(story, listed, places - len(pinned))
        listed = [story for story in listed if not _is_superseded(story, listed)]
        ranks = {story.id: rank for rank, story in enumerate([*pinned, *sorted(listed, key=_hottest)], 1)}
        for story in self.all:
            lost_place = story.rank and story.id not in ranks
            taken_off_by_editor = lost_place and story.qualified and story not in allowed  # It may return at once.
            if lost_place and not taken_off_by_editor:
                story.left = now
            story.rank = ranks.get(story.id)
            story.listed_since = (story.listed_since or now) if story.rank else None
        self.all = [story for story in self.all if self._matters(story)]

    def waiting(self, edits: Edits) -> list[Story]:
        """Those that would try for a place if they were approved."""
        found = [story for story in self._publishable(edits) if not story.rank and story.heat >= ENTERS]
        return [story for story in found if not edits.about("approve", story.names)]

    def status(self, story: Story) -> Status:
        if story.score < _COOLING * story.heat:
            return "cooling"
        if story.listed_since and self._now - story.listed_since < self._length / 4:
            return "new"
        return "rising" if story.heat > _RISING * story.previous_heat else "steady"

    @property
    def _now(self) -> datetime:
        assert self.clock
        return self.clock

    def _publishable(self, edits: Edits) -> list[Story]:
        return sorted((each for each in self.all if each.qualified and not edits.blocks(*each.names)), key=_hottest)

    def _pinned(self, edits: Edits) -> list[Story]:
        """A pinned term that is no story becomes one, without heat."""
        found: dict[int, Story] = {}
        for term in edits.pinned:
            story = next((each for each in self.all if any(same_name(term, name) for name in each.names)), None)
            if story is None:
                number = max((each.id for each in self.all), default=0) + 1
                story = Story(number, None, self._now, [term], key=_key(term, self._now), name=term, shown=term)
                self.all.append(story)
            found[story.id] = story
        return list(found.values())

    def _matters(self, story: Story) -> bool:
        latest = max(story.until, story.left or story.until)
        return bool(story.rank or story.qualified) or self._now - latest < 2 * self._length


def _challenge(story: Story, listed: list[Story], places: int) -> None:
    """Add a story to the list if there is room, or in place of a weaker one: its fading twin, or else the coldest."""
    twins = [each for each in listed if not each.score and _are_twins(story, each)]
    if not twins and len(listed) < places:
        listed.append(story)
    elif rival := min(twins or listed, key=lambda each: (each.hot, each.heat), default=None):
        outdoes = story.hot if story.hot != rival.hot else story.heat > MARGIN * rival.heat
        if outdoes:
            listed[listed.index(rival)] = story


def _is_superseded(story: Story, listed: list[Story]) -> bool:
    """Two stories that were found apart may have become one, which goes on under the other's name."""
    return not story.score and any(each.score and each.heat > story.heat and _are_twins(story, each) for each in listed)


def _are_twins(ours: Story, theirs: Story) -> bool:
    """Only a text's terms grow into each other. Those of a log, which have no related terms, are what they are."""
    names = (([a, *ours.related], [b, *theirs.related]) for a in ours.names for b in theirs.names)
    return bool(ours.related or theirs.related) and any(same_story(*pair) for pair in names)


def _is_warm(row: Row, kind: Kind) -> bool:
    """A text's rows have passed the judge. A log lists all that is above its usual level, by chance too."""
    stands_out = kind == "text" or row.count - row.expected >= max(_SIGMAS * row.expected**0.5, _FEWEST)
    return row.hot or (row.score >= WARM and stands_out)


def _story(track: Track, row: Row) -> Story:
    return Story(**vars(track), key=_key(row.term, track.until), name=row.term, shown=masked(row).term)


def _key(name: str, began: datetime) -> str:
    """Boards of one store mostly agree on it, though they share nothing."""
    return hashlib.sha256(f"{began.date()} {name}".encode()).hexdigest()[:12]


def _hottest(story: Story) -> tuple[float, str]:
    return -story.heat, story.name
