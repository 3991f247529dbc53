"""What a watcher keeps between rounds and restarts: the stories that it has seen, and the unsent alerts."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from hotterms.alerts.message import Alert
from hotterms.alerts.schedule import Seen
from hotterms.errors import Error
from hotterms.store.catalog import sync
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
    def load(cls, path: Path) -> "Memory":
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] > _FORMAT:
                raise Error("alerts.later_memory", path=path)
            if saved["format"] == 1:
                saved = _from_format_1(saved)
            seen = {
                view: Seen(each["first"], {int(step): rows for step, rows in each["rows"].items()})
                for view, each in saved.get("seen", {}).items()
            }
            outbox = [Pending(**each) for each in saved["outbox"]]
            return cls([_track(story) for story in saved["stories"]], outbox, saved["next_post"], seen)
        except FileNotFoundError:
            return cls()
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Error("alerts.damaged_memory", path=path) from None

    def save(self, path: Path) -> None:
        draft = path.with_name(path.name + ".draft")
        text = json.dumps({"format": _FORMAT, **asdict(self)}, ensure_ascii=False, default=datetime.isoformat)
        draft.write_text(text, "utf-8")
        sync(draft)
        draft.replace(path)
        sync(path.parent)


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
