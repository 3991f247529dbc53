"""Where the table begins in rows of cells, which may have a title above them or no header."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import polars as pl

from hotterms.options import Options
from hotterms.reading import headers, limits
from hotterms.reading.columns import named_columns
from hotterms.reading.forms import time_type
from hotterms.reading.raw import Roles

Grid = Sequence[Sequence[str]]

TOTAL = r"(?i)^\s*(?:(?:grand |sub)?totals?|总计|總計|合计|合計|汇总|小计|总和|总数|gesamt(?:summe)?)\s*(?:[:：].*)?$"
"""The label of a row of totals."""
COMMENT = r"^\s*#(?:[\s=#-]|$)"

_TOP = 50
_DATES_IN_A_TITLE = 4


def locate_table(grid: Grid, options: Options) -> tuple[int | None, int]:
    """The index of the header, if there is one, and of the first row of the table's body."""
    grid = [[] if _is_comment(row) else row[: limits.COLUMNS] for row in grid[:_TOP]]
    filled = [sum(1 for cell in row if cell.strip()) for row in grid]
    times: list[set[int]] = []
    for row in grid:
        times.append({column for column, cell in enumerate(row) if time_type(cell)})
        if sum(map(bool, times)) > _DATES_IN_A_TITLE:
            break
    candidates = [index for index, columns in enumerate(times) if filled[index] > 1]
    named = {headers.key(name) for names in named_columns(options).values() for name in names}

    def usual_headers(index: int) -> int:
        return len({cell for cell in grid[index] if headers.is_usual(cell) or headers.key(cell) in named})

    known = [index for index in candidates if not times[index] and usual_headers(index)]
    if known:
        header = max(known, key=lambda index: (usual_headers(index), filled[index]))
        return header, header + 1

    columns = Counter(column for index in candidates for column in times[index]) or Counter(chain(*times))
    if not columns:
        header = max(range(len(filled)), key=lambda index: filled[index] > 1, default=0)
        return header, header + 1
    time = columns.most_common(1)[0][0]
    body = next(index for index in (*candidates, *range(len(times))) if time in times[index])
    above = [index for index in candidates if index < body and _is_label(grid[index], time)]
    if not above:
        return None, 0
    last_gap = max((index for index in range(above[-1]) if not filled[index]), default=-1)
    header = max((index for index in above if index > last_gap), key=lambda index: filled[index])
    return header, header + 1


def is_row(columns: list[str], roles: Roles) -> pl.Expr:
    """Of rows without a usable time or text, whether they were meant to have them."""

    def blank(names: list[str]) -> pl.Expr:
        return pl.all_horizontal(pl.selectors.by_name(names).fill_null("") == "")

    def any_is(names: list[str], pattern: str) -> pl.Expr:
        return pl.any_horizontal(pl.selectors.by_name(names).fill_null("").str.contains(pattern))

    is_total = any_is(roles.time, TOTAL) | (blank(roles.time) & any_is(columns, TOTAL))
    if roles.count:
        is_total |= blank(roles.time + roles.words)
    return ~(blank(columns) | any_is(columns[:1], COMMENT) | is_total)


def _is_comment(row: Sequence[str]) -> bool:
    """A header may begin with "#" too, as a column of row numbers or to hide it from other programs."""
    is_marked = bool(row) and bool(re.match(COMMENT, row[0]))
    return is_marked and not any(map(headers.is_usual, row)) and not (row[0].strip() == "#" and any(row[1:]))


def _is_label(row: Sequence[str], column: int) -> bool:
    """Whether the cell above the times is a name for them, and not a time that is missing or unreadable."""
    cell = row[column].strip() if column < len(row) else ""
    return bool(cell) and sum(character.isdigit() for character in cell) < 4
