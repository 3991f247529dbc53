"""Counts the candidates of several windows in one pass. They share most of their phrases."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from hotterms.model.findings import Group, Span
from hotterms.support.arrays import Ints
from hotterms.text.corpus import Corpus, Counted
from hotterms.text.kernels.matching import Trie, build_trie
from hotterms.text.terms.candidates import Spellings
from hotterms.text.terms.shortlist import Mined

Key = TypeVar("Key")


def count_jointly(
    corpus: Corpus, mined: Mapping[tuple[Group, Key], Mined], spans: Sequence[Span]
) -> dict[tuple[Group, Key], Counted]:
    """Count each window's terms in the group that its key begins with."""
    members: dict[Group, list[tuple[Group, Key]]] = {}
    for key in mined:
        members.setdefault(key[0], []).append(key)
    joint = {group: _joint_trie([mined[key] for key in keys]) for group, keys in members.items()}
    counted = corpus.count({group: trie for group, (trie, _) in joint.items()}, spans) if mined else {}
    return {
        key: replace(counted[group], counts=counted[group].counts[:, columns])
        for group, keys in members.items()
        for key, columns in zip(keys, joint[group][1], strict=True)
    }


def _joint_trie(windows: Sequence[Mined]) -> tuple[Trie, list[Ints]]:
    """What finds the terms of all, and for each window the numbers that it gives that window's terms."""
    keys = [_keys(mined) for mined in windows]
    distinct = np.unique(np.concatenate(keys))
    columns = [np.searchsorted(distinct, each) for each in keys]
    entries = (mined.candidates.trie_entries(mined.terms, own) for mined, own in zip(windows, columns, strict=True))
    hashes, numbers, has_characters = zip(*entries, strict=True)
    return build_trie(np.concatenate(hashes), np.concatenate(numbers), len(distinct), any(has_characters)), columns


def _keys(mined: Mined) -> Ints:
    """A given term goes by its first spelling."""
    keys, given = mined.candidates.phrases.hashes, mined.candidates.given
    if given:
        keys = np.concatenate([keys, Spellings([spellings[:1] for spellings in given]).hashes])
    return keys[mined.terms]
