"""What editors have decided about the board. A decision is never deleted: it is undone, and stays in the list."""

import hashlib
import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import polars as pl

from hotterms.errors import Error
from hotterms.store import catalog, migrations
from hotterms.store.transaction import begin

Action = Literal["block", "pin", "rename", "approve"]
LONGEST = 200
_DIGEST = "sha256:"
_HIDDEN_TERM = re.compile(_DIGEST + "([0-9]{1,4}):[0-9a-f]{32}")
"""With the term's length."""


class Decision(NamedTuple):
    """A row of the catalog's table `decisions`. Its times are in UTC."""

    id: int
    at: str
    action: Action
    term: str | None
    """Once the rows that held it are forgotten, it is a digest."""
    author: str | None
    """In a block, instead of a term. Once their rows are forgotten, it is a digest."""
    label: str | None
    undone: str | None

    @property
    def hides_term(self) -> bool:
        return bool(_HIDDEN_TERM.fullmatch(self.term or ""))

    def hidden_term_in(self, name: str) -> str | None:
        """The part of a normalised name of which `term` is the digest."""
        if not (hidden := _HIDDEN_TERM.fullmatch(self.term or "")):
            return None
        length = int(hidden[1])
        parts = (name[start : start + length] for start in range(len(name) - length + 1))
        return next((part for part in parts if _term_digest(self, part) == self.term), None)


@dataclass(frozen=True)
class BlockedAuthors:
    store_id: str = ""
    names: tuple[str, ...] = ()

    def among(self, authors: pl.Series) -> pl.Series:
        blocked = list(self.names)
        if digests := {name for name in blocked if name.startswith(_DIGEST)}:
            blocked += [name for name in authors.drop_nulls().unique() if _digest(self.store_id, name) in digests]
        return authors.is_in(blocked).fill_null(False)


def select(db: sqlite3.Connection) -> list[Decision]:
    """The oldest first."""
    if migrations.format_of(db) < 2:
        return []
    return [Decision(*row) for row in db.execute("SELECT * FROM decisions ORDER BY id")]


def blocked_authors(store_id: str, decisions: Iterable[Decision]) -> BlockedAuthors:
    return BlockedAuthors(store_id, tuple(each.author for each in decisions if each.author and not each.undone))


def decide(folder: Path, action: Action, term: str | None, author: str | None, label: str | None) -> Decision:
    """To decide again what already stands changes nothing, so a request can be retried."""
    term, author, label = (each if each is None else _checked(each) for each in (term, author, label))
    names_one = (term is None) != (author is None) and (author is None or action == "block")
    label_fits = (label is not None) == (action == "rename")
    is_valid = action in get_args(Action) and names_one and label_fits
    if not is_valid:
        raise Error("board.bad_decision")
    catalog.check(folder)  # Only an add may create a store.
    with begin(folder) as transaction:
        db = transaction.db
        if author and "author" not in transaction.metadata.headers:
            raise Error("board.no_authors")
        standing = [each for each in select(db) if not each.undone and each.action == action]
        same = [each for each in standing if (each.term, each.author) == (term, author)]
        if same and same[-1].label == label:
            return same[-1]
        db.execute("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, NULL)", (_now(), action, term, author, label))
        decision = select(db)[-1]
        transaction.changed = True
        transaction.commit()
        return decision


def undo(folder: Path, which: int | str | None) -> Decision:
    """The standing decision of this number; else the latest about this term or author; without either, the latest."""
    catalog.check(folder)
    with begin(folder) as transaction:
        db, name = transaction.db, str(which)
        made = select(db)
        store_id = catalog.version(db)[0]
        numbered = [each for each in made if str(each.id) == name]
        about = [each for each in made if which is None or _is_about(each, name, store_id)]
        if not (found := [each for each in numbered or about if not each.undone]):
            raise Error("board.nothing_to_undo")
        decision = found[-1]._replace(undone=_now())
        db.execute("UPDATE decisions SET undone = ? WHERE id = ?", (decision.undone, decision.id))
        transaction.changed = True
        transaction.commit()
        return decision


def hide_authors(db: sqlite3.Connection, authors: set[str]) -> None:
    """A forgotten author stays blocked, under a digest."""
    store_id = catalog.version(db)[0]
    for name in authors & {each.author for each in select(db)}:
        db.execute("UPDATE decisions SET author = ? WHERE author = ?", (_digest(store_id, name), name))


def hide_words(db: sqlite3.Connection, words: set[str]) -> None:
    """A forgotten term stays blocked, under a digest. Any other decision would show its words again, and so ends."""
    for each in select(db):
        if words & {each.term, each.label}:
            term = _term_digest(each, normalised(each.term)) if each.term in words else each.term
            undone = each.undone or (None if each.action == "block" else _now())
            db.execute("UPDATE decisions SET term = ?, label = NULL, undone = ? WHERE id = ?", (term, undone, each.id))


def normalised(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _is_about(decision: Decision, name: str, store_id: str) -> bool:
    forms = (name, _digest(store_id, name), _term_digest(decision, normalised(name)))
    return decision.term in forms or decision.author in forms


def _term_digest(decision: Decision, term: str) -> str:
    return f"{_DIGEST}{len(term)}:{_salted(f'{decision.id} {decision.at}', term)}"


def _digest(store_id: str, author: str) -> str:
    return _DIGEST + _salted(store_id, author)


def _salted(salt: str, text: str) -> str:
    return hashlib.sha256((salt + text).encode(errors="replace")).hexdigest()[:32]


def _checked(text: str) -> str:
    text = text.strip()
    if not 0 < len(text) <= LONGEST or any(unicodedata.category(char) in ("Cc", "Cs") for char in text):
        raise Error("board.bad_text", limit=LONGEST)
    return text


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
