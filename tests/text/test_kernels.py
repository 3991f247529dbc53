"""Copies, mining, counting and pairs, against the plain reference."""

import functools
from collections import Counter

import numpy as np
import polars as pl
import pytest
import reference
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reference import Post

import hotterms
from hotterms.text.documents import Folded, merge_copies, with_voices
from hotterms.text.kernels import copies, hashing, matching, mining
from hotterms.text.kernels.symbols import fold_terms
from hotterms.text.terms import sampling
from hotterms.text.terms.candidates import Spellings

floors, cuts = st.integers(1, 4), st.integers(1, 4)


def documents(posts):
    return with_voices(Folded(reference.frame(posts)), np.arange(len(posts)), copies=False)


def as_symbols(phrases):
    return fold_terms(map(reference.written, phrases))


def spelled_out(phrases):
    found = []
    for prefix, last in zip(phrases.prefix.tolist(), phrases.last.tolist(), strict=True):
        found.append((*(found[prefix] if prefix >= 0 else ()), last))
    return sorted(found)


def frequent(posts, floor):
    return sorted(as_symbols(phrase for phrase, voices in reference.voices(posts).items() if voices >= floor))


def some_terms(data, posts):
    known = sorted(reference.voices([*posts, Post("风云山水 cat")]))
    terms = data.draw(st.lists(st.sampled_from(known), min_size=1, max_size=12, unique=True))
    return terms, Spellings([[phrase] for phrase in as_symbols(terms)]).trie()


@given(reference.posts, st.integers(0, 9))
def test_copies_in_any_order_of_rows(posts, seed):
    rows = reference.frame(posts).sample(fraction=1, shuffle=True, seed=seed)
    stay, merged = merge_copies(Folded(rows), np.arange(len(posts)))
    kept = reference.without_copies(posts)
    assert rows[stay].sort("time")["text"].to_list() == [post.text for post in kept]
    assert merged.counts.sum() == sum(post.count for post in posts) - sum(post.count for post in kept)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(reference.posts, st.integers(1, 60))
def test_copies_in_batches_of_any_size(monkeypatch, posts, size):
    monkeypatch.setattr(copies, "_RUNS_AT_ONCE", size)
    rows = reference.frame(posts)
    stay, _ = merge_copies(Folded(rows), np.arange(len(posts)))
    assert rows[stay].sort("time")["text"].to_list() == [post.text for post in reference.without_copies(posts)]


def test_a_copy_has_twenty_symbols_or_more():
    text = "春江潮涨连海平，海上明星共潮生，江流宛转绕芳"
    for each, stay in [(text, 1), (text[:-1], 2)]:
        assert len(merge_copies(Folded(reference.frame([Post(each)] * 2)), np.arange(2))[0]) == stay


@given(reference.posts, floors, cuts)
def test_mining_whole_and_in_pieces(posts, floor, pieces):
    assert spelled_out(mining.mine(documents(posts).split(pieces), floor)) == frequent(posts, floor)


@settings(max_examples=40)
@given(reference.posts, floors, cuts)
def test_mining_by_workers_that_keep_nothing(posts, floor, pieces):
    parts, levels = documents(posts).split(pieces), []
    while len(levels) < mining.LONGEST_PHRASE:
        totals = Counter()
        for part in parts:
            totals.update(dict(zip(*mining.next_tally(part, levels), strict=True)))
        if not (keys := sorted(key for key, voices in totals.items() if voices >= floor)):
            break
        levels.append(np.array(keys))
    assert spelled_out(mining.assemble(levels)) == frequent(posts, floor)


@given(reference.posts, cuts, st.data())
def test_counting(posts, pieces, data):
    terms, trie = some_terms(data, posts)
    counts, voices = sum(matching.count(part, trie) for part in documents(posts).split(pieces)), reference.voices(posts)
    assert counts.tolist() == [voices[term] for term in terms]


@given(reference.posts, st.data())
def test_a_merged_term_counts_once_for_a_voice_whatever_its_lengths(posts, data):
    terms, _ = some_terms(data, posts)
    same = [
        post._replace(text="cat") if set(terms) & set(reference.phrases(post.text)) else post._replace(text="")
        for post in posts
    ]
    assert matching.count(documents(posts), Spellings([as_symbols(terms)]).trie()) == reference.voices(same)[("cat",)]


@given(reference.posts, cuts, st.data())
def test_pairs_and_samples(posts, pieces, data):
    terms, trie = some_terms(data, posts)
    found = functools.reduce(
        sampling.Sample.merge, (sampling.sample(part, trie) for part in documents(posts).split(pieces))
    )
    pairs = zip(found.pairs >> 32, found.pairs & 0xFFFFFFFF, strict=True)
    assert dict(zip(pairs, found.both, strict=True)) == reference.pairs(posts, terms)
    whole = sampling.sample(documents(posts), trie)
    for name in ("terms", "fingerprints", "times", "positions", "documents", "openings"):
        np.testing.assert_equal(getattr(found, name), getattr(whole, name))


@pytest.mark.parametrize("before", ["山", "cat "])
@pytest.mark.parametrize("after", ["风云山水", "风云 cat", "cat 风云"])
@pytest.mark.parametrize("mark", ["，", ""])
@pytest.mark.parametrize("block", [1, 2])
def test_matching_around_the_end_of_a_block(block, mark, after, before):
    posts = [Post(f"{before * (block * 1024 + shift)}{mark}{after}") for shift in range(-5, 3)]
    terms = [("风", "云"), ("风", "云", "山", "水"), ("云", "cat"), ("cat", "风"), ("山", "风")]
    held = documents(posts)
    for some in (terms, [*terms, ("cat",)], [*terms, ("风",)]):
        phrases = as_symbols(some)
        trie = Spellings([[phrase] for phrase in phrases]).trie()
        found, values = matching.find(held, trie), held.folded.symbols.values
        counts = [
            sum(f" {' '.join(term)} " in f" {' '.join(reference.symbols(p.text))} " for p in posts) for term in some
        ]
        assert matching.count(held, trie).tolist() == counts
        assert [tuple(values[a:b]) for a, b in zip(found.starts, found.ends, strict=True)] == [
            phrases[t] for t in found.terms
        ]


@pytest.fixture
def short_blocks(monkeypatch):
    """So that small documents end a block at every kind of symbol."""
    return lambda size: monkeypatch.setattr(matching, "_STARTS", size)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(reference.posts, st.integers(1, 7), st.data())
def test_matching_in_blocks_of_any_size(short_blocks, posts, size, data):
    short_blocks(size)
    terms, trie = some_terms(data, posts)
    held, voices, phrases = documents(posts), reference.voices(posts), as_symbols(terms)
    found, values = matching.find(held, trie), held.folded.symbols.values
    assert matching.count(held, trie).tolist() == [voices[term] for term in terms]
    assert [tuple(values[a:b]) for a, b in zip(found.starts, found.ends, strict=True)] == [
        phrases[t] for t in found.terms
    ]


def test_factorizing_more_keys_than_the_first_table_holds():
    keys = np.random.default_rng(0).integers(-200_000, 200_000, 600_000)
    numbers, firsts = hashing.factorize(keys)
    assert np.array_equal(firsts, np.sort(np.unique(keys, return_index=True)[1]))
    assert np.array_equal(keys[firsts][numbers], keys)


@settings(max_examples=60)
@given(st.lists(reference.posts, min_size=3, max_size=3), st.booleans())
def test_a_ranking_has_the_counts_of_the_reference(days, copies):
    days[-1] += [Post("风云山水")] * 3
    rows = pl.concat(reference.frame(posts, day) for day, posts in enumerate(days))
    counts = [reference.voices(reference.without_copies(posts) if copies else posts) for posts in days]
    ranking = hotterms.rank(
        rows, author="author", window="1d", method="bayes", copies=copies, min_confidence=0, keep=["风云山水"]
    )
    assert ranking.rows
    for row in ranking.rows:
        phrase = tuple(reference.symbols(row.term))
        assert row.counts == [day[phrase] for day in counts]
        assert (row.history, row.count) == (sum(row.counts[:2]), row.counts[2])
        assert all(phrase in reference.phrases(example) for example in row.examples)
