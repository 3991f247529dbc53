"""What one side of the rows says more than the other: each side is ranked with the other as its history."""

from dataclasses import replace
from datetime import timedelta

from hotterms.errors import Error, NoData
from hotterms.model.findings import LARGEST_GROUPS, ComparisonData, Group, Segment, Span
from hotterms.model.messages import Note, listed
from hotterms.options import Options
from hotterms.pipeline.baselines import Against
from hotterms.pipeline.engines import Engine, lister_for
from hotterms.pipeline.listing import Listing
from hotterms.pipeline.ranking import data_notes, reading_of
from hotterms.pipeline.tracks import range_of
from hotterms.scoring.significance import chance
from hotterms.tables.lengths import DAY, Length, midnight
from hotterms.tables.plans import Plan
from hotterms.tables.selection import side_and_group

_FEW_VOICES, _BY_CHANCE = 30, 0.01


def compare(engine: Engine, options: Options) -> ComparisonData:
    """The engine's groups must be those that the options give: see `side_and_group`."""
    lister, (start, end) = lister_for(engine, options), range_of(engine.calendar, options)
    start = start if options.start else midnight(start)
    span = Span(start, end if options.end else midnight(end - timedelta.resolution) + DAY)
    length, reading = Length.lasting(span.end - span.start), reading_of(engine, lister)
    # The one period stands for the other side, and so has no rows of its own.
    plan = Against.of(Plan(span, length, length, engine.calendar), [Span(start, start)])
    lists = lister.contrasts(plan)
    listings = [(group, each) for group in sorted(lists, key=_order) if (each := lists[group])]
    if not listings:
        raise NoData("compare.one_side" if options.by is None else "compare.one_side_in_each", by=options.by)
    segments = [_segment(group, listing, options) for group, listing in listings]
    notes = data_notes(reading, engine.calendar, options)
    if lone := sorted(str(side_and_group(group)[1]) for group in lists if not lists[group]):
        notes.append(Note("compare.lone_groups", count=len(lone), names=listed(lone, 5)))
    if (fewest := min(each.voices for each in segments)) < _FEW_VOICES:
        notes.append(Note("compare.few_voices", voices=fewest))
    if any(listing.unlikely and len(listing.rows) < options.top for _, listing in listings):
        notes.append(Note("compare.unlisted"))
    copies = [group for _, listing in listings for group in listing.copies]
    copies.sort(key=lambda group: (-group.rows, group.text, group.authors))
    return ComparisonData(
        segments=segments,
        span=span,
        this=[each.written for each in options.conditions("this")],
        against=[each.written for each in options.conditions("against")],
        settings={name: getattr(options, name) for name in ("top", "prior_weight", "min_confidence", "copies")},
        reading=reading,
        merged=sum(listing.merged for _, listing in listings),
        copies=copies[:LARGEST_GROUPS],
        notes=notes,
    )


def check(options: Options) -> Options:
    """Before any row is read."""
    if not options.this:
        raise Error("compare.no_side")
    return options


def _order(group: Group) -> tuple[str, bool]:
    side, own = side_and_group(group)
    return str(own), side != "this"


def _segment(group: Group, listing: Listing, options: Options) -> Segment:
    """A small side lacks most terms by chance alone, and each would seem to be the other side's own."""
    side, own = side_and_group(group)
    others, voices = listing.figures.voices.tolist()
    longer, limit = listing.figures.length_ratio, _BY_CHANCE if options.min_confidence else 1
    rows = [row for row in listing.rows if row.hot or chance(row.count, row.expected, voices, others, longer) <= limit]
    return Segment(side, own, voices, others, [replace(row, group=own, rank=at) for at, row in enumerate(rows, 1)])
