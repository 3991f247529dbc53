"""How a source's columns become the store's, and are found again by their headers."""

from collections.abc import Iterable

import polars as pl

from hotterms.errors import Error
from hotterms.model.findings import Kind
from hotterms.model.messages import Message
from hotterms.reading import Reader, find_header
from hotterms.reading import headers as usual
from hotterms.store.catalog import Metadata

_OTHER = "other:"
_IDENTITY = ("id", "origin")
_AS_WRITTEN = ("other", "author", "term", "text")


def to_stored(batch: pl.DataFrame, kind: Kind) -> pl.DataFrame:
    """A reader's batch in the one schema of all the store's files, and then its `id` and `origin` if it has them."""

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
        *(name for name in _IDENTITY if name in batch.columns),
    )


def without_identity(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.drop(_IDENTITY, strict=False)


def with_identity(rows: pl.DataFrame, metadata: Metadata) -> pl.DataFrame:
    """Stored rows with the `id` and `origin` that a reader would give them."""
    origins = usual.matching(usual.ORIGIN, _headers(metadata, ["other"]))
    found = {"id": id_headers(metadata), "origin": origins}
    return rows.with_columns(**{name: cells(metadata, *headers) for name, headers in found.items() if headers})


def id_headers(metadata: Metadata) -> list[str]:
    """Format 1 chose none, so there it is the column that adds named, or one that is called id."""
    if "id" in metadata.headers:
        return _headers(metadata, ["id"])
    others = _headers(metadata, ["other"])
    return [each for each in others if each.casefold() in metadata.indexed] or usual.matching(usual.ID[0], others)[:1]


def empty(kind: Kind) -> pl.DataFrame:
    return to_stored(pl.DataFrame(schema={"time": pl.Datetime("us"), kind: pl.String}), kind)


def other_headers(batch: pl.DataFrame) -> list[str]:
    return [name.removeprefix(_OTHER) for name in batch.columns if name.startswith(_OTHER)]


def record_headers(metadata: Metadata, reader: Reader, batch: pl.DataFrame) -> None:
    """Note a batch's headers, unless it is of the wrong kind."""
    if metadata.kind not in (None, reader.kind):
        held, given = Message(f"store.{metadata.kind}_rows"), Message(f"store.{reader.kind}_rows")
        raise Error("store.other_kind", held=held, given=given, kind=metadata.kind)
    metadata.kind = reader.kind
    metadata.headers.setdefault("id", [*id_headers(metadata)])
    roles = reader.columns | ({"id": reader.id} if reader.id else {})
    for role, header in [*roles.items(), *(("other", each) for each in other_headers(batch))]:
        if header not in metadata.headers.setdefault(role, []):
            metadata.headers[role].append(header)


def prefer(metadata: Metadata, role: str, header: str | list[str]) -> None:
    metadata.headers[role] = [header, *(each for each in metadata.headers.get(role, []) if each != header)]


def require(metadata: Metadata, name: str, option: str) -> str:
    """The header that a user means, among the columns whose cells are kept as they were written."""
    headers = _headers(metadata, _AS_WRITTEN)
    header = find_header(name, {each.casefold(): each for each in reversed(headers)}.values())
    if header is None:
        raise Error("store.no_column", role=option, name=name, headers=list(dict.fromkeys(headers)))
    return header


def cells(metadata: Metadata, *headers: str) -> pl.Expr:
    """The first cell under these headers, in whatever case an add had them; null where all were blank or absent."""

    def spellings(role: str) -> list[str]:
        known = _headers(metadata, [role])
        return list(dict.fromkeys(each for header in headers for each in known if each.casefold() == header.casefold()))

    fields = pl.col("other").str.json_decode(pl.Struct(dict.fromkeys(spellings("other"), pl.String)))
    others = [fields.struct[index] for index in range(len(spellings("other")))]
    return pl.coalesce(*others, *filter(spellings, _AS_WRITTEN[1:]))


def authors(metadata: Metadata) -> pl.Expr:
    """Each row's author: under the header that an add last named, or else as it was read."""
    named = _headers(metadata, ["author"])[:1] if metadata.author_named else []
    return pl.coalesce(*(cells(metadata, header) for header in named), "author").str.strip_chars()


def by_author(metadata: Metadata, author: str) -> pl.Expr:
    """Whether a row has this author in any column that has held authors."""
    found = [pl.col("author"), *(cells(metadata, header) for header in _headers(metadata, ["author"]))]
    return pl.any_horizontal(each.str.strip_chars().eq_missing(author) for each in found)


def has_role(metadata: Metadata, name: str, role: str) -> bool:
    """A time in several columns goes by the first."""
    headers = [each if isinstance(each, str) else each[0] for each in metadata.headers.get(role, [])]
    return find_header(name, headers) is not None


def tested(metadata: Metadata, name: str, option: str) -> pl.Expr:
    """As text, the cells that a condition on any column but that of the times goes by."""
    if has_role(metadata, name, "count"):
        return pl.col("count").cast(pl.String)
    return cells(metadata, require(metadata, name, option))


def _headers(metadata: Metadata, roles: Iterable[str]) -> list[str]:
    return [each for role in roles for each in metadata.headers.get(role, []) if isinstance(each, str)]
