"""How a source's columns become the store's, and are found again by their headers."""

from collections.abc import Iterable

import polars as pl

from hotterms.errors import Error
from hotterms.model.findings import Kind
from hotterms.model.messages import Message
from hotterms.reading import Reader, find_header
from hotterms.store.catalog import Metadata

_OTHER = "other:"
_AS_WRITTEN = ("other", "author", "term", "text")


def to_stored(batch: pl.DataFrame, kind: Kind) -> pl.DataFrame:
    """A reader's batch in the one schema of all the store's files."""

    def optional(name: str, default: int | None, dtype: type[pl.DataType]) -> pl.Expr:
        return pl.col(name) if name in batch.columns else pl.lit(default, dtype).alias(name)

    # Blank cells are left out, so that a column which a file gains later leaves its earlier rows the same.
    cells = [
        pl.when(pl.col(_OTHER + header) != "").then(
            pl.struct(pl.col(_OTHER + header).alias(header)).struct.json_encode().str.slice(1).str.head(-1)
        )
        for header in sorted(other_headers(batch))
    ]
    other = pl.lit(None, pl.String)
    if cells:
        other = pl.format("{{{}}}", pl.concat_str(cells, separator=",", ignore_nulls=True)).replace("{}", None)
    return batch.select(
        "time",
        optional("offset", None, pl.Int32),
        kind,
        optional("count", 1, pl.Int64),
        optional("author", None, pl.String),
        other.alias("other"),
    )


def empty(kind: Kind) -> pl.DataFrame:
    return to_stored(pl.DataFrame(schema={"time": pl.Datetime("us"), kind: pl.String}), kind)


def other_headers(batch: pl.DataFrame) -> list[str]:
    return [name.removeprefix(_OTHER) for name in batch.columns if name.startswith(_OTHER)]


def record_headers(metadata: Metadata, reader: Reader, batch: pl.DataFrame) -> Metadata:
    """Note a batch's headers, unless it is of the wrong kind."""
    if metadata.kind not in (None, reader.kind):
        held, given = Message(f"store.{metadata.kind}_rows"), Message(f"store.{reader.kind}_rows")
        raise Error("store.other_kind", held=held, given=given, kind=metadata.kind)
    metadata.kind = reader.kind
    for role, header in [*reader.columns.items(), *(("other", each) for each in other_headers(batch))]:
        if header not in metadata.headers.setdefault(role, []):
            metadata.headers[role].append(header)
    return metadata


def require(metadata: Metadata, name: str, option: str) -> str:
    """The header that a user means, among the columns whose cells are kept as they were written."""
    headers = _headers(metadata, _AS_WRITTEN)
    header = find_header(name, {each.casefold(): each for each in reversed(headers)}.values())
    if header is None:
        raise Error("store.no_column", role=option, name=name, headers=headers)
    return header


def cells(metadata: Metadata, header: str) -> pl.Expr:
    """The cells under that header, in whatever case an add had it; null where they were blank or absent."""

    def spellings(role: str) -> list[str]:
        return [each for each in _headers(metadata, [role]) if each.casefold() == header.casefold()]

    fields = pl.col("other").str.json_decode(pl.Struct(dict.fromkeys(spellings("other"), pl.String)))
    others = [fields.struct[index] for index in range(len(spellings("other")))]
    return pl.coalesce(*others, *filter(spellings, _AS_WRITTEN[1:]))


def _headers(metadata: Metadata, roles: Iterable[str]) -> list[str]:
    return [each for role in roles for each in metadata.headers.get(role, []) if isinstance(each, str)]
