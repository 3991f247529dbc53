"""Measures the top ten of each ranker: `python benchmarks/quality.py CORPORA CASES`.

docs/quality.md defines the figures.
"""

import argparse
import functools
import json
import random
import re
import unicodedata
from datetime import date, datetime, timedelta
from pathlib import Path
from statistics import mean

import judged
import numpy as np
import polars as pl
from corpus import DAYS, LAST_DAY, random_times, speed_corpus
from rankers import OURS, PEERS, Found, Ranker

from hotterms.tables.windows import parse_length

DAY, HISTORY = timedelta(days=1), timedelta(days=28)
SAMPLE_DAYS = 60
SEASONS = [(date(2022, 1, 1), date(2022, 12, 31)), (date(2024, 6, 1), date(2024, 12, 15))]


@functools.cache
def plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).lower().split())


class Bench:
    def __init__(self, corpora: Path, cases: Path, seed: int = 0, verbose: bool = False) -> None:
        self.corpora, self.seed, self.verbose = corpora, seed, verbose
        self.surges, self.streams = (
            [json.loads(line) for line in (cases / name).read_text("utf-8").splitlines()]
            for name in ("surges.jsonl", "streams.jsonl")
        )
        days = [first + DAY * n for first, last in SEASONS for n in range((last - first).days + 1)]
        starts = [datetime.fromisoformat(str(day)) for day in days]
        starts = [start for start in starts if len(self.rows("zh_toutiao_hot", start, start + DAY))]
        self.days = random.Random(seed).sample(starts, SAMPLE_DAYS)

    @functools.cache  # noqa: B019
    def corpus(self, name: str) -> pl.DataFrame:
        return pl.read_parquet(self.corpora / f"{name}.parquet").select("time", "text", "^user$").sort("time")

    def rows(self, name: str, start: datetime, end: datetime) -> pl.DataFrame:
        low, high = self.corpus(name)["time"].search_sorted(pl.Series([start, end]), side="left")
        return self.corpus(name)[low:high]

    def top(self, ranker: Ranker, name: str, at: datetime, window=DAY, history=HISTORY) -> list[Found]:
        return ranker(self.rows(name, at - window - history, at + window + DAY), at, window, history)

    def miss(self, case: object, found: list[Found]) -> None:
        if self.verbose:
            print("  miss", case, [f"{row.term}{list(row.related[:3]) or ''}" for row in found])

    def judged_figures(self, ranker: Ranker) -> dict[str, float | None]:
        """On the frozen windows. Their misses are never printed, so that nobody tunes to them."""
        windows, lists = judged.read(judged.LABELS / "frozen.jsonl"), []
        for window in windows:
            lengths = parse_length(window.window), parse_length(window.history)
            found = ranker(window.rows(self.corpora), datetime.fromisoformat(window.at) + DAY, *lengths)
            lists.append([(row.term, bool(row.hot)) for row in found])
        figures = judged.figures(windows, lists) | judged.by_kind(windows, lists)
        return figures if ranker in OURS.values() else figures | {"Hot good": None}

    def surge_figures(self, ranker: Ranker) -> dict[str, float | None]:
        """The judge is trained on the surges of even weeks, so those of odd weeks are also given alone."""
        cases = []
        for case in self.surges:
            found = self.top(ranker, case["corpus"], datetime.fromisoformat(case["at"]) + DAY)
            hits = [row for row in found if plain(row.term) in map(plain, case["accept"])]
            odd = date.fromisoformat(case["at"]).isocalendar().week % 2
            cases.append((case["set"], odd, bool(hits), any(row.hot for row in hits)))
            if not hits and not odd:
                self.miss((case["at"], case["accept"][0]), found)
        figures = {}
        for suffix, chosen in (("", cases), (", odd weeks", [case for case in cases if case[1]])):
            for name in ("titles", "news"):
                figures[f"Whole {name}{suffix}"] = mean(whole for kind, _, whole, _ in chosen if kind == name)
            figures[f"Flagged{suffix}"] = mean(hot for *_, hot in chosen) if ranker in OURS.values() else None
        return figures

    def stream_share(self, ranker: Ranker) -> float:
        passed = []
        for case in self.streams:
            lengths = parse_length(case["window"]), parse_length(case["history"])
            found = self.top(ranker, case["corpus"], datetime.fromisoformat(case["at"]), *lengths)
            names = {plain(name) for row in found for name in (row.term, *row.related[:3])}
            missing = [group[0] for group in case["must"] if names.isdisjoint(map(plain, group))]
            banned = [row.term for row in found if any(re.search(never, row.term) for never in case["never"])]
            passed.append(not missing and not banned)
            if not passed[-1]:
                self.miss((case["corpus"], case["at"], missing, banned), found)
        return mean(passed)

    def false_alarms(self, ranker: Ranker) -> dict[str, float]:
        """Shuffled times leave nothing to find, so every hot row is a false alarm."""
        draw = np.random.default_rng(self.seed)

        def alarms(lists: list[list[Found]]) -> float:
            return mean(any(row.hot for row in found) for found in lists)

        def shuffled(day: datetime) -> pl.DataFrame:
            rows = self.rows("zh_weibo_hot", day - HISTORY, day + DAY).unique("text", maintain_order=True)
            return rows.with_columns(rows["time"][draw.permutation(len(rows))])

        def scattered(texts: pl.Series, a_day: int) -> pl.DataFrame:
            texts = texts[draw.permutation(len(texts))[: a_day * DAYS]]
            return pl.DataFrame([random_times(len(texts), draw), texts])

        lists = [ranker(shuffled(day), day + DAY, DAY, HISTORY) for day in self.days]
        figures = {"Shuffled rows": mean(map(len, lists)), "False alarms": alarms(lists)}
        if ranker is not OURS["lift"]:  # The hot mark is the same under every method.
            return figures
        titles = self.corpus("zh_weibo_hot")["text"].unique(maintain_order=True)
        for a_day, texts in ((2000, titles), (80_000, speed_corpus(self.corpora)["text"])):
            lists = [ranker(scattered(texts, a_day), LAST_DAY + DAY, DAY, HISTORY) for _ in range(SAMPLE_DAYS)]
            figures[f"False alarms at {a_day:,} a day"] = alarms(lists)
        return figures


def main() -> None:
    rankers = OURS | PEERS
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of Parquet corpora")
    parser.add_argument("cases", type=Path, help="the folder of surges.jsonl and streams.jsonl")
    parser.add_argument("--only", nargs="+", choices=rankers, default=rankers)
    parser.add_argument("--seed", type=int, default=0, help="draws the 60 days and the shuffles")
    parser.add_argument("--misses", action="store_true", help="print each missed case with its list")
    arguments = parser.parse_args()
    bench = Bench(arguments.corpora, arguments.cases, arguments.seed, arguments.misses)
    table = {}
    for name in arguments.only:
        ranker = rankers[name]
        table[name] = bench.judged_figures(ranker) | bench.surge_figures(ranker)
        table[name] |= {"Streams": bench.stream_share(ranker)} | (bench.false_alarms(ranker) if name in OURS else {})
    print("| | " + " | ".join(table) + " |\n" + "|---" * (len(table) + 1) + "|")
    for figure in dict.fromkeys(figure for figures in table.values() for figure in figures):
        cells = ("–" if (value := figures.get(figure)) is None else f"{value:.2f}" for figures in table.values())
        print(f"| {figure} | " + " | ".join(cells) + " |")


if __name__ == "__main__":
    main()
