"""What the readers of exports share: a stream of messages becomes a table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import polars as pl

from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.reading import limits
from hotterms.reading.raw import Chunk, Layout, Name, RawTable, Roles, column_of, unique_headers
from hotterms.reading.records import frame_of

T = TypeVar("T")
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
        keys = [LINE, "id", *(fields[header] for header in wanted)]
        for rows in _batches(written(), text, lambda post: tuple(map(post.get, keys))):
            lines, ids, *columns = zip(*rows, strict=True)
            cells = pl.DataFrame(dict(zip(wanted, map(column_of, columns), strict=True)))
            yield Chunk(cells, partial(_place, lines, ids))

    top = next(_batches(islice(written(), _HEADERS_FROM), text, _scalars), [])
    names = dict.fromkeys([*layout.roles.values(), *(name for post in top for name in post if name != LINE)])
    fields = dict(zip(unique_headers(names, export.name), names, strict=True))
    sample = frame_of(top[: limits.SAMPLE_ROWS], {header: (name,) for header, name in fields.items()})
    return RawTable(export.name, sample, chunks, has_blank_rows=False, encoding=layout.encoding, layout=layout)


def _batches(posts: Iterable[Post], text: str, kept: Callable[[Post], T]) -> Iterator[list[T]]:
    """Only what is `kept` of each message waits in a batch, since its other fields may be far larger than its text."""
    batch: list[T] = []
    size = 0
    for post in posts:
        batch.append(kept(post))
        size += len(post[text])
        if len(batch) >= _BATCH_ROWS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _scalars(post: Post) -> Post:
    return {name: value for name, value in post.items() if not isinstance(value, dict | list)}


def _place(lines: Sequence[int | None], ids: Sequence[object], row: int) -> Message:
    return Message("files.line", number=lines[row]) if lines[row] else Message("exports.message", id=ids[row])


def too_long(name: Name) -> Error:
    return Error("exports.too_long", source=name, megabytes=limits.DOCUMENT // limits.MB)
