"""Which rows are current and which are history: from the options and the data's calendar to plans."""

import math
import statistics
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta, timezone

from hotterms.errors import Error, NoData
from hotterms.model.findings import Span
from hotterms.model.messages import Message, Note
from hotterms.options import Moment, Options
from hotterms.reading import parse_moment
from hotterms.tables import strays
from hotterms.tables.lengths import DAY, SECOND, WEEK, Length, just_after, midnight
from hotterms.tables.plans import MOST_PERIODS, Plan
from hotterms.tables.set_aside import early_notes, late_notes
from hotterms.tables.table import Calendar, Table

MOST_WINDOWS = 10_000
_DEFAULT_WINDOWS = 30
_SPARSE_DAY = 50
_USUAL_LENGTHS = [Length.of(each) for each in ("quarter", "month", "week", "7d", "1d", "1h", "10m", "1m", "1s")]
_ONE_HOUR, _ONE_DAY, _SEVEN_DAYS, _FOUR_WEEKS = map(Length.of, ("1h", "1d", "7d", "28d"))


def parse_length(value: str | timedelta, option: str = "window") -> timedelta:
    return Length.of(value, option).at_most


def is_bare_date(value: Moment, options: Options) -> bool:
    return not is_now(value) and parse_moment(value, options)[2]


def instant(value: Moment, options: Options, calendar: Calendar | None, *, begins: bool = False) -> datetime:
    """A time on the data's wall clock. A bare date means the end of that day, unless it `begins` a range."""
    if is_now(value):
        return datetime.now(calendar.zone if calendar else None).replace(tzinfo=None, microsecond=0) + SECOND
    moment, offset, bare = parse_moment(value, options)
    if not 1000 < moment.year < 9000:
        raise Error("windows.out_of_range", value=value)
    if offset is not None and calendar and calendar.zone:
        aware = moment.replace(tzinfo=timezone(timedelta(seconds=offset)))
        moment = aware.astimezone(calendar.zone).replace(tzinfo=None)
    return moment + DAY if bare and not begins else moment


def is_now(value: Moment | None) -> bool:
    return isinstance(value, str) and value.strip().lower() == "now"


def needed_span(options: Options) -> Span:
    """A span that holds every row that these options can need, before the data's zone and density are known.

    That includes the window before the first, which may lie beyond a gap of a week, and its history.
    """
    length = _SEVEN_DAYS if options.window is None else Length.of(options.window)
    back = 2 * length.at_most + _reach(length, options).at_most + WEEK + 2 * DAY
    first, last = (options.start, options.end) if options.at is None else (options.at, options.at)
    start = datetime.min if first is None else instant(first, options, None, begins=True)
    return Span(
        start - min(back, start - datetime.min),
        datetime.max if last is None else length.end_of(instant(last, options, None) + 2 * DAY),
    )


def rolling_end(table: Table, options: Options) -> datetime:
    """Just after the newest row that is no stray. The clock would empty the window if adds lag or the zone is unknown.

    Rows that are bare dates stand for whole days, so their window of whole days ends with the newest day.
    """
    length = Length.of(options.window or DAY)
    last = strays.without_late_strays(table.calendar, length.in_largest_unit(), table).last
    is_bare = last.time() == time() and table.between(Span(last - DAY + SECOND, last)).is_empty()
    return last + DAY if is_bare and not length.at_most % DAY else just_after(last)


def plan_live(table: Table, options: Options) -> Plan:
    """The window of a board and of alerts, which ends at `rolling_end` whatever its length."""
    end = rolling_end(table, options)
    plan = plan_ranking(table.calendar, replace(options, at=end))
    has_bare_dates = end.time() == time() and table.between(Span(end - SECOND, end)).is_empty()
    return replace(plan, live=not (plan.step.of_calendar or has_bare_dates))


def plan_ranking(calendar: Calendar, options: Options, table: Table | None = None, *, newest: bool = False) -> Plan:
    """With `newest`, no late rows are set aside."""
    if options.split is not None:
        return _split(calendar, options)
    planner = _Planner(calendar, options, table, options.at, newest=newest)
    plan = planner.last_window()
    if not plan.within_data:
        raise planner.refusal(plan, lambda length: planner.last_window(length).within_data)
    return plan


def plan_timeline(
    calendar: Calendar, options: Options, table: Table | None = None, *, newest: bool = False
) -> list[Plan]:
    """Whole windows, oldest first, back from the end of the day `end` to the day `start`."""
    planner = _Planner(calendar, options, table, options.end, newest=newest)
    plans = planner.all_windows()
    if not any(plan.within_data for plan in plans):
        whole = replace(plans[-1], window=Span(plans[0].window.start, plans[-1].window.end))
        raise planner.refusal(whole, lambda length: any(plan.within_data for plan in planner.all_windows(length)))
    return plans


class _Planner:
    """Plans windows that end at the time `given`, or else where the data does."""

    def __init__(
        self, calendar: Calendar, options: Options, table: Table | None, given: Moment | None, *, newest: bool
    ) -> None:
        self._whole, self._options, self._table, self._newest = calendar, options, table, newest
        self._calendar = strays.without_early_strays(calendar)
        self._given = None if given is None else instant(given, options, calendar)
        asked = self._given or calendar.last
        if options.history is not None:
            asked = Length.of(options.history, "history").before(asked)
        reaches_strays = calendar.first > strays.NO_DATE and asked <= calendar.first
        if reaches_strays or (self._given and self._given <= self._calendar.first):
            self._calendar = calendar
        self._length, self._notes = self._default() if options.window is None else (Length.of(options.window), [])

    def last_window(self, length: Length | None = None) -> Plan:
        length = length or self._length
        plan = self._ending(length, self._calendar)
        if self._given or self._newest:
            return self._noted(replace(plan, live=self._moves(length)))
        settled = replace(self._settled(plan), live=self._moves(length))
        if length.of_calendar and _has_just_begun(settled):
            settled = settled.before()
        return self._noted(settled)

    def _moves(self, length: Length) -> bool:
        return not length.of_calendar if is_now(self._options.at) else length.rolls and not self._given

    def all_windows(self, length: Length | None = None) -> list[Plan]:
        length, options = length or self._length, self._options
        last = self._ending(length, self._calendar)
        if not (self._given or self._newest):
            last = self._settled(last)
        if not self._given and last.length < DAY:
            # Hours are easier to read where they begin on the hour.
            end = midnight(last.calendar.last) + DAY
            end -= (end - last.calendar.last - timedelta.resolution) // last.length * last.length
            last = replace(last, window=Span(end - last.length, end))
        end = last.window.end
        if options.start is None:
            days = strays.past_days(last.calendar)
            first = midnight(days[strays.near_empty_start(days)][0])
            start = max((length * _DEFAULT_WINDOWS).before(end), min(last.window.start, first))
        else:
            start = instant(options.start, options, self._calendar, begins=True)
        if start >= end and not self._given and last.calendar is not self._calendar:
            return _Planner(self._whole, options, self._table, None, newest=True).all_windows(length)
        if start >= (self._given or end):
            raise Error("windows.backwards", start=start, end=self._given or end)
        if (count := math.ceil((end - start) / length.at_most)) > MOST_WINDOWS:
            raise Error("windows.too_many_windows", count=count, limit=MOST_WINDOWS)
        plans = [self._noted(last, in_range=True)]
        while plans[-1].window.start > start:
            plans.append(plans[-1].before())
        return plans[::-1]

    def refusal(self, plan: Plan, works: Callable[[Length], bool]) -> NoData:
        """Why a plan is outside the data, with a remedy that has been tried."""
        plan = replace(plan, calendar=replace(plan.calendar, last=self._calendar.last))
        if not plan.rows_in(plan.window):
            is_range = self._options.start is not None or self._options.end is not None
            return plan.no_data(in_window=True, advice=Message("windows.try_range") if is_range else None)
        if plan.window.start > plan.calendar.first:
            return plan.no_data(in_window=False)
        if fitting := self._fitting(plan.step, works):
            return plan.no_data(in_window=False, advice=Message("windows.try_window", window=str(fitting)))
        latest = _Planner(self._whole, self._options, self._table, None, newest=False).last_window(plan.step)
        advice = Message("windows.try_latest") if latest.within_data else None
        return plan.no_data(in_window=False, advice=advice)

    def _fitting(self, under: Length, works: Callable[[Length], bool]) -> Length | None:
        """The longest of the usual windows that leaves a history of two more; or else any at all."""
        end = min(self._given or datetime.max, self._calendar.last + DAY)
        days = strays.past_days(self._calendar)
        first = max(self._calendar.first, midnight(days[strays.near_empty_start(days)][0]))
        lengths = [each for each in self._shorter(under) if _tolerantly(works, each)]
        room = (self._given or self._calendar.last) - first if end - first < 2 * DAY else end - first
        roomy = [each for each in lengths if 3 * each.at_most <= room]
        return next(iter(roomy or lengths[::-1]), None)

    def _shorter(self, under: Length) -> Iterator[Length]:
        for length in _USUAL_LENGTHS:
            if length.at_most <= under.at_most and length != under and (not length.rolls or self._has_rows(length)):
                yield length

    def _has_rows(self, length: Length) -> bool:
        """Whether a window under a day would have rows, and tell them from the earlier ones of their day."""
        end = self._given or just_after(self._calendar.last)
        if self._table is None:
            return self._given is None and self._calendar.last.time() != time()
        window, earlier = Span(length.before(end), end), Span(end - DAY, length.before(end))
        return not (self._table.between(window).is_empty() or self._table.between(earlier).is_empty())

    def _ending(self, length: Length, calendar: Calendar) -> Plan:
        if length.of_calendar:
            end = length.end_of(self._given - timedelta.resolution if self._given else calendar.last)
        else:
            end = self._given or (just_after(calendar.last) if length.rolls else length.end_of(calendar.last))
        return Plan(Span(length.before(end), end), length, _reach(length, self._options), calendar)

    def _settled(self, plan: Plan) -> Plan:
        """The plan without late strays, unless they do it no harm or there is nothing else to rank."""
        other = self._ending(plan.step, strays.without_late_strays(self._calendar, plan.step, self._table))
        is_harmless = plan.length > DAY and 5 * plan.rows_in(plan.window) >= 4 * other.rows_in(other.window)
        if is_harmless and (plan.window != other.window or plan.calendar.last - other.calendar.last <= DAY):
            return plan
        return other if other.within_data or not plan.within_data else plan

    def _default(self) -> tuple[Length, list[Note]]:
        calendar = self._calendar
        if not (self._given or self._newest):
            calendar = strays.without_late_strays(calendar, _ONE_DAY, None)
        days = strays.past_days(calendar)
        days = days[strays.near_empty_start(days) :]
        if len(days) == 1:
            all_one = len(strays.past_days(self._calendar)) == 1
            if (length := self._within_day(days[0][0])) or all_one:
                key = "windows.one_date" if all_one else "windows.nearly_one_date"
                return length or _ONE_HOUR, [Note(key, window=str(length or _ONE_HOUR))]
        if self._given:
            days = [each for each in days if midnight(each[0]) < self._given] or days
        if _usual_rows([rows for _, rows in days]) < _SPARSE_DAY and days[-1][0] - days[0][0] >= 2 * WEEK - DAY:
            return _SEVEN_DAYS, [Note("windows.sparse_days", rows=_SPARSE_DAY)]
        return _ONE_DAY, []

    def _within_day(self, day: date) -> Length | None:
        """The longest usual window that leaves some of the day's rows as its history."""
        span = Span(max(midnight(day), self._calendar.first), min(midnight(day) + DAY, self._calendar.last))
        if self._table:
            times = self._table.between(Span(midnight(day), midnight(day) + DAY))["time"].sort()
            span = Span(times[0], times[-1]) if len(times) else span
        return next((each for each in _USUAL_LENGTHS if 2 * each.at_most <= span.end - span.start), None)

    def _noted(self, plan: Plan, *, in_range: bool = False) -> Plan:
        notes = [*self._notes, *early_notes(self._whole, plan)]
        if not self._given:
            notes += late_notes(self._calendar, plan, self._table, in_range=in_range)
        return replace(plan, notes=notes)


def _usual_rows(days: list[int]) -> float:
    """The median day's; but the recent days', where a feed has plainly grown or dwindled."""
    recent = min(statistics.median(days[-28:]), max(days[-7:]))
    return statistics.median(days) if _SPARSE_DAY / 2 <= recent < 2 * _SPARSE_DAY else recent


def _tolerantly(works: Callable[[Length], bool], length: Length) -> bool:
    """A shorter window may make a timeline too long."""
    try:
        return works(length)
    except Error:
        return False


def _has_just_begun(plan: Plan) -> bool:
    """Whether a week, month, quarter or year has too little yet to be the one that was meant."""
    before, seen = plan.before(), midnight(plan.calendar.last) + DAY - plan.window.start
    return (
        5 * seen < plan.length and 4 * plan.rows_in(plan.window) < before.rows_in(before.window) and before.within_data
    )


def _split(whole: Calendar, options: Options) -> Plan:
    assert options.split is not None
    start, calendar = instant(options.split, options, whole), strays.without_early_strays(whole)
    settled = strays.without_late_strays(calendar, _ONE_DAY, None)
    # All rows after the split are current; those far out only must not stretch the window.
    ends_early = start <= settled.last < calendar.last - WEEK
    planned = settled if ends_early else calendar
    end = max(midnight(planned.last), midnight(start)) + DAY
    reach = min(max(start - midnight(planned.first), DAY), MOST_PERIODS * max(end - start, DAY))
    plan = Plan(Span(start, end), Length.lasting(end - start), Length.lasting(reach), planned)
    if not plan.within_data:
        raise plan.no_data(in_window=not plan.rows_in(plan.window), advice=Message("windows.try_split"))
    return replace(plan, notes=[*early_notes(whole, plan), *late_notes(calendar, plan, None, in_range=True)])


def _reach(length: Length, options: Options) -> Length:
    if options.history is not None:
        return Length.of(options.history, "history")
    if length.of_calendar:
        return length * 8
    return _FOUR_WEEKS if 8 * length.at_most <= _FOUR_WEEKS.at_most else Length.lasting(8 * length.at_most)
