"""The objects that users get back: the findings, with their conversions."""

import os
from typing import TYPE_CHECKING, Any

import polars as pl

from hotterms.model.findings import ExplanationData, RankingData, TimelineData
from hotterms.output import data

if TYPE_CHECKING:
    import pandas as pd


class _Result:
    def to_dict(self: Any) -> dict[str, Any]:
        """The object that `--format json` prints."""
        return data.to_dict(self)

    def to_polars(self: Any) -> pl.DataFrame:
        return data.to_frame(self)

    def to_pandas(self) -> "pd.DataFrame":
        return self.to_polars().to_pandas()

    def save(self: Any, path: str | os.PathLike[str], *, lang: str | None = None) -> None:
        """Write a .csv, .xlsx, .json, .parquet or .html file. `lang` is the report's: "zh" or "en"."""
        from hotterms.output.files import save

        save(self, path, lang=lang)

    def __repr__(self: Any) -> str:
        from hotterms.output.terminal import to_text

        return to_text(self)

    def _repr_html_(self: Any) -> str:
        from hotterms.output.report import to_notebook

        return to_notebook(self)


class Ranking(_Result, RankingData):
    """The stories of one window, best first, with the counts and settings behind them."""


class Timeline(_Result, TimelineData):
    """The rankings of consecutive windows."""


class Explanation(_Result, ExplanationData):
    """One term's counts and score, and why it is or is not listed."""
