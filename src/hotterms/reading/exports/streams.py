"""JSON exports are single documents of any size, so they are parsed piece by piece."""

import io
import re
from collections.abc import Callable, Iterator
from typing import Any

from hotterms.errors import Error
from hotterms.reading import limits
from hotterms.reading.decoding import TextFile
from hotterms.reading.exports.posts import too_long

Event = tuple[str, str, Any]
"""As ijson gives them: the path to a value, such as "messages.item.id", the kind of event, and the value."""

_SMALLEST_READ = 1 << 14
_LONGEST_PATH = 1_000
_HALF_AN_EMOJI = re.compile(
    rb"(?si)\\ud(?:[89ab][0-9a-f]{2}(?=.{4})(?!\\ud[c-f])|(?<=.{9})(?<!\\ud[89ab]..\\ud)[c-f][0-9a-f]{2})"
)
"""ijson refuses one. At the edge of a piece, the other half may be in the next."""


class _Text:
    """The file as ijson reads it. It scans an unfinished string anew with each read, so reads grow while one lasts."""

    def __init__(self, file: TextFile, skip: int) -> None:
        self.unused = 0
        """How many bytes were read since the last message."""
        self._name, self._pieces = file.name, (_HALF_AN_EMOJI.sub(rb"\\u003f", piece) for piece in file.utf8())
        self._piece = io.BytesIO(next(self._pieces)[skip:])

    def read(self, size: int) -> bytes:
        if self.unused > limits.LINE:
            raise too_long(self._name)
        if not size:
            return b""
        while not (data := self._piece.read(max(size, self.unused // 8))):
            if (piece := next(self._pieces, None)) is None:
                return b""
            self._piece = io.BytesIO(piece)
        self.unused += len(data)
        return data


def objects(
    file: TextFile, path: str, skip: int = 0, through: Callable[[Iterator[Event]], Iterator[Event]] = iter
) -> Iterator[dict[str, Any]]:
    """The objects at a path of the document that begins after `skip` bytes. Its events go `through` a filter."""
    import ijson

    text = _Text(file, skip)

    def events() -> Iterator[Event]:
        for event in ijson.parse(text, buf_size=_SMALLEST_READ):
            if len(event[0]) > _LONGEST_PATH:
                raise ijson.JSONError("nested too deeply")
            yield event
            if not event[0] and event[1].startswith("end"):  # A script may go on with a semicolon.
                return

    try:
        for each in ijson.items(through(events()), path):
            text.unused = 0
            if isinstance(each, dict):
                yield each
    except (ijson.JSONError, UnicodeError) as error:
        raise Error("exports.damaged", source=file.name, cause=str(error).partition("\n")[0].rstrip(".")) from None
