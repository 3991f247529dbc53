"""What the judge knows of each shortlisted term, and of each two. No feature depends on which words they are."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hotterms.scoring.figures import Figures
from hotterms.stories.names import skeleton
from hotterms.support.arrays import Flags, Floats, Ints
from hotterms.text.kernels.symbols import BREAK, is_listed
from hotterms.text.languages import traits
from hotterms.text.terms import sampling
from hotterms.text.terms.shortlist import Mined, Shortlist
from hotterms.text.terms.vectors import Vectors, Vocabulary

Columns = dict[str, NDArray[np.floating[Any]]]

_SHARED, _RELATED, _RISING = 0.08, 0.08, 0.03
"""A pair is judged from this share of documents, or else these cosines: of all words, and of rising ones."""
_LEADING = 8
"""So many of the most surprising terms tell an eventful window from a quiet one."""
_HOUR = 3_600_000_000


@dataclass(frozen=True)
class Features:
    aspects: dict[str, Columns]
    """Of each term, under the names by which the catalogue words a weakness in them."""
    first: Ints
    second: Ints
    pairs: Columns
    """Of the terms `first[i]` and `second[i]`."""
    hot: Flags
    sample: sampling.Sample
    shares: Floats
    """Of each term's documents, the share that hold each other term."""
    alike: Floats
    """For each term, the cosines of its sampled documents."""

    @property
    def terms(self) -> Columns:
        return _together(self.aspects)


def _together(aspects: dict[str, Columns]) -> Columns:
    return {name: values for columns in aspects.values() for name, values in columns.items()}


def features(mined: Mined, shortlist: Shortlist, figures: Figures, counts: Ints) -> Features:
    """`counts` has a row for each span, and a column for each counted term."""
    sample = mined.window.gather(functools.partial(sampling.sample, trie=mined.candidates.trie(shortlist.terms)))
    vectors = Vectors(sample, shortlist.names, _vocabulary(mined, figures))
    own = counts[:, shortlist.columns]
    hot, alike = figures.hot(shortlist.columns, own), vectors.within(vectors.idf)
    aspects: dict[str, Columns] = {
        "rise": _rise(shortlist.columns, figures, own) | {"hot": hot * 1.0},
        "wording": _wording(mined, shortlist, vectors),
        "edges": _edges(mined, shortlist),
        "position": _position(mined, shortlist),
        "voices": _voices(shortlist, sample, figures),
        "coherence": _coherence(vectors, alike),
    }
    terms = _together(aspects)
    both = np.zeros((len(hot), len(hot)))
    both[sample.pairs >> 32, sample.pairs & 0xFFFFFFFF] = sample.both
    shares = (both + both.T) / shortlist.wholeness.usage.documents[shortlist.chosen, None]
    cosine, rising = vectors.between(vectors.idf), vectors.between(vectors.idf * vectors.rise)
    bare = list(map(skeleton, shortlist.names))
    numbers = np.unique(bare, return_inverse=True)[1]
    same = numbers[:, None] == numbers
    related = (np.maximum(shares, shares.T) >= _SHARED) | ((cosine > _RELATED) & (rising > _RISING))
    first, second = np.nonzero(np.triu(related | same | _same_stem(shortlist.names), 1))
    nested = np.zeros_like(same)
    nested[first, second] = [_nested(bare[a], bare[b]) for a, b in zip(first.tolist(), second.tolist(), strict=True)]
    nested |= nested.T
    aspects["company"] = _company(terms, shares, cosine, nested)
    weights = np.sqrt(np.expm1(terms["surprise"]) + 0.1)

    def extremes(name: str, ours: Any, theirs: Any) -> Columns:
        return {f"least {name}": np.minimum(ours, theirs), f"most {name}": np.maximum(ours, theirs)}

    pairs = {
        **extremes("share", shares[first, second], shares[second, first]),
        "cosine": cosine[first, second],
        "rising cosine": rising[first, second],
        "same kin": _second_order(rising.clip(min=0), weights)[first, second],
        "same company": _second_order(np.maximum(shares, shares.T) + np.eye(len(hot)), weights)[first, second],
        "nested": nested[first, second] * 1.0,
        "same letters": same[first, second] * 1.0,
        "together": np.log1p((both + both.T)[first, second]),
    }
    background = np.median(cosine, axis=1)
    pairs |= extremes("background", background[first], background[second])
    usual = np.maximum(background[first], background[second])
    pairs["cosine above background"] = (cosine[first, second] - usual) / (1.01 - usual)
    pairs |= extremes("coherence", terms["coherence"][first], terms["coherence"][second])
    for name in ("ratio", "rarest word"):
        pairs |= extremes(name, terms[name][first], terms[name][second])
    pairs["least length"] = np.minimum(terms["length of documents"][first], terms["length of documents"][second])
    return Features(aspects, first, second, pairs, hot, sample, shares, alike)


def _second_order(closeness: Floats, weights: Floats) -> Floats:
    """Two sides of one event may share no document, and yet be close to the same third terms."""
    profiles = closeness**2 * weights
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True).clip(min=1e-9)
    return (profiles @ profiles.T).round(6)


def _same_stem(names: list[str]) -> Flags:
    """A product and its model, such as Orbit and Orbit-9, are different symbols and may share no document."""
    stems = np.array([name.partition("-")[0].casefold() for name in names])
    bare = np.array(["-" not in name for name in names])
    numbers = np.unique(stems, return_inverse=True)[1]
    return (numbers[:, None] == numbers) & (bare[:, None] | bare)


def _nested(ours: str, theirs: str) -> bool:
    return ours in theirs or theirs in ours


def _vocabulary(mined: Mined, figures: Figures) -> Vocabulary:
    phrases, voices = mined.candidates.phrases, int(figures.voices[: len(figures.plan.periods) + 1].sum())
    short = phrases.levels[:2][-1].stop if phrases.levels else 0
    columns = np.flatnonzero(mined.terms < short)
    idf = np.log1p(voices / (figures.count + figures.history)[columns])
    rise = np.log(figures.lift(columns)).clip(min=0)
    return Vocabulary(phrases.hashes[mined.terms[columns]], idf, rise, math.log1p(voices / (4 * mined.floor)))


def _rise(columns: Ints, figures: Figures, counts: Ints) -> Columns:
    """A story is far above its own past. A word that is in every period, or was as high before, has only swung."""
    count, expected, periods = figures.count[columns], figures.expected[columns], len(figures.plan.periods)
    filled = np.flatnonzero(figures.voices[:periods])
    past = counts[filled] * (figures.window_voices / figures.voices[filled, None])
    floor = 1 / (1 + figures.voices[:periods].sum() / figures.window_voices)
    surprise = count * np.log(count / (expected + floor)) - (count - expected)
    return {
        "count": np.log(count),
        "lift": np.log(figures.lift(columns)),
        "ratio": np.log(count / (expected + floor)),
        "surprise": np.log1p(surprise.clip(min=0)),
        "surprise of window": np.full(len(count), np.log1p(np.sort(surprise.clip(min=0))[-_LEADING:].sum())),
        "beyond chance": np.log((1 + surprise.clip(min=0)) / math.log(1 + figures.window_voices)),
        "share of window": np.log(count / figures.window_voices),
        "presence": (past > 0).mean(axis=0),
        "over its high": np.log((count + 1) / (past.max(axis=0) + 1)),
        "over the last": np.log((count + 1) / (past[-1] + 1)),
        "over its median": np.log((count + 1) / (np.median(past, axis=0) + 1)),
    }


def _wording(mined: Mined, shortlist: Shortlist, vectors: Vectors) -> Columns:
    """Names are made of words that are rare in the language and in the corpus, and are no clauses."""
    found, chosen = shortlist.wholeness, shortlist.chosen
    frequencies = [found.languages[i].frequencies(found.names[i]) or [0] for i in chosen.tolist()]
    own, usage = vectors.own, found.usage
    firsts = np.append(mined.candidates.phrases.first, BREAK).take(shortlist.terms, mode="clip")
    lower_case = (usage.lower_case() / usage.documents)[chosen]
    idf = np.bincount(own.owners, vectors.idf[own.values], len(chosen)) / own.sizes.clip(min=1)
    names = (
        "SPACED",
        "PROPER",
        "ACTION",
        "WORDY",
        "VERB",
        "JOINT",
        "ORDINARY",
        "CODE",
        "LOOSE_START",
        "LOOSE_END",
    )
    return {
        "rarest word": np.array(list(map(min, frequencies))),
        "commonest word": np.array(list(map(max, frequencies))),
        "first word": np.array([each[0] for each in frequencies]),
        "last word": np.array([each[-1] for each in frequencies]),
        "words": np.log(list(map(len, frequencies))),
        "letters": np.log([len(name.encode()) for name in shortlist.names]),
        "digits": np.array([any(map(str.isdigit, name)) for name in shortlist.names]) * 1.0,
        "capitals": ((usage.capitals + 0.25) / (usage.documents - usage.opens + 0.5))[chosen],
        "lower case": lower_case,
        "lower case around": np.full(len(chosen), lower_case.mean()),
        "negated": is_listed(firsts, "negations") * 1.0,
        **_shares(shortlist, "as_noun", "as_predicate"),
        "rarity in corpus": idf / vectors.idf.max(initial=1),
        **{name.lower().replace("_", " "): found.has(getattr(traits, name))[chosen] * 1.0 for name in names},
    }


def _edges(mined: Mined, shortlist: Shortlist) -> Columns:
    """A whole term has varied neighbours, and its parts seldom occur without each other."""
    found, chosen, terms, phrases = shortlist.wholeness, shortlist.chosen, shortlist.terms, mined.candidates.phrases
    columns = {"whole": found.whole[chosen] * 1.0, "aligned": (found.usage.aligned / found.usage.sampled)[chosen]}
    columns |= _shares(shortlist, "free_start", "free_end", "labels")
    longer, mine = np.flatnonzero(phrases.prefix >= 0), np.flatnonzero(~shortlist.given)
    for when, counts in (("now", found.now), ("ever", found.ever)):
        columns[f"in a name {when}"] = found.around(counts, ~found.clause)[chosen] / counts[terms]
        columns[f"in a clause {when}"] = found.around(counts, found.clause)[chosen] / counts[terms]
        for side, shorter in (("end", phrases.prefix), ("start", phrases.suffix)):
            extended, rest = np.zeros_like(counts), np.zeros(len(terms))
            np.maximum.at(extended, shorter[longer], counts[longer])
            rest[mine] = np.where(shorter[terms[mine]] >= 0, counts[shorter[terms[mine]]], 0)
            columns[f"same neighbour at {side} {when}"] = extended[terms] / counts[terms]
            columns[f"bound {side} {when}"] = counts[terms] / np.maximum(rest, counts[terms])
    return columns


def _position(mined: Mined, shortlist: Shortlist) -> Columns:
    """What a document is about stands early in it, in its title, or between quotation marks."""
    lengths, usual = _share(shortlist, "lengths"), math.log2(mined.window.symbols / mined.window.documents)
    return {
        **_shares(shortlist, "opens", "closes", "alone", "quoted", "tags", "leads", "headlines"),
        "length of documents": lengths,
        "length in window": np.full(len(lengths), usual),
        "length over others": lengths - usual,
    }


def _voices(shortlist: Shortlist, sample: sampling.Sample, figures: Figures) -> Columns:
    """One conversation has few voices, and is over within the hour. A campaign has few different texts."""
    documents, drawn = shortlist.wholeness.usage.documents[shortlist.chosen], np.bincount(sample.terms)
    hours = (sample.times - sample.times.min()) / _HOUR
    mean = np.bincount(sample.terms, hours) / drawn
    spread = np.sqrt(np.bincount(sample.terms, (hours - mean[sample.terms]) ** 2) / drawn)
    return {
        "size of window": np.full(len(drawn), math.log(figures.window_voices)),
        "documents": np.log(documents),
        "documents a voice": np.log(documents / figures.count[shortlist.columns]),
        "different documents": drawn / np.minimum(documents, sampling.SAMPLE_SIZE),
        "spread in time": (spread + 0.1) / (hours.std() + 0.1),
    }


def _share(shortlist: Shortlist, name: str) -> Floats:
    """One of the sums of `Usage`, for each document."""
    usage = shortlist.wholeness.usage
    return (getattr(usage, name) / usage.documents)[shortlist.chosen]


def _shares(shortlist: Shortlist, *names: str) -> Columns:
    return {name.replace("_", " "): _share(shortlist, name) for name in names}


def _coherence(vectors: Vectors, alike: Floats) -> Columns:
    """A story's documents are alike apart from the term, in rare and rising words. A template's are equal."""
    drawn = vectors.samples.sizes
    pairs, rising = (drawn * (drawn - 1)).clip(min=1), vectors.within(vectors.idf * (0.1 + vectors.rise))
    coherence = np.sqrt(alike.sum(axis=(1, 2)) / pairs)
    return {
        "coherence": coherence,
        "coherence above others": coherence - np.median(coherence),
        "nearest document": alike.max(axis=2).sum(axis=1) / drawn,
        "rising coherence": np.sqrt(rising.sum(axis=(1, 2)) / pairs),
        "near copies": (alike.max(axis=2) > 0.7).sum(axis=1) / drawn,
        "isolated documents": 1 - (alike.max(axis=2) > 0.06).sum(axis=1) / drawn,
        "linked documents": (alike > 0.06).sum(axis=(1, 2)) / pairs,
    }


def _company(terms: Columns, shares: Floats, cosine: Floats, nested: Flags) -> Columns:
    """A name leads the terms that share its documents: none is much higher or larger, and most follow it."""
    hosts, guests, surprise = shares >= 0.5, shares.T >= 0.5, terms["surprise"]
    apart = ~nested & ~np.eye(len(shares), dtype=bool)

    def lead(name: str, among: Flags) -> Floats:
        return terms[name] - np.where(among, terms[name], terms[name][:, None] - 1).max(axis=1)

    return {
        "lift over hosts": lead("lift", hosts),
        "surprise over hosts": lead("surprise", hosts),
        "surprise over guests": lead("surprise", guests),
        "surprise over kin": lead("surprise", (cosine > 0.4) & apart),
        "surprise over nested": lead("surprise", nested),
        "count over nested": lead("count", nested),
        "lift over nested": lead("lift", nested),
        "surprise over all": surprise - surprise.max(),
        "guests": np.log1p((guests & apart) @ surprise),
        "closest host": (shares * apart * (terms["lift"] > 0.5)).max(axis=1),
    }
