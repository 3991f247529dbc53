"""Which rows mention given terms, whether they are copies or not."""

import numpy as np
import polars as pl

from hotterms.support.arrays import Flags, Ints
from hotterms.text.documents import Folded, with_voices
from hotterms.text.kernels import matching
from hotterms.text.kernels.matching import Trie


def mentions(folded: Folded, rows: Ints, trie: Trie) -> tuple[Ints, Ints]:
    """Each pair of a row and a term that it holds."""
    documents = with_voices(folded, rows, copies=False)
    found = matching.find(documents, trie)
    return documents.rows[found.documents], found.terms


def holding(folded: Folded, rows: Ints, trie: Trie) -> Flags:
    return np.isin(rows, mentions(folded, rows, trie)[0])


def first_mentions(frame: pl.DataFrame, trie: Trie) -> pl.DataFrame:
    """The earliest `time` of each `group` and term, whose number is the `key`."""
    rows, terms = mentions(Folded(frame), np.arange(len(frame)), trie)
    groups = frame["group"][rows] if "group" in frame else pl.lit(None, pl.String)
    found = frame.select("time")[rows].with_columns(group=groups, key=pl.Series(terms))
    return found.group_by("group", "key").agg(pl.col("time").min())
