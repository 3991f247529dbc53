"""The ranking of every window in a range."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from hotterms.errors import NoData
from hotterms.model.findings import Kind, RankingData, Row, Span, TimelineData
from hotterms.model.messages import Message, Note
from hotterms.options import Options
from hotterms.pipeline.baselines import Against
from hotterms.pipeline.changes import MOST_TRIES, earlier
from hotterms.pipeline.engines import Engine, lister_for
from hotterms.pipeline.listing import Lister, Lists, count_row
from hotterms.pipeline.ranking import compared, could_hide_surge, data_notes, gap_notes, has_surge, lists_of, reading_of
from hotterms.stories.summaries import stories_of
from hotterms.stories.tracking import Tracker
from hotterms.support import progress
from hotterms.tables.lengths import DAY, WEEK
from hotterms.tables.plans import Plan
from hotterms.tables.windows import plan_timeline

_STRETCH_ROWS = 1_000_000
"""About how many rows of windows are prepared at once, on top of their history."""
_ABSENCE = 7
"""For how many windows a story that is still above its usual level may be off the list."""


def timeline(engine: Engine, options: Options) -> TimelineData:
    lister = lister_for(engine, options)
    plans, reading = _plans(engine, lister, options), reading_of(engine, lister)
    follower = _Follower(lister, reading.kind, plans[-1])
    opening = follower.follow(*first) if (first := _opening(lister, plans)) else []
    follower.forget_list()
    rankings: list[RankingData] = []
    last: dict[Span, Lists] = {}
    for stretch in filter(None, _stretches(plans)):
        befores = [] if rankings else list(_earlier(stretch[0]))
        lister.prepare([*befores[:1], *stretch])
        if befores:
            last = {befores[0].window: lister.lists(befores[0])}
            lists = last[befores[0].window] or next(filter(None, map(lister.lists, befores[1:])), {})
            follower.follow(stretch[0].before().window, _rows(lists))
        for plan in stretch:
            progress.say(Message("ranking.window", start=plan.window.start))
            with suppress(NoData):
                lists = lister.lists(plan)
                ranking = compared(lister, plan, lists, last.get(earlier(plan).window, {}), options, reading)
                rankings.append(replace(ranking, rows=follower.follow(plan.window, ranking.rows)))
                last = {plan.window: lists}
    if not rankings:
        whole = replace(plans[-1], window=Span(plans[0].window.start, plans[-1].window.end))
        raise whole.no_data(in_window=True, advice=Message("windows.try_range"))
    found = [*data_notes(reading, engine.calendar, options), *plans[-1].notes]
    found += gap_notes(plans[0], plans[-1])
    found += [note for note in rankings[0].notes if note.kind == "short history"]
    found += [note for note in rankings[-1].notes if note.kind in ("unfinished", "unlikely")]
    if left_out := len(plans) - len(rankings) - bool(first and options.stories):
        found.append(Note("windows.left_out", count=left_out))
    rows_by_window = [(first[0], row) for row in opening if first]
    rows_by_window += [(ranking.window, row) for ranking in rankings for row in ranking.rows]
    if first and options.stories:
        found.append(Note("ranking.opening", start=first[0].start))
    return TimelineData(rankings, found, stories_of(rows_by_window), options.stories)


class _Follower:
    """Each window follows on the last one that could be ranked, so that a gap makes no story new."""

    def __init__(self, lister: Lister, kind: Kind, plan: Plan) -> None:
        # A day off the list ends no story, but a week or a month does.
        grace = plan.length * (plan.length <= DAY)
        self._tracker = Tracker(kind, grace + grace.resolution, absence=_ABSENCE * plan.length, shared=self._shared)
        self._lister, self._last, self._stories = lister, list[Span](), set[int]()

    def follow(self, window: Span, rows: list[Row]) -> list[Row]:
        since = self._last[0].end if self._last else window.start
        matches = self._tracker.follow(
            rows, Span(min(since, window.start), window.end), partial(count_row, self._lister)
        )
        rows = [
            replace(row, new=match.story not in self._stories, story=match.story)
            for row, match in zip(rows, matches, strict=True)
        ]
        self._last, self._stories = [window], {match.story for match in matches}
        return rows

    def forget_list(self) -> None:
        """The last window's rows were in no list, so their stories are still new to the next."""
        self._stories = set()

    def _shared(self, row: Row, other: str, spans: Sequence[Span]) -> float:
        own = self._lister.count([row.term, other], spans)[row.group].counts.sum(axis=0)
        either = self._lister.count_any([row.term, other], spans)[row.group].sum()
        return float((own.sum() - either) / max(own.min(), 1))


def _opening(lister: Lister, plans: list[Plan]) -> tuple[Span, list[Row]] | None:
    """The data's first window has no history. Its stories are what stands out against the windows after it."""
    with_rows = [plan for plan in plans if plan.rows_in(plan.window)]
    first, *later = with_rows
    if not later or first.window.start > first.calendar.first:
        return None
    reach = max(first.reach.at_most, first.length)
    windows = [plan.window for plan in later if plan.window.start < later[0].window.start + reach]
    lists = lists_of(lister, Against.of(first, windows))
    return (first.window, [row for row in _rows(lists) if row.hot]) if lists else None


def _plans(engine: Engine, lister: Lister, options: Options) -> list[Plan]:
    """As for one ranking, late rows are set aside only if nothing in them is hot."""
    table = engine.table
    plans = plan_timeline(engine.calendar, options, table)
    if options.end is None and could_hide_surge(engine, plans[-1]):
        with suppress(NoData):
            newest = plan_timeline(engine.calendar, options, table, newest=True)
            if newest[-1].within_data and has_surge(lister, newest[-1], plans[-1]):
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
    for _ in range(MOST_TRIES):
        if plan.within_data:
            yield plan
        if first.window.start - plan.window.start > WEEK:
            return
        plan = plan.before()


def _rows(lists: Lists) -> list[Row]:
    return [row for listing in lists.values() if listing for row in listing.rows]
