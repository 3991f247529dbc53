"""Tables whose columns already have types: Polars, pandas, Arrow and Parquet."""

import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any

import polars as pl

from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.reading import limits
from hotterms.reading.paths import File
from hotterms.reading.raw import Chunk, Name, RawTable, Roles, in_chunks, plain, unique_headers

_NAME = Message("files.the_frame")
_SMALL_FILE, _SMALL_ROWS = 64 * limits.MB, 4_000_000


def open_frame(source: Any) -> RawTable:
    if isinstance(source, pl.LazyFrame):
        top = source.head(limits.SAMPLE_ROWS).collect()
        # Polars calls `collect_batches` unstable. On 18 million posts it takes a quarter of the memory of `collect`.
        return _table(_NAME, top, lambda names: source.select(pl.selectors.by_name(names)).collect_batches())
    if "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame):
        return _open_pandas(source)
    if "pyarrow" in sys.modules and isinstance(source, sys.modules["pyarrow"].Table):
        source = _from_arrow(source)
    if not isinstance(source, pl.DataFrame):
        if not hasattr(source, "__arrow_c_stream__") and not isinstance(source, dict):
            raise Error("files.no_source", type=type(source).__name__)
        source = pl.DataFrame(source, strict=False)
    return _table(_NAME, source.head(limits.SAMPLE_ROWS), lambda _: [source])


def open_parquet(file: File) -> RawTable:
    if not file.is_copy and file.size() <= _SMALL_FILE:
        scan = pl.scan_parquet(file.path, glob=False, hive_partitioning=False)
        with suppress(pl.exceptions.PanicException):  # Arrow reads more, such as the zone +05:30.
            may_be_int96 = any(map(_has_naive_nanoseconds, scan.collect_schema().values()))
            if not may_be_int96 and scan.select(pl.len()).collect().item() <= _SMALL_ROWS:
                top = scan.head(limits.SAMPLE_ROWS).collect()
                return _table(file.name, top, lambda names: [scan.select(pl.selectors.by_name(names)).collect()])
    return _open_with_arrow(file)


def _has_naive_nanoseconds(dtype: Any) -> bool:
    if isinstance(dtype, pl.Struct):
        return any(_has_naive_nanoseconds(field.dtype) for field in dtype.fields)
    return bool(dtype == pl.Datetime("ns"))


def _open_with_arrow(file: File) -> RawTable:
    # Polars holds a whole row group in memory, and one group may be the whole file. Arrow reads by the page.
    import pyarrow as pa
    import pyarrow.parquet as pq

    def read(names: list[str] | None, rows: int) -> Iterator[pl.DataFrame]:
        try:
            with file.open() as stream:
                parquet = pq.ParquetFile(
                    stream, buffer_size=limits.MB, pre_buffer=False, coerce_int96_timestamp_unit="us"
                )
                yield from map(_from_arrow, parquet.iter_batches(rows, columns=names))
        except pa.ArrowException as error:
            raise OSError(str(error)) from None
        pa.default_memory_pool().release_unused()

    top = next(read(None, limits.SAMPLE_ROWS), pl.DataFrame())
    if top.is_empty():
        return _table(file.name, top, lambda _: [])
    with file.open() as stream:
        metadata = pq.read_metadata(stream)
    # INT96, in which Spark, Hive and Impala write times, has no zone in its type but holds instants.
    instants = [column.path for column in metadata.schema if column.physical_type == "INT96"]
    groups = filter(lambda group: group.num_rows, map(metadata.row_group, range(metadata.num_row_groups)))
    row_size = max(top.estimated_size() / top.height, *(each.total_byte_size / each.num_rows for each in groups))
    return _table(file.name, top, lambda names: read(names, int(limits.BATCH / (row_size + 32)) + 1), instants)


def _table(
    name: Name, top: pl.DataFrame, read: Callable[[list[str]], Iterable[pl.DataFrame]], instants: Collection[str] = ()
) -> RawTable:
    """`read` gives frames with at least the named columns of `top`. Naive times under `instants` are UTC."""
    paths: list[tuple[str, ...]] = []
    for column, dtype in top.schema.items():
        paths += [(column, each.name) for each in dtype.fields] if isinstance(dtype, pl.Struct) else [(column,)]
    columns = dict(zip(unique_headers(map(".".join, paths), name), paths, strict=True))

    def flat(frame: pl.DataFrame) -> pl.DataFrame:
        present = ((header, frame[outer], inner) for header, (outer, *inner) in columns.items() if outer in frame)
        flattened = {header: cells.struct[inner[0]] if inner else cells for header, cells, inner in present}
        for header, cells in flattened.items():
            if ".".join(columns[header]) in instants and cells.dtype == pl.Datetime("us"):
                flattened[header] = cells.dt.replace_time_zone("UTC")
        return pl.DataFrame(flattened)

    def chunks(_: Roles, wanted: list[str]) -> Iterator[Chunk]:
        return in_chunks(map(flat, read(list(dict.fromkeys(columns[header][0] for header in wanted)))))

    return RawTable(name, flat(top), chunks)


def _from_arrow(table: Any) -> pl.DataFrame:
    for at, field in enumerate(table.schema):
        # Polars has no zone for an offset that is not whole hours, so such times go as text.
        if re.fullmatch(r"[+-]\d\d:(?!00)\d\d", getattr(field.type, "tz", None) or ""):
            table = table.set_column(at, field.name, table.column(at).cast("string"))
    return pl.DataFrame(table)


def _open_pandas(frame: Any) -> RawTable:
    index = frame.index
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    columns = [(name, frame.iloc[:, at]) for at, name in enumerate(frame.columns)]
    for level in levels:
        is_time = hasattr(level, "strftime")
        if (level.name is not None or is_time) and level.name not in frame.columns:
            columns.append((level.name or "index", level.to_series()))
    by_header = dict(
        zip(unique_headers((name for name, _ in columns), _NAME), (cells for _, cells in columns), strict=True)
    )

    def convert(names: Iterable[str], start: int, rows: int) -> pl.DataFrame:
        return pl.DataFrame({name: _from_pandas(by_header[name].iloc[start : start + rows]) for name in names})

    step = 1_000_000
    top = convert(by_header, 0, limits.SAMPLE_ROWS)
    return _table(_NAME, top, lambda names: (convert(names, at, step) for at in range(0, len(frame), step)))


def _from_pandas(cells: Any) -> pl.Series:
    import pandas as pd

    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes = pl.Series(cells.cat.codes.to_numpy())
        return _from_pandas(cells.cat.categories.to_series()).gather(codes.set(codes < 0, None))
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.to_timestamp()
    # Arrow would give a column of mixed objects the type of its first: dates for times, one zone for all.
    if cells.dtype != object or pd.api.types.infer_dtype(cells) == "string":
        try:
            return pl.Series(cells.rename(None))
        except (TypeError, ValueError, NotImplementedError, pl.exceptions.PolarsError):
            pass
    return pl.Series(list(map(plain, cells.tolist())), dtype=pl.String)
