"""What a long page shows in full, and how a timeline falls into chapters with a heat map each."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import get_args

from hotterms.model.findings import Cooled, Group, RankingData, Row, Segment, Span, Status, Story
from hotterms.output import labels
from hotterms.tables.lengths import Length

MOST_CHARTS = 400
_ONE_CHAPTER = 62
_MAP_STORIES = 24
_MONTH = timedelta(days=365.25 / 12)
_MEAN_LENGTHS = {"month": _MONTH, "quarter": 3 * _MONTH, "year": 12 * _MONTH}


@dataclass(frozen=True)
class Chapter:
    """Consecutive windows. Each has a column, and so has a window between them that could not be ranked."""

    title: str
    columns: dict[int, RankingData]

    @property
    def width(self) -> int:
        return max(self.columns) + 1

    @property
    def rows(self) -> list[Row]:
        return [row for ranking in self.columns.values() for row in ranking.rows]

    @property
    def spans(self) -> dict[int, Span]:
        return {column: ranking.window for column, ranking in self.columns.items()}

    def heat_map(self) -> list[list[tuple[int, Row]]]:
        """For each of the strongest stories, in the order of their rise, its columns and its best row in each."""
        stories: dict[int | None, dict[int, Row]] = {}
        for column, ranking in self.columns.items():
            for row in strongest(ranking.rows):
                stories.setdefault(row.story, {}).setdefault(column, row)
        best = sorted((list(cells.items()) for cells in stories.values()), key=_weight, reverse=True)[:_MAP_STORIES]
        return sorted(best, key=lambda cells: min((not row.hot, column) for column, row in cells)[1])

    def hot_counts(self) -> list[int]:
        hot = {column: sum(row.hot for row in each.rows) for column, each in self.columns.items()}
        return [hot.get(column, 0) for column in range(self.width)]


def chapter(rankings: Sequence[RankingData], title: str = "") -> Chapter:
    start, length = rankings[0].window.start, _length(rankings[0])
    return Chapter(title, {round((ranking.window.start - start) / length): ranking for ranking in rankings})


def chapters(rankings: Sequence[RankingData]) -> list[Chapter]:
    """One chapter; or, where its heat map would be too fine to read, one a year, a month or a day."""
    whole, length = chapter(rankings), _length(rankings[0])
    if whole.width <= _ONE_CHAPTER or length > 2 * _MONTH:
        return [whole]
    form = "%Y" if length >= timedelta(days=5) else "%Y-%m" if length >= timedelta(hours=8) else "%Y-%m-%d"
    parts = itertools.groupby(rankings, lambda ranking: ranking.window.start.strftime(form))
    return [chapter(list(part), title) for title, part in parts]


def strongest(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (not row.hot, -row.score))


def charted(rows: Sequence[Row]) -> set[int]:
    """Ids of the rows that open to a chart and examples: all the hot ones, and of the others the heads of the lists."""
    others = sorted((row for row in strongest(rows) if not row.hot), key=lambda row: row.rank)
    return set(map(id, [*(row for row in rows if row.hot), *others[:MOST_CHARTS]]))


def groups(ranking: RankingData) -> list[tuple[Group, list[Row]]]:
    return _hottest_first(labels.lists(ranking))


def compared_groups(segments: Iterable[Segment]) -> list[tuple[Group, list[Row]]]:
    """With the rows of both sides."""
    sides = labels.by_group(segments)
    return _hottest_first({group: [row for side in sides[group] for row in side.rows] for group in sides})


def _hottest_first(lists: dict[Group, list[Row]]) -> list[tuple[Group, list[Row]]]:
    """First those with the most hot stories, and last the empty ones."""
    return sorted(lists.items(), key=lambda each: (-sum(row.hot for row in each[1]), not each[1]))


def quiet(ranking: RankingData) -> list[str]:
    """The groups that have nothing to list."""
    return [group for group, rows in labels.lists(ranking).items() if group is not None and not rows]


def statuses(rows: Iterable[Row]) -> dict[Status, int]:
    """How many hot terms have each status. A term of several groups has that of its strongest row."""
    best = {row.term: row.status for row in reversed(strongest(rows)) if row.hot}
    counts = Counter(best.values())
    return {status: counts[status] for status in get_args(Status) if counts[status]}


def falls(ranking: RankingData) -> list[Cooled]:
    """What has cooled in any group, the largest fall first."""
    return sorted(ranking.cooled, key=lambda story: story.count - story.previous)


def stretch(story: Story, windows: Sequence[Span]) -> tuple[float, float]:
    """Where in a timeline a story began and how long it lasted, in per cent."""
    start, end = windows[0].start, windows[-1].end
    began = max(start, story.began)
    ended = next((window.end for window in windows if window.start == story.ended), began)
    return (began - start) / (end - start) * 100, (ended - began) / (end - start) * 100


def anchor(span: Span, *names: str | None) -> str:
    """The id in the page of a window, or of a group or a row in it. It stays the same when the list is made again."""
    window = span.start.strftime("w%Y%m%d%H%M%S")
    return "s" + hashlib.blake2b(ascii((window, names)).encode(), digest_size=6).hexdigest() if names else window


def _weight(cells: list[tuple[int, Row]]) -> tuple[float, float]:
    return sum(row.score for _, row in cells if row.hot), sum(row.score for _, row in cells)


def _length(ranking: RankingData) -> timedelta:
    """Months, quarters and years vary, so theirs is the mean."""
    length = Length.of(ranking.settings.window)
    return length.number * _MEAN_LENGTHS[length.unit] if length.unit in _MEAN_LENGTHS else length.at_most
