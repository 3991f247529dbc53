"""A refusal calls a file what it is."""

import gzip
import io
import random
import zipfile

import pytest
import saved_chats as chats
from saved_tables import ROWS, as_csv, as_sqlite, as_zip, read, saved

from hotterms import Error

CLEAN = as_csv()
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1_100)


def refusal(path):
    with pytest.raises(Error) as caught:
        read(path)
    return caught.value.message.text


def open_document(kind):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:  # The standard has the type first, and not compressed.
        archive.writestr("mimetype", f"application/vnd.oasis.opendocument.{kind}")
        archive.writestr("content.xml", "")
    return buffer.getvalue()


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
    "is a word processor": OLD_OFFICE + "WordDocument".encode("utf-16-le") + bytes(900),
    "a presentation": open_document("presentation"),
    "an e-book": as_zip({"META-INF/container.xml": "<container/>", "a.xhtml": ""}),
    "can't be read as a workbook": OLD_OFFICE,
    "Apple's Numbers": as_zip({"Index/Document.iwa": "", "Index/Tables/DataList.iwa": ""}),
    "Export the table from there": as_zip({"sales.numbers/Index.zip": ""}),
    "is a program": as_zip({"AndroidManifest.xml": b"\3\0\x08\0", "classes.dex": ""}),
    "is a picture": b"BM6\x10\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0",
    "data is a picture": '<svg xmlns="http://www.w3.org/2000/svg"><g/></svg>',
    "is a PDF": gzip.compress(b"%PDF-1.4\n"),
    "is an archive": b"7z\xbc\xaf\x27\x1c",
    "binary data": random.Random(0).randbytes(9_000),
    "is binary data": bytes(9_000),
    "Git LFS": "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n",
    "is plain text": "今天天气很好，我们去公园。\n明天也许下雨。\n",
    "is running text": "Version 2, 5 March 2024\n" + "It rained.\nWe stayed in, read, and slept.\nThat was all\n" * 9,
    "a log, not a table": '10.0.0.1 - - [05/Mar/2024:09:07:05 +0000] "GET / HTTP/1.1" 200 5 "-" "A (B; C)"\n' * 9,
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
