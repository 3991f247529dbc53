"""Figures as SVG paths. A chart is one unit wide per period and 100 high; the page stretches it."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta

from hotterms.model.findings import Row, Span

_TICKS = 4
_TICK_FORMS = [
    (timedelta(days=365), "%Y", "%Y", "%Y"),
    (timedelta(days=28), "%Y-%m", "%Y-%m", "%Y"),
    (timedelta(days=1), "%Y-%m-%d", "%m-%d", "%Y"),
    (timedelta(0), "%m-%d %H:%M", "%H:%M", "%Y-%m-%d"),
]
"""From this length of period: a label in full, one in short, and what must be unchanged for the short one."""


def ceiling(values: Sequence[float]) -> float:
    """A round number for the top of an axis. Its half is round too, and from 1 on it is whole."""
    most = max(values, default=0) or 1
    step = 10.0 ** math.floor(math.log10(most)) / 5
    step = max(2, step) if most >= 1 else step
    return math.ceil(round(most / step, 9)) * step


def figure(value: float) -> str:
    """A count, or a share however small."""
    if value >= 100 or value == int(value):
        return f"{value:,.0f}"
    return f"{value:.{max(1, 1 - math.floor(math.log10(value)))}f}".rstrip("0").rstrip(".")


def ticks(spans: Mapping[int, Span]) -> list[tuple[int, str]]:
    """A few of these columns, with their starts. A label has the year, or the day, where that is new."""
    length = max(end - start for start, end in spans.values())
    if any(span.start.day != 1 for span in spans.values()):  # Thirty days are no month.
        length = min(length, timedelta(days=1))
    long, short, unit = next(forms for least, *forms in _TICK_FORMS if length >= least)
    found, last = [], ""
    for column in sorted({round(max(spans) * tick / (_TICKS - 1)) for tick in range(_TICKS)} & spans.keys()):
        start = spans[column].start
        found.append((column, start.strftime(short if start.strftime(unit) == last else long)))
        last = start.strftime(unit)
    return found


def bars(values: Sequence[float], top: float, first: int = 0) -> str:
    return "".join(
        f"M{first + index}.15 100V{min(99, _height(value, top))}h.7V100" for index, value in enumerate(values) if value
    )


def steps(values: Sequence[float], top: float) -> str:
    return f"M0 {_height(values[0], top)}" + "".join(f"V{_height(value, top)}h1" for value in values)


def line(values: Sequence[float]) -> str:
    top = max(1, *values)
    return "M" + " ".join(f"{index} {_height(value, top)}" for index, value in enumerate(values))


def curve(values: Sequence[float], top: float) -> str:
    """Through the middle of each period. The first point is given twice, so that a lone one is drawn."""
    points = [f"{index}.5 {100 - 100 * value / top:.1f}" for index, value in enumerate(values)]
    return "M" + " ".join(points[:1] + points)


def heat(rows: Sequence[Row], method: str) -> Callable[[Row], float]:
    """Places a row between the coolest of these, 0, and the hottest, 1. Ratios go on a log scale."""
    measure: Callable[[float], float] = math.log if method == "lift" else float
    place = scale([measure(row.score) for row in rows])
    return lambda row: place(measure(row.score))


def scale(values: Sequence[float]) -> Callable[[float], float]:
    """Places a value between the least of these, 0, and the greatest, 1."""
    low, high = min(values, default=0), max(values, default=0)
    return lambda value: (value - low) / (high - low) if high > low else 1


def _height(value: float, top: float) -> int:
    return round(100 - 100 * value / top)
