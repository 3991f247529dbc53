"""Named terms, counted in every window of a range."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta

from hotterms.errors import Error, NoData
from hotterms.model.findings import Course, Group, Span, TrackData
from hotterms.model.messages import Message, Note
from hotterms.options import Options
from hotterms.pipeline.engines import Engine, lister_for
from hotterms.pipeline.listing import Lister, Series
from hotterms.pipeline.ranking import data_notes, gap_notes, reading_of
from hotterms.reading.words import split_terms
from hotterms.scoring.waves import highest_wave
from hotterms.tables import strays
from hotterms.tables.lengths import DAY, Length, midnight
from hotterms.tables.plans import Plan
from hotterms.tables.set_aside import early_notes
from hotterms.tables.table import Calendar
from hotterms.tables.windows import MOST_WINDOWS, instant

MOST_TERMS, _LONGEST_TERM, _MOST_CELLS = 100, 1000, 2_000_000
_DEFAULT_WINDOWS = {2 * DAY: "1h", 400 * DAY: "1d", 3000 * DAY: "week", timedelta.max: "month"}
"""For a range of up to this length."""


def track(engine: Engine, terms: str | Iterable[str], options: Options) -> TrackData:
    names, lister = _names(terms), lister_for(engine, options)
    plans = plan_track(engine.calendar, options)
    windows, reading = [plan.window for plan in plans], reading_of(engine, lister)
    counted = lister.count(names, windows)
    if not counted:
        whole = Plan(Span(windows[0].start, windows[-1].end), plans[0].step, plans[0].reach, engine.calendar)
        raise whole.no_data(in_window=True, advice=Message("windows.try_range"))
    if len(counted) * len(names) * len(windows) > _MOST_CELLS:
        raise Error("track.too_large", groups=len(counted), terms=len(names), windows=len(windows), limit=_MOST_CELLS)
    seen = _first_seen(lister, names, windows, counted)
    courses = [
        _course(name, group, counted[group], column, windows, seen.get((group, name)))
        for column, name in enumerate(names)
        for group in sorted(counted, key=str)
    ]
    notes = data_notes(reading, engine.calendar, options)
    notes += early_notes(engine.calendar, plans[0]) if options.start is None else []
    notes += gap_notes(plans[0], plans[-1], since=max(windows[0].start, plans[0].calendar.first))
    if unknown := [name for name in names if not any(each.total for each in courses if each.term == name)]:
        notes.insert(0, Note(f"track.unknown_{reading.kind}", terms=unknown))
    if plans[-1].unfinished:
        notes.append(Note("windows.unfinished", last=engine.calendar.last))
    return TrackData(courses, windows, str(plans[0].step), options.copies, reading, notes)


def _names(terms: str | Iterable[str]) -> list[str]:
    """A lone string is parted at its commas."""
    given = split_terms(terms, "[,，]") if isinstance(terms, str) else terms
    given = list(given) if isinstance(given, Iterable) else []
    if not all(isinstance(term, str) and len(term) <= _LONGEST_TERM for term in given):
        raise Error("track.bad_terms", most=MOST_TERMS, longest=_LONGEST_TERM)
    names = list(dict.fromkeys(filter(None, map(str.strip, given))))
    if not 0 < len(names) <= MOST_TERMS:
        raise Error("track.bad_terms", most=MOST_TERMS, longest=_LONGEST_TERM)
    return names


def range_of(whole: Calendar, options: Options) -> Span:
    """From `start` to `end`; by default all the data, but for rows in the future and strays before it."""
    first = strays.without_early_strays(whole).first
    start = first if options.start is None else instant(options.start, options, whole, begins=True)
    end = whole.last + timedelta.resolution if options.end is None else instant(options.end, options, whole)
    if start < end:
        return Span(start, end)
    if options.start is not None and options.end is not None:
        raise Error("windows.backwards", start=start, end=end)
    raise NoData("track.outside", first=whole.first, last=whole.last)


def plan_track(whole: Calendar, options: Options) -> list[Plan]:
    """Whole windows, oldest first, as a timeline has them. They need no history."""
    calendar, (start, end) = strays.without_early_strays(whole), range_of(whole, options)
    default = next(length for longest, length in _DEFAULT_WINDOWS.items() if end - start <= longest)
    has_clock = calendar.last != midnight(calendar.last)
    length = Length.of(options.window or (default if has_clock or default != "1h" else "1d"))
    last = end - timedelta.resolution
    if options.end is None or length.of_calendar:
        end = length.end_of(last)
    if options.end is None and length.at_most < DAY:
        end -= (end - last - timedelta.resolution) // length.at_most * length.at_most
    if (count := math.ceil((end - start) / length.at_most)) > MOST_WINDOWS:
        raise Error("windows.too_many_windows", count=count, limit=MOST_WINDOWS)
    plans = [Plan(Span(length.before(end), end), length, length, calendar)]
    while plans[-1].window.start > start:
        plans.append(plans[-1].before())
    return plans[::-1]


def _first_seen(
    lister: Lister, names: list[str], windows: list[Span], counted: dict[Group, Series]
) -> dict[tuple[Group, str], datetime]:
    """Only the first window that has a term is read again."""
    wanted: dict[int, list[tuple[Group, str]]] = {}
    for group, series in counted.items():
        for name, counts in zip(names, series.counts.T, strict=True):
            if counts.any():
                wanted.setdefault(int((counts > 0).argmax()), []).append((group, name))
    found: dict[tuple[Group, str], datetime] = {}
    for index, pairs in wanted.items():
        times = lister.first_seen(list(dict.fromkeys(name for _, name in pairs)), windows[index])
        found |= {(group, name): times[group][name] for group, name in pairs}
    return found


def _course(name: str, group: Group, series: Series, column: int, windows: list[Span], seen: datetime | None) -> Course:
    counts = series.counts[:, column]
    took_off, peak, faded = (None if at is None else windows[at].start for at in highest_wave(counts, series.voices))
    return Course(name, group, counts.tolist(), series.voices.tolist(), seen, took_off, peak, faded)
