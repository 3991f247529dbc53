"""Writes one of the speed benchmark's input files: `python benchmarks/inputs.py FILE [CORPORA]`."""

import json
import sqlite3
import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import corpus
import numpy as np
import polars as pl
import pyarrow.parquet as pq

ISO = "%Y-%m-%d %H:%M:%S"
SIZES = {"small": 2000, "large": 1_000_000}


def titles(corpora: str | None) -> pl.DataFrame:
    """Five years of headlines, 350 a day."""
    if corpora:
        return pl.read_parquet(Path(corpora) / "zh_weibo_hot.parquet")
    rows = corpus.generated_text(700_000)
    return rows.with_columns(time=corpus.LAST_DAY + pl.duration(days=400 - pl.int_range(pl.len()) // 350))


def write_chat(path: Path, program: str, rows: pl.DataFrame) -> None:
    time, sender = pl.col("time"), 100_000 + pl.int_range(pl.len()).hash(0) % 5_000
    rows = rows.sort("time").with_columns(sender=sender.cast(pl.String))
    if program == "slack":
        rows = rows.with_columns(ts=(time.dt.epoch("s").cast(pl.String) + ".000100"), day=time.dt.date())
        with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("channels.json", "[]")
            archive.writestr("users.json", "[]")
            for (day,), each in rows.group_by("day"):
                messages = each.select("ts", "text", type=pl.lit("message"), user="sender")
                archive.writestr(f"general/{day}.json", messages.write_json())
    elif program == "telegram":
        messages = rows.select(
            id=pl.int_range(pl.len()),
            type=pl.lit("message"),
            date=time.dt.strftime("%Y-%m-%dT%H:%M:%S"),
            date_unixtime=time.dt.epoch("s").cast(pl.String),
            **{"from": "sender"},
            from_id="user" + pl.col("sender"),
            text="text",
            text_entities=pl.concat_list(pl.struct(type=pl.lit("plain"), text="text")),
        )
        top = json.dumps({"name": "chat", "type": "private_group", "id": 1})[:-1]
        path.write_bytes(f'{top}, "messages": {messages.write_json()}}}'.encode())
    else:
        lines = {
            "whatsapp": pl.format("{} - Ann {}: {}\n", time.dt.strftime("%d/%m/%Y, %H:%M"), "sender", "text"),
            "qq": pl.format("{} Ann({})\n{}\n\n", time.dt.strftime(ISO), "sender", "text"),
        }
        path.write_bytes(rows.select(lines[program].str.join()).item().encode())


def write_form(path: Path, corpora: str | None) -> None:
    """One table, at two sizes, in the forms that people bring: small-gbk.csv, large-authors.parquet, …"""
    size, form = path.stem.split("-")
    rows = corpus.speed_corpus(corpora).sample(SIZES[size], seed=0).filter(pl.col("text").str.len_chars() < 30_000)
    draw = np.random.default_rng(0)
    if form == "authors":
        users = pl.Series(draw.integers(0, len(rows) // 3, len(rows))).cast(pl.String)
        rows = rows.with_columns(user=users, channel=pl.Series(draw.integers(0, 10, len(rows))).cast(pl.String))
    if path.suffix == ".parquet":
        rows.write_parquet(path)
    elif path.suffix == ".xlsx":
        import xlsxwriter

        with xlsxwriter.Workbook(path, {"strings_to_urls": False, "strings_to_formulas": False}) as book:
            rows.write_excel(book)
    elif form in ("whatsapp", "qq", "telegram", "slack"):
        write_chat(path, form, rows)
    elif path.suffix == ".db":
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("CREATE TABLE posts (time TEXT, text TEXT)")
            cells = rows.select(pl.col("time").dt.strftime(ISO), "text")
            db.executemany("INSERT INTO posts VALUES (?, ?)", cells.iter_rows())
    elif path.suffix == ".jsonl":
        rows.write_ndjson(path)
    else:
        text = rows.write_csv(datetime_format="%Y年%-m月%-d日 %H:%M" if form == "dates" else ISO)
        path.write_bytes(text.encode("gb18030" if form == "gbk" else "utf-8"))


def write(path: Path, corpora: str | None) -> None:
    if path.suffix == ".store":
        from hotterms import Store

        parts = (corpus.term_log(10_000_000, part) for part in range(int(path.stem[3:]) // 10))
        Store(path).add(pl.concat(parts).sort("time"))
    elif path.stem == "groups":
        shops = pl.Series("shop", np.random.default_rng(0).integers(0, 10_000, 1_000_000)).cast(pl.String)
        corpus.term_log(len(shops)).with_columns(shops).write_parquet(path)
    elif path.stem.startswith("log"):
        with path.open("wb") as file:
            for part in range(int(path.stem[3:]) // 10):
                corpus.term_log(10_000_000, part).write_csv(file, include_header=not part, datetime_format=ISO)
    elif path.stem == "ten":
        rows = corpus.speed_corpus(corpora)
        with pq.ParquetWriter(path, rows.to_arrow().schema, compression="zstd") as writer:
            for replica in corpus.ten_times(rows):
                writer.write_table(replica.to_arrow(), row_group_size=250_000)
    elif path.stem == "comments":
        rows = corpus.speed_corpus(corpora).filter(pl.col("time") >= corpus.LAST_DAY - timedelta(days=14))
        rows.sample(2000, seed=0).write_csv(path, datetime_format=ISO)
    elif make := {"speed": corpus.speed_corpus, "english": corpus.english_text, "titles": titles}.get(path.stem):
        make(corpora).write_parquet(path)
    else:
        write_form(path, corpora)


if __name__ == "__main__":
    write(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else None)
