"""The learned judge: is this term a good name for a story, and do these two terms tell one story?

Its weights are in `judge.json`, which `benchmarks/train.py` writes. They hold no word.
"""

import functools
import json
from pathlib import Path
from typing import Any

import numpy as np

from hotterms.support.arrays import Floats
from hotterms.text.terms.features import Columns, Features

WEIGHTS = Path(__file__).with_name("judge.json")


class Network:
    """One hidden layer of rectifiers, on features that are standardised and kept within the range trained on."""

    def __init__(self, weights: dict[str, Any]) -> None:
        self._weights = {name: np.array(values) for name, values in weights.items()}

    def log_odds(self, rows: Floats) -> Floats:
        w = self._weights
        standard = (rows.clip(w["low"], w["high"]) - w["mean"]) / w["scale"]
        return (standard @ w["hidden"] + w["bias"]).clip(min=0) @ w["output"] + w["intercept"]


class Trees:
    """Boosted trees of one depth. Node i has the children 2i + 1 and 2i + 2."""

    def __init__(self, weights: dict[str, Any]) -> None:
        self._features, self._thresholds, self._leaves = (
            np.array(weights[name]) for name in ("features", "thresholds", "leaves")
        )
        self._intercept = weights["intercept"]

    def log_odds(self, rows: Floats) -> Floats:
        trees, splits = self._features.shape
        firsts, starts = np.arange(trees) * splits, np.arange(len(rows))[:, None] * rows.shape[1]
        nodes = np.zeros((len(rows), trees), np.int64)
        for _ in range(splits.bit_length()):
            at = firsts + nodes
            nodes = 2 * nodes + 1 + (rows.take(starts + self._features.take(at)) > self._thresholds.take(at))
        return self._leaves.take(firsts + np.arange(trees) + nodes - splits).sum(axis=1) + self._intercept


class Judge:
    def __init__(self, weights: dict[str, Any]) -> None:
        names, pairs = weights["names"], weights["pairs"]
        self._term_features, self._pair_features = names["features"], pairs["features"]
        self._typical = dict(zip(names["features"], names["typical"], strict=True))
        self._trees, self._network = Trees(names["trees"]), Network(names["network"])
        self._pairs = Network(pairs["network"])

    def names(self, columns: Columns) -> Floats:
        """How likely each term is a good name for a story. The two models err in different places."""
        rows = table(columns, self._term_features)
        return _probability((2 * self._trees.log_odds(rows) + self._network.log_odds(rows)) / 3)

    def pairs(self, features: Features) -> Floats:
        """How likely each two terms tell one story, as a square matrix."""
        together = np.zeros((len(features.hot), len(features.hot)))
        together[features.first, features.second] = _probability(
            self._pairs.log_odds(table(features.pairs, self._pair_features))
        )
        return together + together.T

    def weakness(self, features: Features, term: int) -> str:
        """The aspect of a term that costs it most: with that as in a typical name, it would be judged best."""
        aspects = features.aspects
        columns = {
            name: np.array([self._typical[name] if aspect == mended else values[term] for mended in aspects])
            for aspect, own in aspects.items()
            for name, values in own.items()
        }
        return list(aspects)[int(self.names(columns).argmax())]


@functools.cache
def shipped() -> Judge:
    return Judge(json.loads(WEIGHTS.read_bytes()))


def table(columns: Columns, names: list[str]) -> Floats:
    return np.column_stack([columns[name] for name in names])


def _probability(log_odds: Floats) -> Floats:
    """Rounded, so that the last bits of a sum decide nothing."""
    return (1 / (1 + np.exp(-log_odds.clip(-30, 30)))).round(6)
