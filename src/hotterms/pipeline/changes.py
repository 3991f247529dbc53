"""Each list against that of the window before: what is new, rising or steady, and what has cooled."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from hotterms.model.findings import Cooled, Days, Group, Kind, Row, Span
from hotterms.pipeline.baselines import WithPeriods
from hotterms.pipeline.listing import Lister, Listing, Lists
from hotterms.scoring import changes
from hotterms.scoring.changes import Count
from hotterms.stories.names import same_story
from hotterms.tables.lengths import DAY, WEEK
from hotterms.tables.plans import Plan

MOST_TRIES = 48
"""How many windows are looked at for one with rows."""

Lookup = Callable[[Group, str], Count]


def earlier(plan: Plan) -> Plan:
    """The plan of the window before. Days without rows, such as a weekend, are passed over for up to a week."""
    before = tried = plan.before()
    for _ in range(MOST_TRIES):
        if tried.rows_in(tried.window):
            before = tried
            break
        if plan.window.start - tried.window.start > WEEK:
            break
        tried = tried.before()
    if plan.length < DAY and len(plan.periods) > 7 and before.window.start >= plan.periods[-1].start:
        # Its own periods would be other hours of the same days, and so double the work.
        return WithPeriods.of(before, plan.periods[:-1])
    return before


def with_statuses(lister: Lister, plan: Plan, lists: Lists) -> Lists:
    rows = [row for listing in lists.values() if listing for row in listing.rows]
    window = earlier(plan).window
    lookup = None if window in plan.periods else count_in(lister, rows, window)
    return {
        group: listing and replace(listing, rows=[_followed(row, listing, window, lookup) for row in listing.rows])
        for group, listing in lists.items()
    }


def _followed(row: Row, listing: Listing, window: Span, lookup: Lookup | None) -> Row:
    periods, voices = listing.figures.plan.periods, listing.figures.voices.tolist()
    counts = [Count(*each) for each in zip(row.counts, voices, strict=False)]
    before = lookup(row.group, row.term) if lookup else counts[periods.index(window)]
    past = [count for count, period in zip(counts, periods, strict=False) if period.end <= window.start]
    usual = Count(sum(each.count for each in past), sum(each.voices for each in past))
    return replace(row, previous=before.count, status=changes.status(counts[-1], before, usual))


def with_changes(lister: Lister, plan: Plan, lists: Lists, lists_before: Lists, kind: Kind) -> Lists:
    """`lists_before` are those of `earlier(plan)`."""
    lists = with_statuses(lister, plan, lists)
    pairs = [(now, then) for group, now in lists.items() if now and (then := lists_before.get(group))]
    lookup = count_in(lister, [row for _, then in pairs for row in then.rows if row.hot], plan.window)
    for now, then in pairs:
        days = _days(plan, then.figures.plan.window)
        for row in then.rows:
            if row.hot and changes.has_cooled(left := lookup(row.group, row.term), _own(row, then)):
                if kind == "text" and any(_goes_on(row, then, other, now) for other in now.rows):
                    continue
                figures = (row.count, left.count, *changes.cooling(left.count, row.count, days))
                now.cooled.append(Cooled(row.term, *figures, row.related, row.examples, row.headline, row.group))
        now.cooled.sort(key=lambda each: (each.count - each.previous, each.term))
    return lists


def _own(row: Row, listing: Listing) -> Count:
    return Count(row.count, listing.figures.window_voices)


def _goes_on(row: Row, then: Listing, other: Row, now: Listing) -> bool:
    """Whether only the name has faded: a longer or shorter form of it was as common, and is still up."""
    was_used = 2 * (other.previous or 0) >= row.count
    is_up = not changes.has_cooled(_own(other, now), Count(other.previous or 0, then.figures.window_voices))
    return was_used and is_up and same_story([row.term], [other.term])


def _days(plan: Plan, before: Span) -> Days:
    """Each window lasts as long as the data covers it, or one that has just begun would cool everything."""
    start, end = plan.window.start, plan.window.start + plan.days.window * DAY
    if plan.unfinished and plan.calendar.last.time() != start.min.time():
        end = max(plan.calendar.last, start + plan.length / 100)
    apart = (start - before.start + end - before.end) / 2
    return Days((end - start) / DAY, (before.end - before.start) / DAY, apart / DAY)


def count_in(lister: Lister, rows: Sequence[Row], span: Span) -> Lookup:
    """The terms of these rows in one span, counted all at once."""
    columns: dict[Group, dict[str, int]] = {}
    for row in rows:
        own = columns.setdefault(row.group, {})
        own.setdefault(row.term, len(own))
    found = lister.count_own({group: list(own) for group, own in columns.items()}, [span]) if rows else {}

    def lookup(group: Group, term: str) -> Count:
        series = found.get(group)
        return Count(series.counts.item(0, columns[group][term]), series.voices.item(0)) if series else Count(0, 0)

    return lookup
