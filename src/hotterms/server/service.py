"""Answers calls on one source, and keeps the answers until the source changes."""

import json
import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from hotterms import reading
from hotterms.board.settings import BoardSettings
from hotterms.errors import Error, NoData
from hotterms.options import READ, Options, Section, specs
from hotterms.output import report
from hotterms.output.views import Views
from hotterms.pipeline.engines import LocalEngine
from hotterms.pipeline.sources import open_table
from hotterms.server.memo import Memo
from hotterms.server.operations import OPERATIONS, Call
from hotterms.server.wording import dashboard_phrases
from hotterms.store import Added, Overtaken, Store, is_store
from hotterms.support.cache import Cache
from hotterms.support.folders import is_empty
from hotterms.tables.table import Table
from hotterms.tables.windows import is_now

_ALTERNATIVES = (({"split"}, {"at", "window", "history"}), ({"text"}, {"term"}))
_WORD_LISTS = list(specs(["words"]))
_ANSWERS_KEPT = 64
_TABLES_KEPT = 2
_AT_ONCE = 4
T = TypeVar("T")


class Service:
    def __init__(self, sources: list[str], defaults: dict[str, Any], board: BoardSettings | None = None) -> None:
        if "-" in sources:
            raise Error("server.standard_input")
        self.defaults = {name: value for name, value in defaults.items() if value is not None}
        serves_store = len(sources) == 1 and (is_store(sources[0]) or is_empty(Path(sources[0])))
        self.store = Store(sources[0]) if serves_store else None
        self.board_settings = board or BoardSettings()
        self._sources = sources
        self._word_files = [
            entry for name in _WORD_LISTS for entry in self.defaults.get(name, ()) if isinstance(entry, Path)
        ]
        self._has_future_rows = False
        self._minute = 0.0
        self.cache = Cache()
        self._tables = Memo[Table](_TABLES_KEPT, self._rows_version)
        self._answers = Memo[bytes](_ANSWERS_KEPT, self.version)
        self._workers = threading.Semaphore(_AT_ONCE)

    def warm_up(self) -> None:
        """Compute the default list, which also finds a mistake in the defaults before any request does."""
        with suppress(NoData):
            self.answer(Call("rank", {}))

    def answer(self, call: Call, lang: str | None = None) -> bytes:
        """As JSON; or, given a language, as the dashboard's body."""

        def compute() -> bytes:
            result = self.run(call)
            if lang:
                return report.to_fragment(result, dashboard_phrases(lang)).encode()
            return json.dumps(result.to_dict(), ensure_ascii=False).encode()

        if any(is_now(getattr(self.options(call), name)) for name in ("at", "split", "start", "end")):
            return compute()
        return self._answers.get((repr(call), lang), compute)

    def add(self, rows: list[dict[str, Any]], given: dict[str, Any], key: str | None) -> Added:
        assert self.store is not None
        return self.store.add(rows, key=key, **_overlay(self._defaults_for(READ), given))

    def options(self, call: Call) -> Options:
        # A store's rows are read already: there, the defaults for reading are for posts alone.
        sections = [each for each in OPERATIONS[call.operation].sections if not (self.store and each in READ)]
        return Options(**_overlay(self._defaults_for(sections, "author"), call.given))

    def run(self, call: Call) -> Views:
        def run() -> Views:
            self.cache.begin_run()
            options = self.options(call)
            table = self.table(options)
            return OPERATIONS[call.operation].run(LocalEngine(table, self.cache), options, *call.arguments)

        return self.work(run)

    def work(self, job: Callable[[], T]) -> T:
        """A few jobs at a time. One that a forget overtook runs again."""
        with self._workers:
            with suppress(Overtaken):
                return job()
            return job()

    def version(self) -> Hashable:
        """It changes whenever an answer may."""
        return self._rows_version(), _stamps(self._word_files)

    def _defaults_for(self, sections: Collection[Section], *also: str) -> dict[str, Any]:
        return {name: self.defaults[name] for name in (*specs(sections), *also) if name in self.defaults}

    def table(self, options: Options) -> Table:
        table = self._table(options)
        self._has_future_rows = table.calendar.future > 0
        return table

    def _table(self, options: Options) -> Table:
        if self.store:
            try:
                return self.store.table(options, self.cache)
            except NoData:  # The store's own message names its folder and a command.
                raise NoData("server.no_rows_yet") from None
        shape = repr([getattr(options, name) for name in specs([*READ, "zone", "groups", "sides"])])
        return self._tables.get(shape, lambda: open_table(self._sources, options))

    def _rows_version(self) -> Hashable:
        """Rows dated in the future come to count as time passes, so with them the minute matters too.

        A database server does not tell when its rows change, and so is asked anew each minute.
        """
        is_remote = any(map(reading.is_url, self._sources))
        files = [] if self.store or is_remote else reading.split_source(self._sources)
        logs = [Path(f"{file}-wal") for file in files]  # Where SQLite writes first.
        rows = self.store.version() if self.store else _stamps(files + logs)
        if self._has_future_rows or is_remote:
            self._minute = time.time() // 60
        return rows, self._minute


def _overlay(defaults: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """A request's option replaces the default and those it excludes. Its word lists and conditions are added."""
    options = defaults | given
    for one, other in _ALTERNATIVES:
        for mine, excluded in ((one, other), (other, one)):
            if mine & given.keys():
                options = {name: options[name] for name in options if name not in excluded - given.keys()}
    # Always a list, whose strings are entries: a lone string could name a file.
    added = [name for name in (*_WORD_LISTS, "where") if name in given]
    return options | {name: [*defaults.get(name, ()), *given[name]] for name in added}


def _stamps(files: Iterable[Path]) -> Hashable:
    def stamp(file: Path) -> Hashable:
        with suppress(OSError):  # Reading it will say what is wrong.
            status = file.stat()
            return file, status.st_ino, status.st_size, status.st_mtime_ns
        return file

    return tuple(map(stamp, files))
