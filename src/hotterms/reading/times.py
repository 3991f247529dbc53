"""A column of times in any mix of forms becomes wall-clock times and their offsets."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime

import polars as pl

from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.options import Options
from hotterms.reading.forms import EXCEL_DAYS, OTHER_WORDS, PADDING, NoYear, Number, Written, form_of, time_type
from hotterms.reading.raw import Name, as_text

_EARLIEST, _LATEST = datetime(1000, 1, 1), datetime(9000, 1, 1)
_EXCEL_DAYS_TO_1970 = 25_569
_NO_MONTH, _MONTH = "(?:1[3-9]|2[0-9]|3[01])", "(?:0?[1-9]|1[0-2])"
# 24/03/05 may begin with its year, so it proves nothing.
_PROOFS = {
    "dmy": rf"^[^0-9]*{_NO_MONTH}[-/.]{_MONTH}(?:[-/.][0-9]{{4}}| |$)",
    "mdy": rf"^[^0-9]*{_MONTH}[-/.]{_NO_MONTH}(?:[^0-9]|$)",
}
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?")

Proof = tuple[str, str]
"""An order of day and month, and the date that proves it."""


class Times:
    """Reads one column, chunk by chunk. `prove` is called once, if the order of day and month matters."""

    def __init__(self, options: Options, source: Name, prove: Callable[[], Proof | None]) -> None:
        self._options, self._source, self._prove = options, source, prove
        self._proof: Proof | None = None

    def parse(self, cells: pl.Series) -> pl.DataFrame:
        """`time`, null where a cell is unusable, and `offset` if any cell has one."""
        if isinstance(cells.dtype, pl.Datetime) and cells.dtype.time_zone:
            offset = (cells.dt.base_utc_offset() + cells.dt.dst_offset()).dt.total_seconds().cast(pl.Int32)
            return pl.DataFrame({"time": _plausible(cells.dt.replace_time_zone(None)), "offset": offset})
        if cells.dtype in (pl.Datetime, pl.Date):
            return _plausible(cells).to_frame("time")
        if not cells.dtype.is_numeric():
            cells = as_text(cells)

        # Nearly always one form covers the chunk. Only the leftovers are tidied and looked at in turn.
        form = self.form(str(cells.first(ignore_nulls=True)))
        times = _read(cells, form)
        if times["time"].null_count() == cells.null_count():
            return times
        time, offset = times["time"], times.get_column("offset", default=_nulls(len(cells), pl.Int32))
        tidy = pl.col("cell").cast(pl.String).str.normalize("NFKC").str.strip_chars(PADDING)
        for pattern in OTHER_WORDS:
            tidy = tidy.str.replace(pattern, "$1")
        left = cells.to_frame("cell").with_row_index().filter(time.is_null()).with_columns(tidy)
        left = left.filter(pl.col("cell").str.contains("^.{0,25}[0-9].{0,80}$"))
        tried, distinct = set[Written | Number | None]({None}), left["cell"].unique(maintain_order=True)
        while not distinct.is_empty():
            forms = enumerate(map(self.form, distinct))
            position, form = next(((at, form) for at, form in forms if form not in tried), (0, None))
            if form is None:
                break
            tried.add(form)
            read = _read(left["cell"], form).with_columns(left["index"])
            done, left = read.drop_nulls("time"), left.filter(read["time"].is_null())
            time.scatter(done["index"], done["time"])
            if "offset" in done:
                offset.scatter(done["index"], done["offset"])
            distinct = distinct[position:]
            distinct = distinct.filter(distinct.is_in(left["cell"].implode()))
        return pl.DataFrame({"time": time, "offset": offset})

    def form(self, value: str) -> Written | Number | None:
        try:
            return form_of(value, self._options, self._order)
        except NoYear:
            # A lone "3/5" may be anything, and so it is skipped like any unusable cell.
            if self._options.allow_skipped or re.fullmatch("[-/0-9]+", value):
                return None
            raise Error("times.unusable_in", source=self._source, fault=why_unusable(value)) from None

    def _order(self, value: str) -> str:
        if self._options.date_order:
            return self._options.date_order
        self._proof = self._proof or self._prove()
        if self._proof is None:
            key = "times.ambiguous_year" if re.match(r"\d\d([-/.])\d\d?\1\d\d?\b", value) else "times.ambiguous"
            raise Error(key, source=self._source, value=value)
        order, example = self._proof
        if re.search(_PROOFS["mdy" if order == "dmy" else "dmy"], value):
            raise Error("times.both_orders", source=self._source, example=example, value=value)
        return order


def find_proof(chunks: Iterable[pl.Series]) -> Proof | None:
    """The first date that can be read in only one order."""
    for cells in chunks:
        for order, pattern in _PROOFS.items() if cells.dtype == pl.String else ():
            for value in cells.filter(cells.str.contains(pattern)).head(100):
                if time_type(value):
                    return order, value
    return None


def why_unusable(value: str) -> Message:
    """What is wrong with a time, as a clause."""
    if time_type(value) == "clock":
        return Message("times.no_date", value=value)
    try:
        form_of(_tidy(value), Options(), lambda _: "dmy")
    except NoYear:
        return Message("times.no_year", value=value)
    if re.fullmatch(r"\d\.\d+E\+\d+", value):
        return Message("times.lost_digits", value=value)
    return Message("times.no_time", value=value)


def parse_moment(value: str | date, options: Options) -> tuple[datetime, int | None, bool]:
    """One time, by the rules of a column: its wall clock, its offset, and whether it is a bare date."""
    text = _tidy(value.isoformat() if isinstance(value, date) else str(value))
    if _ISO.fullmatch(text):
        with suppress(ValueError):
            moment = datetime.fromisoformat(text)
            clock, offset = moment.replace(tzinfo=None), moment.utcoffset()
            if _EARLIEST <= clock < _LATEST:
                return clock, None if offset is None else int(offset.total_seconds()), len(text) == 10
    cells = pl.Series([text])
    try:
        form = Times(options, text, lambda: find_proof([cells])).form(text)
    except Error:  # Its advice is an option for reading, which a store and several commands don't take.
        raise Error("times.unclear", value=text) from None
    row = _read(cells, form).row(0, named=True)
    if form is None or row["time"] is None:
        fault = why_unusable(text)
        lacks_year = fault.key == "times.no_year"
        raise Error("times.unclear", value=text) if lacks_year else Error("times.unusable", fault=fault)
    bare = not form.has_clock or (form == EXCEL_DAYS and float(text).is_integer())
    return row["time"], row.get("offset"), bare


def _tidy(value: str) -> str:
    value = unicodedata.normalize("NFKC", value).encode(errors="replace").decode().strip(PADDING)
    for pattern in OTHER_WORDS:
        value = re.sub(pattern, r"\1", value[:200])
    return value


def _read(cells: pl.Series, form: Written | Number | None) -> pl.DataFrame:
    """`time`, null where a cell has another form, and `offset` if the form has one."""
    offset = None
    if form is None:
        time = _nulls(len(cells), pl.Datetime("us"))
    elif isinstance(form, Written):
        time, offset = _read_written(cells, form), form.offset
    else:
        time, offset = _read_number(cells, form), None if form.format or form == EXCEL_DAYS else 0
    times = _plausible(time).to_frame("time")
    if offset is None:
        return times
    return times.with_columns(offset=pl.when(pl.col("time").is_not_null()).then(pl.lit(offset, pl.Int32)))


def _read_written(cells: pl.Series, form: Written) -> pl.Series:
    text = form.supplied + cells if form.supplied else cells
    try:
        # Times to the second seldom repeat, so remembering them costs more than it saves.
        time = text.str.to_datetime(form.format, time_unit="us", strict=False, cache="%S" not in form.format)
    except pl.exceptions.PolarsError:  # Polars knows no such form.
        return _nulls(len(cells), pl.Datetime("us"))
    if form.first_hour is None:
        return time
    hour = pl.first().dt.hour()
    shift = pl.when(hour <= 12).then(form.first_hour + (hour - form.first_hour) % 12 - hour).otherwise(0)
    return time.to_frame().select(pl.first() + pl.duration(hours=shift)).to_series()


def _read_number(cells: pl.Series, form: Number) -> pl.Series:
    number = pl.first().cast(pl.Float64, strict=False)
    fits = number.is_between(form.low, form.high, closed="left")
    if cells.dtype == pl.String:  # 1.70922E+12 is what a spreadsheet leaves of a Unix time.
        fits &= ~pl.first().str.contains("[Ee]")
    number = pl.when(fits).then(number)
    if form.format:
        digits = number.cast(pl.Int64).cast(pl.String)
        digits, format = (digits + "00", form.format + "%M") if form.format[-1] == "H" else (digits, form.format)
        time = digits.str.to_datetime(format, time_unit="us", strict=False)
    elif form == EXCEL_DAYS:
        time = ((number - _EXCEL_DAYS_TO_1970) * 86_400).round().cast(pl.Int64) * 1_000_000
    else:
        time = (number * form.unit).round().cast(pl.Int64)
    return cells.to_frame().select(time.cast(pl.Datetime("us"))).to_series()


def _plausible(time: pl.Series) -> pl.Series:
    """Without placeholders such as 0001-01-01 and 9999-12-31, and years that were read from two digits."""
    if time.dtype != pl.Datetime("us"):
        time = time.cast(pl.Datetime("us"), strict=False)
    epoch = datetime(1970, 1, 1)
    low, high = (int((limit - epoch).total_seconds()) * 1_000_000 for limit in (_EARLIEST, _LATEST))
    ticks = time.to_physical()
    ends = (ticks.min(), ticks.max())
    if all(not isinstance(end, int) or low <= end < high for end in ends):
        return time
    return time.set((ticks < low) | (ticks >= high), None)


def _nulls(length: int, dtype: pl.DataType | type[pl.DataType]) -> pl.Series:
    return pl.Series(dtype=dtype).clear(length)
