from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest
from streams import START, apart, eventful, log, notes

import hotterms
from hotterms.scoring.waves import highest_wave


@pytest.mark.parametrize(
    "options",
    [{}, {"window": "week"}, {"window": "6h", "start": "2024-03-27"}, {"window": "month"}, {"end": "2024-03-28"}],
)
@pytest.mark.parametrize("kind", ["text", "term"])
def test_counts_equal_a_recount_in_every_window_and_group(kind, options):
    rows = eventful(mention=apart).frame().with_columns(side=(pl.int_range(pl.len()) % 2).cast(pl.String))
    patterns = {"云朵芋泥挞": "云朵芋泥挞", "停水": "停水|Orbit Nine"}
    if kind == "term":
        rows = rows.select(
            "time", "side", term=pl.col("text").str.extract("(云朵芋泥挞|停水|Orbit Nine)").fill_null("x")
        )
    found = hotterms.track(rows, list(patterns), by="side", copies=False, merge=["停水,Orbit Nine"], **options)
    table = found.to_polars()
    assert table.columns == ["side", "term", "start", "end", "count", "share"]
    assert len(table) == 4 * len(found.windows)
    assert [window.end for window in found.windows[:-1]] == [window.start for window in found.windows[1:]]
    for side, term, start, end, count, share in table.iter_rows():
        cells = rows.filter(pl.col("time").is_between(start, end, closed="left"), side=side)[kind]
        assert (count, share) == (cells.str.contains(patterns[term]).sum(), pytest.approx(count / max(len(cells), 1)))
    within = rows.filter(pl.col("time").is_between(found.windows[0].start, found.windows[-1].end))
    for side, term, total, first_seen in found.summary.select("side", "term", "total", "first_seen").iter_rows():
        mine = within.filter(pl.col(kind).str.contains(patterns[term]), side=side)
        assert (total, first_seen) == (len(mine), mine["time"].min())
    assert len(within) == len(rows) or options.keys() & {"start", "end"}


def test_the_summary_tells_a_terms_life_and_where_it_began():
    course = [0, 1, 0, 0, 20, 60, 100, 50, 15, 3, 0, 0]
    sites = {"a": [0, *course[:-1]], "b": course}
    rows = pl.concat(
        log({"x": [500] * 12, "storm": own}).with_columns(site=pl.lit(site)) for site, own in sites.items()
    )
    found = hotterms.track(rows, "storm", by="site")
    days = [START + timedelta(days=day) for day in (4, 6, 9)]
    assert found.summary.row(1) == ("b", "storm", 249, datetime(2024, 3, 2, 23), days[0], days[1], 100, days[2])
    assert found.origins == {"storm": ["b"]}
    assert "storm began in b." in str(found)


@pytest.mark.parametrize(
    ("counts", "wave"),
    [
        ([0, 0, 0, 0], (None, None, None)),
        ([20, 23, 18, 27, 21, 19], (None, 3, None)),
        ([0, 0, 0, 2, 0], (None, 3, None)),
        ([90, 40, 2, 0, 0, 0, 0, 0], (None, 0, 2)),
        ([20, 22, 19, 21, 60, 150], (4, 5, None)),
        ([1, 0, 1, 50, 55, 52, 60, 51, 54], (3, 6, None)),
        ([0, 0, 0, 40, 2, 90, 30, 1, 0, 0], (3, 5, 7)),
        ([0, 0, 0, 60, 0, 0, 0, 90, 0, 0], (7, 7, 8)),
    ],
)
def test_waves(counts, wave):
    assert highest_wave(np.array(counts), np.full(len(counts), 1000)) == wave


def test_a_gap_in_the_data_is_no_fading():
    counts, voices = [0, 0, 0, 80, 0, 0, 60, 0, 0], [500, 500, 500, 500, 0, 0, 500, 500, 500]
    assert highest_wave(np.array(counts), np.array(voices)) == (3, 3, 7)


def test_an_unknown_term_has_zeros_and_a_note_with_the_remedy():
    found = hotterms.track(log({"storm": [3, 4]}), "storm，Storm")
    assert found.to_polars()["count"].to_list()[-1] == 0
    assert found.summary["total"].to_list() == [7, 0]
    assert "'Storm'" in notes(found)["unknown term"]


def test_a_term_with_a_comma_goes_in_quotes():
    found = hotterms.track(log({"Paris, Texas": [3, 4], "Paris": [1, 1]}), '"Paris, Texas",Paris')
    assert found.summary.select("term", "total").rows() == [("Paris, Texas", 7), ("Paris", 2)]


@pytest.mark.parametrize(
    ("terms", "options", "words"),
    [
        ([], {}, "Name 1 to 100 terms"),
        ([1], {}, "Name 1 to 100 terms"),
        (None, {}, "Name 1 to 100 terms"),
        ("x", {"start": "2025-01-01"}, "runs from 2024-03-01"),
        ("x", {"start": "2025-01-01", "end": "2025-01-05"}, "2024-03-01"),
        ("x", {"window": "1s"}, "windows"),
        ("x", {"top": 3}, "top"),
    ],
)
def test_mistakes(terms, options, words):
    with pytest.raises(hotterms.Error, match=words):
        hotterms.track(log({"x": [3, 4, 5]}), terms, **options)
