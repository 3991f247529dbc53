"""Times as written, with their offsets, become wall-clock times of one zone."""

import re
from collections.abc import Collection
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import polars as pl

from hotterms.errors import Error

_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(1[0-4]|0?\d)(?::?([0-5]\d))?", re.IGNORECASE)
_EARLIEST_CLOCK = timezone(timedelta(hours=14))
_CLOCK_DRIFT = timedelta(minutes=5)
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


def choose_zone(tz: str | None, offsets: Collection[int]) -> tzinfo | None:
    """The zone asked for; else the data's one offset (in seconds); else UTC; None if it has none."""
    if tz is not None:
        return parse_zone(tz)
    if len(offsets) == 1:
        return timezone(timedelta(seconds=next(iter(offsets))))
    return UTC if offsets else None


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
