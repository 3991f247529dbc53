"""Which rows are current and which are history."""

import math
import re
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, timezone
from functools import cached_property

from hotterms.errors import Error, NoData
from hotterms.model.findings import Baseline, Days, Span
from hotterms.model.messages import Note
from hotterms.options import Moment, Options
from hotterms.reading import parse_moment
from hotterms.tables.table import Calendar

MOST_PERIODS = 4000
MOST_WINDOWS = 10_000

SECOND, HOUR, DAY, WEEK = (timedelta(seconds=1), timedelta(hours=1), timedelta(days=1), timedelta(days=7))
_UNITS = {"w": WEEK, "d": DAY, "h": HOUR, "m": timedelta(minutes=1), "s": SECOND}
_LONGEST = 36_600 * DAY
_SPARSE_DAY = 50


def parse_length(value: str | timedelta, option: str = "window") -> timedelta:
    match = re.fullmatch(r"(\d{1,8})\s*([wdhms])", str(value).strip().replace("D", "d").replace("H", "h"))
    length = value if isinstance(value, timedelta) else match and int(match[1]) * _UNITS[match[2]]
    if not length or not SECOND <= length <= _LONGEST:
        raise Error("windows.bad_length", name=option, value=value)
    return length


def format_length(length: timedelta) -> str:
    unit = next((unit for unit in "dhm" if not length % _UNITS[unit]), "s")
    return f"{math.ceil(length / _UNITS[unit])}{unit}"


def midnight(day: date) -> datetime:
    return datetime.combine(day, time())


@dataclass(frozen=True)
class Plan:
    """The spans that one ranking counts in."""

    window: Span
    reach: timedelta
    """How far back the history was asked to go."""
    calendar: Calendar
    notes: list[Note] = field(default_factory=list)

    @property
    def length(self) -> timedelta:
        return self.window.end - self.window.start

    @cached_property
    def history(self) -> Span:
        """Clipped to the day on which the data begins."""
        start = self.window.start
        return Span(start - min(self.reach, start - midnight(self.calendar.first)), start)

    @cached_property
    def periods(self) -> list[Span]:
        """The history, oldest first, in steps of one window or one day. A partial oldest one is kept."""
        step, (start, end) = max(self.length, DAY), self.history
        count = math.ceil((end - start) / step)
        if count > MOST_PERIODS:
            raise Error("windows.too_many_periods", start=start, count=count, limit=MOST_PERIODS)
        return [Span(max(start, end - back * step), end - (back - 1) * step) for back in range(count, 0, -1)]

    @cached_property
    def baselines(self) -> dict[Baseline, list[Span]]:
        """The whole history, and the window as it fell on earlier weeks and on earlier days."""
        found: dict[Baseline, list[Span]] = {"history": self.periods}
        seen, last = self.window, self.calendar.last
        if self.unfinished and last.time() != time():
            # Data that stops at 06:00 has only seen a night, and must be compared with other nights.
            seen = Span(seen.start, min(seen.end, last.replace(minute=0, second=0, microsecond=0) + HOUR))
        if self.length < WEEK:
            found["weekday"] = self._repeats(seen, WEEK)
        if seen.end - seen.start < DAY:
            found["hours"] = self._repeats(seen, DAY)
        return found

    @cached_property
    def spans(self) -> list[Span]:
        """Every span once: the periods, the window, and then those that only a baseline needs."""
        others = (span for spans in self.baselines.values() for span in spans)
        return list(dict.fromkeys([*self.periods, self.window, *others]))

    @cached_property
    def baseline_indices(self) -> dict[Baseline, list[int]]:
        """Where each baseline's spans stand in `spans`."""
        index = {span: i for i, span in enumerate(self.spans)}
        return {name: [index[span] for span in spans] for name, spans in self.baselines.items()}

    @cached_property
    def days(self) -> Days:
        """For heating, with the window and the history clipped to the days that the data spans."""
        end = min(self.window.end, midnight(self.calendar.final_day) + DAY)
        window, history = (end - self.window.start) / DAY, (self.history.end - self.history.start) / DAY
        return Days(window, history, (window + history) / 2)

    @property
    def unfinished(self) -> bool:
        """Whether the data stops well before the window ends. A date without a time stands for its whole day."""
        last, (start, end) = self.calendar.last, self.window
        until = last + DAY if last.time() == time() else last
        return start <= last and until < end - min(self.length, DAY) / 8

    def _repeats(self, span: Span, step: timedelta) -> list[Span]:
        count = (span.start - self.history.start) // step
        return [Span(span.start - back * step, span.end - back * step) for back in range(count, 0, -1)]

    def no_data(self, *, in_window: bool) -> NoData:
        extent = {"first": self.calendar.first, "last": self.calendar.last}
        if in_window:
            return NoData("windows.no_rows", start=self.window.start, end=self.window.end, **extent)
        return NoData("windows.no_history", reach=format_length(self.reach), start=self.window.start, **extent)


def spans_of(plans: Iterable[Plan]) -> list[Span]:
    return list(dict.fromkeys(span for plan in plans for span in plan.spans))


def instant(value: Moment, options: Options, calendar: Calendar | None, *, begins: bool = False) -> datetime:
    """A time on the data's wall clock. A bare date means the end of that day, unless it `begins` a range."""
    moment, offset, bare = parse_moment(value, options)
    if not 1000 < moment.year < 9000:
        raise Error("windows.out_of_range", value=value)
    if offset is not None and calendar and calendar.zone:
        aware = moment.replace(tzinfo=timezone(timedelta(seconds=offset)))
        moment = aware.astimezone(calendar.zone).replace(tzinfo=None)
    return moment + DAY if bare and not begins else moment


def plan_ranking(calendar: Calendar, options: Options) -> Plan:
    if options.split is not None:
        start = instant(options.split, options, calendar)
        end = max(midnight(calendar.last), midnight(start)) + DAY
        plan = Plan(Span(start, end), max(start - midnight(calendar.first), DAY), calendar)
    else:
        length, chosen = _length(calendar, options)
        end = _end(options.at, length, calendar, options)
        plan = Plan(Span(end - length, end), _reach(length, options), calendar, chosen)
    check(plan)
    return plan


def plan_timeline(calendar: Calendar, options: Options) -> list[Plan]:
    """Whole windows, oldest first, back from the end of the day `end` to the day `start`."""
    length, chosen = _length(calendar, options)
    end = _end(options.end, max(length, DAY), calendar, options)
    if options.end is None:
        end -= (end - calendar.last - timedelta.resolution) // length * length
    if options.start is None:
        start = max(end - 30 * length, min(end - length, midnight(calendar.first)))
    else:
        start = instant(options.start, options, calendar, begins=True)
    count = math.ceil((end - start) / length)
    if count < 1:
        raise Error("windows.backwards", start=start, end=end)
    if count > MOST_WINDOWS:
        raise Error("windows.too_many_windows", count=count, limit=MOST_WINDOWS)
    reach = _reach(length, options)
    ends = (end - back * length for back in reversed(range(count)))
    return [Plan(Span(end - length, end), reach, calendar, chosen) for end in ends]


def needed_span(options: Options) -> Span:
    """A span that holds every row that these options can need, before the data's zone and density are known."""
    lengths = [WEEK, HOUR] if options.window is None else [parse_length(options.window, "window")]
    back = max(length + _reach(length, options) for length in lengths) + 2 * DAY
    first, last = (options.start, options.end) if options.at is None else (options.at, options.at)
    return Span(
        datetime.min if first is None else instant(first, options, None, begins=True) - back,
        datetime.max if last is None else instant(last, options, None) + 2 * DAY,
    )


def check(plan: Plan) -> None:
    """Refuse a window that is plainly outside the data, before any counting."""
    calendar = plan.calendar
    if plan.window.end <= calendar.first or plan.window.start.date() > calendar.final_day:
        raise plan.no_data(in_window=True)
    if plan.window.start <= calendar.first:
        raise plan.no_data(in_window=False)


def _length(calendar: Calendar, options: Options) -> tuple[timedelta, list[Note]]:
    if options.window is not None:
        return parse_length(options.window, "window"), []
    days = [rows for day, rows in calendar.days.items() if day <= calendar.last.date()]
    if len(days) == 1:
        return HOUR, [Note("windows.one_date")]
    if statistics.median(days) < _SPARSE_DAY:
        return WEEK, [Note("windows.sparse_days", rows=_SPARSE_DAY)]
    return DAY, []


def _end(given: Moment | None, length: timedelta, calendar: Calendar, options: Options) -> datetime:
    if given is not None:
        return instant(given, options, calendar)
    return calendar.last.replace(microsecond=0) + SECOND if length < DAY else midnight(calendar.last) + DAY


def _reach(length: timedelta, options: Options) -> timedelta:
    return max(28 * DAY, 8 * length) if options.history is None else parse_length(options.history, "history")


def is_bare_date(value: Moment, options: Options) -> bool:
    return parse_moment(value, options)[2]
