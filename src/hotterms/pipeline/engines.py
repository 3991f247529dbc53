"""An engine holds the rows and counts in them: this machine, or Spark. The steps above it are the same on both."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from hotterms.model.findings import Reading
from hotterms.options import Options
from hotterms.pipeline.listing import Lister
from hotterms.pipeline.logs import LogLister
from hotterms.reading.words import Words
from hotterms.support.cache import Cache
from hotterms.tables.logs import LocalLog, Log
from hotterms.tables.table import Calendar, Table

if TYPE_CHECKING:
    from hotterms.text.corpus import Corpus


class Engine(Protocol):
    @property
    def reading(self) -> Reading: ...

    @property
    def calendar(self) -> Calendar: ...

    @property
    def table(self) -> Table | None:
        """The rows, if a few of them can be fetched at little cost."""

    @property
    def cache(self) -> Cache | None:
        """Where work is kept from one call to the next."""

    def log(self, words: Words) -> Log:
        """The rows of a term log."""

    def corpus(self, *, copies: bool) -> "Corpus":
        """The rows of a text."""


@dataclass(frozen=True)
class LocalEngine:
    table: Table
    cache: Cache | None = None

    @property
    def reading(self) -> Reading:
        return self.table.reading

    @property
    def calendar(self) -> Calendar:
        return self.table.calendar

    def log(self, words: Words) -> Log:
        return LocalLog(self.table, words, self.cache)

    def corpus(self, *, copies: bool) -> "Corpus":
        from hotterms.text.local import LocalCorpus

        return LocalCorpus(self.table, self.cache, copies=copies)


def lister_for(engine: Engine, options: Options) -> Lister:
    words = Words.of(options)
    if engine.reading.kind == "term":
        return LogLister(engine.log(words), options, words)
    # Imported here, so that a term log loads neither Numba nor a dictionary.
    from hotterms.pipeline.discovery import TextLister

    return TextLister(engine.corpus(copies=options.copies), options, words)
