"""Counts in a period that is ranked against again and again, at the cost of the terms that are new.

From one refresh of a rolling window to the next, nearly all candidates stay. Their counts are kept, and the others
are looked for only in the documents that an index names.
"""

import copy
import threading
from dataclasses import replace
from functools import cached_property

import numpy as np

from hotterms.support.arrays import Flags, Ints
from hotterms.text.documents import Documents, Folded
from hotterms.text.kernels import matching
from hotterms.text.kernels.matching import Trie
from hotterms.text.kernels.postings import Postings, heads_of
from hotterms.text.kernels.symbols import WORD

INDEXED_FROM, MOST_LOOKUPS = 2000, 500
"""A period is quicker to pass over if it has fewer documents, or if more terms are new to it, as another day's are."""
_TERM_BITS = 22
"""A trie's slot has a phrase's hash above these bits, and its term among them."""
_SPARE = 4
"""How many times the latest terms a period keeps counts of."""
_FEWEST_KEPT = 10_000


class Wanted:
    """A trie's terms, under keys that are the same in any trie. `windows` have documents that may hold them."""

    def __init__(self, trie: Trie, windows: list[Documents]) -> None:
        self.trie, self._windows = trie, windows
        slots = trie.slots[trie.slots != 0]
        owners = slots & matching.term_mask(trie.terms)
        keys = np.zeros(trie.terms + 2, np.int64)
        np.add.at(keys, owners, slots >> max(_TERM_BITS, matching.term_mask(trie.terms).bit_length()))
        self._phrases = np.bincount(owners, minlength=trie.terms + 2)[2:]
        self.order = np.argsort(keys[2:])
        self.keys = keys[2:][self.order]
        """Sorted; `order` has the term of each."""

    @cached_property
    def heads(self) -> Ints:
        """How each term begins, as a window shows it. 0 where none does, or the term has several phrases."""
        heads = np.zeros(self.trie.terms, np.int64)
        for window in self._windows:
            found, values = matching.find(window, self.trie), window.folded.symbols.values
            first, second = values[found.starts], values[found.starts + 1]
            heads[found.terms] = heads_of(first, second) * ((np.abs(first) >= WORD) | (found.ends - found.starts > 1))
        return np.where(self._phrases == 1, heads, 0)


class Recounter:
    """Safe to share between threads."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._keys, self._counts = np.array([np.iinfo(np.int64).max]), np.zeros(1, np.int64)
        self._lock = threading.Lock()

    def count(self, wanted: Wanted) -> Ints:
        with self._lock:
            places = np.searchsorted(self._keys, wanted.keys)
            counts, new = self._counts[places], self._keys[places] != wanted.keys
            if new.any():
                counts[new] = matching.count(self._holding(wanted, new), wanted.trie)[wanted.order[new]]
                if len(self._keys) > max(_SPARE * len(counts), _FEWEST_KEPT):
                    self._keys, self._counts = np.append(wanted.keys, self._keys[-1]), np.append(counts, 0)
                else:
                    self._keys = np.insert(self._keys, places[new], wanted.keys[new])
                    self._counts = np.insert(self._counts, places[new], counts[new])
        by_term = np.empty_like(counts)
        by_term[wanted.order] = counts
        return by_term

    def _holding(self, wanted: Wanted, new: Flags) -> Documents:
        """Documents among which are all that hold the new terms."""
        documents, is_first = self._documents, len(self._keys) == 1
        index_pays = not is_first and len(documents.rows) >= INDEXED_FROM and new.sum() <= MOST_LOOKUPS
        if not index_pays or not (heads := wanted.heads[wanted.order[new]]).all():
            return documents
        some = self._postings.holding(heads, len(documents.rows))
        return replace(
            documents, **{name: getattr(documents, name)[some] for name in ("rows", "voice", "voice_weights")}
        )

    @cached_property
    def _postings(self) -> Postings:
        return Postings.of(self._documents)


def symbols_only(folded: Folded) -> Folded:
    """Without the text and all else that counting does not read, which is half of its memory."""
    lean = copy.copy(folded)
    lean.__dict__ = {"symbols": folded.symbols._replace(stops=np.empty(0, np.int64), stop_bounds=np.empty(0, np.int64))}
    return lean


def cached_bytes(folded: Folded) -> int:
    """What the recounters of all these rows take, with their indexes."""
    return 12 * len(folded.symbols.values) + 56 * len(folded.times)
