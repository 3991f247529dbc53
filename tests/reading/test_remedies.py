"""A refusal calls a file what it is, and what it advises works."""

import gzip
import io
import json
import re
import shlex
import tarfile
import zipfile

import pytest
import saved_chats as chats
from saved_tables import ROWS, as_csv, as_sqlite, as_xlsx, as_zip, read, rows_of, saved

from hotterms import Error

CLEAN, HEADER = as_csv(), ("time", "text")
RECORDS = [{"time": str(time), "text": text} for time, text in ROWS]
SHEETS = as_xlsx({"a": [HEADER, *ROWS], "b": [HEADER, *ROWS]})


def dated(format, rows=ROWS[:20]):
    return as_csv([(f"{time:{format}}", text) for time, text in rows])


def refusal(path, **options):
    with pytest.raises(Error) as caught:
        read(path, **options)
    return caught.value.message.text


BY_OPTION = {
    "day or month": (dated("%d/%m/%Y"), {}, {"date_order": "dmy"}),
    "day or month in a chat": (chats.android(chat=chats.CHAT[:4]), {}, {"date_order": "dmy"}),
    "year first or last": (dated("%y-%m-%d"), {}, {"year": 2024}),
    "both orders": (dated("%d/%m/%Y", ROWS) + "03/15/2024,a\n", {}, {"date_order": "dmy"}),
    "no year": (dated("%m月%d日 %H:%M 来自 网页"), {}, {"year": 2024}),
    "two sheets": (SHEETS, {}, {"sheet": "a"}),
    "two texts": (as_csv([(t, x, x + "吧") for t, x in ROWS], ("time", "a", "b")), {}, {"text": "a"}),
    "two times": (as_csv([(t, ROWS[0][0], x) for t, x in ROWS], ("a", "b", "text")), {}, {"time": "a"}),
    "no words": (as_csv([(t, 404) for t, _ in ROWS], ("time", "a")), {}, {"term": "a"}),
    "times before words": (as_csv([(f"{t} 上海", x) for t, x in ROWS], ("a", "text")), {}, {"time": "a"}),
    "two counts": ("date,query,clicks,impressions\n2024-03-01,tea,1,9\n", {}, {"count": "clicks"}),
    "no such column": (CLEAN, {"text": "body"}, {"text": "text"}),
    "many skipped": (CLEAN + "never,a\n" * 9, {}, {"allow_skipped": True}),
    "utf-16 with no mark": (as_csv(rows_of(["plain"])).encode("utf-16-le"), {}, {"encoding": "utf-16-le"}),
    "wrong encoding": (CLEAN.encode("gbk"), {"encoding": "utf-8"}, {"encoding": "gbk"}),
    "a query for a file": (CLEAN, {"query": "SELECT 1"}, {"query": None}),
    "no such table": (as_sqlite(a=ROWS), {"query": "SELECT * FROM b"}, {"query": "SELECT * FROM a"}),
}


@pytest.mark.parametrize("case", BY_OPTION)
def test_the_option_that_is_advised_works(case, tmp_path):
    content, options, remedy = BY_OPTION[case]
    path, (name,) = saved(tmp_path, content), remedy
    assert "--" + name.replace("_", "-") in refusal(path, **options)
    assert read(path, **options | remedy)[1].rows


@pytest.mark.parametrize("name", ["posts", "评论", "my posts", "order"])
def test_the_query_that_is_advised_works_as_printed(name, tmp_path):
    path = saved(tmp_path, as_sqlite(**{"authors": ROWS[:2], name: ROWS}))
    message = refusal(path)
    assert f"'authors', {name!r}" in message
    (query,) = shlex.split(re.search(r"--query (.*)\.$", message)[1])
    assert read(path, query=query)[0].rows() == ROWS


def as_tar():
    buffer, entry = io.BytesIO(), tarfile.TarInfo("a.csv")
    entry.size = len(CLEAN.encode())
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(CLEAN.encode()))
    return buffer.getvalue()


def untarred(content):
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        return archive.extractfile("a.csv").read()


BY_HAND = {
    "tar": (as_tar(), "Unpack it", untarred),
    "gzip of a database": (gzip.compress(as_sqlite(a=ROWS)), "Unpack it", gzip.decompress),
    "zip of odd names": (as_zip({"a.dat": CLEAN}), "Unpack it", lambda z: zipfile.ZipFile(io.BytesIO(z)).read("a.dat")),
    "two arrays": (json.dumps({"a": RECORDS, "b": RECORDS}), "Keep just one", lambda _: json.dumps({"a": RECORDS})),
    "bad count": ("time,term,count\n2024-03-01,a,x\n", "rename the column", lambda c: c.replace("count", "label")),
    "likes": ("window.YTD.like.part0 = []", "Give tweets.js", lambda _: chats.tweets()),
    "telegram's pages": ('<html><div class="page_body chat_page">', "set to JSON", lambda _: chats.telegram()),
}


@pytest.mark.parametrize("case", BY_HAND)
def test_the_change_that_is_advised_works(case, tmp_path):
    content, advice, change = BY_HAND[case]
    assert advice in refusal(saved(tmp_path, content))
    assert read(saved(tmp_path, change(content)))[1].rows


def damaged_zip():
    content = bytearray(as_zip({"a.csv": CLEAN}))
    content[200:210] = bytes(10)
    return bytes(content)


ENTITIES = '<?xml version="1.0"?><!DOCTYPE i [<!ENTITY a {}>]><i><d p="1,1,1,1,1709251200,0,a,1">&a;</d></i>'
NO_TABLES = {
    "a PDF": b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n",
    "a picture": b"\xff\xd8\xff\xe0\0\x10JFIF",
    "a sound or video": b"\0\0\0\x18ftypmp42",
    "a program": b"\x7fELF\2\1",
    "a word processor's": as_zip({"[Content_Types].xml": "", "word/document.xml": ""}),
    "a format that is not read": b"ARROW1\0\0",
    "a dump of a database": "-- MySQL dump 10.13\nINSERT INTO a VALUES (1,'b');\n",
    "is a web page": "<!DOCTYPE html><html><p>Sign in",
    "is XML": "<packet><chat>a</chat></packet>",
    "running text": "Dear all,\n\nit rained.\nWe stayed in, read, and slept.\nThat was all\nfor the day\n",
    "or a log": "".join(f"{time} INFO started{', again' * (time.day % 3)}\n" for time, _ in ROWS),
    "No column of data holds times": "name,remark\nAnn,quite a good day\n",
    "declares XML entities": ENTITIES.format('"aaaa"'),
    "XML entities, which": ENTITIES.format('SYSTEM "other.txt"'),
    "unfinished (no element found": chats.danmaku()[:-4],
    "data is damaged or unfinished": chats.telegram()[:-40],
    "damaged or unfinished zip": damaged_zip(),
    "without tables": as_sqlite(a=[])[:100] + b"\x0d\0\0\0\0\x10\0\0".ljust(8_092, b"\0"),
    "Can't read data": as_sqlite(a=ROWS)[:5_000],
}


@pytest.mark.parametrize("words", NO_TABLES)
def test_a_file_is_called_what_it_is_and_no_option_is_advised(words, tmp_path):
    message = refusal(saved(tmp_path, NO_TABLES[words]))
    assert words in message
    assert "--" not in message
