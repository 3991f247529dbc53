"""One term's figures and fate, from the ranking's own steps."""

from dataclasses import replace
from datetime import datetime

import numpy as np

from hotterms.errors import Error
from hotterms.model.findings import ExplanationData, Fate, Group, RankingData, Row, Span
from hotterms.model.messages import Message, Note
from hotterms.options import Options
from hotterms.pipeline.changes import earlier, with_statuses
from hotterms.pipeline.engines import Engine, lister_for
from hotterms.pipeline.listing import Lister, Trace
from hotterms.pipeline.ranking import assemble, choose_plan, reading_of
from hotterms.scoring.significance import RISE, Tests
from hotterms.tables.plans import Plan
from hotterms.tables.strays import NO_DATE
from hotterms.tables.table import Calendar

_LONGEST_TERM = 1000


def explain(engine: Engine, term: str, options: Options) -> ExplanationData:
    if not isinstance(term, str) or not 0 < len(term.strip()) <= _LONGEST_TERM:
        raise Error("explain.bad_term", limit=_LONGEST_TERM)
    term, lister = term.strip(), lister_for(engine, options)
    plan, reading = choose_plan(engine, lister, options), reading_of(engine, lister)
    lister.prepare([plan])
    traces = lister.trace(plan, term)
    lists = with_statuses(lister, plan, {group: trace.listing if trace else None for group, trace in traces.items()})
    ranking = replace(assemble(plan, lists, options, reading), before=earlier(plan).window)
    first_seen = lister.first_seen([term], _all_time(engine.calendar, plan))
    found = []
    for group, trace in traces.items():
        if trace:
            own = assemble(plan, {group: lists[group]}, options, reading)
            own = replace(own, before=ranking.before, notes=ranking.notes)
            found.append(_explain(lister, trace, group, own, first_seen.get(group, {}).get(term)))
    found.sort(key=lambda each: (not each.row.hot, not each.row.rank, -each.row.count, str(each.row.group)))
    return replace(found[0], groups=found if options.by else [])


def _explain(
    lister: Lister, trace: Trace, group: Group, ranking: RankingData, first_seen: datetime | None
) -> ExplanationData:
    counts = trace.counts[:, None]
    figures = trace.listing.figures.beside(counts)
    alone = replace(trace.listing, rows=figures.rows(np.array([0]), [trace.label], counts, group))
    (own,) = (with_statuses(lister, figures.plan, {group: alone})[group] or alone).rows
    row = next((row for row in ranking.rows if row.term == trace.label.term), replace(own, rank=0))
    fate, tests = _fate(trace, row, bool(figures.listable[0])), figures.tests(0, counts)
    return ExplanationData(
        row=row,
        verdict=fate.verdict,
        reason=_reason(fate, row, tests, ranking.settings.top),
        baselines={name: float(expected[0]) for name, expected in figures.expected_by.items()},
        formula=figures.formula(0),
        tests=_test_notes(tests),
        first_seen=first_seen,
        merged=trace.merged,
        copies=trace.copies,
        ranking=ranking,
    )


def _all_time(calendar: Calendar, plan: Plan) -> Span:
    return Span(min(max(calendar.first, NO_DATE), plan.calendar.first), datetime.max)


def _fate(trace: Trace, row: Row, listable: bool) -> Fate:
    if row.rank:
        return Fate("listed")
    if trace.fate.verdict == "ignored":
        return trace.fate
    if not row.count:
        return Fate("absent")
    if not listable and trace.fate.verdict != "few voices":
        return Fate("not rising")
    if trace.fate.verdict == "grouped" and all(each.term != trace.fate.other for each in trace.listing.rows):
        return Fate("below top")  # Its whole story is.
    return trace.fate


def _reason(fate: Fate, row: Row, tests: Tests, top: int) -> Note:
    if fate.verdict == "listed" and not row.hot:
        lack = "few" if tests.count < tests.fewest else "by_chance" if tests.large else "swing"
        return Note("verdicts.not_hot", rank=row.rank, why=Message(f"explain.{lack}", fewest=tests.fewest, rise=RISE))
    values = {"rank": row.rank, "count": row.count, "expected": row.expected, "top": top}
    return Note("verdicts." + fate.verdict.replace(" ", "_"), **fate._asdict(), **values)


def _odds(probability: float) -> Message:
    if probability < 1e-12:
        return Message("explain.nearly_never")
    if probability > 0.1:
        return Message("explain.often", percent=round(100 * probability))
    return Message("explain.one_in", n=int(float(f"{1 / probability:.2g}")))


def _percent(share: float) -> str:
    return np.format_float_positional(100 * share, precision=3, fractional=False, trim="-")


def _test_notes(tests: Tests) -> list[Note]:
    chance, size = (
        Message("explain.passed" if passed else "explain.failed") for passed in (tests.beyond_chance, tests.large)
    )
    shares = {"share": _percent(tests.share), "high": _percent(tests.usual_high)}
    return [
        Note("explain.chance", outcome=chance, chance=_odds(tests.chance), limit=_odds(tests.limit)),
        Note("explain.size", outcome=size, count=tests.count, fewest=tests.fewest, rise=RISE, **shares),
    ]
