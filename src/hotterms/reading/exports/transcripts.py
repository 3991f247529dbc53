"""Chats saved as running text, in which a line with a time begins each message. They are read in batches of lines."""

from collections.abc import Callable, Iterator
from functools import partial

import polars as pl

from hotterms.model.messages import Message
from hotterms.reading import limits
from hotterms.reading.decoding import TextFile
from hotterms.reading.exports.posts import too_long
from hotterms.reading.raw import Chunk, Layout, RawTable, Roles

Frames = Iterator[pl.DataFrame]

_FIRST_LINES, _BATCH_LINES = 1_000, 50_000


def as_table(file: TextFile, layout: Layout, begins: pl.Expr, posts: Callable[[Frames], Frames]) -> RawTable:
    """`begins` tells from a `line` and the one `before` it whether it is the first of an entry.

    `posts` turns the columns `entry` and `number`, that of its first line, into `number` and the table's own.
    A post without a text stands for a notice or an attachment, and is only counted.
    """

    def written() -> Frames:
        layout.left_out = 0
        for every in posts(_entries(file, begins)):
            rows = every.filter(pl.col("text") != "")
            layout.left_out += every.height - rows.height
            yield rows

    def chunks(_: Roles, wanted: list[str]) -> Iterator[Chunk]:
        return (Chunk(rows[wanted], partial(_place, rows["number"])) for rows in written())

    sample = pl.DataFrame()
    for rows in written():
        sample = pl.concat([sample, rows.drop("number")], how="diagonal").head(limits.SAMPLE_ROWS)
        if sample.height == limits.SAMPLE_ROWS:
            break
    return RawTable(file.name, sample, chunks, has_blank_rows=False, layout=layout)


def _place(numbers: pl.Series, row: int) -> Message:
    return Message("files.line", number=numbers[row])


def lines_of(file: TextFile) -> Iterator[pl.Series]:
    """In batches, of which the first is small, since a sample seldom needs more."""
    size = min(_FIRST_LINES, _BATCH_LINES)
    for block in file.blocks():
        lines = pl.Series("line", [block[:-1]]).cast(pl.String).str.split("\n").explode()
        while len(lines):
            yield lines[:size].str.strip_chars_end("\r")
            lines, size = lines[size:], _BATCH_LINES


def _entries(file: TextFile, begins: pl.Expr) -> Frames:
    """The last entry of a batch may go on in the next, and waits for it. What is above the first is dropped."""
    last, before, number = pl.DataFrame(), "", 1
    for lines in lines_of(file):
        frame = pl.DataFrame({"line": lines, "before": lines.shift(fill_value=before)}).with_row_index("number", number)
        frame = pl.concat([last, frame.select("number", entry="line", begins=begins)], how="diagonal")
        groups = frame.group_by(group=pl.col("begins").cum_sum(), maintain_order=True)
        joined = groups.agg(pl.first("number", "begins"), "entry").filter("begins").drop("group")
        entries = joined.with_columns(pl.col("entry").list.join("\n"))
        if (entries["entry"].str.len_bytes() > limits.DOCUMENT).any():
            raise too_long(file.name)
        yield entries.head(-1)
        last, before, number = entries.tail(1), lines[-1], number + len(lines)
    yield last
