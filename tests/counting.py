"""What every engine's `count` and `first_seen` must give, against a plain recount."""

from datetime import timedelta

import polars as pl
from streams import START, apart, eventful, searches

from hotterms.model.findings import ALWAYS, Span
from hotterms.options import Options
from hotterms.pipeline.engines import lister_for

SPANS = [
    Span(START + timedelta(days=a), START + timedelta(days=b)) for a, b in [(26, 27), (26.5, 29), (40, 41), (0, 9)]
]
OPTIONS = Options(by="side", copies=False, merge=["停水,Orbit Nine", "q1,q2"])
CASES = {
    "text": (
        lambda: eventful(mention=apart).frame(),
        {"云朵芋泥挞": "云朵芋泥挞", "停水": "停水|Orbit Nine", "火山": "火山"},
    ),
    "term": (lambda: searches().drop("user"), {"eclipse": "^eclipse$", "q2": "^q[12]$", "q1": "^q[12]$", "x": "^x$"}),
}


def check(kind, open_engine):
    make, patterns = CASES[kind]
    rows = make().with_columns(side=(pl.int_range(pl.len()) % 2).cast(pl.String))
    with open_engine(rows, OPTIONS) as engine:
        lister = lister_for(engine, OPTIONS)
        counted, seen = lister.count(list(patterns), SPANS), lister.first_seen(list(patterns), ALWAYS)
    assert counted.keys() == seen.keys() == {"0", "1"}
    for (side,), mine in rows.group_by("side"):
        spans = [mine.filter(pl.col("time").is_between(*span, closed="left"))[kind] for span in SPANS]
        assert counted[side].voices.tolist() == list(map(len, spans))
        assert counted[side].counts.tolist() == [
            [span.str.contains(p).sum() for p in patterns.values()] for span in spans
        ]
        firsts = {term: mine.filter(pl.col(kind).str.contains(p))["time"].min() for term, p in patterns.items()}
        assert seen[side] == {term: time for term, time in firsts.items() if time}
