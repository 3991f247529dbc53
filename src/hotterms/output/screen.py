"""Lays tables out as lines for one stream. A line too long for it wraps; no term is ever cut."""

import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import TextIO

import click

from hotterms.model.findings import Cooled, Group, RankingData, Reading, Row, Story
from hotterms.model.messages import Message
from hotterms.output import labels

CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
"""What a terminal would obey and not show: control codes, and the marks that reverse the text's direction."""

_PIPED_WIDTH = 120
_SPARK_PERIODS = 14
_NARROWEST_RELATED = 16
_RELATED_SHOWN = 5

Told = Row | Story
Table = dict[str, list[str]]
"""Cells by their heading's name in catalogue/terminal.toml."""


@dataclass
class Screen:
    width: int = _PIPED_WIDTH
    encoding: str = "utf-8"
    lost: bool = False
    """Whether the encoding lacked a character."""

    @classmethod
    def of(cls, stream: TextIO) -> "Screen":
        width = shutil.get_terminal_size().columns if stream.isatty() else _PIPED_WIDTH
        return cls(width, stream.encoding or "utf-8")

    def plain(self, text: str) -> str:
        """Users' text as one line that this stream can show and will not obey."""
        line = CONTROLS.sub(" ", text).replace("\n", " ")
        shown = line.encode(self.encoding, "replace").decode(self.encoding)
        self.lost |= shown != line
        return shown

    def bold(self, text: str) -> str:
        return click.style(self.plain(text), bold=True)

    def lists(self, ranking: RankingData, *title: str) -> Iterator[str]:
        """A table of stories for each group."""
        cooled = labels.by_group(ranking.cooled)
        for group, rows in labels.lists(ranking).items():
            yield from self.title(ranking.reading, group, *title)
            if not any(row.hot for row in rows):
                yield _word("quiet_rows" if rows else "quiet")
            if rows:
                yield from self._stories(rows, ranking)
            if cooled.get(group):
                yield from self._cooled(cooled[group], briefly=bool(title))

    def title(self, reading: Reading, group: Group, *title: str) -> Iterator[str]:
        yield ""
        own = [] if group is None else [f"{reading.columns.get('by')}: {group or Message('page.blank').text}"]
        if title or own:
            yield self.bold(" | ".join([*title, *own]))

    def room_beside(self, table: Table) -> int:
        return self.width - _cells(align(table, ())[0]) - 3

    def table(self, table: Table, left: Sequence[str], stories: Sequence[Told] = ()) -> Iterator[str]:
        """With each story's related terms and headline, where the rows are `stories`."""
        header, *lines = align({name: list(map(self.plain, cells)) for name, cells in table.items()}, left)
        room = self.width - _cells(header) - 3
        beside = room >= _NARROWEST_RELATED
        if beside and any(story.related for story in stories):
            header += "  " + _word("related")
        yield click.style(header.rstrip(), underline=True)
        for story, line in zip_longest(stories, lines):
            terms = [self.plain(term) for term in story.related] if story else []
            if related := _fit(terms, room if beside else self.width - 9):
                line = f"{line}  {related}" if beside else f"{line.rstrip()}\n        {related}"
            hot = story.hot if isinstance(story, Row) else None
            yield click.style(line.rstrip(), bold=hot or None, dim=hot is False or None)
            headline = story.headline if story and story.headline != story.term else None
            if headline:
                yield click.style(" " * 6 + _clip(self.plain(headline), self.width - 7), dim=True)

    def records(self, records: Iterable[dict[str, str]]) -> Iterator[str]:
        """Under the names that the JSON has, without the columns that are empty."""
        rows = list(records)
        names = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
        columns = (_padded([name, *(self.plain(row[name]) for row in rows)], left=True) for name in names)
        return map(str.rstrip, _joined(columns))

    def legend(self, rows: Iterable[Row], key: str = "terminal.legend") -> Iterator[str]:
        if any(row.hot for row in rows):
            yield "\n" + click.style(Message(key).text, dim=True)

    def facts(self, facts: Table) -> Iterator[str]:
        for name, values in facts.items():
            for index, value in enumerate(values):
                yield f"{'' if index else _word(name):<12}{self.plain(value)}"

    def bar_chart(self, table: Table, values: Sequence[float]) -> Iterator[str]:
        """The table, with a bar after each row."""
        header, *lines = align(table, left=list(table)[:1])
        yield click.style(header, underline=True)
        room, most = max(10, min(40, self.width - len(header) - 3)), max(1, *values)
        for line, value in zip(lines, values, strict=True):
            yield f"{line}  {self.sparkline([1]) * round(room * value / most)}".rstrip()

    def sparkline(self, counts: Sequence[float]) -> str:
        # Legacy Chinese consoles have the blocks, but draw them two cells wide.
        levels = "▁▂▃▄▅▆▇█" if self.encoding.lower().startswith("utf") else "_.:-=+*#"
        return "".join(levels[round(7 * count / max(1, *counts))] for count in counts)

    def _stories(self, rows: list[Row], ranking: RankingData) -> Iterator[str]:
        table = {
            "rank": [f"{'*' if row.hot else ' '} {row.rank:>2}" for row in rows],
            "term": [row.term for row in rows],
            "count": [labels.amount(row.count) for row in rows],
            "expected": [labels.amount(row.expected) for row in rows],
            "score": [labels.score(row.score, ranking.settings.method) for row in rows],
            "trend": [self.sparkline(labels.trend(row, ranking).counts[-_SPARK_PERIODS:]) for row in rows],
        }
        if rows[0].status:
            table["previous"] = [labels.amount(row.previous or 0) for row in rows]
            table["status"] = [_word(f"status_{row.status}") for row in rows]
        if rows[0].new is not None:
            table["story"] = [_word("new" if row.new else "continuing") for row in rows]
        return self.table(table, ("term", "trend", "status", "story"), rows)

    def _cooled(self, cooled: list[Cooled], *, briefly: bool) -> Iterator[str]:
        if briefly:
            falls = [f"{self.plain(each.term)} {each.previous:,}>{each.count:,}" for each in cooled]
            yield click.style(f"{_word('cooled')}: {_fit(falls, self.width - 10)}", dim=True)
            return
        table = {
            "cooled": [each.term for each in cooled],
            "previous": [labels.amount(each.previous) for each in cooled],
            "count": [labels.amount(each.count) for each in cooled],
            "cooling": [f"{each.cooling:.2f}" for each in cooled],
            "half_life": [labels.half_life(each.half_life).text for each in cooled],
        }
        yield ""
        yield from self.table(table, ["cooled"])


def _clip(text: str, room: int) -> str:
    from rich.cells import set_cell_size

    return text if _cells(text) <= room else set_cell_size(text, room - 3).rstrip() + "..."


def align(table: Table, left: Sequence[str]) -> list[str]:
    """The header and the rows of these columns, all of one width."""
    return _joined(_padded([_word(name), *cells], left=name in left) for name, cells in table.items())


def _padded(cells: list[str], *, left: bool) -> list[str]:
    width = max(map(_cells, cells))
    gaps = [" " * (width - _cells(cell)) for cell in cells]
    return [cell + gap if left else gap + cell for cell, gap in zip(cells, gaps, strict=True)]


def _joined(columns: Iterable[list[str]]) -> list[str]:
    return ["  ".join(cells) for cells in zip(*columns, strict=True)]


def _word(name: str) -> str:
    return Message(f"terminal.{name}").text


def _cells(text: str) -> int:
    """How wide a terminal draws the text: a Chinese character takes two cells."""
    from rich.cells import cell_len

    return cell_len(text)


def _fit(terms: list[str], room: int) -> str:
    """As many whole terms as fit, at least one, and the number of the others."""
    text = ""
    for shown in range(min(len(terms), _RELATED_SHOWN), 0, -1):
        text = ", ".join(terms[:shown]) + (f" +{len(terms) - shown}" if shown < len(terms) else "")
        if _cells(text) <= room:
            break
    return text
