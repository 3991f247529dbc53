"""What a watcher keeps between rounds and restarts: the stories that it has seen, and the unsent alerts."""

from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from hotterms.alerts.message import Alert
from hotterms.alerts.schedule import Seen
from hotterms.errors import Error
from hotterms.store.states import DAMAGE, StateFile
from hotterms.stories.tracking import Track

_FORMAT = 2


@dataclass
class Pending:
    alert: Alert
    refusals: int = 0


@dataclass
class Memory:
    stories: list[Track] = field(default_factory=list)
    outbox: list[Pending] = field(default_factory=list)
    next_post: float = 0
    """The Unix time before which the service's rate limit allows no post."""
    seen: dict[str, Seen] = field(default_factory=dict)
    """For each way of cutting the rows into windows and groups."""

    @classmethod
    def load(cls, file: StateFile) -> "Memory":
        try:
            if (saved := file.load()) is None:
                return cls()
            if saved["format"] > _FORMAT:
                raise Error("alerts.later_memory", path=file.path)
            if saved["format"] == 1:
                saved = _from_format_1(saved)
            seen = {
                view: Seen(each["first"], {int(step): rows for step, rows in each["rows"].items()})
                for view, each in saved.get("seen", {}).items()
            }
            outbox = [Pending(**each) for each in saved["outbox"]]
            return cls([_track(story) for story in saved["stories"]], outbox, saved["next_post"], seen)
        except DAMAGE:
            raise Error("alerts.damaged_memory", path=file.path) from None

    def save(self, file: StateFile) -> None:
        file.save({"format": _FORMAT, **asdict(self)})


def _track(story: dict[str, Any]) -> Track:
    times: dict[str, Any] = {
        name: datetime.fromisoformat(story[name]) for name in ("until", "began") if story.get(name)
    }
    return Track(**story | times)


def _from_format_1(saved: dict[str, Any]) -> dict[str, Any]:
    stories = [
        {"id": number, "until": story["hot_until"]} | {name: story[name] for name in ("group", "terms", "related")}
        for number, story in enumerate(saved["stories"], 1)
    ]
    return saved | {"stories": stories}
