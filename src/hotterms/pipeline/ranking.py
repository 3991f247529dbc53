"""The steps in order: plan the spans, make each group's list, and say what the reader should know."""

from datetime import date, timedelta

from hotterms.model.findings import LARGEST_GROUPS, Group, RankingData, Reading, Settings
from hotterms.model.messages import Note, listed
from hotterms.options import Options
from hotterms.pipeline.engines import Engine, lister_for
from hotterms.pipeline.listing import Listing
from hotterms.tables.table import Calendar
from hotterms.tables.windows import DAY, Plan, format_length, plan_ranking

_ENOUGH_PERIODS = 3


def rank(engine: Engine, options: Options) -> RankingData:
    plan, lister = plan_ranking(engine.calendar, options), lister_for(engine, options)
    lister.prepare([plan])
    return assemble(plan, lister.lists(plan), options, engine.reading)


def assemble(plan: Plan, lists: dict[Group, Listing | None], options: Options, reading: Reading) -> RankingData:
    groups = sorted(lists, key=str)
    listings = [listing for group in groups if (listing := lists[group])]
    if not listings:
        raise plan.no_data(in_window=not lists)
    periods = [*plan.periods, plan.window]
    voices = sum(listing.figures.voices[: len(periods)] for listing in listings).tolist()  # type: ignore[union-attr]
    weights = {listing.figures.scores.m for listing in listings}
    shown = set(periods)
    copies = [group for listing in listings for group in listing.copies if group.period in shown]
    copies.sort(key=lambda group: (-group.rows, group.period, group.text, group.authors))
    found = [*data_notes(reading, plan.calendar, options), *plan.notes, *_window_notes(plan, voices)]
    if unlisted := [str(group) for group in groups if not lists[group]]:
        found.append(Note("ranking.groups", count=len(unlisted), names=listed(unlisted, 5)))
    return RankingData(
        rows=[row for listing in listings for row in listing.rows],
        window=plan.window,
        history=plan.history,
        periods=periods,
        voices=voices,
        settings=Settings(
            method=options.method,
            window=format_length(plan.length),
            history=format_length(plan.reach),
            top=int(options.top),
            prior_weight=weights.pop() if len(weights) == 1 else None,
            copies=options.copies,
        ),
        reading=reading,
        merged=sum(listing.merged for listing in listings),
        copies=copies[:LARGEST_GROUPS],
        notes=found,
    )


def data_notes(reading: Reading, calendar: Calendar, options: Options) -> list[Note]:
    found = list(reading.notes)
    if reading.zone and options.tz is None:
        found.append(Note("windows.zone", zone=reading.zone))
    if calendar.future:
        found.append(Note("windows.future", rows=calendar.future))
    return found


def gap_notes(first: Plan, last: Plan) -> list[Note]:
    """The days without rows, from the first plan's history to the last one's window."""
    calendar, start = first.calendar, first.history.start.date()
    end = min((last.window.end - timedelta.resolution).date(), calendar.last.date())
    days = (start + step * DAY for step in range((end - start).days + 1))
    missing = [day for day in days if day not in calendar.days]
    return [Note("windows.gap", count=len(missing), days=_ranges(missing))] if missing else []


def _ranges(days: list[date]) -> str:
    runs: list[list[date]] = []
    for day in days:
        if runs and day - runs[-1][1] == DAY:
            runs[-1][1] = day
        else:
            runs.append([day, day])
    shown = ", ".join(str(first) if first == last else f"{first} – {last}" for first, last in runs[:4])
    return shown + ", …" * (len(runs) > 4)


def _window_notes(plan: Plan, voices: list[int]) -> list[Note]:
    found = gap_notes(plan, plan)
    if (periods := sum(map(bool, voices[:-1]))) < _ENOUGH_PERIODS:
        found.append(Note("windows.short_history", periods=periods))
    if plan.unfinished:
        found.append(Note("windows.unfinished", last=plan.calendar.last))
    return found
