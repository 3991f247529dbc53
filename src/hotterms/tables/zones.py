"""Times as written, with their offsets, become wall-clock times of one zone."""

import re
from collections import Counter
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import polars as pl

from hotterms.errors import Error

_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(1[0-4]|0?\d)(?::?([0-5]\d))?", re.IGNORECASE)
_EARLIEST_CLOCK = timezone(timedelta(hours=14))
_CLOCK_DRIFT = timedelta(minutes=5)
_STRAY_OFFSETS = 0.1
"""Where no more than this share of the times has an offset, all are taken as written."""
DAY_MICROSECONDS = 86_400_000_000
_EPOCH = datetime(1970, 1, 1)


def microseconds(moment: datetime) -> int:
    """As Polars holds a time."""
    return (moment - _EPOCH) // timedelta(microseconds=1)


def from_microseconds(count: int) -> datetime:
    return _EPOCH + timedelta(microseconds=int(count))


def parse_zone(name: str) -> tzinfo:
    name = str(name).strip()
    if name.upper() in ("UTC", "Z", "GMT"):
        return UTC
    if match := _OFFSET.fullmatch(name):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return timezone(-offset if match[1] == "-" else offset)
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Error("tables.unknown_zone", zone=name) from None


def count_offsets(rows: pl.DataFrame) -> Counter[int | None]:
    """How many rows have each offset, in seconds, or none. A row with `count` k is k rows."""
    size = pl.col("count").sum() if "count" in rows.columns else pl.len()
    offsets = rows.get_column("offset", default=None)
    if offsets is not None and (offsets.has_nulls() or offsets.min() != offsets.max()):
        return Counter(dict(rows.group_by("offset").agg(size).iter_rows()))
    return Counter({None if offsets is None else offsets[0]: rows.select(size).item()})


def choose_zone(tz: str | None, offsets: Counter[int | None]) -> tzinfo | None:
    """The zone asked for; else the offset of most rows that have one; else UTC. None if hardly any has one."""
    if tz is not None:
        return parse_zone(tz)
    written = Counter({offset: rows for offset, rows in offsets.items() if offset is not None})
    if written.total() <= _STRAY_OFFSETS * offsets.total():
        return None
    ((offset, rows),) = written.most_common(1)
    return timezone(timedelta(seconds=offset)) if 2 * rows > written.total() else UTC


def localize(rows: pl.DataFrame, zone: tzinfo | None) -> pl.DataFrame:
    """Move `time` to the zone's wall clock and drop `offset`. A time without an offset stays as written."""
    if "offset" not in rows.columns:
        return rows
    if zone is None:
        return rows.drop("offset")
    utc = pl.col("time") - pl.duration(seconds="offset")
    if isinstance(zone, ZoneInfo):
        local = utc.dt.replace_time_zone("UTC").dt.convert_time_zone(zone.key).dt.replace_time_zone(None)
    else:
        local = utc + zone.utcoffset(None)
    return rows.with_columns(time=pl.coalesce(local, "time")).drop("offset")


def horizon(zone: tzinfo | None) -> datetime:
    """Rows after this are dated in the future. Without a zone, that is the future everywhere on earth."""
    return datetime.now(zone or _EARLIEST_CLOCK).replace(tzinfo=None) + _CLOCK_DRIFT
