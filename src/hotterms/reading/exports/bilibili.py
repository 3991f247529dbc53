"""Bilibili's danmaku XML, of a video or of a recorded stream.

A comment is <d p="second of the video, mode, size, colour, time sent, pool, sender, id">text</d>.
"""

import re
from collections.abc import Iterator

from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.reading import limits
from hotterms.reading.decoding import TextFile
from hotterms.reading.exports.posts import LINE, Export, Post, too_long
from hotterms.reading.raw import Layout

_ROOT = re.compile(rb"<i[\s>]")
_CHILD = re.compile(rb"""<d\s[^<>]*?\bp=["']|<chatserver>""")
_EFFECTS = ("7", "8", "9")
"""The modes whose content is an animation or a script."""
_FORBIDDEN = bytes(set(range(32)) - set(b"\t\n\r"))
"""XML has no such characters, but Bilibili passes them on where a viewer typed them."""


def recognise(file: TextFile, start: bytes) -> Export | None:
    if not (re.match(rb"\s*<", start) and _ROOT.search(start, 0, 10_000) and _CHILD.search(start, 0, 100_000)):
        return None
    roles = {"time": "time", "text": "text", "author": "sender", "id": "id"}
    return Export(file.name, Layout(Message("exports.bilibili"), roles), lambda: _Parser(file).posts())


class _Parser:
    def __init__(self, file: TextFile) -> None:
        from xml.parsers import expat

        self._file, self._fault = file, expat.ExpatError
        self._done: list[Post] = []
        self._post: Post = {}
        self._text: list[str] = []
        self._chat: str | None = None
        self._unused = 0
        """How many bytes were read since an element ended."""
        self._expat = parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._text.append, self._refuse_entity

    def posts(self) -> Iterator[Post]:
        try:
            for number, piece in enumerate(self._file.utf8()):
                piece = (piece if number else piece.lstrip()).translate(None, _FORBIDDEN)
                for at in range(0, len(piece), limits.MB):
                    self._unused += min(limits.MB, len(piece) - at)
                    self._expat.Parse(piece[at : at + limits.MB])
                    if self._unused > limits.LINE:
                        raise too_long(self._file.name)
                    yield from self._done
                    self._done.clear()
            self._expat.Parse(b"", True)
            yield from self._done
        except self._fault as error:
            raise Error("exports.damaged", source=self._file.name, cause=str(error)) from None

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "d":
            second, mode, _, _, time, _, sender, id = [*attributes.get("p", "").split(","), *[""] * 7][:8]
            # Recorders of streams write 0 for what they don't know.
            self._post = {
                "time": time,
                "sender": attributes.get("user") if sender in ("", "0") else sender,
                "id": None if id == "0" else id,
                "second": second,
                "mode": mode,
                "chat": self._chat,
                LINE: self._expat.CurrentLineNumber,
            }
        if tag == "d" or not self._post:
            self._text.clear()

    def _end(self, tag: str) -> None:
        if tag == "chatid":
            self._chat = "".join(self._text)
        elif tag == "d" and self._post:
            text = "" if self._post["mode"] in _EFFECTS else "".join(self._text)
            self._done.append(self._post | {"text": re.sub(r"/n(?![a-z])", "\n", text)})
            self._post = {}
        if not self._post:
            self._unused = 0

    def _refuse_entity(self, *_: object) -> None:
        raise Error("exports.entities", source=self._file.name)
