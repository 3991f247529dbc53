"""What the readers of exports share: a stream of messages becomes a table."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.reading import limits
from hotterms.reading.decoding import TextFile
from hotterms.reading.raw import Chunk, Layout, Name, RawTable, Roles, unique_headers
from hotterms.reading.records import frame_of

Post = dict[str, Any]
"""A message's cells by header. One without a text stands for a notice or an attachment, and is only counted."""

LINE = "\n"
"""The key, which is no header, of the line on which a message begins."""

_BATCH_ROWS, _BATCH_CHARACTERS = 50_000, limits.BATCH // 4
_HEADERS_FROM = 1_000


class Export(NamedTuple):
    name: Name
    layout: Layout
    posts: Callable[[], Iterable[Post]]
    """One pass over the messages."""


def as_table(export: Export) -> RawTable:
    layout = export.layout
    text = layout.roles["text"]

    def written() -> Iterator[Post]:
        layout.left_out = 0
        for post in export.posts():
            if post.get(text) and not post[text].isspace():
                yield post
            else:
                layout.left_out += 1

    def chunks(_: Roles, wanted: list[str]) -> Iterator[Chunk]:
        for posts in _batches(written(), text):
            places = [post.get(LINE) or str(post.get("id")) for post in posts]
            yield Chunk(frame_of(posts, {header: keys[header] for header in wanted}), partial(_place, places))

    top = next(_batches(islice(written(), _HEADERS_FROM), text), [])
    fields = dict.fromkeys([*layout.roles.values(), *(field for post in top for field in post if field != LINE)])
    keys = {header: (field,) for header, field in zip(unique_headers(fields, export.name), fields, strict=True)}
    sample = frame_of(top[: limits.SAMPLE_ROWS], keys)
    return RawTable(export.name, sample, chunks, has_blank_rows=False, encoding=layout.encoding, layout=layout)


def _batches(posts: Iterable[Post], text: str) -> Iterator[list[Post]]:
    batch: list[Post] = []
    size = 0
    for post in posts:
        batch.append(post)
        size += len(post[text])
        if len(batch) >= _BATCH_ROWS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _place(places: list[int | str], row: int) -> Message:
    place = places[row]
    return Message("files.line", number=place) if isinstance(place, int) else Message("exports.message", id=place)


def lines_of(file: TextFile) -> Iterator[str]:
    for block in file.blocks():
        for line in io.BytesIO(block):
            yield line.rstrip(b"\r\n").decode()


def entries(file: TextFile, begins: Callable[[str, str], Any]) -> Iterator[tuple[int, Any, list[str]]]:
    """Each entry of a log: its line number, what `begins` made of that line and the one before, and the rest."""
    number, head, size, before = 0, None, 0, ""
    body: list[str] = []
    for at, line in enumerate(lines_of(file), 1):
        if found := begins(line, before):
            if head:
                yield number, head, body
            number, head, body, size = at, found, [], 0
        elif head:
            body.append(line)
            if (size := size + len(line) + 1) > limits.DOCUMENT:
                raise too_long(file.name)
        before = line
    if head:
        yield number, head, body


def scalars(record: Mapping[str, Any]) -> Post:
    """A JSON message's own fields, without its lists and objects."""
    return {key: value for key, value in record.items() if not isinstance(value, dict | list)}


def too_long(name: Name) -> Error:
    return Error("exports.too_long", source=name, megabytes=limits.DOCUMENT // limits.MB)
