"""JSON exports are single documents of any size, so they are decoded one message at a time.

`json` decodes each value; only the few objects and arrays around the messages are stepped through here. That is
twice as fast as ijson's events, which are needed there to bound the depth and to tell an account's chats apart.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from hotterms.errors import Error
from hotterms.reading import limits
from hotterms.reading.decoding import TextFile
from hotterms.reading.exports.posts import too_long

_decode = json.JSONDecoder(parse_float=str, strict=False).raw_decode
_NEXT = re.compile(r"\s*(\S)")
_MARGIN = 100
"""What ends or fails this near the end of a piece may go on in the next."""


class Document:
    """A position in the JSON that begins after `skip` characters. What follows the JSON is not looked at."""

    def __init__(self, file: TextFile, skip: int = 0) -> None:
        self._name, self._pieces = file.name, file.utf8()
        self._text, self._at = next(self._pieces).decode(), skip

    def objects(self) -> Iterator[dict[str, Any]]:
        """Those of the array that comes next."""
        for _ in self.items():
            if isinstance(value := self.value(), dict):
                yield value

    def fields(self) -> Iterator[str]:
        """The keys of the object that comes next. After each, the caller reads its value."""
        for _ in self.items("{", "}"):
            key = self.value()
            self._take(":")
            yield str(key)

    def items(self, opening: str = "[", closing: str = "]") -> Iterator[None]:
        """Stops before each item, for the caller to read it. A value of another type has none."""
        if self._peek() != opening:
            self.value()
            return
        self._take(opening)
        sign = self._take(closing) if self._peek() == closing else ","
        while sign == ",":
            yield
            sign = self._take("," + closing)

    def value(self) -> Any:
        self._peek()
        while True:
            fault = None
            try:
                value, end = _decode(self._text, self._at)
            except json.JSONDecodeError as error:
                fault, end = error.msg, len(self._text) if error.msg.startswith("Unterminated") else error.pos
            except (ValueError, RecursionError) as error:
                raise self._damaged(str(error)) from None
            if end - self._at > limits.LINE:
                raise too_long(self._name)
            if end < len(self._text) - _MARGIN or not self._read_on():
                if fault:
                    raise self._damaged(fault.removesuffix(" at").removesuffix(" starting"))
                self._at = end
                return value

    def _peek(self) -> str:
        while not (match := _NEXT.match(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_on():
                return ""
        self._at = match.start(1)
        return match[1]

    def _take(self, signs: str) -> str:
        if not (sign := self._peek()) or sign not in signs:
            raise self._damaged("Expecting " + " or ".join(map(repr, signs)))
        self._at += 1
        return sign

    def _read_on(self) -> bool:
        if (piece := next(self._pieces, None)) is not None:
            self._text, self._at = self._text[self._at :] + piece.decode(), 0
        return piece is not None

    def _damaged(self, cause: str) -> Error:
        return Error("exports.damaged", source=self._name, cause=cause)
