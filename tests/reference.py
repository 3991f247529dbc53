"""The method in plain, slow Python, for the compiled kernels to be compared with."""

import re
from collections import Counter, defaultdict
from datetime import timedelta
from itertools import combinations
from typing import NamedTuple

import polars as pl
from hypothesis import strategies as st
from streams import START

BREAK = "|"


class Post(NamedTuple):
    text: str
    author: str | None = None
    count: int = 1


def symbols(text):
    """Of text made of Han characters, plain words, spaces and commas."""
    text = re.sub(r"(?<=[一-鿿]) +(?=[一-鿿])", ",", text.lower())
    found = " ".join(re.findall(r"[一-鿿]|[a-z]+|[^ ]", re.sub(r"[,，。!][,，。! ]*", BREAK, text)))
    return re.sub(r"^[| ]+|[| ]+$", "", found).replace("cats", "cat").split()


def phrases(text, longest=24):
    found = symbols(text)
    runs = {tuple(found[start : start + size]) for start in range(len(found)) for size in range(1, longest + 1)}
    return {run for run in runs if BREAK not in run}


def written(phrase):
    return re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", " ".join(phrase))


def voices(posts):
    """Each phrase's distinct authors, plus the rows that have no author."""
    authors, counts = defaultdict(set), Counter()
    for post in posts:
        for phrase in phrases(post.text):
            counts[phrase] += post.author not in authors[phrase] if post.author else post.count
            authors[phrase].add(post.author)
    return counts


def pairs(posts, terms):
    counts = Counter()
    for post in posts:
        held = phrases(post.text)
        for pair in combinations([i for i, term in enumerate(terms) if term in held], 2):
            counts[pair] += post.count
    return counts


def without_copies(posts):
    """The posts that stay, from posts in the order of their times."""
    taken, kept = set(), []
    for post in posts:
        found = [symbol for symbol in symbols(post.text) if symbol != BREAK]
        if len(found) < 20:
            kept.append(post)
            continue
        runs = {tuple(found[start : start + 6]) for start in range(len(found) - 5)}
        if 2 * len(runs & taken) < len(runs):
            kept.append(post._replace(count=1))
        taken |= runs
    return kept


def frame(posts, day=0):
    """The posts, a second apart."""
    rows = [(START + timedelta(days=day, seconds=i), *post) for i, post in enumerate(posts)]
    schema = {"time": pl.Datetime("us"), "text": pl.String, "author": pl.String, "count": pl.Int64}
    return pl.DataFrame(rows, schema=schema, orient="row")


_PIECES = ["山", "水", "风", "云", "山水", "风云山水", " cat ", " CAT ", " cats ", "at ", "，", "!", " "]
_PIECES += ["春江潮涨连海平", "海上明星共潮生", "江流宛转绕芳甸"]
texts = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=14).map("".join).filter(str.strip)
posts = st.lists(
    st.builds(Post, texts, st.sampled_from([None, None, "ann", "bo", "cy"]), st.sampled_from([1, 1, 1, 3])),
    min_size=1,
    max_size=14,
)
