"""Conditions on rows, such as `stars<=2` or `platform=weibo,zhihu`. They are data, and never run as SQL or code."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from hotterms.errors import Error

Conditions = str | Sequence[str]

_SIGNS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_SIGN = "[=＝]{1,2}|[<＜][>＞=＝]?|[>＞][=＝]?|[!！][=＝]|[≠≤≥]"
_QUOTED = r""""[^"]*"|'[^']*'|“[^”]*”"""
_CONDITION = re.compile(rf"(?s)\s*({_QUOTED}|[^=＝<＜>＞≠≤≥]+?)\s*({_SIGN})\s*(.*?)\s*")
_VALUE = re.compile(rf"(?s)\s*(?:({_QUOTED})\s*|([^,，]*))(?:[,，]|$)")
_JOINED = re.compile(rf"(?i)(?:\s(?:and|or)\s|&&|\|\||[&;；且或]).*(?:{_SIGN})")
_LONGEST = 2000


class Value(NamedTuple):
    text: str
    quoted: bool = False
    """A value in quotation marks is text, even if it looks like a number."""


class Condition(NamedTuple):
    column: str
    sign: str
    """One of = != < <= > >="""
    values: tuple[Value, ...]
    """Only = and != have several."""
    written: str
    option: str
    """The option that gave it, for messages."""

    @property
    def orders(self) -> bool:
        return self.sign not in ("=", "!=")


def parse(conditions: Conditions | None, option: str = "where") -> list[Condition]:
    """A row must meet them all."""
    if conditions is None:
        return []
    return [_parse(each, option) for each in (conditions if isinstance(conditions, list | tuple) else [conditions])]


def _parse(written: object, option: str) -> Condition:
    match = _CONDITION.fullmatch(written) if isinstance(written, str) and len(written) <= _LONGEST else None
    if not match or not match[1].strip() or re.match(_SIGN, match[3]):
        raise Error("conditions.malformed", name=option, condition=written)
    sign, rest = unicodedata.normalize("NFKC", match[2]), match[3]
    sign = _SIGNS.get(sign, sign)
    if _JOINED.search(re.sub(_QUOTED, "", rest)):
        raise Error("conditions.joined", name=option, condition=written)
    values = _values(rest) if sign in ("=", "!=") else (_unquoted(rest),)
    return Condition(_unquoted(match[1]).text, sign, values, match[0].strip(), option)


def _values(written: str) -> tuple[Value, ...]:
    """Nothing at all stands for a blank cell."""
    found = [_unquoted(each[1] or each[2].strip()) for each in _VALUE.finditer(written) if each[0].strip(",， ")]
    return tuple(dict.fromkeys(found)) or (Value(""),)


def _unquoted(text: str) -> Value:
    return Value(text[1:-1], True) if re.fullmatch(_QUOTED, text) else Value(text)
