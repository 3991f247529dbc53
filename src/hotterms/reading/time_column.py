"""Which column says when a row was written."""

from dataclasses import replace
from datetime import timedelta
from itertools import product

import polars as pl

from hotterms.errors import Error
from hotterms.reading import headers
from hotterms.reading.candidates import Columns, preferring
from hotterms.reading.forms import is_unix
from hotterms.reading.times import Times

_LIKE_A_TIME = r"(?s)\D{0,12}\d+[-/.:年月]\d.*|\d{5,}"
_ZONE_STEP, _FARTHEST_ZONE = 15 * 60, 14 * 3600


def find_time(columns: Columns, named: list[str]) -> list[str]:
    """One column, or one of dates and one of times of day."""
    time = named or _time(columns)
    is_clock = len(time) == 1 and columns.time_type(time[0]) == "clock"
    return _dates_for(columns, time[0]) + time if is_clock else time


def _time(columns: Columns) -> list[str]:
    if "time" in columns.free and columns.table.sample.schema["time"].is_temporal():
        return ["time"]
    own = [header for header in columns.free if not columns.matches(header, headers.OTHER_TIME)]
    own = _likeliest(columns, own)
    usual = [[header for header in tier if header in own] for tier in columns.tiers(headers.TIME)]
    for tier in usual:
        if dated := [header for header in tier if columns.time_type(header) not in (None, "clock")]:
            return _local(columns, _one_time(columns, dated), own)
        # Where the time of publication can't be read, another time is no substitute.
        if any(columns.matches(header, headers.TIME[1]) and columns.cells(header) for header in tier):
            return tier[:1]
    if dated := [header for header in own if columns.time_type(header) in ("moment", "date")]:
        return _one_time(columns, dated)
    unknown = [header for header in own if not columns.matches(header, headers.NO_TEXT)]
    unknown = [header for header in unknown if not headers.is_usual(header)]
    fallbacks = (
        next(columns.tiers(headers.TIME[:3]), [])[:1],
        [header for header in unknown if columns.time_type(header) == "number"],
        [header for header in columns.free if columns.time_type(header) in ("moment", "date")],
        [header for header in columns.free if columns.time_type(header) == "clock"][:1],
    )
    for candidates in filter(None, fallbacks):
        return _one_time(columns, candidates)
    if not any(columns.mostly(header, _LIKE_A_TIME) for header in columns.free) and not any(usual):
        raise Error("columns.no_times", source=columns.table.name, headers=list(columns.keys))
    raise columns.undecided("time", [])


def _likeliest(columns: Columns, own: list[str]) -> list[str]:
    """A reply's time, or a mostly blank column, gives way to another time."""
    times = [header for header in own if _is_time(columns, header)]
    best = preferring(times, lambda header: not columns.matches(header, headers.REPLY))
    best = preferring(best, lambda header: columns.is_filled(header, best))
    return [header for header in own if header in best or header not in times]


def _is_time(columns: Columns, header: str) -> bool:
    """Ids look like Unix times too."""
    kind = columns.time_type(header)
    return kind in ("moment", "date") or (kind == "number" and columns.matches(header, "|".join(headers.TIME)))


def _local(columns: Columns, time: list[str], own: list[str]) -> list[str]:
    """Beside a Unix time, the same moment on the wall clock shows where days begin, unless the user says so."""
    if not _is_unix(columns, time[0]) or columns.options.tz:
        return time
    for header, order in product(own, ("mdy", "dmy")):
        is_wall_clock = _is_time(columns, header) and not (columns.is_date(header) or _is_unix(columns, header))
        if is_wall_clock:
            seconds = (_parse(columns, header, order) - _parse(columns, time[0], order)).dt.total_seconds()
            zones = (seconds / _ZONE_STEP).round()
            is_same = ((seconds - zones * _ZONE_STEP).abs() < 60) & (seconds.abs() <= _FARTHEST_ZONE)
            if is_same.mean() == 1 and zones.drop_nulls().n_unique() <= 2:  # With summer time.
                return [header]
    return time


def _is_unix(columns: Columns, header: str) -> bool:
    return columns.time_type(header) == "number" and is_unix(columns.cells(header)[0])


def _parse(columns: Columns, header: str, order: str = "mdy") -> pl.Series:
    options = replace(columns.options, allow_skipped=True, date_order=columns.options.date_order or order)
    return Times(options, columns.table.name, lambda: None).parse(columns.table.sample[header])["time"]


def _one_time(columns: Columns, candidates: list[str]) -> list[str]:
    """The finest of columns that tell the same times; a date takes the time of day beside it."""

    def precision(header: str) -> tuple[bool, str]:
        return columns.is_date(header), columns.time_type(header) or ""

    best, *rest = sorted(candidates, key=precision)
    for other in rest:
        # A date or a Unix time may lie hours from the wall clock that it agrees with.
        alike = precision(other) == precision(best)
        gaps = (_parse(columns, best) - _parse(columns, other)).abs()
        if (gaps < (timedelta(minutes=1) if alike else timedelta(days=1))).mean() != 1:
            raise columns.undecided("time", candidates)
    if columns.is_date(best):
        named = (header for tier in columns.tiers((*headers.TIME, r"column\d+")) for header in tier)
        clocks = {header for header in named if columns.time_type(header) == "clock"}
        clocks = {header for header in clocks if not columns.matches(header, headers.OTHER_TIME)}
        if len(clocks) == 1:
            return [best, *clocks]
    return [best]


def _dates_for(columns: Columns, clock: str) -> list[str]:
    dates = [header for header in columns.free if header != clock and columns.is_date(header)]
    dates = [header for header in dates if not columns.matches(header, headers.OTHER_TIME)]
    return dates if len(dates) == 1 else []
