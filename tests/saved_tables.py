"""One made-up table, the forms in which people save it, and a way to read them back."""

import csv
import io
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime, timedelta

import polars as pl
import xlsxwriter

from hotterms.options import Options
from hotterms.reading import open_source

CHINESE = [
    "今天的天气很好，我们去公园散步",
    "这家店的服务太差了",
    "新出的手机值得买吗？",
    "周末在家看书，很安静",
]
ENGLISH = [
    "the café was full, as usual",
    "a naïve plan that worked",
    "she said “no” to it",
    "what a day we had",
]
TIMES = [datetime(2024, 3, 1, 0, 5) + timedelta(hours=7 * at, minutes=at) for at in range(60)]


def rows_of(texts):
    return [(time, f"{texts[at % len(texts)]} {at}") for at, time in enumerate(TIMES)]


ROWS = rows_of(CHINESE)


def read(source, others=False, **options):
    """All rows as one frame, and the account of them."""
    with open_source(source, Options(**options), others=others) as reader:
        return pl.concat(reader.batches(), how="diagonal"), reader.reading()


def as_csv(rows=ROWS, header=("time", "text"), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows([header, *rows] if header else rows)
    return text.getvalue()


def as_xlsx(sheets, hidden=(), **workbook_options):
    buffer = io.BytesIO()
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm"} | workbook_options
    with xlsxwriter.Workbook(buffer, options) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
            if name in hidden:
                sheet.hide()
    return buffer.getvalue()


def as_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def as_sqlite(**tables):
    with closing(sqlite3.connect(":memory:")) as db:
        for name, rows in tables.items():
            db.execute(f'CREATE TABLE "{name}" (time, text)')
            db.executemany(f'INSERT INTO "{name}" VALUES (?, ?)', [(str(time), text) for time, text in rows])
        db.commit()
        return db.serialize()


def saved(folder, content, name="data"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
