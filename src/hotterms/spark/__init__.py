"""The same ranking on a Spark DataFrame. It needs the extra `spark`.

Spark only schedules and shuffles: executors run the local reader and kernels, and the driver scores.
"""

from typing import Any

from hotterms.errors import Error, MissingExtra

try:
    import pandas  # noqa: F401 (PySpark's mapInArrow insists on it)
    from pyspark.sql import DataFrame
except ModuleNotFoundError as missing:
    if str(missing.name).partition(".")[0] not in ("pandas", "pyspark"):
        raise
    raise MissingExtra("options.missing_extra", extra="spark", feature="hotterms.spark") from None

from hotterms.api import documented
from hotterms.options import RANK, Options
from hotterms.pipeline import ranking
from hotterms.results import Ranking
from hotterms.spark.engine import SparkEngine

__all__ = ["rank"]


@documented(RANK)
def rank(frame: DataFrame, **options: Any) -> Ranking:
    """What `hotterms.rank` gives for the same rows, counted where they are.

    `frame` is read several times, and must give the same rows each time.
    """
    given = Options.of(options, RANK)
    if not isinstance(frame, DataFrame):
        raise Error("ranking.no_spark_frame", type=type(frame).__name__)
    with SparkEngine(frame, given) as engine:
        return Ranking(**vars(ranking.rank(engine, given)))
