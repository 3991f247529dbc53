"""The cells of a chunk as the values of their roles."""

import polars as pl

from hotterms.errors import Error
from hotterms.model.findings import Kind
from hotterms.model.messages import Message, quoted
from hotterms.reading import limits
from hotterms.reading.raw import Chunk, RawTable, Roles, as_text


def word_for(kind: Kind) -> Message:
    return Message(f"columns.{kind}")


def times_of(cells: pl.DataFrame, roles: Roles) -> pl.Series:
    if len(roles.time) == 1:
        column = cells[roles.time[0]]
        return as_text(column) if column.dtype in (pl.Categorical, pl.Enum) else column
    day, clock = (as_text(cells[header]).str.strip_chars() for header in roles.time)
    return (day.str.replace(r" 00:00:00(?:\.0+)?$", "") + " " + clock.fill_null("")).str.strip_chars()


def words_of(table: RawTable, chunk: Chunk, roles: Roles) -> pl.Series:
    words, *more = (as_text(chunk.cells[header]).str.strip_chars() for header in roles.words)
    if more:
        joined = pl.concat_str(pl.all().replace("", None), separator="\n", ignore_nulls=True)
        words = pl.DataFrame([words, *more]).select(joined).to_series()
    if words.estimated_size() > limits.DOCUMENT:
        for row in (words.str.len_bytes() > limits.DOCUMENT).arg_true():
            raise Error(
                "columns.too_long",
                kind=word_for(roles.kind),
                location=chunk.locate(row),
                source=table.name,
                megabytes=limits.DOCUMENT // limits.MB,
            )
    return words


def counts_of(table: RawTable, chunk: Chunk, header: str | None, usable: pl.Series, *, is_named: bool) -> pl.Series:
    if header is None:
        return pl.ones(len(usable), pl.Int64, eager=True)
    cells = chunk.cells[header]
    cells = cells if cells.dtype.is_integer() else as_text(cells)
    counts = cells.cast(pl.Int64, strict=False)
    if counts.has_nulls() and cells.dtype == pl.String:
        # 1,200, 3.0 and 1.2E+03 are whole numbers; 1.000 may be one or a thousand.
        text = cells.str.normalize("NFKC").str.strip_chars()
        plain = text.str.contains(r"^(?:[0-9]+|[1-9][0-9]{0,2}(?:[, ][0-9]{3})+)(?:\.[0-9]*)?(?:[Ee]\+?[0-9]+)?$")
        number = text.str.replace_all("[, ]", "").cast(pl.Float64, strict=False)
        whole = plain & (number == number.floor()) & ~text.str.contains(r"^[0-9]{1,3}\.000$")
        counts = counts.zip_with(~whole.fill_null(False), number.cast(pl.Int64, strict=False))
    wrong = usable & ~counts.is_between(0, limits.COUNT).fill_null(False)
    if wrong.any():
        row = wrong.arg_true()[0]
        value = Message("columns.blank") if cells[row] is None else quoted(cells[row])
        raise Error(
            "columns.bad_count",
            location=chunk.locate(row),
            source=table.name,
            value=value,
            header=header,
            limit=limits.COUNT,
            remedy=Message("columns.other_count" if is_named else "columns.rename_count"),
        )
    return counts
