"""The length of a window or a history: so many hours or days, or weeks, months, quarters or years of the calendar."""

import math
import re
from calendar import monthrange
from dataclasses import astuple, dataclass, replace
from datetime import date, datetime, time, timedelta

from hotterms.errors import Error

SECOND, HOUR, DAY, WEEK = (timedelta(seconds=1), timedelta(hours=1), timedelta(days=1), timedelta(days=7))
_FIXED = {"d": DAY, "h": HOUR, "m": timedelta(minutes=1), "s": SECOND}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_AT_MOST = _FIXED | {"week": WEEK, "month": 31 * DAY, "quarter": 92 * DAY, "year": 366 * DAY}
_LONGEST = 36_600 * DAY
_WRITTEN = re.compile(r"(\d{1,8})\s*([wdDhHms])|(\d{1,8})?\s*(?i:(week|month|quarter|year)s?)")


def midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def floor(moment: datetime, step: timedelta) -> datetime:
    return moment - (moment - datetime.min) % step


def just_after(moment: datetime) -> datetime:
    return moment.replace(microsecond=0) + SECOND


@dataclass(frozen=True)
class Length:
    number: int
    unit: str
    """`s`, `m`, `h`, `d`, `week`, `month`, `quarter` or `year`."""

    @classmethod
    def of(cls, value: str | timedelta, option: str = "window") -> "Length":
        if isinstance(value, timedelta):
            number, unit = astuple(cls.lasting(value))
        elif match := _WRITTEN.fullmatch(str(value).strip()):
            number, unit = int(match[1] or match[3] or 1), (match[2] or match[4]).lower()
            number, unit = (7 * number, "d") if unit == "w" else (number, unit)
        else:
            number, unit = 0, "s"
        if not 0 < number <= _LONGEST / _AT_MOST[unit]:
            raise Error("windows.bad_length", name=option, value=value)
        length = cls(number, unit)
        return length.in_largest_unit() if unit in ("m", "s") else length

    @classmethod
    def lasting(cls, duration: timedelta) -> "Length":
        unit = next((unit for unit in "dhm" if not duration % _FIXED[unit]), "s")
        return cls(math.ceil(duration / _FIXED[unit]), unit)

    def in_largest_unit(self) -> "Length":
        """60m is 1h; but 24h is not 1d, which ends at midnight."""
        unit = next(unit for unit in "hms" if not self.at_most % _FIXED[unit])
        return Length(self.at_most // _FIXED[unit], unit)

    def __str__(self) -> str:
        if not self.of_calendar:
            return f"{self.number}{self.unit}"
        return self.unit if self.number == 1 else f"{self.number} {self.unit}s"

    def __mul__(self, times: int) -> "Length":
        return replace(self, number=self.number * times)

    @property
    def of_calendar(self) -> bool:
        return self.unit not in _FIXED

    @property
    def rolls(self) -> bool:
        """Whether a window of this length ends with the newest row, and not at midnight."""
        return self.unit in ("h", "m", "s")

    @property
    def at_most(self) -> timedelta:
        """Exact, but for months, quarters and years."""
        return self.number * _AT_MOST[self.unit]

    def before(self, moment: datetime) -> datetime:
        """A month before 31 March is the last of February. Nothing lies before the year 1."""
        if moment - datetime.min <= self.at_most:
            return datetime.min
        if self.unit not in _MONTHS:
            return moment - self.at_most
        year, month = divmod(12 * moment.year + moment.month - 1 - self.number * _MONTHS[self.unit], 12)
        return moment.replace(year, month + 1, min(moment.day, monthrange(year, month + 1)[1]))

    def end_of(self, moment: datetime) -> datetime:
        """The end of the week, month, quarter or year that holds a moment; for other lengths, of its day."""
        if self.unit not in _MONTHS:
            return midnight(moment) + (7 - moment.weekday() if self.unit == "week" else 1) * DAY
        months = _MONTHS[self.unit]
        year, month = divmod(12 * moment.year + (moment.month - 1) // months * months + months, 12)
        return datetime(year, month + 1, 1)
