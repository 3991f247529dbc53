"""What people use today, each as a whole process: `python benchmarks/peers.py NAME FILE [SPLIT]`.

Each counts terms before and after a time, takes the classic Bayesian average, and prints the top 20.
"""

import heapq
import re
import sys
from collections import Counter
from datetime import datetime
from multiprocessing import get_context

PROCESSES = 2
_CHUNK = 50_000


def bayes_top(before: Counter, after: Counter) -> list[str]:
    totals = before + after
    m = totals.total() / len(totals)
    prior = sum(after[term] / total for term, total in totals.items()) / len(totals)
    return heapq.nlargest(20, after, key=lambda t: (after[t] ** 2 / totals[t] + m * prior) / (after[t] + m))


def cutter(name: str):
    if name == "regex":
        words = re.compile(r"\w+").findall
        return lambda text: words(text.lower())
    if name == "jieba":
        import jieba

        jieba.setLogLevel(60)
        return jieba.cut
    import rjieba

    return rjieba.cut


def count_words(name: str, frame, split: datetime) -> tuple[Counter, Counter]:
    cut, counts = cutter(name), (Counter(), Counter())
    for chunk in frame.iter_slices(_CHUNK):
        for text, current in zip(chunk["text"].to_list(), (chunk["time"] >= split).to_list(), strict=True):
            counts[current].update(cut(text))
    return counts


def _count_part(name: str, path: str, split: datetime, part: int) -> tuple[Counter, Counter]:
    """Slices are dealt out in turn, so that both processes get the same mix of documents."""
    import polars as pl

    rows = pl.scan_parquet(path).filter(pl.int_range(pl.len()) // 1000 % PROCESSES == part)
    return count_words(name, rows.collect(), split)


def on_two_processes(name: str, path: str, split: datetime) -> list[str]:
    with get_context("spawn").Pool(PROCESSES) as pool:
        parts = pool.starmap(_count_part, [(name, path, split, part) for part in range(PROCESSES)])
    return bayes_top(*(sum(side, Counter()) for side in zip(*parts, strict=True)))


def one_pass(path: str, split: datetime) -> list[str]:
    import polars as pl

    return bayes_top(*count_words("rjieba", pl.read_parquet(path), split))


def jieba_and_pandas(path: str, split: datetime) -> list[str]:
    import pandas as pd

    frame, cut = pd.read_csv(path, parse_dates=["time"]), cutter("jieba")
    sides = frame[frame["time"] < split], frame[frame["time"] >= split]
    return bayes_top(*(Counter(word for text in side["text"] for word in cut(text)) for side in sides))


def pandas_and_counter(frame, split: datetime) -> list[str]:
    sides = frame[frame["time"] < split], frame[frame["time"] >= split]
    return bayes_top(*(Counter(side["term"]) for side in sides))


def duckdb_query(path: str, split: datetime) -> list[tuple[str, list[int]]]:
    """The top terms with their counts per day, from a CSV file whose types are given or from a store's Parquet."""
    import duckdb

    quoted = path.replace("'", "''")
    rows, count = f"read_parquet('{quoted}/day=*/*.parquet')", "sum(count)::BIGINT"
    if path.endswith(".csv"):
        rows = f"read_csv('{quoted}', header = true, columns = {{'term': 'VARCHAR', 'time': 'TIMESTAMP'}})"
        count = "count(*)"
    query = f"""
        WITH daily AS MATERIALIZED (SELECT term, time::DATE AS day, {count} AS n FROM {rows} GROUP BY 1, 2),
        counts AS (SELECT term, sum(n * (day >= '{split.date()}')::INT) AS a, sum(n) AS total FROM daily GROUP BY 1),
        means AS (SELECT avg(total) AS m, avg(a / total) AS c FROM counts),
        top AS (
            SELECT term, (a * a / total + m * c) / (a + m) AS score FROM counts, means WHERE a > 0
            ORDER BY score DESC, term LIMIT 20
        )
        SELECT term, list(n ORDER BY day) FROM top JOIN daily USING (term)
        GROUP BY term, score ORDER BY score DESC, term
    """
    duckdb.execute("SET enable_progress_bar = false")
    return duckdb.execute(query).fetchall()


if __name__ == "__main__":
    name, path, *rest = sys.argv[1:]
    split = datetime.fromisoformat(rest[0] if rest else "2024-01-29")
    single = {"one-pass": one_pass, "jieba-pandas": jieba_and_pandas, "duckdb": duckdb_query}
    print(ascii(single[name](path, split) if name in single else on_two_processes(name, path, split)))
