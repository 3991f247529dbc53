"""What a case consists of, and one log of searches in many forms."""

import csv
import io
import json
import tarfile
from datetime import datetime, timedelta
from typing import NamedTuple

import saved_chats as chats
from saved_tables import as_csv, as_sqlite, as_xlsx

SURGE = r'outage(?: +|", "score": [\d.]+, "count": )40\b'
TOKEN, OTHER_TOKEN = "a-token-for-tests-only", "another-token-for-tests"


class Case(NamedTuple):
    key: str
    refused: str
    remedy: str
    files: dict = {}  # noqa: RUF012
    """Besides `log`, which is LOG, and `store`, which holds it."""
    first: str = ""
    """Steps before the refusal."""
    shows: str = SURGE
    limits: dict = {}  # noqa: RUF012


def searches(last=15, month=3, year=2024):
    """Steady days, on the last of which `outage` surges."""
    return [
        (datetime(year, month, day, at % 24, 30), term, f"u{at}", "ab"[at % 2])
        for day in range(1, last + 1)
        for term, count in {"weather": 40, "news": 30, "outage": 40 * (day == last)}.items()
        for at in range(count)
    ]


def table(rows=None, header="time term who channel", time="%Y-%m-%d %H:%M"):
    return as_csv([(f"{row[0]:{time}}", *row[1:]) for row in rows or ROWS], header.split())


def as_tar(content):
    buffer, entry = io.BytesIO(), tarfile.TarInfo("a.csv")
    entry.size = len(content)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def database(*names):
    return as_sqlite(**{"authors": PAIRS[:2]} | dict.fromkeys(names, PAIRS))


ROWS, SHORT = searches(), searches(last=10)
LOG, POSTS = table(), table(header="time text who channel")
PAIRS = [row[:2] for row in ROWS]
BEFORE, LAST_DAY = ROWS[:-110], ROWS[-110:]
RECORDS = list(csv.DictReader(io.StringIO(LOG)))
JSON_LINES = "\n".join(map(json.dumps, RECORDS))
SHEETS = as_xlsx({"a": [("time", "term"), *PAIRS], "b": [("time", "term"), *SHORT]})
CHAT = [(time, term, who) for time, term, who, _ in ROWS]
TELEGRAM = chats.telegram(
    [
        {"id": at, "type": "message", "date": str(time), "from_id": who, "text": text}
        for at, (time, text, who) in enumerate(CHAT)
    ]
)
TWEETS = chats.tweets([(time + timedelta(seconds=at), *rest) for at, (time, *rest) in enumerate(CHAT)])
TWO_DAYS = [(time - timedelta(days=11), term, who) for time, term, who in CHAT[-180:]]
A_YEAR_APART = table(searches(year=2023)[:-40] + LAST_DAY)
SIDES = table([(time, term, who, "a" if term == "outage" else side) for time, term, who, side in ROWS])
COUNTS = "date,term,clicks,impressions\n" + "".join(
    f"2024-03-{day:02},weather,90,900\n2024-03-{day:02},outage,{40 * (day == 15)},7\n" for day in range(1, 16)
)
OVERLAPPING = {"a": table(PAIRS[: 7 * 70], "time term", "%F"), "b": table(PAIRS[3 * 70 :], "time term", "%F")}
"""Days 4 to 7 are in both. All days are alike, so these may as well be another source's."""
