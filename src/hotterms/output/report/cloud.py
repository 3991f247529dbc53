"""Lays out the word cloud: hottest first, each term at the first free place on a spiral."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hotterms.model.findings import RankingData, Row, Story
from hotterms.output.report import charts, outline
from hotterms.output.report.quotes import is_wide

_MOST_WORDS = 36
_LONGEST = 28
_WIDTH, _HEIGHT = 460, 200
_SMALLEST, _LARGEST = 14, 54


class Entry(NamedTuple):
    term: str
    anchor: str
    hot: bool
    heat: float
    """From 0 to 1."""


@dataclass(frozen=True)
class Word:
    text: str
    entry: Entry
    size: int
    width: int
    x: int
    y: int
    """With `x`, its centre."""


def of_rows(rankings: Sequence[RankingData]) -> list[Entry]:
    """The strongest rows, with each term and each story once."""
    windows = {id(row): ranking for ranking in rankings for row in ranking.rows}
    best: dict[str, Row] = {}
    stories = set()
    for row in outline.strongest(row for ranking in rankings for row in ranking.rows):
        if row.story is None or row.story not in stories:
            best.setdefault(row.term, row)
            stories.add(row.story)
    chosen = list(best.values())[:_MOST_WORDS]
    heat = charts.heat(chosen, rankings[0].settings.method)
    return [
        Entry(row.term, outline.anchor(windows[id(row)].window, row.group, row.term), row.hot, heat(row))
        for row in chosen
    ]


def of_stories(stories: Sequence[Story]) -> list[Entry]:
    """From stories with the largest total first."""
    best: dict[str, Story] = {}
    for story in stories:
        best.setdefault(story.term, story)
    chosen = list(best.values())[:_MOST_WORDS]
    heat = charts.scale([math.log(story.total) for story in chosen])
    return [Entry(story.term, f"story{story.story}", True, heat(math.log(story.total))) for story in chosen]


def lay_out(entries: Sequence[Entry]) -> tuple[list[Word], str]:
    """The words, and the SVG view box that holds them."""
    words: list[Word] = []
    for entry in entries:
        text = entry.term if len(entry.term) <= _LONGEST else entry.term[: _LONGEST - 1] + "…"
        ems = sum(map(_ems, text))
        # A row that is not hot stays small, so that a quiet day looks quiet.
        growth = (_LARGEST - _SMALLEST) * (0.1 + 0.9 * entry.heat if entry.hot else 0.25 * entry.heat)
        size = round(min(_SMALLEST + growth, 0.8 * _WIDTH / ems))
        width = round(ems * size)
        words.append(Word(text, entry, size, width, *_free_place(width, size, words)))
    left, right = _extent([(word.x, word.width) for word in words], _WIDTH)
    top, bottom = _extent([(word.y, word.size * 1.4) for word in words], _HEIGHT)
    return words, f"{left} {top} {right - left} {bottom - top}"


def _free_place(width: int, size: int, placed: list[Word]) -> tuple[int, int]:
    turns = (math.sqrt(step) * 1.2 for step in itertools.count())
    spiral = ((round(3.2 * turn * math.cos(turn)), round(1.6 * turn * math.sin(turn))) for turn in turns)
    return next(
        (x, y)
        for x, y in spiral
        if abs(x) <= (_WIDTH + 40 - width) / 2
        and all(
            abs(y - word.y) >= (size + word.size) * 0.56 + 2 or abs(x - word.x) >= (width + word.width) / 2 + 12
            for word in reversed(placed)
        )
    )


def _extent(boxes: Sequence[tuple[int, float]], least: int) -> tuple[int, int]:
    low = min(centre - length / 2 for centre, length in boxes)
    high = max(centre + length / 2 for centre, length in boxes)
    margin = max(4, (least - high + low) / 2)
    return round(low - margin), round(high + margin)


def _ems(character: str) -> float:
    """A character's rough width. The page stretches each word to the sum, so no font makes words overlap."""
    if is_wide(character) or character == "…":
        return 1
    if character in "Iijlftr .,'-:!·":
        return 0.31
    return 0.87 if character in "MWmw" else 0.71 if character.isupper() else 0.58
