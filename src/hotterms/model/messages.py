"""Everything that hotterms says is a key with values, worded by the catalogue in English or Chinese.

The key `windows.no_rows` is the table `[no_rows]` of `catalogue/windows.toml`, with a template under `en` and
under `zh`. Templates are those of `str.format`, with these additions:

    {--date-order}            an option, as the reader's interface names it: a flag, or a control of a page
    {role:option}             the same, for an option whose Python name is a value
    {cell:quoted}             a user's value, short and harmless enough for a message
    {headers:list}            several of those
    {rows:plural:row|rows}    the form that fits a number

An entry that names a command has the call that does the same under `python`.

A value may be a message itself. Values are never read as templates.
"""

import functools
import string
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal, get_args

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

OptionNamer = Callable[[str], str]
"""From an option's Python name to what the reader knows it as."""

_LONGEST_VALUE, _LONGEST_LIST = 60, 40


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


class Message:
    def __init__(self, key: str, /, **values: Any) -> None:
        self.key, self.values = key, values

    def render(self, lang: str = "en", name_option: OptionNamer = flag) -> str:
        return _Formatter(lang, name_option).vformat(_entry(self.key)[lang], (), self.values)

    @property
    def text(self) -> str:
        """In English, for the command line."""
        return self.render()

    @property
    def python_call(self) -> str | None:
        return _entry(self.key).get("python")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r})"


class Note(Message):
    """Something about the data that the reader should know."""

    @property
    def kind(self) -> str:
        """What programs tell notes apart by: the entry's `kind`, or else its name."""
        return _entry(self.key).get("kind") or self.key.partition(".")[2].replace("_", " ")


def quoted(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…")


def listed(values: Iterable[object], most: int = _LONGEST_LIST) -> str:
    values = list(values)
    return ", ".join(map(quoted, values[:most])) + ", …" * (len(values) > most)


@functools.cache
def catalogue(part: str) -> dict[str, dict[str, str]]:
    """One file of the catalogue. A run reads only those that it quotes."""
    import tomllib

    return tomllib.loads((Path(__file__).with_name("catalogue") / f"{part}.toml").read_text("utf-8"))


def _entry(key: str) -> dict[str, str]:
    part, _, name = key.partition(".")
    return catalogue(part)[name]


class _Formatter(string.Formatter):
    def __init__(self, lang: str, name_option: OptionNamer) -> None:
        self._lang, self._name_option = lang, name_option

    def get_value(self, key: Any, args: Any, values: Any) -> Any:
        return self._name_option(key[2:].replace("-", "_")) if key.startswith("--") else values[key]

    def format_field(self, value: Any, spec: str) -> str:
        if isinstance(value, Message):
            return value.render(self._lang, self._name_option)
        if spec.startswith("plural:"):
            one, many = spec.removeprefix("plural:").split("|")
            return one if value == 1 else many
        special: dict[str, Callable[[Any], str]] = {"option": self._name_option, "quoted": quoted, "list": listed}
        return special[spec](value) if spec in special else format(value, spec)
