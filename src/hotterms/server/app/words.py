"""A page's word lists. They can be too long for an address, and so travel in the body of each request."""

import tempfile
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from hotterms.errors import Error
from hotterms.options import Options
from hotterms.reading.words import Words, quoted
from hotterms.server.parameters import LONGEST_VALUE, Text, TooLarge

ListName = Literal["ignore", "keep", "merge"]

_MOST_ENTRIES = 50_000
_LISTS = TypeAdapter(dict[ListName, Annotated[list[Text], Field(max_length=_MOST_ENTRIES)]])


def lists_in(body: bytes) -> dict[str, list[str]]:
    """Always lists, whose strings are entries and never name a file."""
    try:
        return {name: entries for name, entries in _LISTS.validate_json(body or b"{}").items() if entries}
    except ValidationError:
        raise TooLarge("app.long_list", entries=_MOST_ENTRIES, characters=LONGEST_VALUE) from None


def entries_in(name: ListName, content: bytes) -> list[str]:
    """A list's file as the command line reads it: in any encoding, with comments, or as a jieba dictionary."""
    with tempfile.TemporaryDirectory(prefix="hotterms-") as folder:
        file = Path(folder, f"{name}.txt")
        file.write_bytes(content)
        given: dict[str, Any] = {name: file}
        try:
            words = Words.of(Options(**given))
        except Error as error:
            if error.message.key.startswith("files."):
                raise Error("app.no_word_list") from None
            raise
    patterns = [f"/{pattern.removeprefix('(?i)')}/" for pattern in words.patterns]
    groups = [", ".join(map(quoted, group)) for group in words.merge]
    return [*words.ignore, *patterns, *words.keep, *groups]
