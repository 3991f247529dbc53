"""What a long page shows in full, and how a timeline falls into chapters with a heat map each."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from hotterms.model.findings import RankingData, Row

MOST_CHARTS = 400
_ONE_CHAPTER = 62
_MAP_STORIES = 24
_MAP_TICKS = 5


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

    def ticks(self) -> list[tuple[int, str]]:
        every = -(-self.width // _MAP_TICKS)
        form = "%m-%d" if _length(self.columns[0]) >= timedelta(days=1) else "%d %H:%M"
        return [
            (column, ranking.window.start.strftime(form))
            for column, ranking in self.columns.items()
            if column % every == 0 and self.width - column >= self.width / 9
        ]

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
    return Chapter(title, {(ranking.window.start - start) // length: ranking for ranking in rankings})


def chapters(rankings: Sequence[RankingData]) -> list[Chapter]:
    """One chapter; or, where its heat map would be too fine to read, one a year, a month or a day."""
    whole, length = chapter(rankings), _length(rankings[0])
    if whole.width <= _ONE_CHAPTER:
        return [whole]
    form = "%Y" if length >= timedelta(days=5) else "%Y-%m" if length >= timedelta(hours=8) else "%Y-%m-%d"
    parts = itertools.groupby(rankings, lambda ranking: ranking.window.start.strftime(form))
    return [chapter(list(part), title) for title, part in parts]


def strongest(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (not row.hot, -row.score))


def charted(rows: Sequence[Row]) -> set[int]:
    """Ids of the rows that get a chart and all their examples: the head of every list comes first."""
    return set(map(id, sorted(strongest(rows), key=lambda row: (not row.hot, row.rank))[:MOST_CHARTS]))


def _weight(cells: list[tuple[int, Row]]) -> tuple[float, float]:
    return sum(row.score for _, row in cells if row.hot), sum(row.score for _, row in cells)


def _length(ranking: RankingData) -> timedelta:
    return ranking.window.end - ranking.window.start
