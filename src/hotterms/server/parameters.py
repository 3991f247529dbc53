"""What a request may ask for: the options as query parameters, rows as a body, and the limits of both."""

from collections.abc import AsyncIterator, Collection
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model
from starlette.requests import ClientDisconnect, Request

from hotterms.errors import Error
from hotterms.options import Section, Spec, specs
from hotterms.reading.records import parse_rows

MOST_TOP = 200
MOST_WINDOWS = 400
MOST_PERIODS = 12_000
"""Of history, over all the windows of a timeline."""
MOST_ENTRIES = 100
LONGEST_VALUE = 200
LARGEST_BODY = 16 * 2**20
MOST_ROWS = 100_000
MOST_FIELDS = 100

Text = Annotated[str, Field(max_length=LONGEST_VALUE)]


class TooLarge(Error):
    """A body is past one of the limits."""


class NeedsStore(Error):
    """A write comes to a server that reads files."""


def query_model(name: str, sections: Collection[Section], **own: Any) -> type[BaseModel]:
    """The options of these sections, and a route's `own` parameters. Any other parameter is refused."""
    public = {option: spec for option, spec in specs(sections).items() if not spec.private}
    fields: dict[str, Any] = {option: _field(option, spec) for option, spec in public.items()}
    return create_model(name, __config__=ConfigDict(extra="forbid"), **fields | own)


def _field(option: str, spec: Spec) -> tuple[Any, Any]:
    kind: Any = Literal[spec.choices] if spec.choices else Text if spec.type is str else spec.type
    help = spec.help.partition(", or a file")[0].rstrip(".") + "."
    if spec.many:
        return list[kind] | None, Field(None, description=help, max_length=MOST_ENTRIES)
    return kind | None, Field(None, description=help, le=MOST_TOP if option == "top" else None)


async def chunks_of(request: Request, largest: int, too_large: TooLarge) -> AsyncIterator[bytes]:
    if int(request.headers.get("content-length", 0)) > largest:
        raise too_large
    size = 0
    try:
        async for chunk in request.stream():
            if (size := size + len(chunk)) > largest:
                raise too_large
            yield chunk
    except ClientDisconnect:
        raise Error("server.cut_off") from None


async def body_of(request: Request) -> bytes:
    too_large = TooLarge("server.large_body", mebibytes=LARGEST_BODY // 2**20)
    return b"".join([chunk async for chunk in chunks_of(request, LARGEST_BODY, too_large)])


def rows_of(body: bytes) -> list[dict[str, Any]]:
    rows = parse_rows(body)
    fields = {name for row in rows for name in row}
    if len(rows) > MOST_ROWS or len(fields) > MOST_FIELDS:
        raise TooLarge("server.too_many_rows", rows=MOST_ROWS, fields=MOST_FIELDS)
    if not fields:
        raise Error("server.empty_body")
    return rows
