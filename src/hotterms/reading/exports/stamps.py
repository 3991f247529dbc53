"""Dates and times as phones write them in any locale, and the order of day and month in a chat."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from itertools import pairwise

import polars as pl

from hotterms.model.messages import Note
from hotterms.options import Options
from hotterms.reading.forms import FIRST_HOURS
from hotterms.reading.raw import Name

_FIRST_HOURS = {
    **FIRST_HOURS,
    **dict.fromkeys(("vorm", "morgens", "nachts", "fm", "öö", "sa", "pg", "πμ", "ص", "damanhã", "damadrugada"), 0),
    **dict.fromkeys(("delamañana", "delamadrugada", "inthemorning"), 0),
    **dict.fromkeys(("mittags", "delmediodía", "meiodia", "noon"), 6),
    **dict.fromkeys(("nachm", "abends", "em", "ös", "ch", "ptg", "μμ", "م", "datarde", "delatarde"), 12),
    **dict.fromkeys(("intheafternoon", "intheevening"), 12),
    **dict.fromkeys(("danoite", "delanoche", "atnight"), 18),
    "半夜": 0,  # A phone's date is that of the calendar, not of the evening before.
}
_WORDS = r"[^\W\d](?:[^\W\d]|[.\s]){0,16}?"

DATE = r"(?P<date>\d{1,4}\u200f?[-/.]\s?\d\d?\u200f?[-/.]\s?\d{1,4})"
BETWEEN = r"\.?(?:\sг\.)?[,،]?\s(?:(?:à|às|um|om|klo|kl\.?|at)\s)?"
CLOCK = (
    rf"(?:(?P<before>{_WORDS})\s?)?(?P<hour>\d\d?)(?:[:.]|\sh\s)(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    rf"(?:\s?(?P<after>{_WORDS}))?"
)

_YEARS = range(2009, 2100)
"""Since WhatsApp began."""
_FEWEST_DAYS, _TIMES_SHORTER = 4, 10
"""So many dates that lie so much closer together in one order settle it: no chat meets only on the 3rd of a month."""


def moments(stamps: pl.DataFrame, order: str | None) -> pl.Expr:
    """From the groups of DATE and CLOCK. An unknown part of the day stays, so that the time is reported as unusable."""
    words = stamps["before"].fill_null(stamps["after"]).fill_null("")
    return pl.format(
        "{} {}:{}:{}{}",
        for_each_value(stamps["date"], lambda written: _day(written, order)),
        for_each_value(stamps["hour"] + " " + words, lambda written: _hour(*written.split(" ", 1))),
        *(for_each_value(stamps[part].fill_null("0"), lambda n: f"{int(n):02}") for part in ("minute", "second")),
        for_each_value(words, lambda each: f" {each}" * (each not in ("", "Uhr") and _first_hour(each) is None)),
    )


def for_each_value(cells: pl.Series, change: Callable[[str], str | None]) -> pl.Series:
    """The changed cells, with one call for each distinct value."""
    values = cells.unique().drop_nulls()
    return cells.replace_strict(values, pl.Series(map(change, values), dtype=pl.String), default=None)


def _first_hour(words: str) -> int | None:
    return _FIRST_HOURS.get(re.sub(r"\W", "", words).lower())


def _hour(written: str, words: str) -> str:
    """Of 24."""
    hour, first = int(written), _first_hour(words)
    return f"{hour if first is None or hour > 12 else (first + (hour - first) % 12) % 24:02}"


def _day(written: str, order: str | None) -> str:
    """Year first. Without an order, in a form whose order other files may prove, or else the user is asked for."""
    if order is None:
        first, second, year = _numbers(written)
        return f"{first}/{second}/{_year(year)}"
    return str(_date(written, order) or f"{written}?")


def find_order(dates: Iterable[str], options: Options, source: Name) -> tuple[str | None, list[Note]]:
    """The order in which a chat's dates exist and follow each other, and a note if another is not impossible."""
    written = list(dict.fromkeys(dates))
    first = _numbers(written[0])[0]
    if first > 99 or (options.year and first == options.year % 100 and not options.date_order):
        return "ymd", []
    if options.date_order:
        return options.date_order, []
    # No locale puts the month first with dots.
    orders = ("dmy", "ymd") if "." in written[0] else ("dmy", "mdy", "ymd")
    days = {order: [day for each in written if (day := _date(each, order)) and day.year in _YEARS] for order in orders}
    most = max(map(len, days.values()))
    days = {order: each for order, each in days.items() if len(each) == most}
    # A chat runs forwards, so the right order takes far the shortest way through its dates.
    ways = {order: sum(abs(b - a).days for a, b in pairwise(each)) for order, each in days.items()}
    if len(ways) > 1 and ways.get("ymd", 0) >= min(way for order, way in ways.items() if order != "ymd"):
        ways.pop("ymd", None)  # Two digits of a year seldom come first.
    best, *others = sorted(ways, key=ways.__getitem__)
    if not others:
        return best, []
    is_close = most < _FEWEST_DAYS or ways[others[0]] < _TIMES_SHORTER * ways[best]
    if is_close and best != "ymd":
        return None, []
    return best, [Note("exports.order", source=source, written=written[-1], day=days[best][-1])]


def _numbers(written: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", written)]


def _year(number: int) -> int:
    return number + 2000 if number < 100 else number


def _date(written: str, order: str) -> date | None:
    parts = dict(zip(order, _numbers(written), strict=True))
    try:
        return date(_year(parts["y"]), parts["m"], parts["d"])
    except ValueError:
        return None
