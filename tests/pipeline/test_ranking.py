"""A ranking's rows, and that they don't depend on how the work is done."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import polars as pl
import pytest
from streams import LAST, Stream, apart, eventful, hot, log, notes, searches, terms

import hotterms
from hotterms.options import METHODS, Options
from hotterms.pipeline.engines import LocalEngine
from hotterms.pipeline.ranking import rank
from hotterms.pipeline.sources import open_table
from hotterms.support.cache import Cache
from hotterms.tables import spill
from hotterms.text import local


@pytest.fixture(params=["text", "log"])
def rows(request):
    return eventful(authors=True).frame() if request.param == "text" else searches()


def test_columns(rows):
    ranking = hotterms.rank(rows)
    columns = ["rank", "term", "score", "count", "history", "expected", "hot", "related", "examples"]
    columns += ["confidence", "headline", "example_ids", "previous", "status"]
    assert ranking.to_polars().columns == list(ranking.to_pandas()) == columns
    assert ranking.to_polars().to_dicts() == ranking.to_dict()["rows"]
    assert hotterms.rank(rows.to_pandas()).rows == hotterms.rank(rows.to_arrow()).rows == ranking.rows


def test_a_story_is_one_row_with_its_commonest_spelling_and_different_examples():
    stream = Stream(mention=apart).chatter().plant("OpenWidget", 12).plant("openwidget", 8)
    ranking = hotterms.rank(stream.plant("OpenWidget，发布会", 15).post(LAST, ["OpenWidget"] * 30).frame())
    first = ranking.rows[0]
    assert (hot(ranking), first.count, first.related[0]) == (["OpenWidget"], 65, "发布会")
    assert ["openwidget" in example.lower() for example in set(first.examples)] == [True] * 3


def test_a_logs_terms_are_trimmed_and_nothing_else():
    cells = ["Apple", "apple", "的", "3月5日", "https://t.cn/x", "臺灣", "a, b"]
    rows = log(dict.fromkeys([*cells, " apple "], (0, 5)) | {"rest": (90, 60)})
    assert {row.term: row.count for row in hotterms.rank(rows).rows} == dict.fromkeys(cells, 5) | {"apple": 10}


@pytest.mark.parametrize("method", METHODS)
def test_each_group_is_ranked_as_if_alone(rows, method):
    rows = rows.with_columns(shop=(pl.int_range(pl.len()) % 3).replace_strict({0: "北", 1: "south", 2: None}))
    found = hotterms.rank(rows, by="shop", method=method, window="1d")
    assert set(found.to_polars()["shop"]) == {"北", "south", ""}
    for (shop,), part in rows.group_by("shop"):
        alone = hotterms.rank(part, method=method, window="1d").rows
        assert [replace(row, group=None) for row in found.rows if row.group == (shop or "")] == alone


def test_a_group_without_history_is_reported(rows):
    opened = (pl.col("time").dt.day() == 29) & (pl.int_range(pl.len()) % 2 == 0)
    ranking = hotterms.rank(
        rows.with_columns(shop=pl.when(opened).then(pl.lit("new")).otherwise(pl.lit("old"))), by="shop"
    )
    assert {row.group for row in ranking.rows} == {"old"}
    assert "new" in notes(ranking)["groups"]


@pytest.mark.parametrize("window", ["1d", "5h"])
@pytest.mark.parametrize(
    ("module", "settings"),
    [(spill, {"MEMORY": 20_000}), (local, {"_BLOCK_ROWS": 1}), (local, {"_PIECE_SYMBOLS": 20, "CORES": 5})],
    ids=["spilled to disk", "a period at a time", "in pieces"],
)
def test_large_input_takes_other_paths_to_the_same_result(rows, window, module, settings, monkeypatch, tmp_path):
    for i, part in enumerate(rows.sample(fraction=1, shuffle=True, seed=0).iter_slices(700)):
        part.write_parquet(tmp_path / f"{i}.parquet")
    plain = hotterms.rank(tmp_path, window=window).to_dict()
    for name, value in settings.items():
        monkeypatch.setattr(module, name, value)
    assert plain["rows"]
    assert hotterms.rank(tmp_path, window=window).to_dict() == plain


@pytest.mark.parametrize("room", [1 << 30, 30_000])
def test_threads_can_share_a_cache(rows, room):
    calls = [{"at": f"2024-03-{day}", "copies": copies} for day in (27, 28, 29) for copies in (True, False)]
    calls += [{"window": "6h"}, {"merge": ["电影,音乐", "q1,q2"]}]
    table, cache = open_table(rows, Options()), Cache(room)
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda call: rank(LocalEngine(table, cache), Options(**call)).rows, calls * 3))
    assert found == [hotterms.rank(rows, **call).rows for call in calls] * 3


def test_a_late_row_changes_the_kept_lists_of_the_window_before(tmp_path):
    store, cache, options = hotterms.Store(tmp_path), Cache(), Options(window="1d")
    store.add(Stream().chatter().plant("停电", 40, [LAST - 1]).frame())
    for seed, day, previous in [(1, LAST, 40), (2, LAST, 40), (3, LAST - 1, 42)]:
        store.add(Stream(seed=seed).plant("停电", 2, [day]).frame())
        (cooled,) = rank(LocalEngine(store.table(options), cache), options).cooled
        assert (cooled.term, cooled.previous) == ("停电", previous)


@pytest.mark.parametrize("unit", ["哈", "a", "7", "a ", "1,", "1万", "a.", "a@", "<", "<a", "[", "@", "&", "-", " "])
def test_a_five_megabyte_document_of_one_thing_is_harmless(unit):
    document = f"x{unit * (5_000_000 // len(unit.encode()))}x"
    rows = Stream().chatter(range(LAST - 3, LAST + 1)).plant("停电", 40).post(LAST, [document]).frame()
    assert hot(hotterms.rank(rows)) == ["停电"]


@pytest.mark.parametrize("copies", [True, False])
def test_thousands_of_identical_long_documents_without_breaks(copies):
    stream = Stream().chatter().plant("停电", 40)
    document = "".join(chr(0x6000 + stream.draw.randrange(2000)) for _ in range(400))
    ranking = hotterms.rank(stream.post(LAST, [document] * 2000).frame(), copies=copies)
    assert "停电" in terms(ranking)[:2]
    assert [group.rows for group in ranking.copies[:1]] == [1999] * copies


def test_real_headlines(corpora):
    weibo = corpora / "zh_weibo_hot.parquet"
    summer, winter = (terms(hotterms.rank(weibo, at=at)) for at in ("2023-08-24", "2022-02-08"))
    assert "普里戈任" in summer[:5]
    assert any(re.search("核污染?水", term) for term in summer[:5])
    assert {"谷爱凌", "羽生结弦", "冰墩墩"} <= set(winter[:10])
    assert {"戈任", "结弦", "水排"}.isdisjoint(summer + winter)
    news = hotterms.rank(corpora / "en_hackernews.parquet", at="2023-03-19", window="7d")
    assert {"GPT-4", "Credit Suisse"} <= set(terms(news))
