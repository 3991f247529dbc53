"""How a source's columns become the store's, and are found again by their headers."""

from collections.abc import Iterable

import polars as pl

from hotterms.errors import Error
from hotterms.model.findings import Kind
from hotterms.reading import Reader, find_header
from hotterms.reading.raw import listed
from hotterms.store.catalog import Facts

_OTHER = "other:"
_AS_WRITTEN = ("other", "author", "term", "text")
_HOLDS = {"text": "documents", "term": "terms"}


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


def admit(facts: Facts, reader: Reader, batch: pl.DataFrame) -> Facts:
    """Note a batch's headers, unless it is of the wrong kind."""
    if facts.kind not in (None, reader.kind):
        raise Error(
            f"The store holds {_HOLDS[facts.kind]}, and these rows hold {_HOLDS[reader.kind]}. "
            f"Name their column with --{facts.kind}, or add them to another store."
        )
    facts.kind = reader.kind
    for role, header in [*reader.columns.items(), *(("other", each) for each in other_headers(batch))]:
        if header not in facts.headers.setdefault(role, []):
            facts.headers[role].append(header)
    return facts


def require(facts: Facts, name: str, option: str) -> str:
    """The header that a user means, among the columns whose cells are kept as they were written."""
    headers = _headers(facts, _AS_WRITTEN)
    header = find_header(name, {each.casefold(): each for each in reversed(headers)}.values())
    if header is None:
        raise Error(f"{option} is {name!r}; it must be one of the columns {listed(headers)}.")
    return header


def cells(facts: Facts, header: str) -> pl.Expr:
    """The cells under that header, in whatever case an add had it; null where they were blank or absent."""

    def spellings(role: str) -> list[str]:
        return [each for each in _headers(facts, [role]) if each.casefold() == header.casefold()]

    fields = pl.col("other").str.json_decode(pl.Struct(dict.fromkeys(spellings("other"), pl.String)))
    others = [fields.struct[index] for index in range(len(spellings("other")))]
    return pl.coalesce(*others, *filter(spellings, _AS_WRITTEN[1:]))


def _headers(facts: Facts, roles: Iterable[str]) -> list[str]:
    return [each for role in roles for each in facts.headers.get(role, []) if isinstance(each, str)]
