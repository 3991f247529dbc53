"""Whether a column of authors is used."""

from collections.abc import Iterable

import polars as pl

_FEWEST = 20
"""An author column that the user did not name is used only with this many distinct values."""


def sample() -> pl.Expr:
    """As many of the distinct authors as `Authors` needs."""
    return pl.col("author").drop_nulls().unique().head(_FEWEST)


class Authors:
    """The authors seen so far, until there are enough to use them."""

    def __init__(self) -> None:
        self.names: set[str] = set()

    @property
    def many(self) -> bool:
        return len(self.names) >= _FEWEST

    def add(self, names: Iterable[str]) -> None:
        if not self.many:
            self.names.update(names)

    def add_rows(self, rows: pl.DataFrame) -> None:
        if "author" in rows.columns and not self.many:
            self.add(rows.select(sample()).to_series())
