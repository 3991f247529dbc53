"""The bytes of a text file, compressed or not, become blocks of UTF-8."""

import codecs
import gzip
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import polars as pl

from hotterms.errors import Error
from hotterms.reading import limits
from hotterms.reading.paths import File
from hotterms.reading.raw import Name, explained

# GB18030 includes GBK, and cp950 is Big5 as Windows writes it.
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7")
_BLOCK = 8 * limits.MB
_SAMPLE = limits.MB


def unpacked(path: Path) -> Iterator[bytes]:
    """A file's bytes in pieces, unpacked if it is gzip. One that is damaged or unreadable is an `Error`."""
    with explained(path.name):
        yield from _pieces(path, path.name, _BLOCK)


class TextFile:
    def __init__(self, file: File, encoding: str | None) -> None:
        self.name, self._path, self._given = file.name, file.path, encoding

    def encoding(self) -> str:
        """That of the bytes read so far."""
        return str(vars(self).get("_encoding", "utf-8"))

    def blocks(self) -> Iterator[bytes]:
        """Whole lines, each ended by a line feed."""
        rest, ends_with_cr = b"", None
        for data in self.utf8():
            if ends_with_cr is None:
                ends_with_cr = data.count(b"\r", 0, 65536) > 3 * data.count(b"\n", 0, 65536)
            if ends_with_cr:
                data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            if end := data.rfind(b"\n") + 1:
                yield rest + data[:end]
                rest = b""
            rest += data[end:]
            if len(rest) > limits.LINE:
                raise Error("files.long_line", source=self.name, megabytes=limits.LINE // limits.MB)
        if rest:
            yield rest + b"\n"

    def utf8(self) -> Iterator[bytes]:
        """The text in pieces. ASCII is the same in all our encodings, so none is chosen until it ends.

        A log that is still being written may stop within a character; its last row is then a shorter one.
        """
        decoder, start = None, 0
        try:
            for data in _pieces(self._path, self.name, _BLOCK):
                if decoder is None and (self._given or not data.isascii()):
                    decoder = codecs.getincrementaldecoder(self._encoding)()
                text = data
                if decoder and not (self._encoding == "utf-8" and _is_whole_utf8(data, decoder)):
                    text = decoder.decode(data).encode()
                yield text if start else text.removeprefix(codecs.BOM_UTF8)
                start += len(data)
        except UnicodeError as error:
            raise Error(
                "files.undecodable", source=self.name, encoding=self._encoding, line=self._line_of(start, error)
            ) from None

    @cached_property
    def _encoding(self) -> str:
        if self._given:
            with suppress(LookupError, ValueError):
                name = codecs.lookup(self._given).name
                if "a".encode(name) and name not in _NOT_FOR_FILES:
                    return name
            raise Error("files.unknown_encoding", encoding=self._given)
        from charset_normalizer import from_bytes

        # The default threshold refuses some real posts, whose symbols make them messier than prose.
        matches = from_bytes(self._sample(), threshold=1.5, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
        if not matches:
            raise Error("files.no_encoding", source=self.name)
        # A file of a few words fits several encodings; of those, the commoner one wins.
        best = min(matches, key=lambda m: (m.encoding != "utf_8", m.chaos, _ENCODINGS.index(m.encoding)))
        return codecs.lookup(best.encoding).name

    def _sample(self) -> bytes:
        """The first lines that are not ASCII, cut between characters."""
        sample, rest = b"", b""
        for data in _pieces(self._path, self.name, _SAMPLE):
            if not sample and data.count(0, 0, 1000) > 1 and not data[:2].isascii():
                # With two bytes to a character, one ends wherever an ASCII character follows.
                whole = re.match(rb"(?s)(?:..)*(?=[\n -~]\0|\0[\n -~])", data[:65536])
                if whole:
                    return whole[0]
            # No byte below "0" is part of a longer character.
            data = rest + data
            end = len(data.rstrip(bytes(range(ord("0"), 256))))
            data, rest = data[:end], data[end:]
            if not data.isascii():
                sample += b"".join(line for line in data.splitlines(keepends=True) if not line.isascii())
            if len(sample) > _SAMPLE // 2 or len(rest) > limits.LINE:
                return sample or rest
        return sample or rest

    def _line_of(self, start: int, error: UnicodeError) -> int:
        """The line of an undecodable byte in the piece that begins at `start`."""
        end, line = start + getattr(error, "start", 0), 1
        for data in _pieces(self._path, self.name, _BLOCK):
            line += data.count(b"\n", 0, end)
            if (end := end - len(data)) <= 0:
                break
        return line


def _is_whole_utf8(data: bytes, decoder: codecs.IncrementalDecoder) -> bool:
    """Whether the piece can pass as it is; Polars checks that far faster than Python decodes."""
    try:
        pl.Series([data]).cast(pl.String)
    except pl.exceptions.PolarsError:
        return False
    return not decoder.getstate()[0]


def _pieces(path: Path, name: Name, size: int) -> Iterator[bytes]:
    """A file's bytes, unpacked if it is gzip, in pieces of about `size` that mostly end with a line."""
    with path.open("rb") as raw:
        packed = raw.peek(2).startswith(b"\x1f\x8b")
        stream = gzip.GzipFile(fileobj=raw) if packed else raw
        try:
            while data := stream.read(size):
                check_expansion(name, raw.tell(), stream.tell())
                yield data + stream.readline(size // 100)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise Error("files.damaged_gzip", source=name) from None


def check_expansion(name: Name, packed: int, size: int) -> None:
    if size > max(limits.FREE_EXPANSION, limits.EXPANSION * packed):
        raise Error("files.expansion", source=name, limit=limits.EXPANSION)


def read_lines(path: str | os.PathLike[str], encoding: str | None = None) -> list[str]:
    """The lines of a word list."""
    file = TextFile(File(os.fspath(path), Path(path).expanduser()), encoding)
    try:
        return [line.decode() for block in file.blocks() for line in block.splitlines()]
    except OSError as error:
        raise Error("words.unreadable", source=file.name, cause=error.strerror) from None
