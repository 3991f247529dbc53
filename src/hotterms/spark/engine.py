"""Spark as an engine of the pipeline."""

from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING

from pyspark.sql import DataFrame

from hotterms.options import Options
from hotterms.reading.words import Words
from hotterms.spark.jobs import Run
from hotterms.spark.logs import SparkLog
from hotterms.spark.table import SparkTable

if TYPE_CHECKING:
    from hotterms.spark.corpus import SparkCorpus


class SparkEngine(ExitStack):
    """Frees what it has persisted when its block ends."""

    table = cache = None

    def __init__(self, frame: DataFrame, options: Options) -> None:
        super().__init__()
        self._table = SparkTable(frame, replace(options, ignore=None, keep=None, merge=None))
        self.reading, self.calendar = self._table.reading, self._table.calendar
        self._run = self.enter_context(Run(frame, self.calendar))

    def log(self, words: Words) -> SparkLog:
        return SparkLog(self._run, self._table, words)

    def corpus(self, *, copies: bool) -> "SparkCorpus":
        from hotterms.spark.corpus import SparkCorpus

        return SparkCorpus(self._run, self._table, copies=copies)
