"""What watchers and boards remember between runs: JSON files, which lose what the store has forgotten.

Each has `stories`, a watcher's also an `outbox`, and in `forgets` how many of the store's forgets it has followed.
"""

import json
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from hotterms.model.messages import Message
from hotterms.store import catalog, datafiles
from hotterms.store.mentions import held_by

State = dict[str, Any]


class StateFile:
    def __init__(self, folder: Path, path: Path) -> None:
        """`folder` is the store's. The file may lie elsewhere."""
        self.path, self._folder, self._draft = path, folder, path.with_name(path.name + ".draft")
        self.forgets = 0

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Whoever saves must have taken the store's rows inside this block, or a forget could slip between."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with catalog.locked(self.path.with_suffix(".lock"), Message("store.state_in_use")):
            self._draft.unlink(missing_ok=True)
            with catalog.reading(self._folder) as db:
                self.forgets = catalog.load_metadata(db).forgets
            yield

    def load(self) -> State | None:
        """A damaged file raises one of `DAMAGE`."""
        try:
            state: State = json.loads(self.path.read_bytes())
        except FileNotFoundError:
            return None
        if state.get("forgets", 0) != self.forgets:
            _remove_forgotten(self._folder, state)
            self.save(state)
        return state

    def save(self, state: State) -> None:
        text = json.dumps(state | {"forgets": self.forgets}, ensure_ascii=False, default=datetime.isoformat)
        self._draft.write_text(text, "utf-8")
        catalog.sync(self._draft)
        self._draft.replace(self.path)
        catalog.sync(self.path.parent)


DAMAGE = (ValueError, LookupError, TypeError, AttributeError)


def follow_forget(folder: Path) -> None:
    """Clean every state in the store. One that is beyond reading may hold anything, so it goes."""
    home = folder / catalog.HOME
    found = {path.with_suffix(".json") for ending in ("json", "lock") for path in home.glob(f"*/*.{ending}")}
    for file in (StateFile(folder, path) for path in sorted(found)):
        with file.locked():
            try:
                file.load()
            except DAMAGE:
                file.path.unlink()


def _remove_forgotten(folder: Path, state: State) -> None:
    """A name stays if some row still has it. Unsent alerts lose all their quotes, which are nobody's to check."""
    stories, alerts = state["stories"], [pending["alert"] for pending in state.get("outbox", ())]
    names = {name for each in stories for name in (*each["terms"], *each["related"], each["group"])}
    names |= {name for each in alerts for name in (each["term"], *each["related"], each["group"])}
    gone = _absent(folder, {name for name in names if name})
    for story in stories:
        story["terms"] = [term for term in story["terms"] if term not in gone]
    for each in (*stories, *alerts):
        each["related"] = [term for term in each["related"] if term not in gone]
    for alert in alerts:
        quotes: State = {name: [] for name in alert if name.startswith("example")}
        quotes["headline"] = None
        if any(alert.get(name) for name in quotes):
            alert |= quotes | {"id": uuid.uuid4().hex}  # One id never goes with two bodies.
    state["stories"] = [
        each for each in stories if each["terms"] and gone.isdisjoint([each["group"], each.get("name")])
    ]
    if alerts:
        state["outbox"] = [
            each for each in state["outbox"] if gone.isdisjoint([each["alert"]["term"], each["alert"]["group"]])
        ]


def _absent(folder: Path, names: set[str]) -> set[str]:
    """Those that no row holds."""
    with closing(catalog.lease(folder)):
        with catalog.reading(folder) as db:
            files = datafiles.select(db, "1 ORDER BY day DESC")
        for file in files:
            if not names:
                break
            names = names - held_by(datafiles.read(folder, [file]), names)
    return names
