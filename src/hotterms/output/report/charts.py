"""Figures as SVG paths. A chart is one unit wide per period and 100 high; the page stretches it."""

import math
from collections.abc import Callable, Sequence

from hotterms.model.findings import Row


def ceiling(values: Sequence[float]) -> int:
    """A round number for the top of an axis, whose half is whole too."""
    most = max(2, *values)
    step = max(2, 10 ** int(math.log10(most)) // 5)
    return int(math.ceil(most / step) * step)


def bars(values: Sequence[float], top: float, first: int = 0) -> str:
    return "".join(
        f"M{first + index}.15 100V{min(99, _height(value, top))}h.7V100" for index, value in enumerate(values) if value
    )


def steps(values: Sequence[float], top: float) -> str:
    return f"M0 {_height(values[0], top)}" + "".join(f"V{_height(value, top)}h1" for value in values)


def line(values: Sequence[float]) -> str:
    top = max(1, *values)
    return "M" + " ".join(f"{index} {_height(value, top)}" for index, value in enumerate(values))


def heat(rows: Sequence[Row], method: str) -> Callable[[Row], float]:
    """Places a row between the coolest of these, 0, and the hottest, 1. Ratios go on a log scale."""
    scale: Callable[[float], float] = math.log if method == "lift" else float
    scores = [scale(row.score) for row in rows]
    low, high = min(scores, default=0), max(scores, default=0)
    return lambda row: (scale(row.score) - low) / (high - low) if high > low else 1


def _height(value: float, top: float) -> int:
    return round(100 - 100 * value / top)
