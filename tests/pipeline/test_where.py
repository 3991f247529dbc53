"""A condition gives what a source without the other rows would."""

import polars as pl
import pytest
from servers import serving
from streams import eventful, notes, searches

import hotterms

WHERE = ["stars<=9", "site=a,b", "time>=2024-03-03"]
MEETS = (pl.col("stars") <= 9) & (pl.col("site") != "c") & (pl.col("time").dt.day() >= 3)
CALLS = {
    "rank": lambda source, **options: hotterms.rank(source, by="site", **options),
    "timeline": lambda source, **options: hotterms.timeline(source, start="2024-03-27", **options),
    "explain": lambda source, **options: hotterms.explain(source, "q1", **options),
    "track": lambda source, **options: hotterms.track(source, "q1,停水", **options),
    "compare": lambda source, **options: hotterms.compare(source, this="time=2024-03-29", **options),
}


def labelled(rows):
    number = pl.int_range(pl.len())
    return rows.with_columns(stars=number % 11, site=(number % 3).replace_strict({0: "a", 1: "b", 2: "c"}))


@pytest.fixture(scope="module", params=["text", "log"])
def sources(request, tmp_path_factory):
    rows, folder = labelled(searches() if request.param == "log" else eventful().frame()), tmp_path_factory.mktemp("in")
    rows.write_csv(folder / "rows.csv")
    hotterms.Store(folder / "store").add(rows)
    return {"frame": rows, "file": folder / "rows.csv", "store": folder / "store"}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("source", ["frame", "file", "store"])
def test_every_call_on_every_source(sources, source, call):
    kept = sources["frame"].filter(MEETS)
    found, expected = CALLS[call](sources[source], where=WHERE), CALLS[call](kept)
    assert len(expected.to_polars())
    assert found.to_polars().equals(expected.to_polars())
    assert f"Used {len(kept):,} of {len(sources['frame']):,} rows" in notes(found)["selected"]


@pytest.mark.parametrize("source", ["file", "store"])
def test_mistakes_name_the_remedy(sources, source):
    with pytest.raises(hotterms.Error, match=r"'sight'.*'site'"):
        hotterms.rank(sources[source], where="sight=a")
    with pytest.raises(hotterms.Error, match="commonest values are 'a', 'b', 'c'"):
        hotterms.rank(sources[source], where="site=A")
    with pytest.raises(hotterms.Error, match="at once"):
        hotterms.rank(sources[source], where=["site=a", "site=b"])
    assert "'x'" in notes(hotterms.rank(sources[source], where="site!=a,x"))["absent value"]


@pytest.mark.parametrize("source", ["file", "store"])
def test_a_request_adds_to_the_servers_conditions(source, tmp_path):
    rows = labelled(searches())
    rows.write_csv(path := tmp_path / "rows.csv")
    if source == "store":
        hotterms.Store(path := tmp_path / "store").add(rows)
    asked = [
        ("rank", {"where": ["stars<5"]}),
        ("track", {"terms": "q1,eclipse"}),
        ("compare", {"this": "stars<5"}),
        ("compare", {"this": "time=2024-03-29"}),
        ("timeline", {"stories": True}),
    ]
    with serving(path, "--where", "site!=c") as client:
        for name, query in asked:
            expected = getattr(hotterms, name)(rows, **query | {"where": ["site!=c", *query.get("where", [])]})
            assert client.get(f"/api/{name}", params=query).json()["rows"] == expected.to_dict()["rows"]
        assert client.get("/api/compare", params={"this": "stars"}).status_code == 400


@pytest.mark.parametrize("change", [{"count": 2}, {"user": pl.col("stars") % 2}], ids=["counts", "two authors"])
def test_a_store_keeps_the_authors_that_were_named_to_it(change, tmp_path):
    rows = labelled(searches()).with_columns(**change)
    hotterms.Store(tmp_path).add(rows, author="user")
    found, expected = hotterms.rank(tmp_path, where="site=a"), hotterms.rank(rows.filter(site="a"), author="user")
    assert (found.reading.columns["author"], found.rows) == ("user", expected.rows)
