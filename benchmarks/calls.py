"""Work that starts from a frame, as a whole process: `python benchmarks/calls.py WORK ours|peer FILE`.

It prints the seconds that the calls themselves took; `refresh board|rank FILE`, those of a served list after a post.
"""

import sys
import tempfile
import time
from datetime import datetime
from statistics import median

import peers
import polars as pl

SPLIT = datetime(2024, 1, 29)


def classic(ours: bool, path: str):
    frame = pl.read_csv(path, try_parse_dates=True).to_pandas()
    if not ours:
        return lambda: peers.pandas_and_counter(frame, SPLIT)
    import hotterms

    return lambda: hotterms.bayes_average_rank(frame, "2024-01-28")


def hundred(ours: bool, path: str):
    titles = pl.read_parquet(path).sort("time")
    frames = [titles.slice(start, 10_000) for start in range(0, 100 * 6000, 6000)]
    if not ours:
        return lambda: [peers.bayes_top(*peers.count_words("rjieba", each, each["time"].max())) for each in frames]
    import hotterms

    return lambda: [hotterms.rank(frame) for frame in frames]


def refresh(route: str, path: str, posts: int = 30) -> float:
    """The last rows are posted one at a time. The median of the answers that follow."""
    import service

    rows, took = pl.read_parquet(path).sort("time"), []
    with tempfile.TemporaryDirectory() as folder:
        service.Store(folder).add(rows.head(-posts))
        with service.serving(folder) as client:
            service.get(client, route)
            for moment, text in rows.tail(posts).select("time", "text").iter_rows():
                service.post(client, moment, text)
                took.append(service.seconds_of(service.get, client, route))
    return median(took)


def timed(work: str, side: str, path: str) -> float:
    call = {"classic": classic, "hundred": hundred}[work](side == "ours", path)
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


if __name__ == "__main__":
    print(refresh(*sys.argv[2:]) if sys.argv[1] == "refresh" else timed(*sys.argv[1:]))
