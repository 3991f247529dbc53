"""Trains the judge and writes its weights into the package: `python benchmarks/train.py CORPORA CASES`.

It learns from CASES/judged.jsonl, labels/training.jsonl, the surges of even weeks, and shuffled, overlaid and made-up
windows. It never reads labels/frozen.jsonl. With --validate it writes nothing, and scores each corpus by a judge that
has not seen it.
"""

import argparse
import json
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from pathlib import Path

import judged
import made_up
import numpy as np
import polars as pl
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from hotterms.options import Options
from hotterms.pipeline.discovery import Examined, TextLister
from hotterms.pipeline.engines import LocalEngine
from hotterms.pipeline.sources import open_table
from hotterms.reading.words import Words
from hotterms.tables.windows import plan_ranking
from hotterms.text.terms.assessment import Assessment
from hotterms.text.terms.judge import WEIGHTS, Judge, Trees, table

TREES, DEPTH, FOLDS = 400, 4, 4
SHUFFLED = "shuffled"
"""The kind of a window that has no story, since its times were dealt anew."""
OVERLAID = "overlaid"
"""The kind of two windows made one, from which only pairs are learned."""
SURGE = "surge"
"""The kind of a window in which only one story is labelled."""


@dataclass
class Case:
    window: judged.Window
    examined: Examined

    def __post_init__(self) -> None:
        names, window = self.examined.shortlist.names, self.window
        self.is_name = np.array([judged.key(name) in window.names for name in names], bool)
        self.story = np.array([-1 if (story := window.story_of(name)) is None else story for name in names], int)
        if window.kind == made_up.KIND and self.is_name.any():
            # As a labeller would: a term belongs to the story that most of its documents tell.
            shares = self.examined.features.shares[:, self.is_name]
            self.story = np.where(shares.max(axis=1) > 0.5, self.story[self.is_name][shares.argmax(axis=1)], self.story)

    def weights(self) -> np.ndarray:
        """One name is enough for a story, so its names share its weight. Main stories and users' texts weigh more."""
        weights = np.ones(len(self.story))
        for number, story in enumerate(self.window.stories):
            if (names := self.is_name & (self.story == number)).any():
                weights[names] = (1.9 if story["major"] else 1.2) / np.sqrt(names.sum())
        return weights * (2 if self.window.kind.endswith("users") else 1)

    def terms(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A term outside the pool counts as no name: the labels add the good names that the pool lacks."""
        columns, known = self.examined.features.terms, (self.story >= 0) | (self.window.kind != SURGE)
        return table(columns, list(columns))[known], self.is_name[known], self.weights()[known]

    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Of two terms that are both in stories. A label of junk does not say whose documents a term shares."""
        features = self.examined.features
        ours, theirs = self.story[features.first], self.story[features.second]
        known = np.minimum(ours, theirs) >= 0
        return table(features.pairs, list(features.pairs))[known], (ours == theirs)[known]

    def listed(self, judge: Judge, min_confidence: float) -> judged.Listed:
        if not self.examined.features:
            return []
        found = Assessment(self.examined.shortlist, self.examined.features, judge)
        names = [story.name for story in found.stories if story.is_listed(min_confidence)][:10]
        return [(found.terms.names[name], bool(found.terms.hot[name])) for name in names]


def examine(window: judged.Window, rows: pl.DataFrame) -> Case:
    options = Options(**window.options)
    engine = LocalEngine(open_table(rows, options))
    lister = TextLister(engine.corpus(copies=True), options, Words())
    return Case(window, dict(lister.examine(plan_ranking(engine.calendar, options)))[None])


def surges(path: Path) -> list[judged.Window]:
    """Odd weeks are left for tests."""
    found = []
    for case in map(json.loads, path.read_text("utf-8").splitlines()):
        if date.fromisoformat(case["at"]).isocalendar().week % 2 == 0:
            story = {"names": case["accept"], "parts": [], "major": True}
            found.append(judged.Window(case["corpus"], case["at"], "1d", "28d", SURGE, [story], frozenset()))
    return found


def shuffled(window: judged.Window, rows: pl.DataFrame) -> tuple[judged.Window, pl.DataFrame]:
    """With the times dealt anew, whatever rises does so by chance."""
    rows = rows.unique("text", maintain_order=True)
    return replace(window, kind=SHUFFLED, stories=[]), rows.with_columns(pl.col("time").shuffle(seed=0))


def fortnights(windows: list[judged.Window]) -> Iterator[judged.Window]:
    """No labelled window is longer than a week. Shuffled, these show what chance does among many more documents."""
    for _, own in groupby(sorted(windows, key=lambda window: (window.corpus, window.at)), lambda each: each.corpus):
        *_, last = own
        yield from (replace(last, window="14d", history=history) for history in ("14d", "84d"))


def overlaid(real: list[tuple[judged.Window, pl.DataFrame]]) -> Iterator[tuple[judged.Window, pl.DataFrame]]:
    """One day seldom has two large stories, and a month does. So two distant windows are laid over each other."""
    for _, own in groupby(sorted(real, key=lambda each: (each[0].corpus, each[0].at)), lambda each: each[0].corpus):
        own = [each for each in own if any(story["major"] for story in each[0].stories)]
        for (ours, rows), (theirs, others) in zip(own[:3], own[len(own) // 2 + 1 :], strict=False):
            if ours.window == theirs.window and ours.names.keys().isdisjoint(theirs.names):
                apart = date.fromisoformat(theirs.at) - date.fromisoformat(ours.at)
                both = replace(ours, kind=OVERLAID, stories=ours.stories + theirs.stories, pool=ours.pool | theirs.pool)
                yield both, pl.concat([rows, others.with_columns(pl.col("time") - apart)])


def rounded(values: np.ndarray) -> list:
    return np.vectorize(lambda value: float(f"{value:.4g}"), otypes=[float])(values).tolist()


def network(rows: np.ndarray, labels: np.ndarray, importance: np.ndarray | None, width: int, penalty: float) -> dict:
    low, high = np.quantile(rows, [0.0005, 0.9995], axis=0)
    rows = rows.clip(low, high)
    mean, scale = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    model = MLPClassifier(
        (width,), alpha=penalty, max_iter=15, batch_size=256, learning_rate_init=0.002, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit((rows - mean) / scale, labels, importance)
    weights = {"low": low, "high": high, "mean": mean, "scale": scale, "bias": model.intercepts_[0]}
    weights |= {
        "hidden": model.coefs_[0].round(3),
        "output": model.coefs_[1][:, 0],
        "intercept": model.intercepts_[1][0],
    }
    return {name: rounded(values) for name, values in weights.items()}


def trees(rows: np.ndarray, labels: np.ndarray, importance: np.ndarray) -> dict:
    """scikit-learn has no public way to read these trees, so the result is checked against its own."""
    model = HistGradientBoostingClassifier(
        max_iter=TREES,
        max_depth=DEPTH,
        learning_rate=0.06,
        min_samples_leaf=20,
        l2_regularization=5,
        max_features=0.15,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    ).fit(rows, labels, importance)
    splits = 2**DEPTH - 1
    features, thresholds = np.zeros((TREES, splits), int), np.zeros((TREES, splits))
    leaves = np.zeros((TREES, splits + 1))
    for tree, (predictor,) in enumerate(model._predictors):
        nodes = [predictor.nodes[0]]
        for at in range(splits):
            node = nodes[at]
            features[tree, at], thresholds[tree, at] = node["feature_idx"], node["num_threshold"]
            nodes += (
                [node, node] if node["is_leaf"] else [predictor.nodes[node["left"]], predictor.nodes[node["right"]]]
            )
        leaves[tree] = [node["value"] for node in nodes[splits:]]
    weights = {
        "features": features.tolist(),
        "thresholds": rounded(thresholds + 5e-4 * abs(thresholds) + 1e-4),
        "leaves": leaves.round(3).tolist(),
    }
    weights["intercept"] = round(model._baseline_prediction.item(), 4)
    assert np.abs(Trees(weights).log_odds(rows[::50]) - model.decision_function(rows[::50])).mean() < 0.05
    return weights


def train(cases: list[Case]) -> dict:
    cases = [case for case in cases if case.examined.features]
    rows, labels, weights = map(
        np.concatenate, zip(*(case.terms() for case in cases if case.window.kind != OVERLAID), strict=True)
    )
    pairs = map(np.concatenate, zip(*(case.pairs() for case in cases if case.window.kind != SURGE), strict=True))
    features = cases[0].examined.features
    names = {"features": list(features.terms), "typical": rounded(np.median(rows[labels], axis=0))}
    return {
        "names": names | {"trees": trees(rows, labels, weights), "network": network(rows, labels, weights, 48, 1)},
        "pairs": {"features": list(features.pairs), "network": network(*pairs, None, 24, 0.5)},
    }


def validate(cases: list[Case]) -> None:
    corpora = sorted({case.window.corpus for case in cases})
    folds = [corpora.index(case.window.corpus) % FOLDS for case in cases]
    judges = [
        Judge(train([case for case, its in zip(cases, folds, strict=True) if its != fold])) for fold in range(FOLDS)
    ]
    real = [
        (case, judges[fold])
        for case, fold in zip(cases, folds, strict=True)
        if case.window.kind not in (SURGE, SHUFFLED, OVERLAID, made_up.KIND)
    ]
    windows = [case.window for case, _ in real]
    for min_confidence in (0.2, 0.25, 0.3, 0.35, 0.4, 0.5):
        lists = [case.listed(judge, min_confidence) for case, judge in real]
        figures = judged.figures(windows, lists) | judged.by_kind(windows, lists)
        print(f"From {min_confidence:.2f}:", ", ".join(f"{name} {value:.3f}" for name, value in figures.items()))


def load(corpora: Path, cases: Path) -> list[Case]:
    labelled = judged.read(cases / "judged.jsonl", judged.LABELS / "training.jsonl")
    real = [(window, window.rows(corpora)) for window in labelled + surges(cases / "surges.jsonl")]
    quiet = [*real[::5], *((window, window.rows(corpora)) for window in fortnights(labelled))]
    derived = *(shuffled(*each) for each in quiet), *made_up.windows(), *overlaid(real[: len(labelled)])
    return [examine(*each) for each in (*real, *derived)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of Parquet corpora")
    parser.add_argument("cases", type=Path, help="the folder of judged.jsonl and surges.jsonl")
    parser.add_argument("--validate", action="store_true")
    arguments = parser.parse_args()
    cases = load(arguments.corpora, arguments.cases)
    if arguments.validate:
        validate(cases)
    else:
        WEIGHTS.write_text(json.dumps(train(cases), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
