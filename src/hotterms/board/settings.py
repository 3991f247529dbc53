"""What can be set for a board, beside the options of a ranking."""

from dataclasses import dataclass, field
from datetime import timedelta

OPTIONS = ("tz", "where", "author", "window", "history", "min_confidence", "copies", "ignore", "keep", "merge")
"""Those of a ranking that a board takes. Its heat is always the lift, and it has no groups."""


@dataclass(frozen=True)
class BoardSettings:
    half_life: str | timedelta | None = None
    """In which a story that is no longer found loses half its heat. By default two windows, 12 hours at most."""
    review: bool = False
    """Whether a story must be approved before it is listed."""
    stale_after: str | timedelta | None = None
    """For how long there may be no new row. The default is the window's length."""
    board_token: str | None = field(default=None, repr=False)
    """The secret of a site, which may read the board and nothing else."""
