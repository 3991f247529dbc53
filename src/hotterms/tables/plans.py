"""The spans that one ranking counts in."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta
from functools import cached_property
from itertools import pairwise

from hotterms.errors import Error, NoData
from hotterms.model.findings import Baseline, Days, Span
from hotterms.model.messages import Message, Note
from hotterms.tables.lengths import DAY, HOUR, SECOND, WEEK, Length, floor, just_after, midnight
from hotterms.tables.table import Calendar

MOST_PERIODS = 4000
_ONE_DAY = Length(1, "d")
_SHORTEST_ON_GRID = 3 * DAY


@dataclass(frozen=True)
class Plan:
    window: Span
    step: Length
    """The window's length, as it was asked for."""
    reach: Length
    """How far back the history was asked to go."""
    calendar: Calendar
    """Without the stray rows that were set aside."""
    notes: list[Note] = field(default_factory=list)
    live: bool = False
    """Whether the window moves with each new row. Its history then lies on a grid, and stays as it is counted."""

    @property
    def length(self) -> timedelta:
        return self.window.end - self.window.start

    def before(self) -> "Plan":
        """The plan of the window before, with a history of its own. It may not be `within_data`."""
        start = self.window.start
        return replace(self, window=Span(self.step.before(start), start), notes=[])

    @cached_property
    def history(self) -> Span:
        """Clipped to the day on which the data begins."""
        end = floor(self.window.start, self.grid) if self.grid else self.window.start
        return Span(max(self.reach.before(end), midnight(self.calendar.first)), end)

    @cached_property
    def grid(self) -> timedelta | None:
        """The steps in which a live window's history moves. A short history is exact, and quick to count again."""
        start = self.window.start
        is_long = start - max(self.reach.before(start), self.calendar.first) >= _SHORTEST_ON_GRID
        return step_of(self.length) if self.live and is_long else None

    @cached_property
    def periods(self) -> list[Span]:
        """The history, oldest first, in steps of one window or one day. A partial oldest one is kept."""
        step, (start, end) = self.step if self.length > DAY else _ONE_DAY, self.history
        if (count := math.ceil((end - start) / step.at_most)) > MOST_PERIODS:
            raise Error("windows.too_many_periods", start=start, count=count, limit=MOST_PERIODS)
        if self.grid and self.length <= DAY:
            # Whole days never move. The periods at both ends take the rest, and are never under half a day.
            first, last = (start + 1.5 * DAY).date(), (end - DAY / 2).date()
            cuts = [midnight(first + day * DAY) for day in range((last - first).days + 1)]
            return [Span(*each) for each in pairwise([start, *cuts, end])]
        periods = []
        while end > start:
            periods.append(Span(max(start, step.before(end)), end))
            end = periods[-1].start
        return periods[::-1]

    @cached_property
    def baselines(self) -> dict[Baseline, list[Span]]:
        """The whole history, and the window as it fell on earlier weeks, days, and months or years."""
        found: dict[Baseline, list[Span]] = {"history": self.periods}
        seen, last = self.window, self.calendar.last
        if self.unfinished:
            # Data that stops at 06:00 has only seen a night, and must be compared with other nights.
            seen = Span(seen.start, min(seen.end, last.replace(minute=0, second=0, microsecond=0) + self._grain))
        # So must a week that has only seen its Monday, or a month its pay day.
        if (seen.end - seen.start if self.step.of_calendar else self.length) < WEEK:
            found["weekday"] = self._repeats(seen, WEEK)
        if seen.end - seen.start < DAY:
            found["hours"] = self._repeats(seen, DAY)
        if self.unfinished and self.step.of_calendar and self.length > WEEK:
            whole = [period for period in self.periods if period.start == self.step.before(period.end)]
            found["dates"] = [Span(start, min(end, start + (seen.end - seen.start))) for start, end in whole]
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
        until = last + DAY if self._grain == DAY else last
        return start <= last and until < end - min(self.length, DAY) / 8

    @property
    def _grain(self) -> timedelta:
        return DAY if self.calendar.last.time() == time() else HOUR

    def _repeats(self, span: Span, step: timedelta) -> list[Span]:
        if self.grid:
            # One step longer, so that each holds all of the window's hours: a daily burst must not fall outside.
            start = self.history.end
            span = Span(start, start + min(span.end - span.start + self.grid, step))
        count = min((span.start - self.history.start) // step, MOST_PERIODS)
        return [Span(span.start - back * step, span.end - back * step) for back in range(count, 0, -1)]

    def rows_in(self, span: Span) -> int:
        """At most how many there are: all those of the days that the span touches."""
        if span.end <= max(span.start, self.calendar.first):
            return 0
        return self.calendar.rows_between(span.start.date(), (span.end - timedelta.resolution).date())

    @property
    def within_data(self) -> bool:
        """False where it is plain, before any counting, that the window or the history has no rows."""
        return bool(self.rows_in(self.window) and self.rows_in(self.history))

    def no_data(self, *, in_window: bool, advice: Message | None = None) -> NoData:
        calendar, (start, end) = self.calendar, self.window
        facts = {"start": start, "first": calendar.first, "last": calendar.last}
        if in_window:
            return NoData("windows.no_rows", end=end, advice=advice or self._where_rows_are(), **facts)
        return NoData("windows.no_history", reach=str(self.reach), advice=advice or self._where_history_is(), **facts)

    def _where_rows_are(self) -> Message:
        if self.length < DAY:
            return Message("windows.try_at", at=str(just_after(self.calendar.last)))
        nearest = min(sorted(self.calendar.days)[1:] or self.calendar.days, key=self._distance)
        return Message("windows.try_at", at=str(nearest))

    def _distance(self, day: date) -> timedelta:
        return abs(midnight(day) - self.window.start)

    def _where_history_is(self) -> Message:
        earlier = [day for day in self.calendar.days if midnight(day) < self.history.start]
        if not earlier:
            return Message("windows.try_more_data")
        return Message("windows.try_history", history=f"{(self.window.start.date() - max(earlier)).days + 28}d")


def step_of(length: timedelta) -> timedelta:
    """A quarter of a window, in whole seconds, and at most an hour."""
    return min(max(length // 4 // SECOND, 1) * SECOND, HOUR)


def spans_of(plans: Iterable[Plan]) -> list[Span]:
    return list(dict.fromkeys(span for plan in plans for span in plan.spans))
