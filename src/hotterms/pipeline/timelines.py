"""The ranking of every window in a range."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from hotterms.errors import NoData
from hotterms.model.findings import RankingData, Span, TimelineData
from hotterms.model.messages import Message, Note
from hotterms.options import Options
from hotterms.pipeline.engines import Engine, lister_for
from hotterms.pipeline.ranking import assemble, data_notes, gap_notes
from hotterms.stories.tracking import Tracker
from hotterms.support import progress
from hotterms.tables.windows import Plan, check, plan_timeline

_STRETCH_ROWS = 1_000_000
"""About how many rows of windows are prepared at once, on top of their history."""


def timeline(engine: Engine, options: Options) -> TimelineData:
    plans = plan_timeline(engine.calendar, options)
    lister, tracker = lister_for(engine, options), Tracker(engine.reading.kind)
    rankings: list[RankingData] = []
    for stretch in _stretches(plans):
        lister.prepare(stretch)
        for plan in stretch:
            progress.say(Message("ranking.window", start=plan.window.start))
            with suppress(NoData):
                ranking = assemble(plan, lister.lists(plan), options, engine.reading)
                rankings.append(_followed(ranking, tracker))
    if not rankings:
        whole = replace(plans[-1], window=Span(plans[0].window.start, plans[-1].window.end))
        check(whole)
        raise whole.no_data(in_window=True)
    found = [*data_notes(engine.reading, engine.calendar, options), *plans[0].notes]
    found += gap_notes(plans[0], plans[-1])
    found += [note for note in rankings[0].notes if note.kind == "short history"]
    found += [note for note in rankings[-1].notes if note.kind == "unfinished"]
    if len(rankings) < len(plans):
        found.append(Note("windows.left_out", count=len(plans) - len(rankings)))
    return TimelineData(rankings, found)


def _stretches(plans: list[Plan]) -> Iterator[list[Plan]]:
    """The plans that can be ranked, a bounded number of rows at a time."""
    stretch: list[Plan] = []
    for plan in plans:
        with suppress(NoData):
            check(plan)
            stretch.append(plan)
            if plan.calendar.rows_between(stretch[0].window.start.date(), plan.window.end.date()) > _STRETCH_ROWS:
                yield stretch
                stretch = []
    yield stretch


def _followed(ranking: RankingData, tracker: Tracker) -> RankingData:
    matches = zip(ranking.rows, tracker.follow(ranking.rows, ranking.window), strict=True)
    return replace(ranking, rows=[replace(row, new=match.new, story=match.story) for row, match in matches])
