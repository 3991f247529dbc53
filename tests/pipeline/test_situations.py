"""Situations that mislead tools of this kind, each over several sorts of ordinary text."""

import math
import re
from datetime import UTC, timedelta

import polars as pl
import pytest
import streams
from streams import DAYS, LAST, START, Stream, hot, notes, terms

import hotterms
from hotterms.options import METHODS

BACKGROUNDS = {
    "comments": {"sentence": streams.chinese, "mention": streams.inside},
    "few words, authors": {"sentence": streams.few_words, "mention": streams.apart, "authors": True},
    "english": {"sentence": streams.english, "mention": streams.inside},
}
LONG_POST = "紧急通知各位居民朋友，本小区物业将联合社区开展消防安全大检查，请大家及时清理楼道杂物并相互转告邻里"


@pytest.fixture(params=BACKGROUNDS)
def how(request):
    return BACKGROUNDS[request.param]


@pytest.fixture
def stream(how):
    return Stream(**how)


def test_a_weekly_ritual_is_not_hot(stream):
    thursdays = range(6, 35, 7)
    stream.chatter(range(35)).plant("疯狂星期四", 2, set(range(35)) - set(thursdays))
    ranking = hotterms.rank(stream.plant("疯狂星期四", 200, thursdays).plant("地震", 40, [34]).frame())
    assert terms(ranking)[0] == "地震"
    assert hot(ranking) == ["地震"]


def test_a_daily_peak_is_not_hot(stream):
    stream.chatter(size=240).plant("早安", 60, range(DAYS), hours=(8, 9))
    assert hot(hotterms.rank(stream.frame(), at="2024-03-29 09:00", window="1h")) == []


@pytest.mark.parametrize("at_night", [0, 40])
def test_a_stream_that_stops_at_six_has_nothing_hot(stream, at_night):
    rows = stream.chatter(size=250).plant("失眠", at_night, range(DAYS), hours=(0, 5)).frame()
    ranking = hotterms.rank(rows.filter(pl.col("time") < START + timedelta(days=LAST, hours=6)))
    assert hot(ranking) == []
    assert "unfinished" in notes(ranking)


def test_tripled_traffic_has_nothing_hot(stream):
    ranking = hotterms.rank(stream.chatter(range(LAST)).chatter([LAST], 450).frame())
    assert hot(ranking) == []
    assert "nothing stands out" in repr(ranking).lower()


@pytest.mark.parametrize("first", [5, 18])
def test_a_gap_is_reported_and_harmless(stream, first):
    ranking = hotterms.rank(stream.chatter([*range(first), *range(first + 10, DAYS)]).frame())
    assert hot(ranking) == []
    assert f"2024-03-{first + 1:02}" in notes(ranking)["gap"]


@pytest.mark.parametrize("at", ["2024-05-01", "2023-01-01", "2024-03-01", "2024-03-04"])
def test_an_empty_window_or_history_gives_the_span_of_the_data(at):
    with pytest.raises(hotterms.Error, match=r"2024-03-01.*2024-03-06"):
        hotterms.rank(Stream().chatter([0, 1, 5]).frame(), at=at)


@pytest.mark.parametrize("glued", [10, 18, 24])
def test_a_name_is_not_glued_to_what_follows(stream, glued):
    stream.chatter().plant("酱香拿铁真好喝", glued).plant("酱香拿铁", 30 - glued)
    ranking = hotterms.rank(stream.frame())
    assert [term for term in terms(ranking) if re.search("酱|香|拿|好喝", term)] == ["酱香拿铁"]
    assert (ranking.rows[0].term, ranking.rows[0].hot) == ("酱香拿铁", True)


def test_names_of_every_shape_stay_whole(stream):
    names = ["iPhone 15 Pro", "Silicon Valley Bank", "迈克尔·乔丹", "B站", "C++"]
    stream.chatter()
    for name in names:
        stream.plant(name, 30)
    ranking = hotterms.rank(stream.frame())
    assert sorted(hot(ranking)) == sorted(names)
    assert not [term for term in terms(ranking)[5:] if re.search("(?i)iphone|pro$|valley|bank|乔丹|迈克", term)]


@pytest.mark.parametrize("name", ["酱香拿铁", "迈克尔·乔丹", "iPhone 15 Pro"])
@pytest.mark.parametrize(
    "templates",
    [["关于{}的讨论"], ["{}真的很棒"], ["{}真好喝", "{}上市了"], ["我们这里{}了", "{}了大家注意", "突然{}吓死我了"]],
    ids="/".join,
)
def test_a_name_in_few_templates_is_whole(templates, name):
    stream = Stream(mention=lambda draw, sentence, term: f"{draw.choice(templates).format(term)}，{sentence(draw)}")
    assert hot(hotterms.rank(stream.chatter().plant(name, 30).frame())) == [name]


def test_latin_words_match_whole(stream):
    first = hotterms.rank(stream.chatter().plant("learning", 20, range(DAYS)).plant("arni", 30).frame()).rows[0]
    assert (first.term, first.history, first.hot) == ("arni", 0, True)


def test_one_author_is_one_voice(how):
    stream = Stream(**how | {"authors": True}).chatter().plant("停电", 12)
    ranking = hotterms.rank(stream.post(LAST, [f"签到成功 {i:03}" for i in range(1, 301)], user="bot").frame())
    assert terms(ranking)[0] == "停电"
    assert not [term for term in terms(ranking) if "签到" in term]


@pytest.mark.parametrize("day", [LAST, 20])
def test_copies_count_once(stream, day):
    copies = [LONG_POST + ("" if i % 5 else f"，转发{i}号") for i in range(500)]
    rows = stream.chatter().plant("停电", 20).post(day, copies).frame()
    ranking = hotterms.rank(rows)
    assert hot(ranking) == ["停电"]
    assert ranking.copies[0].text.startswith(LONG_POST)
    assert ranking.copies[0].rows == 499 <= ranking.merged
    assert LONG_POST[:8] in repr(ranking)
    assert "499" in repr(ranking)
    row = hotterms.explain(rows, "消防安全").row
    assert row.count + row.history == 1


@pytest.mark.parametrize("text", ["前方高能", "遥遥领先", "下次一定", "这是什么", "哈哈哈哈"])
def test_short_texts_are_never_copies(stream, text):
    rows = stream.chatter().post(LAST, [text] * 200).frame()
    first = hotterms.rank(rows).rows[0]
    assert (first.count, first.hot) == (200, True)
    assert first.term == text


@pytest.mark.parametrize("size", [20, 60, 600, 6000])
def test_a_planted_term_is_first_at_every_size(stream, size):
    assert terms(hotterms.rank(stream.chatter().plant("蓝莓星球", size).frame()))[0] == "蓝莓星球"


def test_two_bylines_are_not_two_voices(stream):
    rows = stream.chatter().plant("停电", 30).frame().select("time", "text")
    ranking = hotterms.rank(rows.with_columns(author=pl.format("编辑{}", pl.int_range(pl.len()) % 2)))
    assert hot(ranking) == ["停电"]


def test_markup_yields_no_term(stream):
    ranking = hotterms.rank(stream.chatter().post(LAST, ["[捂脸][图片] @12345 https://t.cn/x"] * 200).frame())
    assert hot(ranking) == []
    assert not [term for term in terms(ranking) if re.search("捂脸|图片|12345|http|t.cn|^x$", term)]


DATELINES = [
    "新华社北京{d.month}月{d.day}日电 {text}",
    "【财联社{d.month}月{d.day}日讯】{text}，成交{amount}亿元",
    "{d.year}年{d.month}月{d.day}日 星期{weekday} {text}",
    "{d.month}月{d.day}日（周{weekday}）消息，{text}，上涨{amount}%",
    "{d:%Y-%m-%d} {d:%A}: {text}",
    "LONDON, {d:%B} {d.day} (Reuters) - {text}, ${amount} million",
    "{d:%a}, {d.day} {d:%b %Y} - {text}",
    "{d:%B} {d.day}th: {text}",
    "{d:%d-%b-%Y} {text}",
    "{text}，{amount}公里",
    "{text}, USD {amount}",
]


@pytest.mark.parametrize("dateline", DATELINES)
def test_no_dateline_is_a_row(stream, dateline):
    def dated(time, text, user):
        weekday = "一二三四五六日"[time.weekday()]
        return time, dateline.format(d=time, text=text, weekday=weekday, amount=300 + time.day), user

    stream.rows = [dated(*row) for row in stream.chatter(size=80).plant("停电", 25).rows]
    ranking = hotterms.rank(stream.frame())
    assert hot(ranking) == ["停电"]
    of_dateline = r"\d|星期|周五|日电|日讯|新华社|财联社|亿元|Fri|Mar|LONDON|Reuters|million"
    assert not [term for term in terms(ranking) if re.search(of_dateline, term)]


def test_an_agency_that_takes_over_the_feed_is_no_story(stream):
    stream.chatter(size=80).plant("停电", 25).plant("环宇社", 4)
    stream.post(LAST, [f"环宇社3月29日电，{stream.sentence()}" for _ in range(60)])
    ranking = hotterms.rank(stream.frame())
    assert hot(ranking) == ["停电"]
    assert "环宇社" not in [term for row in ranking.rows for term in (row.term, *row.related)]
    assert "环宇社" in terms(hotterms.rank(stream.frame(), keep=["环宇社"]))


def test_short_retweets_count_once(stream):
    stream.chatter().plant("停电", 25).post(LAST, ["RT @maple: Quokka Diaries, part two of the long walk"] * 12)
    ranking = hotterms.rank(stream.frame())
    assert hot(ranking) == ["停电"]
    assert ranking.copies[0].rows == 11


def test_one_instant_in_two_offsets_is_in_one_window(stream):
    stream.chatter().plant("停电", 30, hours=(16, 17))
    east = timedelta(hours=8)
    written = [
        f"{time:%Y-%m-%dT%H:%M}Z" if i % 2 else f"{time + east:%Y-%m-%d %H:%M}+08:00"
        for i, (time, *_) in enumerate(stream.rows)
    ]
    rows = stream.frame().with_columns(pl.col("time").dt.truncate("1m").dt.replace_time_zone(str(UTC)))
    mixed = rows.with_columns(time=pl.Series(written))
    for tz in (None, "Asia/Shanghai"):
        ranking = hotterms.rank(mixed, tz=tz)
        assert ranking.rows == hotterms.rank(rows, tz=tz).rows
        assert terms(ranking)[0] == "停电"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("column", ["term", "text"])
def test_huge_counts_are_finite_and_two_percent_is_not_hot(column, method):
    rows = streams.log({term: [1] * DAYS for term in ["天气", "电影", "音乐"]}, column)
    risen = (pl.col(column) == "天气") & (pl.col("time") == pl.col("time").max())
    ranking = hotterms.rank(rows.with_columns(count=10_000_000 + 200_000 * risen), method=method, min_confidence=0)
    assert (ranking.rows[0].term, ranking.rows[0].count, hot(ranking)) == ("天气", 10_200_000, [])
    assert all(math.isfinite(row.score) for row in ranking.rows)


def test_order_and_files_change_nothing(how, tmp_path):
    rows = streams.eventful(**how).frame().with_columns(pl.col("time").dt.truncate("6h"))
    shuffled = rows.sample(fraction=1, shuffle=True, seed=1)
    for i, part in enumerate(shuffled.iter_slices(900)):
        part.write_csv(tmp_path / f"{i}.csv")
    ranking = hotterms.rank(rows)
    assert terms(ranking)[0] == "云朵芋泥挞"
    for other in (hotterms.rank(shuffled), hotterms.rank(str(tmp_path / "*.csv"))):
        assert (other.rows, other.copies, other.merged) == (ranking.rows, ranking.copies, ranking.merged)


def test_a_word_that_the_dictionary_lacks_is_not_cut_before_a_figure():
    stream = Stream(mention=lambda draw, sentence, term: f"{sentence(draw)}，{term}{draw.randrange(999)}亿元")
    assert hot(hotterms.rank(stream.chatter().plant("门店营收", 30).frame())) == ["门店营收"]
