"""Any source becomes a `Table`."""

import os
from typing import Any

from hotterms.errors import Error
from hotterms.model.findings import ALWAYS, Span
from hotterms.model.messages import Message
from hotterms.options import Options
from hotterms.reading import Reader
from hotterms.tables.loading import MemoryTable, read
from hotterms.tables.table import Table


def open_table(source: Any, options: Options, needed: Span = ALWAYS) -> Table:
    """Rows of files and frames that are outside `needed` are counted in the calendar, and not held."""
    paths = source if isinstance(source, list | tuple) else [source]
    folders = [path for path in paths if isinstance(path, str | os.PathLike) and os.path.isdir(path)]  # noqa: PTH112
    if folders:
        from hotterms.store import Store, is_store

        if stores := [folder for folder in folders if is_store(folder)]:
            if len(paths) > 1:
                raise Error("tables.store_among_sources", store=stores[0])
            if options.query is not None:
                raise Error("databases.no_database", source=Message("databases.the_store"))
            return Store(stores[0]).table(options)
    return read(source, options, lambda options: MemoryTable(options, needed), _warm_up)


def _warm_up(reader: Reader) -> None:
    """Text needs Numba, the kernels and a dictionary, which take a quarter of a second to load."""
    if reader.kind == "text":
        from hotterms.pipeline import discovery

        discovery.warm_up(reader.some_words())
