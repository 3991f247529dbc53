"""The ranking of every window in a range."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from hotterms.errors import NoData
from hotterms.model.findings import RankingData, Row, Span, TimelineData
from hotterms.model.messages import Message, Note
from hotterms.options import Options
from hotterms.pipeline.engines import Engine, lister_for
from hotterms.pipeline.listing import Lister
from hotterms.pipeline.ranking import assemble, could_hide_surge, data_notes, gap_notes, lists_of, with_surge
from hotterms.stories.tracking import Tracker
from hotterms.support import progress
from hotterms.tables.lengths import WEEK
from hotterms.tables.plans import Plan
from hotterms.tables.windows import plan_timeline

_STRETCH_ROWS = 1_000_000
"""About how many rows of windows are prepared at once, on top of their history."""
_MOST_TRIES = 48
"""How many windows before the first are looked at for one with rows."""


def timeline(engine: Engine, options: Options) -> TimelineData:
    lister = lister_for(engine, options)
    plans = _plans(engine, lister, options)
    rankings: list[RankingData] = []
    before: list[Row] = []
    for stretch in _stretches(plans):
        earlier = [] if rankings or not stretch else list(_earlier(stretch[0]))
        lister.prepare([*earlier[:1], *stretch])
        for plan in stretch:
            progress.say(Message("ranking.window", start=plan.window.start))
            with suppress(NoData):
                rankings.append(assemble(plan, lister.lists(plan), options, engine.reading))
        if earlier and rankings:
            before = _first_rows(lister, earlier)
    if not rankings:
        whole = replace(plans[-1], window=Span(plans[0].window.start, plans[-1].window.end))
        raise whole.no_data(in_window=True, advice=Message("windows.try_range"))
    found = [*data_notes(engine.reading, engine.calendar, options), *plans[-1].notes]
    found += gap_notes(plans[0], plans[-1])
    found += [note for note in rankings[0].notes if note.kind == "short history"]
    found += [note for note in rankings[-1].notes if note.kind in ("unfinished", "unlikely")]
    if len(rankings) < len(plans):
        found.append(Note("windows.left_out", count=len(plans) - len(rankings)))
    return TimelineData(_followed(rankings, before, Tracker(engine.reading.kind)), found)


def _plans(engine: Engine, lister: Lister, options: Options) -> list[Plan]:
    """As for one ranking, late rows are set aside only if nothing in them is hot."""
    table = engine.table
    plans = plan_timeline(engine.calendar, options, table)
    if options.end is None and could_hide_surge(engine, plans[-1]):
        with suppress(NoData):
            newest = plan_timeline(engine.calendar, options, table, newest=True)
            if newest[-1].within_data and with_surge(lister, newest[-1], plans[-1]):
                return newest
    return plans


def _stretches(plans: list[Plan]) -> Iterator[list[Plan]]:
    """The plans that can be ranked, a bounded number of rows at a time."""
    stretch: list[Plan] = []
    for plan in plans:
        if plan.within_data:
            stretch.append(plan)
            if plan.rows_in(Span(stretch[0].window.start, plan.window.end)) > _STRETCH_ROWS:
                yield stretch
                stretch = []
    yield stretch


def _earlier(first: Plan) -> Iterator[Plan]:
    """The windows before it that may have rows, the latest first: back over a night, a weekend or a holiday."""
    plan = first.before()
    for _ in range(_MOST_TRIES):
        if plan.within_data:
            yield plan
        if first.window.start - plan.window.start > WEEK:
            return
        plan = plan.before()


def _first_rows(lister: Lister, plans: list[Plan]) -> list[Row]:
    """The rows of the first of these windows that has any data. The very first is prepared already."""
    for plan in plans:
        if lists := lister.lists(plan) if plan is plans[0] else lists_of(lister, plan):
            return [row for listing in lists.values() if listing for row in listing.rows]
    return []


def _followed(rankings: list[RankingData], before: list[Row], tracker: Tracker) -> list[RankingData]:
    """Each window follows on the last one that could be ranked, so that a gap makes no story new."""
    until = rankings[0].window.start
    tracker.follow(before, Span(until, until))
    followed = []
    for ranking in rankings:
        matches = zip(ranking.rows, tracker.follow(ranking.rows, Span(until, ranking.window.end)), strict=True)
        rows = [replace(row, new=match.new, story=match.story) for row, match in matches]
        followed.append(replace(ranking, rows=rows))
        until = ranking.window.end
    return followed
