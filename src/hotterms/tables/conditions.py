"""A condition as a Polars expression on cells as they were written, or on times."""

import operator
import re
from collections.abc import Callable
from datetime import datetime, timedelta, timezone, tzinfo

import polars as pl

from hotterms.errors import Error
from hotterms.options import Options
from hotterms.reading import parse_moment
from hotterms.support.conditions import Condition, Value

_ORDER: dict[str, Callable[[pl.Expr, pl.Expr], pl.Expr]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_UNITS = {"%": 0.01, "k": 1e3, "K": 1e3, "千": 1e3, "w": 1e4, "W": 1e4, "万": 1e4, "萬": 1e4, "M": 1e6, "亿": 1e8}
_NUMBER = rf"^[$¥€£]?([-+]?(?:\d+|\d{{1,3}}(?:,\d{{3}})+)?(?:\.\d+)?(?:[Ee][-+]?\d+)?) ?([{''.join(_UNITS)}]?)\+?$"
_EXACT_DIGITS = 15
"""A float holds so many. Ids have more."""
_STEPS = re.compile(r"[vV]?([^\W\d]{0,8})(\d+(?:[-./:T ]\d+)*)")
"""A version, a grade such as P2, or a date that begins with its year."""


def on_cells(condition: Condition, cells: pl.Expr) -> pl.Expr:
    """Whether each cell of a text column meets the condition. Never null: a blank cell is just unequal to all."""
    cells = cells.fill_null("").str.strip_chars()
    if condition.orders:
        return _ordered(condition, cells).fill_null(False)
    equal = pl.any_horizontal(equals(cells, value) for value in condition.values)
    return equal if condition.sign == "=" else ~equal


def on_times(condition: Condition, times: pl.Expr, options: Options, zone: tzinfo | None) -> pl.Expr:
    """The same for times on the wall clock of `zone`. A bare date stands for its whole day."""
    spans = [_span(value.text, options, zone) for value in condition.values]
    if condition.orders:
        (start, end), sign = spans[0], condition.sign
        return {"<": times < start, "<=": times < end, ">": times >= end, ">=": times >= start}[sign]
    equal = pl.any_horizontal(times.is_between(*span, closed="left") for span in spans)
    return equal if condition.sign == "=" else ~equal


def equals(cells: pl.Expr, value: Value) -> pl.Expr:
    if value.text.lower() in ("true", "false"):  # Excel, Python and JSON each have their own case.
        return cells.str.to_lowercase() == value.text.lower()
    if (numbers := _as_numbers(cells, value)) is None:
        return cells == value.text
    return numbers[0].eq_missing(numbers[1])


def _ordered(condition: Condition, cells: pl.Expr) -> pl.Expr:
    """Numbers compare as numbers; versions and dates step by step, so that 9.5.1 is before 10.0."""
    compare, (value,) = _ORDER[condition.sign], condition.values
    numbers, steps = _as_numbers(cells, value), _STEPS.fullmatch(value.text)
    if steps is None:
        if numbers is None:
            raise Error("conditions.no_order", name=condition.option, condition=condition.written, value=value.text)
        return compare(*numbers)
    prefix, parts = steps[1], re.findall(r"\d+", steps[2])
    shape = r"\d+(?:\.\d+){2,}" if numbers else r"\d+(?:[-./:T ]\d+)*"
    theirs = cells.str.extract(rf"^[vV]?(?i:{prefix})({shape})").str.extract_all(r"\d+").list.head(len(parts))
    padded = theirs.list.eval(pl.element().str.zfill(20)).list.join("").str.pad_end(20 * len(parts), "0")
    by_steps = compare(padded, pl.lit("".join(part.zfill(20) for part in parts)))
    return pl.coalesce(compare(*numbers), by_steps) if numbers else by_steps


def _as_numbers(cells: pl.Expr, value: Value) -> tuple[pl.Expr, pl.Expr] | None:
    """The cells and the value as numbers, if the value is one. A cell that is none is null."""
    if value.quoted or (number := pl.select(_number(pl.lit(value.text))).item()) is None:
        return None
    if re.fullmatch(rf"-?[0-9]{{{_EXACT_DIGITS + 1},38}}", value.text):
        return cells.cast(pl.Int128, strict=False), pl.lit(value.text).cast(pl.Int128)
    if len(value.text) > 38:
        return None
    return _number(cells), pl.lit(number)


def _number(cells: pl.Expr) -> pl.Expr:
    """As exports write them: 3.0, 1,200, 15%, $5 and 1.2万."""
    plain = cells.cast(pl.Float64, strict=False)
    parts = pl.when(plain.is_null()).then(cells).str.normalize("NFKC").str.extract_groups(_NUMBER).struct
    unit = parts[1].replace_strict(_UNITS, default=1.0, return_dtype=pl.Float64)
    written = (parts[0].str.replace_all(",", "", literal=True).cast(pl.Float64, strict=False) * unit).round(9)
    return pl.when(plain.is_finite()).then(plain).otherwise(written)


def _span(text: str, options: Options, zone: tzinfo | None) -> tuple[datetime, datetime]:
    moment, offset, bare = parse_moment(text, options)
    if offset is not None and zone:
        moment = moment.replace(tzinfo=timezone(timedelta(seconds=offset))).astimezone(zone).replace(tzinfo=None)
    return moment, moment + (timedelta(days=1) if bare else timedelta.resolution)
