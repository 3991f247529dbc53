"""One module for each language. The pipeline names none, and asks here."""

import functools
import re
from collections.abc import Callable

from hotterms.text.languages import en, es, ja, ko, ru, th, zh
from hotterms.text.languages.base import Language

__all__ = ["LANGUAGES", "Language", "language_of", "main_language", "notices", "pattern", "words"]

LANGUAGES = tuple(module.LANGUAGE for module in (ja, th, ko, ru, zh, en, es))
"""Of those whose script a term has, the first reads it, unless a later one is the window's own language."""

_SCRIPTS = [re.compile(f"[{language.script}]").search for language in LANGUAGES]
_LATIN = (en.LANGUAGE, es.LANGUAGE)


@functools.lru_cache(maxsize=1 << 14)
def language_of(term: str, main: Language) -> Language:
    """Japanese writes some terms in Han alone, and Spanish all of them in Latin letters."""
    first = next(language for language, writes in zip(LANGUAGES, _SCRIPTS, strict=True) if writes(term or " "))
    shares_script = (first, main) in ((zh.LANGUAGE, ja.LANGUAGE), _LATIN)
    return main if shares_script else first


def main_language(frequent: Callable[[str], int]) -> Language:
    """The language of a window, as far as scripts don't tell it. `frequent` counts which of some words it has."""
    if frequent(ja.PARTICLES) >= 3 and frequent(ja.PARTICLES) > frequent(zh.PARTICLES):
        return ja.LANGUAGE
    return max(_LATIN, key=lambda language: frequent(language.function_words))


@functools.cache
def words(name: str) -> str:
    """One of the word lists, of all languages together."""
    return " ".join(getattr(language, name) for language in LANGUAGES)


def notices() -> list[str]:
    return [notice for language in LANGUAGES for notice in language.notices.split("|") if notice]


def pattern(name: str) -> str:
    """One of the patterns, of all languages together."""
    return f"(?:{'|'.join(filter(None, (getattr(language, name) for language in LANGUAGES)))})"
