"""Brings a board up to the newest row: ranks the windows that are due, and keeps its stories for the next time."""

import functools
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from hotterms.board.editing import Edits
from hotterms.board.feed import Feed
from hotterms.board.settings import OPTIONS, BoardSettings
from hotterms.board.standings import Standings
from hotterms.board.stories import Stories, Story
from hotterms.errors import NoData
from hotterms.model.findings import Row, Span
from hotterms.options import Options
from hotterms.pipeline.engines import LocalEngine, lister_for
from hotterms.pipeline.listing import Lister, count_row
from hotterms.reading.words import Words
from hotterms.store import Store, StoreError, catalog, is_store
from hotterms.store.states import DAMAGE, State, StateFile
from hotterms.support.cache import Cache
from hotterms.tables.lengths import DAY, Length
from hotterms.tables.plans import Plan
from hotterms.tables.table import Table
from hotterms.tables.windows import plan_live, rolling_end

PLACES = 10
_FORMAT = 1
_STEPS_A_WINDOW, _MOST_STEPS = 4, 8
"""A board that nobody has asked for a while goes over its last two windows."""
_ROWS = {"text": 30, "term": 200}
"""How many rows of a window are followed. A log's are cheap, and a block may cover many of them."""
_LONGEST_HALF_LIFE = timedelta(hours=12)
"""By default. A long window holds a story long enough by itself."""
_TIMES = ("peak", "until", "began", "warm_since", "listed_since", "left")


class Board:
    def __init__(self, options: Options, settings: BoardSettings, cache: Cache, places: int | None = None) -> None:
        given = {name: getattr(options, name) for name in OPTIONS}
        window = Length.of(options.window) if options.window else None
        if window and window.of_calendar:
            given["window"] = str(window := Length.lasting(window.at_most))
        self.options, self._settings, self._cache = Options(**given), settings, cache
        self._half_life = Length.of(settings.half_life, "half_life").at_most if settings.half_life else None
        if settings.stale_after:
            Length.of(settings.stale_after, "stale_after")
        self._places = max(PLACES, places or 0)
        shape = (
            window and window.at_most,
            self._half_life,
            self._places,
            settings.review,
            options.tz,
            options.conditions("where"),
        )
        self.name = _digest(shape)
        """Boards of one name share their stories."""

    def of_store(self, store: Store) -> Standings:
        if not is_store(store.folder):
            return Standings()
        file = StateFile(store.folder, store.folder / catalog.HOME / "board" / f"{self.name}.json")
        try:
            with file.locked():
                return self._from_file(store, file)
        except OSError as error:
            raise StoreError("store.unwritable", folder=store.folder, cause=str(error)) from None

    def _from_file(self, store: Store, file: StateFile) -> Standings:
        try:
            state = file.load() or {}
            if state.get("format", _FORMAT) > _FORMAT:
                raise StoreError("board.later_state", path=file.path)
            _stories(state)
        except DAMAGE:  # The rows can tell all of it again.
            state = {}
        # In this order: what changes in between is then ranked again by the next refresh.
        version, decisions = store.version(), store.decisions()
        try:
            table = store.table(self.options, self._cache, edited=True)
        except NoData:
            return Standings()
        authors = [each.id for each in decisions if each.author and not each.undone]
        found = self.refresh(table, state, Edits(decisions), version, left_out=(authors, file.forgets))
        file.save(state)
        return found

    def refresh(self, table: Table, state: State, edits: Edits, version: object, left_out: object = None) -> Standings:
        """Changes `state`. `version` changes with the rows, and `left_out` when rows that have counted no longer do."""
        options = replace(self.options, top=max(_ROWS[table.reading.kind], 2 * self._places))
        review = self._settings.review
        lister, plan = lister_for(LocalEngine(table, self._cache), options), None
        with suppress(NoData):  # Without a history there are no stories yet, but there may be pins.
            plan = plan_live(table, options)
        end = plan.window.end if plan else rolling_end(table, options)
        window = plan.step if plan else Length.of(options.window or DAY)
        clock = datetime.fromisoformat(state["as_of"]) if state else None
        half_life = self._half_life or min(2 * window.at_most, _LONGEST_HALF_LIFE)
        stories = Stories(_stories(state), clock, window.at_most, half_life)

        choices = (
            Words.of(options),
            window.at_most,
            options.history,
            options.author,
            options.min_confidence,
            options.copies,
        )
        marks = {"choices": _digest(choices), "left_out": _digest(left_out), "rows": _digest((version, end))}
        changed = {name for name, mark in marks.items() if state.get(name, mark) != mark}
        rows_end_earlier = clock and end < clock
        if "choices" in changed or rows_end_earlier:
            stories.start_over()
        elif "left_out" in changed:
            stories.recount(functools.partial(_count_terms, lister))
        goes_back = bool(state) and (stories.clock is None or "left_out" in changed)
        newest, by_days = Span(window.before(end), end), bool(plan and not plan.live)
        for due in _due(newest, None if goes_back else clock, by_days) if changed or not state else ():
            self._cache.begin_run()
            rows = _rows(lister, replace(plan, window=due)) if plan else []
            stories.observe(table.reading.kind, rows, due, functools.partial(count_row, lister))
            if due.end < end and not goes_back:  # As if it had been asked for then.
                stories.place(edits, self._places, review=review)
        stories.place(edits, self._places, review=review)

        saved = json.loads(json.dumps(list(map(vars, stories.all)), default=datetime.isoformat))
        state |= {"format": _FORMAT, "as_of": end.isoformat(), **marks, "stories": saved}
        feed = Feed.of(table.calendar, options, self._settings)
        return replace(Standings.of(stories, edits, window, feed, review=review), reading=table.reading)


def current(folder: str | os.PathLike[str], options: Options, settings: BoardSettings, top: int | None) -> Standings:
    """For a command or a call, to which a store without rows is an error."""
    store, board = Store(folder), Board(options, settings, Cache(), top)
    catalog.check(store.folder)
    found = board.of_store(store)
    if found.as_of is None:
        store.table(board.options)  # It says why there are no rows.
    return found


def term_of(store: Store, subject: str) -> str:
    """The term that an editor means by a story's id or label. Anything else is a term itself."""
    for path in sorted(store.folder.glob(f"{catalog.HOME}/board/*.json")):
        with suppress(OSError, *DAMAGE):
            for story in json.loads(path.read_bytes())["stories"]:
                if subject in (story["key"], story["shown"]):
                    return str(story["name"])
    renamed = [each for each in store.decisions() if each.label == subject and not each.undone]
    return str(renamed[-1].term) if renamed else subject


def _due(newest: Span, clock: datetime | None, by_days: bool) -> Iterator[Span]:
    """The newest window, after those that have passed unseen. Bare dates move by whole days."""
    step = (newest.end - newest.start) / _STEPS_A_WINDOW
    if by_days:
        step = max(step // DAY, 1) * DAY
    for back in range(_MOST_STEPS, 0, -1):
        if clock is None or newest.end - back * step >= clock + step / 2:
            yield Span(newest.start - back * step, newest.end - back * step)
    yield newest


def _rows(lister: Lister, plan: Plan) -> list[Row]:
    if not plan.within_data:
        return []
    lister.prepare([plan])
    listing = lister.lists(plan).get(None)
    return listing.rows if listing else []


def _count_terms(lister: Lister, terms: list[str], span: Span) -> list[int]:
    series = lister.count(terms, [span]).get(None)
    return series.counts[0].tolist() if series else [0]


def _stories(state: State) -> list[Story]:
    return [
        Story(**story | {name: datetime.fromisoformat(story[name]) for name in _TIMES if story[name]})
        for story in state.get("stories", ())
    ]


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
