"""Which names some rows hold, whatever their case, width and punctuation."""

from collections.abc import Collection

import polars as pl


def held_by(rows: pl.LazyFrame, names: Collection[str]) -> set[str]:
    if not names:
        return set()
    sought = pl.DataFrame({"name": list(names)}).with_columns(letters=_letters(pl.col("name")))
    cells = _letters(pl.concat_str(pl.col(pl.String), ignore_nulls=True))
    held = cells.str.extract_many(sought["letters"].to_list(), overlapping=True)
    found = rows.select(held.explode(empty_as_null=False).unique()).collect().to_series()
    return set(sought.filter(pl.col("letters").is_in(found.implode()))["name"])


def _letters(text: pl.Expr) -> pl.Expr:
    return text.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[\s\p{P}\p{Cf}]", "")
