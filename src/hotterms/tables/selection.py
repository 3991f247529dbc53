"""The rows that `where` selects, the side that `this` and `against` give each, and what to say of both."""

from collections import Counter
from dataclasses import replace
from datetime import tzinfo

import polars as pl

from hotterms.errors import NoData
from hotterms.model.findings import Group, Reading, Side
from hotterms.model.messages import Message, Note, listed
from hotterms.options import Options
from hotterms.support.conditions import Condition, Value
from hotterms.tables import conditions

CELL = "cell:"
"""Batches hold each of `Options.tested_columns` as text under this prefix; all but the column of times."""
_VALUES_KEPT, _VALUES_SHOWN, _SAMPLE = 200, 8, 20_000


def side_and_group(group: Group) -> tuple[Side, Group]:
    """Where rows have sides, their `group` is the side and then any value of `by`."""
    side, parted, rest = str(group).partition(":")
    return "this" if side == "this" else "against", rest if parted else None


def opposite(group: Group) -> Group:
    """The other side of the same group."""
    side, parted, rest = str(group).partition(":")
    return ("against" if side == "this" else "this") + parted + rest


class Selection:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._where, self._this, self._against = map(options.conditions, ("where", "this", "against"))
        self._all = [*self._where, *self._this, *self._against]
        self._rows: Counter[str | Condition | tuple[Condition, Value]] = Counter()
        """How many were read, kept and on this side, met each condition, and had each of its values."""
        self._values: dict[str, Counter[str]] = {}

    def apply(self, rows: pl.DataFrame, zone: tzinfo | None) -> pl.DataFrame:
        """From rows on the zone's wall clock."""
        if not self._all:
            return rows

        def meets(all_of: list[Condition]) -> pl.Expr:
            return pl.all_horizontal(True, *(self._test(each, rows, zone) for each in all_of))

        kept = rows.filter(meets(self._where)) if self._where else rows
        if self._this:
            side = pl.when(meets(self._this)).then(pl.lit("this")).when(meets(self._against)).then(pl.lit("against"))
            group = pl.concat_str(side, "group", separator=":") if "group" in rows.columns else side
            kept = kept.with_columns(group=group).drop_nulls("group")
        return kept.drop(pl.selectors.starts_with(CELL))

    def survey(self, rows: pl.DataFrame, zone: tzinfo | None) -> pl.DataFrame:
        """`apply`, in the one pass that `finish` speaks of."""
        if not self._all:
            return rows
        kept = self.apply(rows, zone)
        self._rows.update(read=len(rows), kept=len(kept))
        if self._this:
            self._rows["this"] += int(kept["group"].str.starts_with("this").sum())
        for condition in self._all:
            if not self._rows[condition]:
                self._rows[condition] += rows.select(self._test(condition, rows, zone).sum()).item()
            if (name := CELL + condition.column) not in rows.columns:
                continue
            for value in () if condition.orders else condition.values:
                if not self._rows[condition, value]:
                    found = conditions.equals(pl.col(name).fill_null(""), value)
                    self._rows[condition, value] += rows.select(found.sum()).item()
            if len(seen := self._values.setdefault(condition.column, Counter())) < _VALUES_KEPT:
                counts = rows[name].head(_SAMPLE).fill_null("").value_counts(sort=True, name="rows")
                seen.update(dict(counts.head(_VALUES_KEPT).iter_rows()))
        return kept

    def absorb(self, other: "Selection") -> None:
        self._rows += other._rows
        for column, values in other._values.items():
            self._values.setdefault(column, Counter()).update(values)

    def finish(self, reading: Reading) -> Reading:
        """Refuse conditions that leave nothing, and point out a value that no row has: it is mostly a typo."""
        if not self._all:
            return reading
        rows, notes = self._rows, []
        for each in self._all:
            if not rows[each]:
                raise NoData("conditions.unmet", name=each.option, condition=each.written, hint=self._hint(each))
            absent = [value.text for value in each.values if not rows[each, value]]
            if absent and not each.orders and each.column in self._values:
                notes.append(Note("conditions.absent", column=each.column, values=absent, hint=self._hint(each)))
        if not rows["kept"] or (self._this and not rows["this"]):
            raise NoData("conditions.unmet_together", conditions=_written([*self._where, *self._this]))
        if self._this and rows["this"] == rows["kept"]:
            raise NoData("conditions.one_side", conditions=_written(self._this))
        if self._where:
            conditions = _written(self._where)
            notes.insert(0, Note("conditions.selected", kept=rows["kept"], rows=rows["read"], conditions=conditions))
        return replace(reading, notes=[*reading.notes, *notes])

    def _test(self, condition: Condition, rows: pl.DataFrame, zone: tzinfo | None) -> pl.Expr:
        if (name := CELL + condition.column) in rows.columns:
            return conditions.on_cells(condition, pl.col(name))
        return conditions.on_times(condition, pl.col("time"), self._options, zone)

    def _hint(self, condition: Condition) -> Message:
        if (seen := self._values.get(condition.column)) is None:
            return Message("conditions.other_times")
        commonest = sorted(seen, key=lambda value: (-seen[value], value))
        return Message("conditions.values", values=listed(commonest, _VALUES_SHOWN))


def _written(all_of: list[Condition]) -> str:
    return listed(each.written for each in all_of)
