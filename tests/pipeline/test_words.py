"""Users' word lists, in each form."""

import re

import pytest
from streams import DAYS, LAST, Stream, hot, log, terms

import hotterms
from hotterms.options import Options
from hotterms.reading.words import Words

PLANTED = {"云朵芋泥挞": 40, "Orbit Nine": 30, "停水": 20}


@pytest.fixture(params=["text", "term"])
def rows(request):
    counts = {term: [0] * LAST + [count] for term, count in PLANTED.items()}
    return log(counts | {"天气": [200] * DAYS, "断水": [1] * LAST + [9]}, request.param)


@pytest.fixture
def given(tmp_path):
    """Bytes stand for a file that holds them."""

    def given(words):
        if not isinstance(words, bytes):
            return [words]
        (path := tmp_path / "words").write_bytes(words)
        return [path, str(path), [path]]

    return given


@pytest.mark.parametrize(
    "words",
    [
        ["云朵芋泥挞", "Orbit Nine"],
        {"云朵芋泥挞", " Orbit Nine "},
        "/^云朵芋泥挞$|^orbit nine$/",
        [re.compile("^云朵芋泥挞$"), re.compile("^ORBIT NINE$", re.IGNORECASE)],
        "# 注释\r\n云朵芋泥挞\r\n\r\n/^Orbit Nine$/\r\n".encode("utf-8-sig"),
        "云朵芋泥挞\nOrbit Nine\n今天的天气很好\n我们的生活".encode("gbk"),
        "云朵芋泥挞\nOrbit Nine".encode("utf-16"),
    ],
)
def test_an_ignored_term_goes_and_leaves_no_fragment(rows, given, words):
    for ignore in given(words):
        assert terms(hotterms.rank(rows, ignore=ignore)) == ["停水", "断水"]


@pytest.mark.parametrize(
    "words",
    [
        "停水,断水",
        ["停水，断水"],
        ["停水 断水"],
        [("停水", "断水")],
        [["停水", "没水"], ["没水", "断水"]],
        {"断水": "停水"},
        {"停水": ["断水"]},
        "# 同义词\n停水\t断水\n".encode(),
        "停水 = 断水\n".encode(),
    ],
)
def test_merged_spellings_count_as_one(rows, given, words):
    for merge in given(words):
        found = {row.term: (row.count, row.history) for row in hotterms.rank(rows, merge=merge).rows}
        assert found == {"云朵芋泥挞": (40, 0), "Orbit Nine": (30, 0), "停水": (29, 28)}
        assert hotterms.explain(rows, "断水", merge=merge).row.count == 29


def test_a_list_that_is_not_utf8_is_named(tmp_path):
    (tmp_path / "a.txt").write_text("今天的天气很好\n我们的生活", "gbk")
    (tmp_path / "b.txt").write_text("停水", "utf-8-sig")
    words = Words.of(Options(ignore=tmp_path / "a.txt", keep=tmp_path / "b.txt"))
    assert [note.text for note in words.notes] == ["a.txt was read as gb18030."]


def test_an_ignored_term_does_not_return_with_a_neighbour():
    ranking = hotterms.rank(Stream().chatter().plant("云朵芋泥挞", 60).frame(), ignore=["云朵芋泥挞"])
    assert not [term for term in terms(ranking) if "芋泥" in term]


def test_ignoring_one_spelling_ignores_its_group(rows):
    assert terms(hotterms.rank(rows, merge=["停水,断水"], ignore=["断水"])) == ["云朵芋泥挞", "Orbit Nine"]


def test_a_document_with_two_spellings_is_one_voice():
    rows = Stream().chatter().plant("停水，断水", 20).plant("断水", 5).frame()
    first = hotterms.rank(rows, merge=["停水,断水"]).rows[0]
    assert (first.term, first.count) == ("停水", 25)


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("我们的", "我们的"),
        ("618", ["618"]),
        ("雪", ["雪"]),
        ("The Who", b"The Who\n"),
        ("iPhone 15", b"iPhone 15\n"),
        ("说好的", "云计算 5\n说好的 3 nz\n".encode()),
        ("说好的", "说好的 nz\n".encode()),
        ("说好的", "说好的 300\n".encode()),
        ("Re:Zero", ["Re:Zero"]),
        ("你好，李焕英", ["你好，李焕英"]),
        ("中华人民共和国消费者权益保护法实施条例", ["中华人民共和国消费者权益保护法实施条例"]),
    ],
)
def test_a_kept_term_is_listed_whole(given, term, words):
    rows = Stream().chatter(size=60).plant(term, 30).frame()
    for keep in given(words):
        ranking = hotterms.rank(rows, keep=keep, copies=False)
        assert (hot(ranking), ranking.rows[0].count) == ([term], 30)


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        ("C++ 3", "C++"),
        ("chatgpt nz", "chatgpt"),
        ("C++ 3|chatgpt nz|台中|Python 500|New York 20 ns|gpt4\t3\teng", "C++|chatgpt|台中|Python|New York|gpt4"),
        ("云计算 5|Python 500|run v", "云计算|Python|run"),
        ("创新办 3 i|Rust 9|Orbit Nine|k8s 5 tech", "创新办|Rust|Orbit Nine|k8s"),
        ("iPhone 15|Windows 11", None),
        ("云朵芋泥挞|iPhone 15|C++ 20|vitamin c|iphone 15 pro|black mirror|google ad", None),
    ],
)
def test_a_jieba_dictionary_loses_its_fields_and_a_plain_list_nothing(lines, kept, tmp_path):
    (path := tmp_path / "words").write_text(lines.replace("|", "\n"), "utf-8")
    assert "|".join(Words.of(Options(keep=path)).keep) == (kept or lines)


def test_a_kept_term_is_a_candidate_with_one_voice():
    rows = log({"天气": [60, 60], "芋泥挞": [0, 1]}, "text")
    assert terms(hotterms.rank(rows, min_confidence=0)) == []
    assert terms(hotterms.rank(rows, keep=["芋泥挞"], min_confidence=0)) == ["芋泥挞"]


def test_lists_are_folded_for_text_and_exact_for_logs():
    counts = {"天气": [60, 60], "Orbit": [0, 30]}
    assert terms(hotterms.rank(log(counts, "text"), ignore=["ＯＲＢＩＴ"])) == []
    assert terms(hotterms.rank(log(counts), ignore=["orbit"])) == ["Orbit"]


def test_lists_that_match_nothing_change_nothing(rows):
    plain = hotterms.rank(rows).rows
    assert hotterms.rank(rows, ignore=[], keep=[], merge=[]).rows == plain
    assert (
        hotterms.rank(rows, ignore=["火山", "！", ""], keep=["冰川", "？"], merge=["甲乙,丙丁", "！,？"]).rows == plain
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ignore": "missing.txt"}, "missing.txt"),
        ({"ignore": ["/(/"]}, "pattern"),
        ({"keep": [3]}, "keep"),
        ({"merge": ["停水"]}, "A, B"),
    ],
)
def test_mistakes_are_named(rows, options, message):
    with pytest.raises(hotterms.Error, match=message):
        hotterms.rank(rows, **options)


@pytest.mark.parametrize(
    ("entry", "group"),
    [
        ('"Portland, OR", PDX', ("Portland, OR", "PDX")),
        ('a => "b=1 ""c"""', ("a", 'b=1 "c"')),
        ('"exact words", exact', ('"exact words"', "exact")),
        ('27" screen, 27 inch,', ('27" screen', "27 inch")),
    ],
)
def test_a_spelling_that_holds_a_separator_is_quoted(entry, group):
    assert Words.of(Options(merge=[entry])).merge == (group,)
