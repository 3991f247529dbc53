"""Takes personal details out of whatever is meant to be passed on: pages, workbooks, chat messages and webhooks.

Every text of a result loses its phone numbers, identity numbers, mail addresses and links' queries, in whichever
field it stands. A quote from a document also loses its @names and its links' paths.
"""

import html
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass, replace
from html.entities import html5
from pathlib import PurePath
from string import ascii_letters, digits
from typing import Any, TypeVar

from hotterms.model.messages import Message

T = TypeVar("T")

QUOTES = {"examples", "headline", "text"}
"""The fields that quote a document."""
_EXACT = {"id", "example_ids", "columns"}
"""Ids, and headers."""

_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,31};)")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_NARROW = {ord(each) + 0xFEE0: each for each in ascii_letters + digits + "@.+-_()"}
_NARROW |= {ord(odd): plain for odd, plain in zip("\u3000\xa0‐‑–—﹫", "  ----@", strict=True)}
"""One character to one, so what is found in the narrow text can be cut from the original."""

_BIRTHDAY = r"\d\d[ -]?(?:0[1-9]|1[0-2])[ -]?(?:[0-2]\d|3[01])"
_NUMBERS = (
    rf"[1-8]\d{{5}}[ -]?(?:19|20){_BIRTHDAY}[ -]?\d{{3}}[\dXx]",  # A Chinese identity number,
    rf"[1-8]\d{{5}}{_BIRTHDAY}\d{{3}}",  # and its older form.
    r"\d{3}-\d\d-\d{4}",  # A US social security number.
    rf"{_BIRTHDAY}-[1-8]\d{{6}}",  # A Korean resident's number.
    r"(?:(?:\+|00)?86[ -]?)?1[3-9]\d(?:[ .-]?\d{4}[ .-]?\d{4}|\d[ -]\d{3}[ -]\d{4}|[ -]\d{3}[ -]\d{5})",  # A mobile.
    r"\+[1-9](?:[ ()-]{0,2}\d){9,14}",  # Any phone with its country's code.
    r"(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])\d{3}[.-]\d{4}",  # North American.
    r"(?<!\d[-:/])(?=(?:[ -]?\d){10})0[1-9]\d{0,3}[ -]?\d{3,4}[ -]?\d{3,4}",  # Any phone with a trunk prefix.
)
_LINK_TAIL = r"[!-~]*(?:[^\s!-~]{1,40}&[!-~]+)*"
"""The rest of a link. Chinese text follows one without a space, and is part of it only before another parameter."""
_DETAILS = re.compile(
    r"(?P<mail>(?<![\w.+-])[\w.+-]{1,64}@[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,})"
    rf"|(?P<query>[?#](?<=[!-~].)[\w%.\[\]-]{{1,40}}={_LINK_TAIL})"
    r"|(?P<login>(?<=://)[!-.0-?A-~]{1,100}@)"
    rf"|(?=[\d+(])(?<!\d)(?<![0-9]\.(?=\d{{12}}))(?<!\b0\.)(?P<number>{'|'.join(_NUMBERS)})(?!\d)",
    re.ASCII | re.IGNORECASE,
)
_COMMON_DOMAINS = "com|cn|net|org|gov|edu|info|io|co|me|ly|gl|gg|tv|be|cc|app|xyz|top|link|hk|tw|jp|kr|uk|de|ru"
_LINK = re.compile(
    rf"https?://([\w.-]+){_LINK_TAIL}|(?<![\w.-])((?:[\w-]{{1,63}}\.){{1,5}}(?:{_COMMON_DOMAINS}))/{_LINK_TAIL}…?",
    re.ASCII | re.IGNORECASE,
)
_MENTION = re.compile(r"[@＠﹫]\w[\w-]*(?:[.·][\w-]+)*")
_RETWEET = re.compile(r"\bRT \w+:")


def masked(value: T, files: Iterable[str] = ()) -> T:
    """A copy of a result, an alert or a message. Where a note cites one of `files`, it loses the folder."""
    copy: T = _Masker(list(files)).walk(value)
    return copy


def without_details(text: str) -> str:
    text, parts, done = _INVISIBLE.sub("", text), [], 0
    for match in _DETAILS.finditer(text.translate(_NARROW)):
        stand_ins = {"mail": "@…", "query": "?…", "login": ""}
        parts += [text[done : match.start()], stand_ins.get(str(match.lastgroup), _starred(match[0]))]
        done = match.end()
    return "".join([*parts, text[done:]])


def anonymous(quote: str) -> str:
    """On one line. A link's path often holds an account's name."""
    text = without_details(_ENTITY.sub(_character, quote))
    text = _LINK.sub(lambda link: f"{link[1] or link[2]}/…", text).replace("/……", "/…")
    return " ".join(_MENTION.sub("@…", _RETWEET.sub("RT @…:", text)).split())


def _character(entity: re.Match[str]) -> str:
    """Only a whole entity is one. `html.unescape` alone finds &times in &timestamp=, and so breaks a link in two."""
    return html.unescape(entity[0]) if entity[1].startswith("#") else html5.get(entity[1], entity[0])


def _starred(number: str) -> str:
    """Enough stays to tell numbers apart by eye."""
    bare = re.sub(r"\W", "", number)
    tail = bare[-2:] if len(bare) > 10 else ""
    return bare[:3] + tail.rjust(len(bare) - 3, "*")


class _Masker:
    def __init__(self, files: list[str]) -> None:
        self._files = files
        self._names: dict[str, str] = {}
        self._uses: Counter[str] = Counter()

    def walk(self, value: Any, field: str = "") -> Any:
        if field in _EXACT:
            return value
        if isinstance(value, str):
            return anonymous(value) if field in QUOTES else self._name(value)
        if isinstance(value, list):
            return value if value and isinstance(value[0], int | float) else [self.walk(each, field) for each in value]
        if isinstance(value, dict):
            return self._record(value)
        if isinstance(value, Message):
            return self._cited(value)
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **self._record(vars(value)))
        return value

    def _record(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        if "examples" in fields and "term" in fields:
            self._hide_fragments([fields["term"], *fields.get("related", ())], "\n".join(fields["examples"]))
        return {name: self.walk(value, name) for name, value in fields.items()}

    def _hide_fragments(self, terms: list[str], examples: str) -> None:
        """A term can be a piece of a number, which no pattern finds. Its examples show it."""
        if (kept := without_details(examples)) != examples:
            for term in terms:
                is_fragment = term in examples and term not in kept and without_details(term) == term
                if is_fragment:
                    self._rename(term, re.sub("[A-Za-z0-9０-９]", "*", term))

    def _name(self, name: str) -> str:
        return self._names.get(name) or self._rename(name, without_details(name))

    def _rename(self, name: str, mask: str) -> str:
        """Terms or groups that would look alike are numbered, so that their rows stay apart."""
        if self._names.get(name, name) == name != mask:
            self._uses[mask] += 1
            self._names[name] = mask if self._uses[mask] == 1 else f"{mask} ({self._uses[mask]})"
        return self._names.setdefault(name, name)

    def _cited(self, value: Any) -> Any:
        """A message's values are masked before it cuts them short, which could leave most of a number."""
        if isinstance(value, Message):
            return type(value)(value.key, **{name: self._cited(each) for name, each in value.values.items()})
        if isinstance(value, list | tuple):
            return [self._cited(each) for each in value]
        if isinstance(value, PurePath):
            return self._cited(value.name)
        if not isinstance(value, str):
            return value
        for file in self._files:
            value = value.replace(file, PurePath(file).name)
        return anonymous(value)
