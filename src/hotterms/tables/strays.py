"""Which rows at either end of the data are too few to choose a window by.

A wrong date, a clock that runs ahead, and an export made just after midnight all leave a few rows beyond the rest.
A feed that has become quieter differs from these by going on.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

import numpy as np
import polars as pl

from hotterms.model.findings import Span
from hotterms.support.arrays import Ints
from hotterms.tables.lengths import DAY, HOUR, WEEK, Length, midnight
from hotterms.tables.table import Calendar, Table
from hotterms.tables.zones import DAY_MICROSECONDS, from_microseconds

TOO_FEW = 5
"""Nothing can be hot in fewer rows."""
NO_DATE = datetime(1970, 1, 2)
"""A stray row from before this has a zero for its date."""
_A_FEW = 9
_THIN = 5
"""A day is thin if the usual one has this many times its rows."""
_USUAL_DAYS = 28
_WEEKEND = 3 * DAY
"""Days with rows are consecutive if they are no further apart than Friday and Monday."""

Days = Sequence[tuple[date, int]]


def past_days(calendar: Calendar) -> list[tuple[date, int]]:
    """The days with rows, and their rows, up to the last that is not in the future."""
    return sorted(each for each in calendar.days.items() if each[0] <= calendar.last.date())


def without_early_strays(calendar: Calendar) -> Calendar:
    """Without a few rows that lie long before all the others, as those dated 1970 do."""
    days, rows, first = past_days(calendar), 0, None
    total = sum(count for _, count in days)
    for index, (day, count) in enumerate(days[:-1], 1):
        rows += count
        if rows > max(min(_A_FEW, total / 10), total / 100):
            break
        following, gap = days[index][0], days[index][0] - day
        missing = calendar.rows_between(following, following + WEEK) * (gap / WEEK)
        is_far = gap > days[-1][0] - following or missing > 100 * max(rows, _A_FEW)
        if gap > 4 * WEEK and is_far:
            first = following
    if first is None:
        return calendar
    return replace(calendar, first=midnight(first), days={day: n for day, n in calendar.days.items() if day >= first})


def near_empty_start(days: Days) -> int:
    """How many days at the start have next to nothing, beside those that follow."""
    for index in range(min(_A_FEW, len(days) - 1), 0, -1):
        early, usual = [count for _, count in days[:index]], _usual(days[index : index + 7])
        if max(early) < max(TOO_FEW, usual / 50) and sum(early) <= usual / 4:
            return index
    return 0


def without_late_strays(calendar: Calendar, length: Length, table: Table | None) -> Calendar:
    """Without the newest rows, where a window of this length would rest on them alone.

    Without a `table`, which knows the times within a day, only whole days are set aside.
    """
    days = past_days(calendar)
    # To a rolling window, a young day is only the rest of the night: its rows are judged by their times.
    by_time = length.rolls and calendar.last.time() != time()
    kept = len(days) - _thin_end(days, calendar.last, young_too=not by_time)
    if kept < len(days):
        last = midnight(days[kept - 1][0])
        if days[kept][0] - last.date() == DAY and not length.rolls:
            last += DAY - timedelta.resolution  # The next day has begun, so this one is whole.
        elif table:
            last = times_in(table, Span(last, last + DAY))["time"].max()  # type: ignore[assignment]
        elif length.rolls:
            last += DAY - timedelta.resolution
        calendar = _until(calendar, last)
    newest = _before_fast_clocks(table, calendar.last, length.at_most) if length.rolls and table else None
    return _until(calendar, newest) if newest else calendar


def times_in(table: Table, span: Span) -> pl.DataFrame:
    """The `time` and `count` of the span's rows."""
    rows = table.between(span)
    return rows.select("time", count=pl.col("count") if "count" in rows.columns else pl.lit(1))


def _until(calendar: Calendar, last: datetime) -> Calendar:
    return replace(calendar, last=last, days={day: n for day, n in calendar.days.items() if day <= last.date()})


def _usual(days: Days) -> int:
    """The upper quartile of their rows, which neither a few empty days nor a few surges move."""
    return sorted(count for _, count in days)[3 * (len(days) - 1) // 4]


def _thin_end(days: Days, last: datetime, *, young_too: bool) -> int:
    """How many days at the end hold only strays, or only the start of a day."""
    rows = 0
    for dropped in range(len(days) - 1):
        *earlier, (day, count) = days[max(0, len(days) - dropped - _USUAL_DAYS - 1) : len(days) - dropped]
        usual, gap = _usual(earlier), day - earlier[-1][0]
        rows += count
        if rows > max(usual, _A_FEW) or not _is_stray(earlier, day, count):
            return dropped
        # A quiet day, and not a young one, if its rows go on into the afternoon.
        is_quiet = count >= TOO_FEW and not dropped and last.time() >= time(12)
        if gap == DAY and (is_quiet or not young_too):
            return dropped
    return len(days) - 1


def _is_stray(earlier: Days, day: date, count: int) -> bool:
    usual, gap = _usual(earlier), day - earlier[-1][0]
    same_weekday = [each for each in earlier if each[0].weekday() == day.weekday()]
    if count >= TOO_FEW and len(same_weekday) > 1:
        usual = min(usual, _usual(same_weekday))
    if count * _THIN >= usual:
        rows_a_day = sum(rows for _, rows in earlier) / ((earlier[-1][0] - earlier[0][0]).days + 1)
        is_alone = count < TOO_FEW and gap > WEEK
        return is_alone and rows_a_day * gap.days > 20 * count and len(earlier) >= 7
    return not _goes_on([*earlier[-2:], (day, count)], usual)


def _goes_on(days: Days, usual: int) -> bool:
    """Whether the last of these days continues a run of thin ones: two, or three if they have only a few rows."""
    run = [days[-1]]
    for day, count in reversed(days[:-1]):
        is_alike = count * _THIN < usual and count <= _THIN * run[-1][1]
        if not is_alike or run[-1][0] - day > _WEEKEND:
            break
        run.append((day, count))
    return len(run) >= (2 if min(count for _, count in run) >= TOO_FEW else 3)


def _before_fast_clocks(table: Table, last: datetime, length: timedelta) -> datetime | None:
    """The newest row that is not among a few that lie well ahead of the rest; None if there are no such.

    They are ahead if many times as many rows came in as long a time before them, and at their hours the day before.
    The latter tells them from the quiet of every night.
    """
    rows = times_in(table, Span(last - 2 * DAY, last + timedelta.resolution))
    times = rows["time"].to_physical().to_numpy()
    order = np.argsort(times, kind="stable")  # Quick on rows that are nearly in order.
    times, totals = times[order], np.append(0, rows["count"].to_numpy()[order].cumsum())

    def between(start: Ints, end: Ints) -> Ints:
        rows: Ints = totals[np.searchsorted(times, end, "right")] - totals[np.searchsorted(times, start, "right")]
        return rows

    window, newest = min(length, DAY) // timedelta.resolution, times[-1:]
    shortest = min(length / 2, HOUR) // timedelta.resolution
    ends = np.unique(times[totals[1:] >= 0.95 * totals[-1] - _A_FEW])
    ends = ends[(newest - ends >= shortest) & (newest - ends < DAY_MICROSECONDS)]
    ahead, expected = between(ends, newest), between(2 * ends - newest, ends)
    if times[0] < newest - DAY_MICROSECONDS:
        expected = np.minimum(expected, between(ends - DAY_MICROSECONDS, newest - DAY_MICROSECONDS))
    is_few = ahead <= np.maximum(_A_FEW, between(ends - window, ends) / 20)
    strays = np.flatnonzero(is_few & (expected >= 10 * ahead))
    if not len(strays):
        return None
    # The data ends where its rate falls: before there, each further row gains less time than the usual rate takes.
    rate = (expected[strays] / (newest - ends[strays])).max()
    return from_microseconds(ends[strays[np.argmax((newest - ends[strays]) * rate / _THIN - ahead[strays])]])
