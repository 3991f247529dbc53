"""One module for each language. The rest of the pipeline names none, and asks here."""

from collections.abc import Iterable
from typing import Protocol

from hotterms.text.languages import en, zh


class Language(Protocol):
    """What a language's module holds. Word lists are parted by spaces."""

    FUNCTION_WORDS: str
    """Single symbols with which no term starts or ends."""
    CALENDAR_WORDS: str
    """Alone these are no terms, but they may be part of one."""
    MAGNITUDES: str
    UNITS: str
    NUMBER_PREFIXES: str
    """With a number, these three make an amount or a date."""

    def writes(self, term: str) -> bool:
        """Whether the term is in this language's script."""

    def traits(self, term: str) -> int: ...

    def pieces(self, clause: str) -> Iterable[str]:
        """What is left of a clause between its verbs and function words: the names that it may be about."""


LANGUAGES: tuple[Language, ...] = (zh, en)


def language_of(term: str) -> Language:
    return next(language for language in LANGUAGES if language.writes(term))


def words(name: str) -> str:
    """One of the word lists, of all languages together."""
    return " ".join(getattr(language, name) for language in LANGUAGES)
