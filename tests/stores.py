"""Made-up rows for the tests of the store and the alerts."""

import random
from datetime import datetime, timedelta

import polars as pl

from hotterms.model.findings import Span
from hotterms.options import Options
from hotterms.store import Store

START = datetime(2024, 3, 1)
ALWAYS = Span(datetime(1900, 1, 1), datetime(2900, 1, 1))


def searches(days=15, per_day=200, seed=1):
    """A steady term log, with rows at all hours."""
    rng = random.Random(seed)
    seconds = sorted(rng.randrange(days * 86_400) for _ in range(days * per_day))
    return pl.DataFrame(
        {
            "time": [START + timedelta(seconds=each) for each in seconds],
            "term": [f"usual {rng.randrange(12)}" for _ in seconds],
        }
    )


def surge(term, start, rows=60):
    """One row every ten seconds."""
    return pl.DataFrame({"time": [start + timedelta(seconds=10 * n) for n in range(rows)], "term": term})


def rows_of(folder, **options):
    return Store(folder).table(Options(**options)).between(ALWAYS)


def terms_of(folder):
    return sorted(rows_of(folder)["term"])
