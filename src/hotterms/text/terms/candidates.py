"""The terms that are counted: the window's frequent phrases, and the user's own."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from hotterms.errors import Error
from hotterms.reading.words import Words, join_overlapping
from hotterms.support.arrays import Flags, Ints
from hotterms.text.kernels.hashing import EMPTY, mix
from hotterms.text.kernels.matching import NO_TERM, Trie, build_trie
from hotterms.text.kernels.mining import Phrases
from hotterms.text.kernels.symbols import WORD, fold_terms, word_symbols
from hotterms.text.languages import Language, main_language

Phrase = tuple[int, ...]


class Spellings:
    """Terms that are given, not mined. Each may have several phrases."""

    def __init__(self, terms: Sequence[Sequence[Phrase]]) -> None:
        phrases = [(phrase, term) for term, group in enumerate(terms) for phrase in group if phrase]
        self.terms = terms
        lengths = np.array([len(phrase) for phrase, _ in phrases], np.int64)
        ends = np.cumsum(lengths)
        symbols = np.array([symbol for phrase, _ in phrases for symbol in phrase], np.int64)
        self.steps = mix(EMPTY, symbols)
        """The hash of every prefix of every phrase."""
        for depth in range(1, int(lengths.max(initial=0))):
            at = (ends - lengths + depth)[lengths > depth]
            self.steps[at] = mix(self.steps[at - 1], symbols[at])
        self.owners = np.repeat(np.array([term for _, term in phrases], np.int64), lengths)
        self.whole = np.zeros(len(symbols), bool)
        self.whole[ends - 1] = True
        self.hashes: Ints = self.steps[self.whole]
        self.has_characters = bool((symbols[ends - 1][lengths == 1] < WORD).any())

    def trie(self) -> Trie:
        terms = np.where(self.whole, self.owners, NO_TERM)
        return build_trie(self.steps, terms, len(self.terms), self.has_characters)


class Lexicon:
    """The user's word lists, folded."""

    def __init__(self, words: Words) -> None:
        self.words = words
        spellings = [*words.keep, *(spelling for group in words.merge for spelling in group)]
        phrase = dict(zip(spellings, fold_terms(spellings), strict=True)) if spellings else {}
        groups = [[phrase[spelling] for spelling in group if phrase[spelling]] for group in words.merge]
        groups = list(map(list, join_overlapping(groups)))
        merged = {member for group in groups for member in group}
        kept = dict.fromkeys(phrase[word] for word in words.keep if phrase[word] not in merged)
        self.own = Spellings([*groups, *([member] for member in kept if member)])
        self.trie = self.own.trie() if self.own.terms else None
        written = {phrase[spelling]: spelling for spelling in reversed(spellings[len(words.keep) :])}
        self.names = {group[0]: written[group[0]] for group in groups}
        """What a merged term is called, by its first phrase."""
        self.kept = {phrase[word] for word in words.keep}
        self.ignored = Spellings([fold_terms(words.ignore)] if words.ignore else []).hashes

    def keeps(self, phrases: Sequence[Phrase]) -> bool:
        return not self.kept.isdisjoint(phrases)

    def ignores(self, phrases: Sequence[Phrase], written: str) -> bool:
        listed = np.isin(Spellings([phrases]).hashes, self.ignored).any()
        return bool(listed or self.words.match_patterns(pl.Series([written]))[0])

    def trie_of(self, terms: Sequence[str]) -> tuple[Trie, list[int]]:
        """What finds these terms, and the number that it gives each. Spellings of one term share theirs."""
        numbers: dict[tuple[Phrase, ...], int] = {}
        columns = [numbers.setdefault(tuple(self.term_for(term)), len(numbers)) for term in terms]
        return Spellings(list(numbers)).trie(), columns

    def term_for(self, written: str) -> Sequence[Phrase]:
        """The phrases that count as this term."""
        (phrase,) = fold_terms([written])
        if not phrase:
            raise Error("text.no_symbols", term=written)
        return next((group for group in self.own.terms if phrase in group), [phrase])


class Candidates:
    """Terms are numbered: the mined phrases first, then the given ones."""

    def __init__(self, phrases: Phrases, given: Sequence[Sequence[Phrase]]) -> None:
        self.phrases, self.given = phrases, given
        self.mined = len(phrases)
        self.term_of: Ints = np.arange(self.mined)
        """The term that each phrase counts as: itself, unless it is also given."""
        self._spellings = Spellings(given) if given else None
        if spellings := self._spellings:
            whole = spellings.whole
            _, ours, theirs = np.intersect1d(phrases.hashes, spellings.hashes, return_indices=True)
            self.term_of[ours] = self.mined + spellings.owners[whole][theirs]

    def __len__(self) -> int:
        return self.mined + len(self.given)

    def language(self) -> Language:
        symbols = self.phrases.first[self.phrases.prefix < 0]
        return main_language(lambda words: int(np.isin(word_symbols(words), symbols).sum()))

    def among(self, hashes: Ints) -> Flags:
        """Which terms have a phrase with one of these hashes."""
        found = np.zeros(len(self), bool)
        if len(hashes):
            found[: self.mined] = np.isin(self.phrases.hashes, hashes)
            if spellings := self._spellings:
                found[self.mined + spellings.owners[spellings.whole & np.isin(spellings.steps, hashes)]] = True
        return found

    def term_with(self, phrases: Sequence[Phrase]) -> int | None:
        found = np.flatnonzero(self.among(Spellings([phrases]).hashes))
        return int(found[-1]) if len(found) else None

    def trie(self, terms: Ints) -> Trie:
        """Finds these terms, and numbers them by their place in `terms`."""
        hashes, numbers, has_characters = self.trie_entries(terms, np.arange(len(terms)))
        return build_trie(hashes, numbers, len(terms), has_characters)

    def trie_entries(self, terms: Ints, their_numbers: Ints) -> tuple[Ints, Ints, bool]:
        """The hashes of these terms and their prefixes, the number of each, and whether one is a lone character."""
        numbers = np.full(len(self), NO_TERM)
        numbers[terms] = their_numbers
        needed = np.append(numbers[: self.mined] != NO_TERM, False)
        for level in self.phrases.levels[:0:-1]:
            needed[self.phrases.prefix[level][needed[level]]] = True
        nodes = np.flatnonzero(needed)
        hashes, found, has_characters = self.phrases.hashes[nodes], numbers[nodes], False
        if spellings := self._spellings:
            theirs = numbers[self.mined + spellings.owners]
            hashes = np.concatenate([hashes, spellings.steps[theirs != NO_TERM]])
            found = np.concatenate([found, np.where(spellings.whole, theirs, NO_TERM)[theirs != NO_TERM]])
            has_characters = spellings.has_characters
        return hashes, found, has_characters
