"""A made-up live feed for the tests of the board."""

from datetime import timedelta

import polars as pl
from stores import START

from hotterms.board.live import Board
from hotterms.board.settings import BoardSettings
from hotterms.options import Options
from hotterms.store import Store
from hotterms.support.cache import Cache

MINUTE = timedelta(minutes=1)
BEGINS = START + timedelta(days=4, hours=23)


def usual(start, end):
    """Six terms take turns, one row every 15 seconds."""
    times = pl.datetime_range(start, end, "15s", closed="right", eager=True).alias("time").to_frame()
    turn = pl.col("time").dt.epoch("s") // 15
    return times.with_columns(term=pl.format("usual {}", turn % 6), user=pl.format("u{}", turn))


class Feed:
    def __init__(self, folder):
        self.store, self.now = Store(folder), BEGINS
        self.store.add(usual(START, BEGINS))

    def rows(self, minutes, surges=()):
        """The next minutes' rows. Each surge is a term and its number of rows, each by an author of its own."""
        start, self.now = self.now, self.now + minutes * MINUTE
        extra = [
            pl.DataFrame({"time": self.now, "term": term, "user": [f"{term}@{self.now:%H%M}-{n}" for n in range(rows)]})
            for term, rows in dict(surges).items()
        ]
        return pl.concat([usual(start, self.now), *extra])

    def run(self, minutes, surges=(), **settings):
        self.store.add(self.rows(minutes, surges))
        return self.board(**settings)

    def standings(self, **settings):
        """From a new `Board` each time, as after a restart."""
        return Board(Options(window="1h"), BoardSettings(**settings), Cache()).of_store(self.store)

    def board(self, **settings):
        return {row["label"]: row for row in self.standings(**settings).rows}
