"""What a plan leaves out at either end of the data, counted and told."""

from datetime import timedelta

from hotterms.model.findings import Span
from hotterms.model.messages import Note
from hotterms.tables import strays
from hotterms.tables.lengths import DAY, just_after, midnight
from hotterms.tables.plans import Plan
from hotterms.tables.table import Calendar, Table


def early_notes(whole: Calendar, plan: Plan) -> list[Note]:
    rows = whole.rows_between(whole.first.date(), plan.calendar.first.date()) - plan.rows_in(_first_day(plan))
    would_count = rows and plan.history.start <= plan.calendar.first
    return [Note("windows.early_strays", rows=rows, first=whole.first)] if would_count else []


def _first_day(plan: Plan) -> Span:
    return Span(plan.calendar.first, midnight(plan.calendar.first) + DAY)


def late_notes(calendar: Calendar, plan: Plan, table: Table | None, *, in_range: bool) -> list[Note]:
    if not (rows := rows_after(calendar, plan, table)):
        return []
    has_history = plan.reach.before(plan.step.before(calendar.last)) < plan.calendar.last - DAY
    if in_range or not has_history:
        return [Note("windows.late_strays", rows=rows, last=calendar.last)]
    at = just_after(calendar.last) if plan.step.rolls else calendar.last.date()
    return [Note("windows.late_rows", rows=rows, last=calendar.last, at=str(at))]


def rows_after(calendar: Calendar, plan: Plan, table: Table | None) -> int:
    """How many rows that are not in the future lie after the window."""
    end, last = plan.window.end, calendar.last
    if last < end:
        return 0
    next_day = midnight(end - timedelta.resolution) + DAY
    rows = calendar.rows_between(next_day.date(), last.date()) if last >= next_day else 0
    if table and end < next_day:
        rows += int(strays.times_in(table, Span(end, min(next_day, just_after(last))))["count"].sum())
    return rows
