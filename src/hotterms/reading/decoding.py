"""The bytes of a text file, compressed or not, become blocks of UTF-8."""

import codecs
import gzip
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import polars as pl

from hotterms.errors import Error
from hotterms.reading import limits
from hotterms.reading.paths import File
from hotterms.reading.raw import Name, reading_errors

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5", "cp932", "cp949", "cp1251", "cp1252"]
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7")
_BLOCK = 8 * limits.MB
_SAMPLE = 200_000


def unpacked(path: Path) -> Iterator[bytes]:
    """A file's bytes in pieces, unpacked if it is gzip. One that is damaged or unreadable is an `Error`."""
    with reading_errors(path.name):
        yield from _pieces(File(path.name, path), _BLOCK)


class TextFile:
    def __init__(self, file: File, encoding: str | None) -> None:
        self.name, self._file = file.name, file
        self._encoding = _codec(encoding) if encoding else None

    @property
    def folder(self) -> str:
        return "" if self._file.copy else self._file.path.absolute().parent.name

    def magic(self) -> bytes:
        """The first bytes, unpacked but not decoded."""
        return next(_pieces(self._file, 512), b"")

    def encoding(self) -> str:
        """That of the bytes read so far."""
        return self._encoding or "utf-8"

    def blocks(self) -> Iterator[bytes]:
        """Whole lines, each ended by a line feed."""
        rest, ends_with_cr = b"", None
        for data in self.utf8():
            if ends_with_cr is None:
                ends_with_cr = _ends_lines_with_cr(data[: limits.MB])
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
            for data in _pieces(self._file, _BLOCK):
                if decoder is None and (self._encoding or not data.isascii()):
                    self._encoding = self._encoding or self._detect()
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

    def _detect(self) -> str:
        sample = self._sample().replace(b"\x01", b"\t")  # chardet takes Hive's separator for binary data.
        text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(sample)
        invalid = len(text) - len(text.encode(errors="ignore").decode())
        valid = len(text) - len(text.encode("ascii", "ignore")) - invalid
        if valid and not invalid:  # Loading chardet's models would add a tenth to a small run.
            return "utf-8"
        import chardet

        found = chardet.detect(
            sample, include_encodings=_ENCODINGS, prefer_superset=True, compat_names=False, no_match_encoding=None
        )["encoding"]
        # Any bytes fit a one-byte code page, but its text hardly ever spells UTF-8, as a damaged file's does.
        if found in (None, "cp1251", "cp1252") and 2 * valid >= invalid:
            return "utf-8"
        if found is None:
            raise Error("files.no_encoding", source=self.name)
        return _codec("cp950" if found == "big5hkscs" else found)  # Big5 as Windows writes it.

    def _sample(self) -> bytes:
        """The first lines that are not ASCII. A huge one, which would outweigh the others, only if there are none."""
        sample = first = rest = b""
        for data in chain(_pieces(self._file, _SAMPLE), [b"\n"]):
            *lines, rest = (rest[:_SAMPLE] + data).split(b"\n")
            first = first or (b"" if data.isascii() else data)
            if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                return first
            sample += b"".join(b"\n" + line for line in lines if not line.isascii() and len(line) < _SAMPLE)
            if len(sample) >= _SAMPLE:
                break
        return sample or first

    def _line_of(self, start: int, error: UnicodeError) -> int:
        """The line of an undecodable byte in the piece that begins at `start`."""
        end, line = start + getattr(error, "start", 0), 1
        for data in _pieces(self._file, _BLOCK):
            line += data.count(b"\n", 0, end)
            if (end := end - len(data)) <= 0:
                break
        return line


def _ends_lines_with_cr(text: bytes) -> bool:
    """Excel for Mac ended rows with a carriage return, but lines within a quoted cell with a line feed."""
    if text.count(b"\r") == text.count(b"\r\n"):
        return False
    unquoted = re.sub(rb'(?<![^,;|\t\r\n])"(?:[^"]++|"")*+(?:"(?=[,;|\t\r\n])|\Z)', b"", text)
    return unquoted.count(b"\r") > 3 * unquoted.count(b"\n")


def _codec(encoding: str) -> str:
    with suppress(LookupError, ValueError):
        name = codecs.lookup(encoding).name
        if "a".encode(name) and name not in _NOT_FOR_FILES:
            return "utf-8" if name == "utf-8-sig" else name
    raise Error("files.unknown_encoding", encoding=encoding)


def _is_whole_utf8(data: bytes, decoder: codecs.IncrementalDecoder) -> bool:
    """Whether the piece can pass as it is; Polars checks that far faster than Python decodes."""
    try:
        pl.Series([data]).cast(pl.String)
    except pl.exceptions.PolarsError:
        return False
    return not decoder.getstate()[0]


def _pieces(file: File, size: int) -> Iterator[bytes]:
    """A file's bytes, unpacked if it is gzip, in pieces of about `size` that mostly end with a line."""
    with file.open() as raw:
        packed = raw.peek(2).startswith(b"\x1f\x8b")
        stream = gzip.GzipFile(fileobj=raw) if packed else raw
        try:
            while data := stream.read(size):
                check_expansion(file.name, raw.tell(), stream.tell())
                yield data + stream.readline(size // 100)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            if not packed:
                raise
            raise Error("files.damaged_gzip", source=file.name) from None


def check_expansion(name: Name, packed: int, size: int) -> None:
    if size > max(limits.FREE_EXPANSION, limits.EXPANSION * packed):
        raise Error("files.expansion", source=name, limit=limits.EXPANSION)


def read_lines(path: str | os.PathLike[str]) -> tuple[list[str], str]:
    """The lines of a word list, and its encoding."""
    file = TextFile(File(os.fspath(path), Path(path).expanduser()), None)
    try:
        return [line.decode() for block in file.blocks() for line in block.splitlines()], file.encoding()
    except OSError as error:
        raise Error("words.unreadable", source=file.name, cause=error.strerror) from None
    except Error as error:
        if error.message.key in ("files.no_encoding", "files.undecodable"):  # They advise an option for tables.
            raise Error("words.undecodable", source=file.name) from None
        raise
