"""How steady the board is, and what a refresh costs.

    python benchmarks/board.py replay WIRES.parquet [DAY...]   a one-hour board, refreshed every five minutes
    python benchmarks/board.py refresh CORPUS.parquet [POSTS [ROUTE]]
                                                               a server's board, refreshed after each posted row

Both go through a real store. The default days are those of the finance wires on which no rule was tuned.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, datetime, timedelta
from itertools import pairwise
from pathlib import Path

import httpx
import polars as pl

from hotterms.board.live import Board
from hotterms.board.settings import BoardSettings
from hotterms.options import Options
from hotterms.store import Store
from hotterms.support.cache import Cache

TUNED_ON = ["2026-06-16", "2026-06-17", "2026-06-21"]
HELD_OUT = ["2026-07-01", "2026-07-02", "2026-08-04", "2026-08-19", "2026-08-20", "2026-06-28"]
EVERY, REST, DAY = timedelta(minutes=5), timedelta(minutes=30), timedelta(days=1)


def steadiness(boards: list[tuple[datetime, list[dict]]]) -> dict[str, float]:
    """A story is known by its id, and by its label too, so that a new id hides no return."""
    entries, returns, left = 0, 0, {}
    for (_, before), (now, rows) in pairwise(boards):
        for row in rows:
            if row["id"] not in [each["id"] for each in before]:
                entries += 1
                returns += any(now - left.get(row[name], datetime.min) <= REST for name in ("id", "label"))
        for row in before:
            if row["id"] not in [each["id"] for each in rows]:
                left |= {row["id"]: now, row["label"]: now}
    rows = statistics.mean(len(rows) for _, rows in boards)
    return {"entries a refresh": round(entries / (len(boards) - 1), 2), "returns": returns, "rows": round(rows, 1)}


def replay(path: str, *days: str) -> None:
    wires = pl.read_parquet(path)
    for day in days or HELD_OUT:
        start = datetime.combine(date.fromisoformat(day), datetime.min.time())
        with tempfile.TemporaryDirectory() as folder:
            store, board, boards = Store(folder), Board(Options(window="1h"), BoardSettings(), Cache()), []
            store.add(wires.filter(pl.col("time").is_between(start - 30 * DAY, start, closed="left")))
            for now in (start + step * EVERY for step in range(DAY // EVERY + 1)):
                if now > start and len(new := wires.filter(pl.col("time").is_between(now - EVERY, now, closed="left"))):
                    store.add(new)
                boards.append((now, board.of_store(store).rows))
        busy = [each for each in boards if 9 <= each[0].hour < 18]
        print(day, "all day", steadiness(boards), "09:00 to 18:00", steadiness(busy), flush=True)


def refresh(path: str, posts: str = "2000", route: str = "/api/board") -> None:
    """The corpus's last rows are posted one at a time, so the window moves as fast as the data does. Linux only."""
    rows = pl.read_parquet(path).sort("time")
    with tempfile.TemporaryDirectory() as folder:
        Store(folder).add(rows.head(-int(posts)))
        command = [sys.executable, "-m", "hotterms", "serve", folder, "--window", "1h", "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                address = next(word for line in server.stderr for word in line.split() if word.startswith("http://"))
                with httpx.Client(base_url=address, timeout=600, trust_env=False) as client:
                    _measure(client, route, Path(f"/proc/{server.pid}"), rows.tail(int(posts)))
            finally:
                server.kill()


def _measure(client: httpx.Client, route: str, process: Path, rows: pl.DataFrame) -> None:
    def cpu() -> float:
        return sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:13])) / 100

    began, seconds, used = time.perf_counter(), [], []
    client.get(route).raise_for_status()
    print(f"first answer: {time.perf_counter() - began:.1f} s")
    for number, row in enumerate(rows.cast(pl.String).iter_rows(named=True), 1):
        client.post("/api/documents", json=[row]).raise_for_status()
        before, began = cpu(), time.perf_counter()
        client.get(route).raise_for_status()
        seconds.append(time.perf_counter() - began)
        used.append(cpu() - before)
        if not number % max(len(rows) // 10, 1):
            print(
                f"{number} refreshes: {int((process / 'statm').read_text().split()[1]) * 4096 / 1e6:.0f} MB", flush=True
            )
    for name, each in (("wall", seconds), ("CPU", used)):
        print(
            f"{name}: median {statistics.median(each):.3f} s, mean {statistics.mean(each):.3f} s, max {max(each):.2f} s"
        )


if __name__ == "__main__":
    {"replay": replay, "refresh": refresh}[sys.argv[1]](*sys.argv[2:])
