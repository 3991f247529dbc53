"""Which column plays which role: as named, else by its header, else by its content."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import product
from typing import NamedTuple

import polars as pl

from hotterms.errors import Error
from hotterms.model.findings import Kind
from hotterms.model.messages import Message
from hotterms.options import Options
from hotterms.reading import headers
from hotterms.reading.counts import find_count
from hotterms.reading.forms import is_unix
from hotterms.reading.raw import RawTable, Roles
from hotterms.reading.samples import Sample
from hotterms.reading.times import Times
from hotterms.support import han

_NO_WORDS = r"(?:https?:)?//\S+|www\.\S+|\S+@\S+\.\w+|\[?\{.*|(?i:true|false)|[-+\d.,:/%万 ]+"
_CODE = r"(?=\S*\d)[!-~]+"
_UNSPACED = rf"\u3040-\u30ff{han.CHARACTERS}"
_SENTENCE = rf"(?s)(?:[^{_UNSPACED}]*[{_UNSPACED}]){{5}}.*|\S+\s+\S+\s+\S.*"
_NAME = r"(?:(?:[A-ZÀ-Þ][\w.'’-]*,?|van|von|de[lnr]?|d[aio]|la|bin) ){1,3}[A-ZÀ-Þ][\w.'’-]*"
_LIST = r"""\[(?:["'].*["'])?\]"""
_LIKE_A_TIME = r"(?s)\D{0,12}\d+[-/.:年月]\d.*|\d{5,}"
_ZONE_STEP, _FARTHEST_ZONE = 15 * 60, 14 * 3600
_LABELS = 3
"""A column with no more distinct values than this holds labels, however long they are."""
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


def _preferring(rivals: list[str], is_better: Callable[[str], bool]) -> list[str]:
    return list(filter(is_better, rivals)) or rivals


class _Chooser:
    def __init__(self, table: RawTable, options: Options, remembered: Remembered) -> None:
        self._table, self._name, self._sample, self._options = table, table.name, Sample(table.sample), options
        self._keys = {header: headers.key(header) for header in table.sample.columns}
        self._named = {
            role: list(dict.fromkeys(self._find(name, role) for name in names))
            for role, names in named_columns(options).items()
        }
        self._remembered = remembered
        self._recall(remembered)
        self._layout = table.layout.roles if table.layout else {}
        self._recall({role: [header] for role, header in self._layout.items()})
        taken = {name for role, names in self._named.items() if role not in ("by", "id") for name in names}
        self._free = [header for header in self._keys if header not in taken]

    def roles(self) -> Roles:
        named = self._named
        time = named["time"] or self._time()
        if len(time) == 1 and self._sample.sort(time[0]) == "clock":
            time = self._dates_for(time[0]) + time
        count = named["count"] or next(self._tiers(headers.COUNT), [])
        author = named["author"] or next(self._tiers(headers.AUTHOR, self._sample.cells), [])
        author = author or next(self._tiers(headers.AUTHOR), [])
        self._free = [header for header in self._free if header not in (*time, *count, *author)]
        kind: Kind = "term" if named["term"] else "text"
        words = named[kind]
        if not words:
            kind, words = self._words()
        self._refuse_guess("time", time, headers.TIME)
        self._refuse_guess(kind, words, (*headers.BODY, *headers.TITLE, *headers.TERM))
        author = [] if self._options.author is False else author
        for header in (*time, *words):
            if self._table.sample.schema[header].is_nested() or (kind == "term" and self._sample.mostly(header, _LIST)):
                raise Error("columns.holds_lists", header=header, source=self._name)
        roles = Roles(kind, time, words, *(names[0] if names else None for names in (count, author, named["by"])))
        if count:
            return roles
        free = [header for header in self._free if header not in (*roles.headers(), *named["id"])]
        return replace(roles, count=find_count(self._table, self._sample, roles, free))

    def identity(self, roles: Roles) -> Identity:
        self._free = [header for header in self._keys if header == roles.by or header not in roles.headers()]
        known = [headers.find_header(str(name), self._free) for name in self._remembered.get("id", ())]
        found = [header for tier in self._tiers(headers.ID, self._is_id) for header in tier]
        known.insert(0, self._layout.get("id"))
        ids = self._named["id"] or list(filter(None, known)) or sorted(found, key=self._is_numbered)
        origins = headers.matching(headers.ORIGIN, self._free)
        return Identity(next(iter(ids), None), next(iter(origins), None), bool(ids) and self._is_numbered(ids[0]))

    def _is_id(self, header: str) -> bool:
        cells = self._sample.cells(header)
        return bool(cells) and len(set(cells)) >= _DISTINCT_IDS * len(cells)

    def _is_numbered(self, header: str) -> bool:
        """Row numbers begin at 0, at 1, or at 2 below a spreadsheet's header."""
        return any(re.fullmatch("0*[012]", cell) for cell in self._sample.cells(header))

    def _recall(self, known: Remembered) -> None:
        """A column that a store has used before, or that an export's layout gives a role, counts as named."""
        named = self._named
        taken = {name for role, names in named.items() if role not in ("by", "id") for name in names}
        for role in ("time", "text", "term", "count", "author"):
            if named["text"] + named["term"] if role in ("text", "term") else named[role]:
                continue
            for earlier in known.get(role, ()):
                names = [earlier] if isinstance(earlier, str) else earlier
                found = [headers.find_header(name, self._keys) for name in names]
                if usable := [header for header in found if header and header not in taken]:
                    named[role] = usable
                    taken.update(usable)
                    break

    def _refuse_guess(self, role: str, chosen: list[str], patterns: Sequence[str]) -> None:
        """Where a store's own column is missing, only a header can name another, since a few cells prove little."""
        guessed = not (self._named[role] or self._is(chosen[0], "|".join(patterns)))
        if guessed and (earlier := self._remembered.get(role)):
            names = [earlier[0]] if isinstance(earlier[0], str) else earlier[0]
            raise Error("columns.not_as_before", source=self._name, names=names, headers=list(self._keys), role=role)

    def _find(self, name: str, role: str) -> str:
        if header := headers.find_header(name, self._keys):
            return header
        raise Error("columns.missing", source=self._name, name=name, headers=list(self._keys), role=role)

    def _time(self) -> list[str]:
        if "time" in self._free and self._table.sample.schema["time"].is_temporal():
            return ["time"]
        own = [header for header in self._free if not self._is(header, headers.OTHER_TIME)]
        own = self._without_lesser_times(own)
        usual = [[header for header in tier if header in own] for tier in self._tiers(headers.TIME)]
        for tier in usual:
            if dated := [header for header in tier if self._sample.sort(header) not in (None, "clock")]:
                return self._local(self._one_time(dated), own)
            # Where the time of publication can't be read, another time is no substitute.
            if any(self._is(header, headers.TIME[1]) and self._sample.cells(header) for header in tier):
                return tier[:1]
        if dated := [header for header in own if self._sample.sort(header) in ("moment", "date")]:
            return self._one_time(dated)
        unknown = [header for header in own if not self._is(header, headers.NO_TEXT)]
        unknown = [header for header in unknown if not headers.is_usual(header)]
        fallbacks = (
            next(self._tiers(headers.TIME[:3]), [])[:1],
            [header for header in unknown if self._sample.sort(header) == "number"],
            [header for header in self._free if self._sample.sort(header) in ("moment", "date")],
            [header for header in self._free if self._sample.sort(header) == "clock"][:1],
        )
        for candidates in filter(None, fallbacks):
            return self._one_time(candidates)
        if not any(self._sample.mostly(header, _LIKE_A_TIME) for header in self._free) and not any(usual):
            raise Error("columns.no_times", source=self._name, headers=list(self._keys))
        raise self._undecided("time", [])

    def _without_lesser_times(self, own: list[str]) -> list[str]:
        """A reply's time, or a mostly blank column, is no rival to another time."""
        times = [header for header in own if self._is_time(header)]
        best = _preferring(times, lambda header: not self._is(header, headers.REPLY))
        best = _preferring(best, lambda header: self._sample.is_filled(header, best))
        return [header for header in own if header in best or header not in times]

    def _is_time(self, header: str) -> bool:
        """Ids look like Unix times too."""
        sort = self._sample.sort(header)
        return sort in ("moment", "date") or (sort == "number" and self._is(header, "|".join(headers.TIME)))

    def _local(self, time: list[str], own: list[str]) -> list[str]:
        """Beside a Unix time, the same moment on the wall clock shows where days begin, unless the user says so."""
        if not self._is_unix(time[0]) or self._options.tz:
            return time
        for header, order in product(own, ("mdy", "dmy")):
            if self._is_time(header) and not (self._sample.is_date(header) or self._is_unix(header)):
                seconds = (self._parse(header, order) - self._parse(time[0], order)).dt.total_seconds()
                zones = (seconds / _ZONE_STEP).round()
                is_same = ((seconds - zones * _ZONE_STEP).abs() < 60) & (seconds.abs() <= _FARTHEST_ZONE)
                if is_same.mean() == 1 and zones.drop_nulls().n_unique() <= 2:  # With summer time.
                    return [header]
        return time

    def _is_unix(self, header: str) -> bool:
        return self._sample.sort(header) == "number" and is_unix(self._sample.cells(header)[0])

    def _parse(self, header: str, order: str = "mdy") -> pl.Series:
        options = replace(self._options, allow_skipped=True, date_order=self._options.date_order or order)
        return Times(options, self._name, lambda: None).parse(self._table.sample[header])["time"]

    def _one_time(self, candidates: list[str]) -> list[str]:
        """The finest of columns that tell the same times; a date takes the time of day beside it."""
        best, *rest = sorted(
            candidates, key=lambda header: (self._sample.is_date(header), self._sample.sort(header) or "")
        )
        for other in rest:
            # A date or a Unix time may lie hours from the wall clock that it agrees with.
            alike = self._sample.sort(other) == self._sample.sort(best) and self._sample.is_date(
                other
            ) == self._sample.is_date(best)
            gaps = (self._parse(best) - self._parse(other)).abs()
            if (gaps < (timedelta(minutes=1) if alike else timedelta(days=1))).mean() != 1:
                raise self._undecided("time", candidates)
        if self._sample.is_date(best):
            named = (header for tier in self._tiers((*headers.TIME, r"column\d+")) for header in tier)
            clocks = {header for header in named if self._sample.sort(header) == "clock"}
            clocks = {header for header in clocks if not self._is(header, headers.OTHER_TIME)}
            if len(clocks) == 1:
                return [best, *clocks]
        return [best]

    def _dates_for(self, clock: str) -> list[str]:
        dates = [header for header in self._free if header != clock and self._sample.is_date(header)]
        dates = [header for header in dates if not self._is(header, headers.OTHER_TIME)]
        return dates if len(dates) == 1 else []

    def _words(self) -> tuple[Kind, list[str]]:
        text, term = self._text_by_header(), next(self._tiers(headers.TERM), [])
        if term == ["term"] and "text" in text:
            raise self._undecided("text", text + term)
        # Beside documents, a tag or keyword only labels them.
        if text and term != ["term"] and (not term or self._sample.cells(text[-1])):
            return "text", text
        if len(term) > 1:
            raise self._undecided("term", term)
        if any(self._tiers(headers.TERM[:2])):
            return "term", term

        others = [
            header
            for header in self._free
            if header not in (*term, *self._named["by"], *self._named["id"]) and not self._is(header, headers.NO_TEXT)
            if self._sample.cells(header) and self._has_words(header) and not self._sample.sort(header)
        ]
        others = _preferring(others, lambda header: not self._holds_names(header))
        prose = [
            header for header in others if not self._holds_names(header) and self._sample.mostly(header, _SENTENCE)
        ]
        if term and not prose:
            return "term", term
        candidates = term + (
            [header for header in prose if len(set(self._sample.cells(header))) > _LABELS]
            or prose
            or [header for header in others if not self._sample.mostly(header, _CODE)]
            or others
            or next(self._tiers(headers.BODY[:2]), [])
        )
        candidates = self._without_lesser_texts(candidates)
        if len(candidates) != 1:
            raise self._undecided("text", candidates)
        return "text", candidates

    def _text_by_header(self) -> list[str]:
        """A title, a body, or both."""
        if ticket := self._ticket():
            return ticket
        bodies = list(self._tiers(headers.BODY, self._has_words))
        every = [header for tier in bodies for header in tier]
        # Comments that few rows have are about the rows.
        rare = [each for each in every if self._is(each, headers.COMMENT) and not self._sample.is_filled(each, every)]
        bodies = [tier for tier in bodies if not set(tier) <= set(rare)] or bodies
        body = next((tier for tier in bodies if any(map(self._sample.cells, tier))), bodies[0] if bodies else [])
        if len(body) > 1:
            filled = {tuple(cells): header for header in reversed(body) if (cells := self._sample.cells(header))}
            body = self._without_lesser_texts([header for header in body if header in filled.values()] or body)

        def goes_with_body(title: str) -> bool:
            # The title of what was commented on is repeated beside each comment, and is not theirs.
            cells = self._sample.cells(title)
            if self._is(body[0], headers.COMMENT) and 2 * len(set(cells)) <= len(cells):
                return False
            return title.rpartition(".")[0] == body[0].rpartition(".")[0] and self._has_words(title)

        title = next(self._tiers(headers.TITLE, goes_with_body if body else self._has_words), [])
        title = self._without_lesser_texts(title)
        if len(body) > 1 or len(title) > 1:
            raise self._undecided("text", title + body)
        return title + body

    def _ticket(self) -> list[str]:
        """A ticket's summary and description. Its comments were written later, and by others."""
        summary = next(self._tiers([headers.SUMMARY], self._sample.cells), [])[:1]
        description = next(self._tiers([headers.DESCRIPTION], self._has_words), [])[:1]
        has_other_body = any(self._tiers(headers.BODY[:3], self._sample.cells))
        is_ticket = any(self._is(header, headers.TICKET) for header in self._keys) or (
            description and not has_other_body
        )
        return summary + description if summary and is_ticket and "text" not in self._free else []

    def _without_lesser_texts(self, rivals: list[str]) -> list[str]:
        """A reply, a column of names or a mostly blank one is no rival to another."""
        rivals = _preferring(rivals, lambda header: not self._is(header, headers.REPLY))
        rivals = _preferring(rivals, lambda header: not self._holds_names(header))
        return _preferring(rivals, lambda header: self._sample.is_filled(header, rivals))

    def _holds_names(self, header: str) -> bool:
        return self._is(header, headers.PERSON) or self._sample.mostly(header, _NAME)

    def _has_words(self, header: str) -> bool:
        return header == "text" or not self._sample.mostly(header, _NO_WORDS)

    def _is(self, header: str, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, self._keys[header]))

    def _tiers(self, patterns: Sequence[str], fits: Callable[[str], object] = bool) -> Iterator[list[str]]:
        """For each pattern that some free columns' headers match, those columns."""
        left = self._free
        for pattern in patterns:
            if tier := [header for header in left if self._is(header, pattern)]:
                left = [header for header in left if header not in tier]
                if tier := list(filter(fits, tier)):
                    yield tier

    def _undecided(self, role: str, candidates: list[str]) -> Error:
        return Error(
            "columns.undecided" if candidates else "columns.not_found",
            source=self._name,
            role=Message(f"columns.{role}"),
            candidates=candidates,
            headers=list(self._keys),
            remedy=Message("columns.name_text") if role == "text" else Message("columns.name_it", role=role),
        )
