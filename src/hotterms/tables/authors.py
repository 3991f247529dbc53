"""Whether a column of authors is used, and which of its cells stand for nobody in particular."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from hotterms.model.findings import Reading
from hotterms.model.messages import Note

_MANY = 20
"""So many authors on one day settle it. A store's catalog keeps as many of each file."""
_FEWEST = 4
"""Fewer are a newsroom's bylines or a program's accounts, and could hardly make a term hot."""
_MOST_BY_TWO = 0.7
"""The same holds of two regulars with a few guests. This share is of days, so that one flood changes nothing."""

_PLACEHOLDER = (
    r"(?i)^[\[(<（【]?(?:0+|-1|-+|—+|\?+|\*+|/|n/?a|nan|none|null|nil|undefined|\\n"
    r"|(?:anonymous|anon|unknown|deleted|removed|guest|visitor|former|unregistered)(?:[ _-]?(?:user|account|author))?"
    r"|ghost|not set|nobody|(?:a )?(?:google|facebook|amazon|kindle|app store) (?:user|customer)"
    r"|an[oó]nimo|anonyme?|аноним|익명|名無し(?:さん)?"
    r"|(?:匿名|佚名|未知|无名|無名|游客|遊客|访客|訪客|路人|未登录|未登錄)(?:用户|用戶|网友|網友|作者|人士|买家|者|氏)?"
    r"|无|無|暂无|(?:该|此)?(?:用户|用戶|账号|帐号|帳號)?已(?:注销|註銷|删除|刪除)(?:用户|用戶)?"
    r"|(?:热心|火星|腾讯|网易|新浪|搜狐|手机|微信|微博|知乎|百度|京东|淘宝|qq)?(?:网友|網友|用户|用戶|市民)"
    r")[\])>）】]?$"
)
"""What sites and databases write where they know no author, or won't tell."""


def without_placeholders(rows: pl.DataFrame) -> pl.DataFrame:
    """A row with a placeholder has no author, and so is a voice of its own."""
    if "author" not in rows.columns:
        return rows
    return rows.with_columns(author=pl.when(~pl.col("author").str.contains(_PLACEHOLDER)).then("author"))


def sample() -> pl.Expr:
    """As many of one day's distinct authors as `Authors` needs."""
    return pl.col("author").drop_nulls().unique().head(_MANY)


class Authors:
    """The authors of each day, as the times were written, until some day has many."""

    def __init__(self) -> None:
        self._days: dict[str, set[str]] = {}
        self.many = False

    def add(self, day: str, names: Iterable[str]) -> None:
        if not self.many:
            self._days.setdefault(day, set()).update(names)
            self.many = len(self._days[day]) >= _MANY

    def add_rows(self, rows: pl.DataFrame) -> None:
        for piece in (rows.head(2000), rows.slice(2000)):  # The first rows mostly settle it.
            if "author" in rows.columns and not self.many:
                for day, names in piece.group_by(pl.col("time").dt.date()).agg(sample()).iter_rows():
                    self.add(str(day), names)

    def absorb(self, other: "Authors") -> None:
        for day, names in other._days.items():
            self.add(day, names)

    def count(self) -> int:
        return _MANY if self.many else min(_MANY, len(self._days_by_author()))

    def _days_by_author(self) -> Counter[str]:
        return Counter(name for names in self._days.values() for name in names if not re.match(_PLACEHOLDER, name))

    def decide(self, reading: Reading) -> Reading:
        """Set aside a column of authors that nobody named, where it would do harm, and say so."""
        if "author" not in reading.columns or not (note := self._objection(reading)):
            return reading
        columns = {role: header for role, header in reading.columns.items() if role != "author"}
        return replace(reading, columns=columns, notes=[*reading.notes, note])

    def _objection(self, reading: Reading) -> Note | None:
        header = reading.columns["author"]
        if "count" in reading.columns:
            return Note("tables.authors_beside_count", header=header, count=reading.columns["count"])
        if self.many:
            return None
        days = self._days_by_author()
        if len(days) < _FEWEST:
            return Note("tables.few_authors", header=header, authors=len(days))
        if sum(count for _, count in days.most_common(2)) > _MOST_BY_TWO * days.total():
            return Note("tables.two_authors", header=header)
        return None
