"""The Google Play Console's report of reviews, most of whose rows are stars without words."""

import polars as pl

from hotterms.model.messages import Message
from hotterms.reading.exports.tables import filtered
from hotterms.reading.raw import Layout, RawTable


def recognise(table: RawTable) -> RawTable | None:
    headers = table.sample.columns
    if not {"Review Submit Date and Time", "Star Rating", "Review Text"} <= {*headers}:
        return None
    words = [header for header in ("Review Title", "Review Text") if header in headers]
    keep = pl.any_horizontal(pl.col(words).str.strip_chars().fill_null("") != "") | pl.col("Star Rating").is_null()
    layout = Layout(Message("exports.play"), {}, left_out_as="exports.layout_with_ratings")
    return filtered(table, layout, [*words, "Star Rating"], keep)
