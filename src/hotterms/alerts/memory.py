"""What a watcher keeps between rounds and restarts: the stories that it has seen, and the unsent alerts."""

import json
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from pathlib import Path

from hotterms.alerts.message import Alert, to_alert
from hotterms.errors import Error
from hotterms.model.findings import RankingData, Row
from hotterms.store.catalog import sync
from hotterms.stories.names import same_story

_FORMAT = 1
_NAMES_KEPT = 20


@dataclass
class Story:
    group: str | None
    terms: list[str]
    """The names that its row has had."""
    related: list[str]
    hot_until: str
    """The end of the last window in which it was hot."""

    def has(self, row: Row, exactly: bool) -> bool:
        if row.group != self.group:
            return False
        if exactly:
            return row.term in self.terms
        return any(same_story([row.term, *row.related], [term, *self.related]) for term in self.terms)

    def continued(self, rows: list[Row], end: str) -> "Story":
        if not rows:
            return self
        terms = _latest([row.term for row in rows] + self.terms)
        related = _latest([term for row in rows for term in row.related] + self.related)
        return Story(self.group, terms, related, max(self.hot_until, end))


def _latest(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))[:_NAMES_KEPT]


@dataclass
class Letter:
    alert: Alert
    refusals: int = 0


@dataclass
class Memory:
    stories: list[Story] = field(default_factory=list)
    outbox: list[Letter] = field(default_factory=list)
    next_post: float = 0
    """The Unix time before which the service's rate limit allows no post."""

    @classmethod
    def load(cls, path: Path) -> "Memory":
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] > _FORMAT:
                raise Error(f"{path} is from a later release. Upgrade hotterms.")
            stories = [Story(**story) for story in saved["stories"]]
            return cls(stories, [Letter(**letter) for letter in saved["outbox"]], saved["next_post"])
        except FileNotFoundError:
            return cls()
        except (ValueError, LookupError, TypeError):
            raise Error(f"{path} is damaged. Delete it; the stories that are hot now will be sent again.") from None

    def save(self, path: Path) -> None:
        draft = path.with_name(path.name + ".draft")
        draft.write_text(json.dumps({"format": _FORMAT, **asdict(self)}, ensure_ascii=False), "utf-8")
        sync(draft)
        draft.replace(path)
        sync(path.parent)

    def notice(self, ranking: RankingData, quiet: timedelta) -> None:
        """Put the newly hot stories in the outbox.

        Quiet is measured on the data's clock, and between windows, so that neither a store that stands still
        nor a watcher that runs only once a window makes a story fire twice.
        """
        start, end = (ranking.window.start - quiet).isoformat(), ranking.window.end.isoformat()
        known = [story for story in self.stories if story.hot_until > start]
        hot, exactly = [row for row in ranking.rows if row.hot], ranking.reading.kind == "term"
        new = [row for row in hot if not any(story.has(row, exactly) for story in known)]
        self.stories = [story.continued([row for row in hot if story.has(row, exactly)], end) for story in known]
        self.stories += [Story(row.group, [row.term], row.related, end) for row in new]
        self.outbox += [Letter(to_alert(row, ranking)) for row in new]
