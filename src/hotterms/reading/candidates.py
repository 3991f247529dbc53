"""A table's columns while their roles are being chosen."""

import re
from collections.abc import Callable, Iterator, Sequence

from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.options import Options
from hotterms.reading import headers
from hotterms.reading.raw import RawTable
from hotterms.reading.samples import Sample


class Columns(Sample):
    def __init__(self, table: RawTable, options: Options) -> None:
        super().__init__(table.sample)
        self.table, self.options = table, options
        self.keys = {header: headers.key(header) for header in table.sample.columns}
        self.free = list(self.keys)
        """Those that have no role yet."""

    def matches(self, header: str, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, self.keys[header]))

    def tiers(self, patterns: Sequence[str], fits: Callable[[str], object] = bool) -> Iterator[list[str]]:
        """For each pattern that some free columns' headers match, those columns."""
        left = self.free
        for pattern in patterns:
            if tier := [header for header in left if self.matches(header, pattern)]:
                left = [header for header in left if header not in tier]
                if tier := list(filter(fits, tier)):
                    yield tier

    def undecided(self, role: str, candidates: list[str]) -> Error:
        return Error(
            "columns.undecided" if candidates else "columns.not_found",
            source=self.table.name,
            role=Message(f"columns.{role}"),
            candidates=candidates,
            headers=list(self.keys),
            remedy=Message("columns.name_text") if role == "text" else Message("columns.name_it", role=role),
        )


def preferring(candidates: list[str], is_better: Callable[[str], bool]) -> list[str]:
    """The better ones, if there are any."""
    return list(filter(is_better, candidates)) or candidates
