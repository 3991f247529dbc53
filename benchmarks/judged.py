"""Windows whose stories are labelled, and how a list is scored against them. docs/quality.md has the definitions."""

import functools
import hashlib
import json
import re
import unicodedata
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import polars as pl

LABELS = Path(__file__).with_name("labels")
Listed = list[tuple[str, bool]]
"""A list's terms, each with its hot mark."""


def key(term: str) -> str:
    return re.sub(r"[\s#$·_-]", "", unicodedata.normalize("NFKC", term).lower())


def digest(term: str) -> str:
    """Our files keep a window's pool as digests, since it is cut from the corpus."""
    return hashlib.sha256(key(term).encode()).hexdigest()[:6]


@dataclass(frozen=True)
class Window:
    corpus: str
    at: str
    window: str
    history: str
    kind: str
    stories: list[dict]
    pool: frozenset[str]

    @property
    def options(self) -> dict[str, str]:
        return {"at": self.at, "window": self.window, "history": self.history}

    @functools.cached_property
    def names(self) -> dict[str, int]:
        return {key(term): i for i, story in enumerate(self.stories) for term in story["names"]}

    @functools.cached_property
    def parts(self) -> dict[str, int]:
        return {key(term): i for i, story in enumerate(self.stories) for term in story["parts"]}

    def was_judged(self, term: str) -> bool:
        return digest(term) in self.pool or key(term) in self.names

    def rows(self, corpora: Path) -> pl.DataFrame:
        last = date.fromisoformat(self.at)
        first = last - timedelta(int(self.window[:-1]) + int(self.history[:-1]) - 1)
        return corpus(corpora, self.corpus).filter(pl.col("time").dt.date().is_between(first, last))

    def story_of(self, term: str) -> int | None:
        """A term that was never judged goes with a name that it holds or is part of."""
        story = self.names.get(key(term), self.parts.get(key(term)))
        if story is None and not self.was_judged(term):
            return next((i for name, i in self.names.items() if name in key(term) or key(term) in name), None)
        return story

    def marks(self, terms: list[str]) -> list[str]:
        stories = list(map(self.story_of, terms))
        return [
            "junk"
            if story is None
            else "repeat"
            if story in stories[:i]
            else "good"
            if key(term) in self.names
            else "ill-named"
            for i, (term, story) in enumerate(zip(terms, stories, strict=True))
        ]


@functools.cache
def corpus(corpora: Path, name: str) -> pl.DataFrame:
    return pl.read_parquet(corpora / f"{name}.parquet").select("time", "text", "^user$").sort("time")


def read(*paths: Path) -> list[Window]:
    cases = [json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines()]
    return [
        Window(
            *(case[name] for name in ("corpus", "at", "window", "history", "kind", "stories")),
            pool=frozenset(case["digests"].split() if "digests" in case else map(digest, case["pool"])),
        )
        for case in cases
    ]


def figures(windows: list[Window], lists: list[Listed]) -> dict[str, float]:
    marks, hot_marks, majors = [], [], []
    for window, listed in zip(windows, lists, strict=True):
        terms = [term for term, _ in listed]
        marks += (own := window.marks(terms))
        hot_marks += [mark for mark, (_, hot) in zip(own, listed, strict=True) if hot]
        told = set(map(window.story_of, terms))
        majors += [i in told for i, story in enumerate(window.stories) if story["major"]]
    good, stories = marks.count("good"), sum(min(len(window.stories), 10) for window in windows)
    return {
        "F": 2 * good / max(len(marks) + stories, 1),
        "Precision": good / max(len(marks), 1),
        "Recall": good / max(stories, 1),
        "Majors": sum(majors) / max(len(majors), 1),
        "Hot good": hot_marks.count("good") / max(len(hot_marks), 1),
        "Junk": marks.count("junk") / max(len(marks), 1),
        "Repeats": marks.count("repeat") / max(len(marks), 1),
    }


def by_kind(windows: list[Window], lists: list[Listed]) -> dict[str, float]:
    found = {}
    for kind in sorted({window.kind for window in windows}):
        mine = [i for i, window in enumerate(windows) if window.kind == kind]
        found[f"F, {kind}"] = figures([windows[i] for i in mine], [lists[i] for i in mine])["F"]
    return found
