"""Which column plays which role: as named, else by its header, else by its content."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from hotterms.errors import Error
from hotterms.model.findings import Kind
from hotterms.options import Options
from hotterms.reading import headers
from hotterms.reading.candidates import Columns
from hotterms.reading.counts import find_count
from hotterms.reading.raw import RawTable, Roles
from hotterms.reading.text_columns import find_words
from hotterms.reading.time_column import find_time

_LIST = r"""\[(?:["'].*["'])?\]"""
_DISTINCT_IDS = 0.8
"""The share of an id column's cells that differ. Crawlers repeat some rows; a parent's id repeats far more."""

Remembered = Mapping[str, Sequence[str | list[str]]]
"""For each role, the headers that a store's earlier sources had, best first."""


class Identity(NamedTuple):
    """The columns that help to tell whether rows of different files are the same."""

    id: str | None
    origin: str | None
    numbered: bool
    """Whether the ids count from the start, as the numbers of a file's rows do."""


def choose_roles(table: RawTable, options: Options, remembered: Remembered | None = None) -> Roles:
    return _Chooser(table, options, remembered or {}).roles()


def choose_identity(table: RawTable, options: Options, roles: Roles, remembered: Remembered | None = None) -> Identity:
    return _Chooser(table, options, remembered or {}).identity(roles)


def named_columns(options: Options) -> dict[str, list[str]]:
    named = {}
    for role in ("time", "text", "term", "count", "author", "id", "by"):
        given = getattr(options, role)
        names = [] if given is None or given is False else given if isinstance(given, list | tuple) else [given]
        named[role] = [str(name) for name in names]
    return named


class _Chooser(Columns):
    def __init__(self, table: RawTable, options: Options, remembered: Remembered) -> None:
        super().__init__(table, options)
        self._named = {
            role: list(dict.fromkeys(self._find(name, role) for name in names))
            for role, names in named_columns(options).items()
        }
        self._remembered = remembered
        self._recall(remembered)
        self._layout = table.layout.roles if table.layout else {}
        self._recall({role: [header] for role, header in self._layout.items()})
        taken = self._taken()
        self.free = [header for header in self.keys if header not in taken]

    def _taken(self) -> set[str]:
        """A column may be the group or the id besides its other role."""
        return {name for role, names in self._named.items() if role not in ("by", "id") for name in names}

    def roles(self) -> Roles:
        named = self._named
        time = find_time(self, named["time"])
        count = named["count"] or next(self.tiers(headers.COUNT), [])
        author = named["author"] or next(self.tiers(headers.AUTHOR, self.cells), [])
        author = author or next(self.tiers(headers.AUTHOR), [])
        self.free = [header for header in self.free if header not in (*time, *count, *author)]
        kind: Kind = "term" if named["term"] else "text"
        words = named[kind]
        if not words:
            kind, words = find_words(self, named["by"] + named["id"])
        self._refuse_guess("time", time, headers.TIME)
        self._refuse_guess(kind, words, (*headers.BODY, *headers.TITLE, *headers.TERM))
        author = [] if self.options.author is False else author
        for header in (*time, *words):
            is_written_list = kind == "term" and self.mostly(header, _LIST)
            if is_written_list or self.table.sample.schema[header].is_nested():
                raise Error("columns.holds_lists", header=header, source=self.table.name)
        roles = Roles(kind, time, words, *(names[0] if names else None for names in (count, author, named["by"])))
        if count:
            return roles
        free = [header for header in self.free if header not in (*roles.headers(), *named["id"])]
        return replace(roles, count=find_count(self.table, self, roles, free))

    def identity(self, roles: Roles) -> Identity:
        self.free = [header for header in self.keys if header == roles.by or header not in roles.headers()]
        known = [headers.find_header(str(name), self.free) for name in self._remembered.get("id", ())]
        found = [header for tier in self.tiers(headers.ID, self._is_id) for header in tier]
        known.insert(0, self._layout.get("id"))
        ids = self._named["id"] or list(filter(None, known)) or sorted(found, key=self._is_numbered)
        origins = headers.matching(headers.ORIGIN, self.free)
        return Identity(next(iter(ids), None), next(iter(origins), None), bool(ids) and self._is_numbered(ids[0]))

    def _is_id(self, header: str) -> bool:
        cells = self.cells(header)
        return bool(cells) and len(set(cells)) >= _DISTINCT_IDS * len(cells)

    def _is_numbered(self, header: str) -> bool:
        """Row numbers begin at 0, at 1, or at 2 below a spreadsheet's header."""
        return any(re.fullmatch("0*[012]", cell) for cell in self.cells(header))

    def _recall(self, known: Remembered) -> None:
        """A column that a store has used before, or that an export's layout gives a role, counts as named."""
        named, taken = self._named, self._taken()
        for role in ("time", "text", "term", "count", "author"):
            if named["text"] + named["term"] if role in ("text", "term") else named[role]:
                continue
            for earlier in known.get(role, ()):
                names = [earlier] if isinstance(earlier, str) else earlier
                found = [headers.find_header(name, self.keys) for name in names]
                if usable := [header for header in found if header and header not in taken]:
                    named[role] = usable
                    taken.update(usable)
                    break

    def _refuse_guess(self, role: str, chosen: list[str], patterns: Sequence[str]) -> None:
        """Where a store's own column is missing, only a header can name another, since a few cells prove little."""
        guessed = not (self._named[role] or self.matches(chosen[0], "|".join(patterns)))
        if guessed and (earlier := self._remembered.get(role)):
            names = [earlier[0]] if isinstance(earlier[0], str) else earlier[0]
            raise Error(
                "columns.not_as_before", source=self.table.name, names=names, headers=list(self.keys), role=role
            )

    def _find(self, name: str, role: str) -> str:
        if header := headers.find_header(name, self.keys):
            return header
        raise Error("columns.missing", source=self.table.name, name=name, headers=list(self.keys), role=role)
