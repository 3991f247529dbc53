from collections import Counter
from datetime import datetime, timedelta

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from hotterms.model.findings import Span
from hotterms.options import Options
from hotterms.pipeline.sources import open_table
from hotterms.reading.words import Words
from hotterms.tables import logs
from hotterms.tables.numbering import Vocabulary

DAYS = [datetime(2024, 3, day) for day in range(1, 6)]
SPANS = [Span(day, day + timedelta(days=1)) for day in DAYS]
TERMS = ["a", "b", "茶", "7"]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(DAYS), st.sampled_from(TERMS), st.sampled_from("xyz")), min_size=1),
    st.booleans(),
    st.sampled_from([0, 1_000]),
)
def test_counts_are_those_of_a_counter(rows, grouped, few):
    options, usual, logs._FEW = Options(by="shop" if grouped else None), logs._FEW, few
    table = open_table(pl.DataFrame(rows, ["time", "term", "shop"], orient="row"), options)
    expected = Counter((shop if grouped else None, day, term) for day, term, shop in rows)
    log = logs.LocalLog(table, Words.of(options), None)
    log.prepare(SPANS, often=True)
    try:
        for _ in range(2):
            found = log.count(SPANS)
            assert found.keys() == {group for group, *_ in expected}
            for group, counts in found.items():
                series = [[expected[group, day, term] for term in TERMS] for day in DAYS]
                assert (counts.series(TERMS).tolist(), counts.voices.tolist()) == (series, list(map(sum, series)))
    finally:
        logs._FEW = usual


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.lists(st.integers(0, 300).map(str), max_size=200)))
def test_each_term_keeps_one_number_of_its_own(columns):
    vocabulary = Vocabulary()
    encoded = [vocabulary.encode(pl.Series(each, dtype=pl.String)) for each in columns]
    assert [vocabulary.decode(numbers).to_list() for numbers in encoded] == columns
    assert len({number for each in encoded for number in each}) == len({term for each in columns for term in each})
