"""The steps in order: plan the spans, make each group's list, and say what the reader should know."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta

from hotterms.errors import NoData
from hotterms.model.findings import LARGEST_GROUPS, Group, RankingData, Reading, Settings
from hotterms.model.messages import Note, listed
from hotterms.options import Options
from hotterms.pipeline import changes
from hotterms.pipeline.engines import Engine, lister_for
from hotterms.pipeline.listing import Lister, Lists
from hotterms.tables.lengths import DAY
from hotterms.tables.plans import Plan
from hotterms.tables.set_aside import rows_after
from hotterms.tables.strays import TOO_FEW, past_days
from hotterms.tables.table import Calendar, identity
from hotterms.tables.windows import plan_ranking

_ENOUGH_PERIODS = 3
_FEW_ROWS = 20


def rank(engine: Engine, options: Options) -> RankingData:
    lister = lister_for(engine, options)
    plan = choose_plan(engine, lister, options)
    lists, lists_before = _with_earlier(engine, lister, plan, options)
    return compared(lister, plan, lists, lists_before, options, reading_of(engine, lister))


def _with_earlier(engine: Engine, lister: Lister, plan: Plan, options: Options) -> tuple[Lists, Lists]:
    """A new row seldom changes the window before, so a cache keeps its lists."""
    before, cache, key = changes.earlier(plan), engine.cache, None
    known: Lists | None = None if before.within_data else {}
    if known is None and cache and engine.table:
        rows = tuple(identity(engine.table, span) for span in before.spans)
        key = rows, before.days, before.calendar.authors, repr(options), lister.words
        known = cache.get(key)
    if known is not None:
        return lister.lists_at_once([plan])[0], known
    lists, lists_before = lister.lists_at_once([plan, before])
    if cache and key:
        cache.put(
            key, lists_before, sum(10_000 + 100 * len(each.figures.count) for each in lists_before.values() if each)
        )
    return lists, lists_before


def compared(
    lister: Lister, plan: Plan, lists: Lists, lists_before: Lists, options: Options, reading: Reading
) -> RankingData:
    """A ranking with all that refers to the window before. A group that has fallen silent since is a quiet one."""
    ranking = assemble(plan, changes.with_changes(lister, plan, lists, lists_before, reading.kind), options, reading)
    groups = {*ranking.groups, *(group for group in lists_before if group is not None and group not in lists)}
    return replace(ranking, before=changes.earlier(plan).window, groups=sorted(groups))


def reading_of(engine: Engine, lister: Lister) -> Reading:
    """With what there is to say of the word lists."""
    return replace(engine.reading, notes=[*engine.reading.notes, *lister.words.notes])


def lists_of(lister: Lister, plan: Plan) -> Lists:
    lister.prepare([plan])
    return lister.lists(plan)


def choose_plan(engine: Engine, lister: Lister, options: Options) -> Plan:
    """The window that was meant."""
    table = engine.table
    plan = plan_ranking(engine.calendar, options, table)
    if options.at is None and options.split is None and could_hide_surge(engine, plan):
        with suppress(NoData):
            newest = plan_ranking(engine.calendar, options, table, newest=True)
            if has_surge(lister, newest, plan):
                return newest
    return plan


def could_hide_surge(engine: Engine, plan: Plan) -> bool:
    """Late rows are set aside only if nothing in them is hot. Who asks for months, though, does not mean two days."""
    return not plan.step.of_calendar and rows_after(engine.calendar, plan, engine.table) >= TOO_FEW


def has_surge(lister: Lister, newest: Plan, settled: Plan) -> bool:
    """Whether the late rows make something hot in the newest window."""
    hot = _hot(lists_of(lister, newest))
    if hot and newest.window.start < settled.window.end:
        hot -= _hot(lists_of(lister, settled))
    return bool(hot)


def _hot(lists: Lists) -> set[tuple[Group, str]]:
    return {(row.group, row.term) for listing in lists.values() if listing for row in listing.rows if row.hot}


def assemble(plan: Plan, lists: Lists, options: Options, reading: Reading) -> RankingData:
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
    if options.split is None:
        found += _size_notes(plan, options)
    if unlisted := [str(group) for group in groups if not lists[group]]:
        found.append(Note("ranking.groups", count=len(unlisted), names=listed(unlisted, 5)))
    if any(listing.unlikely and len(listing.rows) < options.top for listing in listings):
        found.append(Note("judge.unlisted"))
    return RankingData(
        rows=[row for listing in listings for row in listing.rows],
        window=plan.window,
        history=plan.history,
        periods=periods,
        voices=voices,
        settings=Settings(
            method=options.method,
            window=str(plan.step),
            history=str(plan.reach),
            top=int(options.top),
            prior_weight=weights.pop() if len(weights) == 1 else None,
            copies=options.copies,
            min_confidence=float(options.min_confidence),
        ),
        reading=reading,
        merged=sum(listing.merged for listing in listings),
        copies=copies[:LARGEST_GROUPS],
        notes=found,
        cooled=[each for listing in listings for each in listing.cooled],
        groups=[group for group in groups if group is not None and lists[group]],
    )


def data_notes(reading: Reading, calendar: Calendar, options: Options) -> list[Note]:
    found = list(reading.notes)
    if reading.zone and options.tz is None:
        found.append(Note("windows.zone", zone=reading.zone))
    if calendar.future:
        found.append(Note("windows.future", rows=calendar.future))
    return found


def gap_notes(first: Plan, last: Plan, since: datetime | None = None) -> list[Note]:
    """The days without rows, from the first plan's history, or from `since`, to the last one's window."""
    calendar, start = first.calendar, (since or first.history.start).date()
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


def _size_notes(plan: Plan, options: Options) -> list[Note]:
    """Where one side has next to no rows, say where the rows are."""
    if plan.length < DAY:
        return []
    window, history = plan.rows_in(plan.window), plan.rows_in(plan.history)
    if history < _FEW_ROWS and window > _FEW_ROWS * history and plan.history.start <= plan.calendar.first:
        return [Note("windows.thin_history", rows=history)]
    if options.at is None and max(window, plan.rows_in(plan.before().window)) < _FEW_ROWS:
        busy = [
            day for day, rows in past_days(plan.calendar) if rows >= 10 * _FEW_ROWS and day < plan.window.start.date()
        ]
        return [Note("windows.died_down", rows=window, day=day) for day in busy[-1:]]
    return []


def _window_notes(plan: Plan, voices: list[int]) -> list[Note]:
    found = gap_notes(plan, plan)
    if (periods := sum(map(bool, voices[:-1]))) < _ENOUGH_PERIODS:
        found.append(Note("windows.short_history", periods=periods))
    if plan.unfinished:
        found.append(Note("windows.unfinished", last=plan.calendar.last))
    return found
