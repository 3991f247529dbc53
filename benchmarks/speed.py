"""Times whole processes, each in turn with its peer: `python benchmarks/speed.py [CORPORA] [--only ROW_OR_TABLE...]`.

Without the folder of corpora it uses generated text. benchmarks/service.py times the HTTP routes.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from math import nan
from pathlib import Path
from statistics import median
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
INPUT_ENDINGS = (".parquet", ".csv", ".jsonl", ".xlsx", ".json", ".txt", ".zip", ".db", ".store")


class Case(NamedTuple):
    work: str
    ours: str
    peer: str | None
    target: str = "–"
    is_long: bool = False
    """Whether it runs only once."""


RJIEBA, BAYES = "peers rjieba speed.parquet", "--method bayes"
TARGETS = {
    "text": Case("Speed corpus", "rank speed.parquet", RJIEBA, "4.5 times, 1 GB"),
    "ten": Case("Ten times that text", "rank ten.parquet", "peers rjieba ten.parquet", "5 times, 2 GB", True),
    "log": Case("Term log, 10M rows", f"rank log10.csv {BAYES}", "peers duckdb log10.csv", "1 time"),
    "log100": Case("Term log, 100M rows", f"rank log100.csv {BAYES}", "peers duckdb log100.csv", "1 time", True),
    "store": Case("Stored term log, 50M rows", f"rank log50.store {BAYES}", "peers duckdb log50.store", "2 times"),
    "refresh": Case("A board's refresh after a post", "calls refresh board speed.parquet", RJIEBA, "50 times", True),
    "small": Case("2,000 comments", "rank comments.csv", "peers jieba-pandas comments.csv", "1.5 times"),
}
MORE = {
    "jieba": Case("Speed corpus, against jieba", "rank speed.parquet", "peers jieba speed.parquet", "30 times", True),
    "half": Case(
        "Speed corpus split in half",
        "rank speed.parquet --split 2024-01-15T12:00",
        f"{RJIEBA} 2024-01-15T12:00",
        "1.5 times",
    ),
    "english": Case("English, 100 MB", "rank english.parquet", "peers regex english.parquet", "1.5 times"),
    "rerank": Case("`/api/rank` after a post", "calls refresh rank speed.parquet", RJIEBA, is_long=True),
    "classic": Case(
        "`bayes_average_rank` on 10M rows, the call alone",
        "calls classic ours log10.csv",
        "calls classic peer log10.csv",
        "10 times",
        True,
    ),
    "hundred": Case(
        "100 calls on 10,000 titles, with our imports",
        "calls hundred ours titles.parquet",
        "calls hundred peer titles.parquet",
        "1 time",
    ),
    "year": Case(
        "A year's `timeline`",
        "timeline titles.parquet --start 2023-01-01 --end 2023-12-31 --format csv",
        "peers one-pass titles.parquet",
        "0.5 times",
    ),
    "groups": Case("Term log, 1M rows in 10,000 groups", "rank groups.parquet --by shop --format csv", None),
    "help": Case("`--help`", "--help", None, "0.15 s"),
    "first": Case("The first run, which compiles", "cold demo", None, "15 s", True),
}
CASES = TARGETS | MORE

# Each is timed against a plain `rank` of the same rows in Parquet.
FEATURES = {
    "csv": ("UTF-8 CSV", "rank {}-plain.csv"),
    "gbk": ("GBK CSV", "rank {}-gbk.csv"),
    "dates": ("Chinese dates", "rank {}-dates.csv"),
    "jsonl": ("JSON Lines", "rank {}-plain.jsonl"),
    "xlsx": ("xlsx", "rank {}-plain.xlsx"),
    "sqlite": ("SQLite", "rank {}-plain.db"),
    "whatsapp": ("WhatsApp", "rank {}-whatsapp.txt"),
    "qq": ("QQ", "rank {}-qq.txt"),
    "telegram": ("Telegram", "rank {}-telegram.json"),
    "slack": ("Slack", "rank {}-slack.zip"),
    "authors": ("Authors", "rank {}-authors.parquet"),
    "where": ("`where`, met by every row", "rank {}-authors.parquet --no-author --where channel>=0"),
    "by": ("`by`, 10 groups", "rank {}-authors.parquet --by channel"),
    "hourly": ("Hourly window", "rank {}-plain.parquet --window 1h --at 2024-01-29T01:00"),
    "timeline": ("`timeline`, 7 days", "timeline {}-plain.parquet --start 2024-01-23 --window 1d"),
    "explain": ("`explain`", "explain 中国 {}-plain.parquet"),
    "track": ("`track`", "track {}-plain.parquet --terms 中国,美国"),
    "compare": ("`compare`", "compare {}-authors.parquet --no-author --this channel=0"),
    "report": ("Report", "rank {}-plain.parquet -o report.html"),
    "add": ("`add`", "add store {}-plain.parquet"),
}
TABLES = {"targets": [*TARGETS], "more": [*MORE], "features": [*FEATURES]}


class Timing(NamedTuple):
    seconds: float = nan
    cpu: float = nan
    megabytes: float = nan


class Runner:
    def __init__(self, folder: Path, corpora: Path | None, runs: int) -> None:
        self.folder, self.corpora, self.runs = folder, corpora, runs

    def run(self, line: str) -> Timing:
        first, *rest = words = line.split()
        for name in words:
            # Made by another process, so that this one stays small: a child starts with its parent's peak memory.
            if name.endswith(INPUT_ENDINGS) and not (self.folder / name).exists():
                corpora = [self.corpora] if self.corpora else []
                subprocess.run([sys.executable, HERE / "inputs.py", self.folder / name, *corpora], check=True)
        shutil.rmtree(self.folder / "store", ignore_errors=True)
        with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as output:
            environment = os.environ | ({"NUMBA_CACHE_DIR": empty} if first == "cold" else {})
            environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
            program = ["-m", "hotterms", *(rest if first == "cold" else words)]
            command = [sys.executable, *([HERE / f"{first}.py", *rest] if first in ("peers", "calls") else program)]
            started = time.perf_counter()
            process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=output, stderr=output)
            cpu, megabytes = _wait(process)
            seconds = time.perf_counter() - started
            output.seek(0)
            if process.returncode:
                raise SystemExit(f"{line} failed:\n{output.read().decode(errors='replace')}")
            if first != "calls":
                return Timing(seconds, cpu, megabytes)
            # A refresh's process also fills the store, so its memory is not the server's.
            return Timing(float(output.read().split()[-1]), nan, nan if "refresh" in rest else megabytes)

    def compare(self, ours: str, peer: str | None, *, once: bool = False) -> tuple[Timing, Timing, float]:
        """The medians of both, and the median ratio of the peer's time to ours."""
        if not once:
            self.run(ours)
        pairs = [(self.run(ours), self.run(peer) if peer else Timing()) for _ in range(1 if once else self.runs)]
        a, b = (Timing(*map(median, zip(*side, strict=True))) for side in zip(*pairs, strict=True))
        return a, b, median(b.seconds / a.seconds for a, b in pairs)


def _wait(process: subprocess.Popen) -> tuple[float, float]:
    """Its CPU time and peak memory in MB, where the system reports them."""
    if not hasattr(os, "wait4"):
        process.wait()
        return nan, nan
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def _print_row(*cells: str) -> None:
    print("|", " | ".join("–" if cell.startswith("nan") else cell for cell in cells), "|", flush=True)


def _print_header(*cells: str) -> None:
    print()
    _print_row(*cells)
    print("|---" * len(cells) + "|")


def report(runner: Runner, names: list[str]) -> None:
    runner.run("demo")  # Compiles the kernels.
    if cases := [CASES[name] for name in names if name in CASES]:
        _print_header("Work", "Target", "Times as fast", "Ours", "Peer", "Our CPU", "Its CPU", "Our memory")
    for case in cases:
        ours, peer, ratio = runner.compare(case.ours, case.peer, once=case.is_long)
        times = (f"{each:#.3g} s" for each in (ours.seconds, peer.seconds, ours.cpu, peer.cpu))
        _print_row(case.work, case.target, f"{ratio:.2f}", *times, f"{ours.megabytes:,.0f} MB")
    if features := [FEATURES[name] for name in names if name in FEATURES]:
        _print_header(
            "Work", "2,000 rows", "Times a plain `rank`", "1M rows", "Times a plain `rank`", "The same in CPU"
        )
    for work, line in features:
        (small, _, few), (large, plain, many) = (
            runner.compare(line.format(size), f"rank {size}-plain.parquet", once=runner.runs == 1)
            for size in ("small", "large")
        )
        cells = f"{small.seconds:.2f} s", f"{1 / few:.1f}", f"{large.seconds:.2f} s", f"{1 / many:.1f}"
        _print_row(work, *cells, f"{large.cpu / plain.cpu:.1f}")


def main() -> None:
    tables = "\n".join(f"{table}: {' '.join(names)}" for table, names in TABLES.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=tables, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="?", type=Path, help="the folder of Parquet corpora")
    parser.add_argument(
        "--only",
        nargs="+",
        choices=[*TABLES, *CASES, *FEATURES],
        default=["targets"],
        metavar="NAME",
        help="tables or their rows, as named below (default: targets)",
    )
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--inputs", type=Path, help="a folder in which to keep the 5 GB of inputs between runs")
    arguments = parser.parse_args()
    names = [name for each in arguments.only for name in TABLES.get(each, [each])]
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.inputs or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        report(Runner(folder, arguments.corpora and arguments.corpora.resolve(), arguments.runs), names)


if __name__ == "__main__":
    main()
