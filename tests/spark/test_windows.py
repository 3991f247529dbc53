"""Windows are chosen on Spark as they are on one machine."""

import pytest
from streams import DAYS, Stream

import hotterms
import hotterms.spark


@pytest.mark.parametrize(("surge", "window"), [(0, None), (12, None), (0, "week")])
def test_a_young_day_is_judged_alike(spark, surge, window):
    rows = Stream().chatter().chatter([DAYS], 6, hours=(0, 1)).plant("停水", surge, [DAYS], hours=(0, 1)).frame()
    rows = rows.with_columns(rows["time"].dt.to_string("%F %T"))
    there = hotterms.spark.rank(spark.createDataFrame(rows.to_arrow()), window=window)
    here = hotterms.rank(rows, window=window)
    assert (there.window, there.rows, there.notes) == (here.window, here.rows, here.notes)
