"""What every result can do, given its views."""

import os
from typing import TYPE_CHECKING, Any, Self

from hotterms.output.views import Views

if TYPE_CHECKING:
    import pandas as pd


class Result:
    @classmethod
    def of(cls, findings: Any) -> Self:
        """From the plain data that the pipeline gives."""
        return cls(**vars(findings))

    def to_pandas(self: Views) -> "pd.DataFrame":
        return self.to_polars().to_pandas()

    def save(self: Views, path: str | os.PathLike[str], *, lang: str | None = None) -> None:
        """Write a .csv, .xlsx, .json, .parquet or .html file. `lang` is a report's or a workbook's: "zh" or "en"."""
        from hotterms.output.files import save

        save(self, path, lang=lang)

    def __repr__(self: Views) -> str:
        from hotterms.output.terminal import to_text

        return to_text(self)

    def _repr_html_(self: Views) -> str:
        from hotterms.output.report import to_notebook

        return to_notebook(self)
