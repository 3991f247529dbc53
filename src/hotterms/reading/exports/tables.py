"""Exports that are tables already, but of which only some rows hold what someone wrote."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from hotterms.model.messages import Message
from hotterms.reading.raw import Chunk, Layout, RawTable, Roles


def filtered(
    table: RawTable, layout: Layout, needed: list[str], keep: pl.Expr, changes: list[pl.Expr] | None = None
) -> RawTable:
    """The rows to `keep`, with `changes` to their columns. Both may use the `needed` columns, as text."""
    as_text, headers = pl.col(needed).cast(pl.String), table.sample.columns

    def chunks(roles: Roles, wanted: list[str]) -> Iterator[Chunk]:
        layout.left_out = 0
        for cells, locate in table.chunks(roles, [header for header in headers if header in (*wanted, *needed)]):
            rows = cells.select(as_text).select(keep).to_series().arg_true()
            layout.left_out += cells.height - len(rows)
            yield Chunk(changed(cells[rows]), partial(_place, locate, rows))

    def changed(cells: pl.DataFrame) -> pl.DataFrame:
        return cells.with_columns(cells.select(as_text).select(changes)) if changes else cells

    return replace(table, sample=changed(table.sample), chunks=chunks, layout=layout)


def _place(locate: Callable[[int], Message], rows: pl.Series, row: int) -> Message:
    return locate(rows[row])
