"""A frame as CSV files and sheets can hold it."""

import polars as pl


def flat(frame: pl.DataFrame, between_examples: str) -> pl.DataFrame:
    """With each list as one text."""
    if "examples" in frame:
        examples = pl.col("examples").list.eval(pl.element().str.replace_all(r"\s+", " "))
        frame = frame.with_columns(examples.list.join(between_examples))
    return frame.with_columns(pl.col(pl.List(pl.String)).list.eval(pl.element().fill_null("")).list.join(", "))
