"""Whether rows still come in."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Any

from hotterms.board.settings import BoardSettings
from hotterms.options import Options
from hotterms.tables.lengths import DAY, Length, midnight
from hotterms.tables.table import Calendar


@dataclass(frozen=True)
class Feed:
    newest: datetime | None = None
    zone: tzinfo | None = None
    """None stands for this machine's."""
    stale_after: timedelta = DAY

    @classmethod
    def of(cls, calendar: Calendar, options: Options, settings: BoardSettings) -> "Feed":
        limit = Length.of(settings.stale_after or options.window or DAY, "stale_after").at_most
        is_bare_date = calendar.last == midnight(calendar.last.date())
        return cls(calendar.last, calendar.zone, limit + DAY * (is_bare_date and not settings.stale_after))

    @property
    def timestamp(self) -> float | None:
        return self.newest.replace(tzinfo=self.zone).timestamp() if self.newest else None

    def to_dict(self) -> dict[str, Any]:
        """As of this moment."""
        lag = None if self.timestamp is None else max(round(datetime.now().timestamp() - self.timestamp), 0)
        return {
            "newest_row": self.newest and self.newest.isoformat(),
            "lag_seconds": lag,
            "stale": lag is None or lag > self.stale_after.total_seconds(),
        }
