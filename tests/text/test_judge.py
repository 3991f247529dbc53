"""What the judge's answers do to a list, whatever its weights are."""

import json

import numpy as np
import polars as pl
import pytest
from streams import LAST, Stream, apart, english, eventful, hot, inside, notes, prose, terms

import hotterms
from hotterms import demo
from hotterms.options import Options
from hotterms.stories import grouping
from hotterms.text.terms.judge import WEIGHTS, Trees


def test_a_quiet_day_is_empty_and_says_how_to_see_more():
    rows = Stream().chatter().frame()
    quiet, everything = hotterms.rank(rows), hotterms.rank(rows, min_confidence=0)
    assert (terms(quiet), "min_confidence" in notes(quiet)["unlikely"].replace("-", "_")) == ([], True)
    assert everything.rows
    assert all(0 <= row.confidence < Options().min_confidence for row in everything.rows)
    why = hotterms.explain(rows, everything.rows[0].term)
    assert why.verdict in ("unlikely", "common")
    assert "confidence" in why.reason.text


def test_a_hot_term_stays_at_any_confidence():
    rows = demo.comments()
    assert terms(hotterms.rank(rows, min_confidence=1)) == hot(hotterms.rank(rows)) == ["云朵芋泥挞", "小程序闪退"]


def test_a_higher_bar_only_drops_rows():
    rows = eventful().frame()
    some, every = (hotterms.rank(rows, min_confidence=bar, top=30).rows for bar in (0.1, 0))
    assert [row.term for row in some] == [row.term for row in every if row.hot or row.confidence >= 0.1]
    assert [row.score for row in every] == sorted((row.score for row in every), reverse=True)


@pytest.mark.parametrize("value", [-0.1, 1.5, float("nan")])
def test_a_confidence_is_from_0_to_1(value):
    with pytest.raises(hotterms.Error, match="from 0 to 1"):
        hotterms.rank(demo.comments(), min_confidence=value)


def test_a_term_log_is_not_judged():
    ranking = hotterms.rank(demo.classic(), method="bayes", min_confidence=1)
    assert [(row.confidence, row.headline) for row in ranking.rows] == [(None, None)] * 5


def test_two_names_of_one_event_are_one_row():
    stream = Stream(english).chatter()
    for words, size in (("Orbit Nine", 12), ("Kestrel rocket", 8), ("Orbit Nine, on a Kestrel rocket,", 14)):
        stream.plant(words, size)
    rows = stream.plant("Lemon Tart", 20).frame()
    ranking = hotterms.rank(rows)
    name, other = ranking.rows[0].term, ranking.rows[0].related[0]
    documents = {"Orbit Nine": 26, "Kestrel rocket": 22}
    assert ({name, other}, terms(ranking)[1:]) == (set(documents), ["Lemon Tart"])
    assert f"14 of its {documents[other]} documents also hold {name}" in hotterms.explain(rows, other).reason.text


def test_usual_words_are_not_related_to_a_story():
    stream = Stream(english).chatter()
    for day in range(LAST + 1):
        stream.post(day, [f"{stream.sentence()}, tastes great" for _ in range(20)])
    stream.post(LAST, [f"{stream.sentence()}, Lemon Tart tastes great" for _ in range(12)])
    assert "tastes great" not in hotterms.rank(stream.frame()).rows[0].related


@pytest.mark.parametrize("stored", [False, True])
def test_examples_are_typical_and_have_their_ids(tmp_path, stored):
    stream = Stream(english).chatter()
    typical = [f"Orbit Nine launch scrubbed by wind, {stream.sentence()}" for _ in range(12)]
    stream.post(LAST, [f"{title}\n\n{stream.sentence()}" for title in typical]).plant("Orbit Nine", 6)
    rows = stream.frame().with_columns(id="T-" + pl.int_range(pl.len()).cast(pl.String))
    if stored:
        hotterms.Store(tmp_path).add(rows)
    row = hotterms.rank(tmp_path if stored else rows).rows[0]
    assert row.headline in typical
    assert [rows.filter(id=each)["text"].item() for each in row.example_ids] == list(row.examples)


def test_the_weights_hold_no_text():
    def strings(value):
        parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        return [value] if isinstance(value, str) else [each for part in parts for each in strings(part)]

    weights = json.loads(WEIGHTS.read_bytes())
    assert strings(weights) == weights["names"]["features"] + weights["pairs"]["features"]


def test_the_trees_are_walked_as_a_plain_loop_does():
    weights = json.loads(WEIGHTS.read_bytes())["names"]
    trees, rows = weights["trees"], np.random.default_rng(0).normal(size=(20, len(weights["features"])))

    def leaf(row, features, thresholds, leaves):
        node = 0
        while node < len(features):
            node = 2 * node + (2 if row[features[node]] > thresholds[node] else 1)
        return leaves[node - len(features)]

    each = list(zip(trees["features"], trees["thresholds"], trees["leaves"], strict=True))
    plain = [trees["intercept"] + sum(leaf(row, *tree) for tree in each) for row in rows]
    assert Trees(trees).log_odds(rows) == pytest.approx(plain)


@pytest.mark.parametrize("seed", range(20))
def test_every_term_is_in_one_story_and_no_hot_one_is_dropped(seed):
    draw, size = np.random.default_rng(seed), 30
    links, is_hot, yes = np.triu(draw.random((size, size)) ** 9, 1), draw.random(size) < 0.2, np.ones(size, bool)
    names, counts = [f"w{i}x" for i in range(size)], draw.integers(3, 50, size)
    judged = grouping.Judged(
        names, counts, *draw.random((2, size)) ** 3, links + links.T, is_hot, yes, yes, ~yes, is_hot, ~yes
    )
    stories = grouping.group(judged)
    assert sorted(term for story in stories for term in story.members) == list(range(size))
    assert set(np.flatnonzero(is_hot)) <= {term for story in stories if story.is_listed(1) for term in story.members}


def test_many_hot_terms_leave_the_best_related_ones_their_places():
    size = 16
    names, is_hot, yes = [f"w{i}x" for i in range(size)], np.arange(size) >= 6, np.ones(size, bool)
    counts, probabilities, links = (
        np.full(size, 9),
        np.where(is_hot, 0.3, np.linspace(0.9, 0.6, size)),
        np.outer(yes, yes),
    )
    judged = grouping.Judged(
        names, counts, 0 * counts, probabilities, links * 0.9, is_hot, yes, yes, ~yes, is_hot, ~yes
    )
    (story,) = grouping.group(judged)
    assert grouping.related(judged, story) == names[1:4] + names[6:11]


@pytest.mark.parametrize("mention", [apart, inside])
def test_stories_that_share_only_everyday_words_stay_apart(mention):
    names = ["停水", "云朵芋泥挞", "蓝莓星球"]
    stream = Stream(prose, mention).chatter(range(14, LAST + 1), size=120)
    for name, size in zip(names, (40, 20, 12), strict=True):
        stream.plant(name, size)
    assert terms(hotterms.rank(stream.frame())) == names


def test_one_shared_document_does_not_join_two_large_stories():
    stream = Stream(english).chatter().plant("Orbit Nine", 50).plant("Lemon Tart", 40)
    assert terms(hotterms.rank(stream.plant("Orbit Nine and Lemon Tart", 1).frame())) == ["Orbit Nine", "Lemon Tart"]


def test_a_headline_says_more_than_the_term():
    stream = Stream(english).chatter()
    stream.post(LAST, [f"The popups. Hiding my {stream.sentence()}. Bye" for _ in range(20)])
    assert hotterms.rank(stream.frame()).rows[0].headline.startswith("The popups. Hiding my ")


def test_many_unrelated_stories_stay_apart():
    """Among so many, some names hash alike."""
    stream, names = Stream(english).chatter(size=600), [f"Zor{a}{b}ium" for a in "bcdfghjklm" for b in "aeiouyrl"]
    for name in names:
        stream.plant(name, 16)
    assert sorted(hot(hotterms.rank(stream.frame(), top=100))) == sorted(names)
