"""A Spark frame as the ranking sees it: a reading, a calendar, and the rows of each span."""

import copy
import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from pyspark.sql import DataFrame

from hotterms.errors import Error
from hotterms.model.findings import Span
from hotterms.options import Options
from hotterms.reading.reader import Tally
from hotterms.spark.jobs import CELL, Frames, each_partition, mapped
from hotterms.spark.sources import Source, open_frame
from hotterms.tables import zones
from hotterms.tables.authors import without_placeholders
from hotterms.tables.loading import Profile
from hotterms.tables.selection import Selection


class _Pass(NamedTuple):
    """What one partition holds."""

    profile: Profile
    tally: Tally


class SparkTable:
    def __init__(self, frame: DataFrame, options: Options) -> None:
        self._frame, self._source = open_frame(frame, options)
        options = self._source.options
        self._selection = Selection(options)
        profile, passes = self._survey(Profile(options))
        if any(each.profile.zone != profile.zone for each in passes):
            fixed = Profile(options)
            fixed.fix_zone(profile.zone)
            profile, passes = self._survey(fixed)
        profile.finish(self._source.reading(functools.reduce(Tally.merge, (each.tally for each in passes), Tally())))
        self.reading, self.calendar = profile.reading, profile.calendar

    def _survey(self, empty: Profile) -> tuple[Profile, list[_Pass]]:
        profile, passes = copy.deepcopy(empty), []
        for each in each_partition(self._frame, functools.partial(_survey, self._source, empty)):
            if isinstance(each, Error):
                raise each
            if each.tally.rows:
                profile.absorb(each.profile)
                passes.append(each)
        return profile, passes

    def in_spans(self, spans: Sequence[Span]) -> DataFrame:
        """Each row once for every span that holds it. `time` is in microseconds, and `author` is always there.

        The rows of a text that has a column of them also have `id`, a string.
        """
        source, zone, used = self._source, self.calendar.zone, self.reading.columns
        selection = self._selection
        limits = np.array([[zones.microseconds(moment) for moment in span] for span in spans])
        nobody = pl.lit(None, pl.String)
        columns = {
            "group": pl.col("group") if "by" in used else nobody,
            "author": pl.col("author") if "author" in used else nobody,
            "count": pl.col("count") if "count" in used else pl.lit(1),
            "time": pl.col("time").to_physical(),
        }
        carried = ["id"] if self.reading.kind == "text" and "id" in used else []

        def spread(pieces: Frames) -> Frames:
            for batch in source.batches(pieces, Tally()):
                rows = selection.apply(zones.localize(batch, zone), zone)
                rows = without_placeholders(rows.with_columns(**columns)).sort("time")
                starts, ends = np.searchsorted(rows["time"].to_numpy(), limits).T
                ranges = pl.DataFrame({"start": starts, "end": ends}).with_row_index("span").filter(starts < ends)
                ranges = ranges.select("span", row=pl.int_ranges("start", "end")).explode("row")
                yield rows[ranges["row"]].with_columns(ranges["span"])

        return mapped(self._frame, [*CELL, "time", self.reading.kind, "author", "count", *carried], spread)


def _survey(source: Source, empty: Profile, pieces: Frames) -> _Pass | Error:
    """A user's mistake is returned, since Spark would retry it and then bury it in a stack trace."""
    profile, tally = copy.deepcopy(empty), Tally()
    try:
        profile.load(source.batches(pieces, tally))
    except Error as error:
        return error
    return _Pass(profile, tally)
