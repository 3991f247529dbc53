"""The inputs that the speed benchmarks time: from the corpora where their folder is given, else generated."""

import functools
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import polars as pl

DAYS = 29
LAST_DAY = datetime(2024, 1, 29)
FIRST_DAY = LAST_DAY - timedelta(days=DAYS - 1)
_CHINESE = "zh_finance_flash zh_toutiao_hot zh_weibo_hot zh_weibo_reposts_2012 zh_zhihu_questions"
_ENGLISH = "en_bing_covid_queries en_hackernews en_health_tweets en_stock_tweets"


def speed_corpus(corpora: Path | str | None) -> pl.DataFrame:
    """The five Chinese corpora folded onto 29 days: 2.3 million documents, 136 MB of text."""
    if corpora is None:
        return generated_text(2_300_000)
    return onto_29_days(pl.concat(_read(corpora, _CHINESE)))


def onto_29_days(rows: pl.DataFrame) -> pl.DataFrame:
    time = pl.col("time")
    back = pl.duration(days=time.dt.epoch("d") % DAYS)
    return rows.with_columns(time=LAST_DAY - back + (time - time.dt.truncate("1d")))


def _read(corpora: Path | str, names: str) -> list[pl.DataFrame]:
    return [pl.read_parquet(Path(corpora, f"{name}.parquet"), columns=["time", "text"]) for name in names.split()]


def random_times(rows: int, random: np.random.Generator) -> pl.Series:
    seconds = random.integers(0, DAYS * 86_400, rows)
    return pl.Series("time", np.datetime64(FIRST_DAY, "us") + seconds.astype("timedelta64[s]"))


def zipf(rows: int, vocabulary: int, random: np.random.Generator) -> np.ndarray:
    return (vocabulary ** random.random(rows)).astype(np.int64) - 1


def sentences(words: pl.Series, lengths: np.ndarray, separator: str) -> pl.Series:
    document = np.repeat(np.arange(len(lengths)), lengths)
    frame = pl.DataFrame({"document": document, "text": words}).set_sorted("document")
    return frame.group_by("document", maintain_order=True).agg(pl.col("text").str.join(separator))["text"]


def generated_words(count: int, random: np.random.Generator, *, english: bool = False) -> pl.Series:
    if english:
        lengths = random.integers(3, 9, count)
        letters = random.integers(ord("a"), ord("z") + 1, lengths.sum())
    else:
        lengths = random.integers(1, 4, count)
        letters = 0x4E00 + zipf(lengths.sum(), 4000, random) * 5
    return sentences(pl.Series(list(map(chr, letters))), lengths, "")


def generated_text(rows: int, *, english: bool = False, seed: int = 0) -> pl.DataFrame:
    random = np.random.default_rng(seed)
    vocabulary = generated_words(100_000, np.random.default_rng(0), english=english)
    lengths = random.integers(3, 18, rows)
    words = vocabulary[zipf(lengths.sum(), len(vocabulary), random)]
    return pl.DataFrame([random_times(rows, random), sentences(words, lengths, " " if english else "")])


def ten_times(rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Each replica is moved by other days, so no period holds a document twice and none is merged for it."""
    for replica in range(10):
        day = (pl.col("time") - FIRST_DAY).dt.total_days()
        yield rows.with_columns(pl.col("time") + pl.duration(days=(day + 3 * replica) % DAYS - day))


def english_text(corpora: Path | str | None, megabytes: int = 100) -> pl.DataFrame:
    """The English corpora, dealt to random times until there is enough."""
    if corpora is None:
        return generated_text(megabytes * 15_000, english=True)
    texts, random = pl.concat(_read(corpora, _ENGLISH))["text"], np.random.default_rng(0)
    rows = int(megabytes * 1e6 / texts.str.len_bytes().mean())
    return pl.DataFrame([random_times(rows, random), texts[np.arange(rows) % len(texts)]])


def term_log(rows: int, seed: int = 0) -> pl.DataFrame:
    """Zipf's law over a million made-up words, in no order of time."""
    random, vocabulary = np.random.default_rng(seed), _vocabulary()
    return pl.DataFrame([vocabulary[zipf(rows, len(vocabulary), random)].alias("term"), random_times(rows, random)])


@functools.cache
def _vocabulary() -> pl.Series:
    return generated_words(1_000_000, np.random.default_rng(0))
