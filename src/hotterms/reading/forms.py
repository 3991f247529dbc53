"""The table of time formats. One value picks its row, and Polars then reads all values that are written alike."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from hotterms.options import Options

PADDING = " \t\r\n\0'\"=\ufeff\u200b"
"""What exports put around a time, mostly to keep Excel from changing it."""

FIRST_HOURS = {
    **dict.fromkeys(("am", "上午", "凌晨", "清晨", "早晨", "早上", "午前", "오전"), 0),
    **dict.fromkeys(("中午", "正午"), 6),
    **dict.fromkeys(("pm", "下午", "午后", "傍晚", "午後", "오후"), 12),
    **dict.fromkeys(("晚上", "晚间", "晚間", "晚"), 17),
    **dict.fromkeys(("夜里", "夜裡", "夜裏", "夜间", "夜間", "夜晚", "深夜", "半夜", "午夜"), 18),
}
"""Where the twelve hours that a word can mean begin. A night runs past midnight: 5日晚上12:30 is 00:30 on the 6th."""
_PART_OF_DAY = "|".join(word for word in FIRST_HOURS if not word.isascii())

_SOURCE = (
    r"(?:\s*(?:来自|來自|发布于|發布於|IP ?属地|已编辑|转赞)"
    r"|\s+(?:(?i:via|from|by|\(?edited\)?)(?:\s|$)|[·•|]))"
)
_UP_TO_CLOCK = (
    rf"^(.*?[0-9]:[0-9][0-9](?::[0-9][0-9](?:\.[0-9]+)?)?(?:\s*(?:[AaPp]\.?[Mm]\.?|{_PART_OF_DAY}))?"
    r"(?:\s*[A-Z]{1,4})?(?:\s*[+-][0-9:]+)?)"
)
OTHER_WORDS = (
    rf"(?s)^(.*?[0-9].*?){_SOURCE}.*",
    rf"(?s){_UP_TO_CLOCK}(?:\s+[^\x00-\x7f].*)?$",
    r"^([^ ]*[0-9][-/月][0-9]+日?)\s+[^\x00-\x7f点點时時午晚]{2,12}$",
)
"""A time, in a group, before words such as 来自 iPhone or 广东. Only the first marks a column as times."""

# A format is a regular expression in which these codes, mostly those of strftime, stand for the fields.
_FIELDS = {
    "%Y": r"(?P<Y>\d{4})",
    "%y": r"(?P<Y>\d{4}|\d\d)",
    "%m": r"(?P<m>\d\d?)",
    "%B": "(?P<B>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)t?",
    "%d": r"(?P<d>\d\d?)(?:st|nd|rd|th|日|号|號)?",
    "%1": r"(?P<first>\d\d?)",  # Day and month, in an order that has to be proved.
    "%2": r"(?P<second>\d\d?)",
    "%A": "(?P<A>(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]*day)?)",
    "%H": r"(?P<H>\d\d?)",
    "%M": r"(?P<M>\d\d|(?<=\D)\d)",
    "%S": r"(?P<S>\d\d|(?<=\D)\d)",
    "%f": r"(?P<f>\d{1,9})",
    "%P": f"(?P<before>{_PART_OF_DAY})",
    "%p": rf"(?P<after>[ap]\.?m\.?|{_PART_OF_DAY})",
    "%z": r"(?P<sign>[+-])(?P<hours>1[0-4]|0?\d)(?::?(?P<minutes>[0-5]\d))?",
    "%Z": "(?P<zone>[a-z]{1,4})",
}
_DATES = {
    "2024-03-15": r"%Y[-/.年] ?%m[-/.月] ?%d\.?",
    "15/03/2024": "%1[-/.]%2(?:[-/.]%y)?",
    "24年3月15日": "(?:%y ?年 ?)?%m ?月 ?%d",
    "March 15": "(?:%Y[-/ ])?%B[-./ ]+%d",
    "15-Mar-24": r"%d[-./ ]*%B\.?(?:[-,/ ]*%y)?",
    "20240315 09:07": r"%Y(?P<m>\d\d)(?P<d>\d\d)(?=[ T_-])",
}
"""By an example of each. Any of them may have the following before it, and then the others after it."""
_BEFORE_DATE = r"(?:发布于|发表于|\[)? *(?:%A[,. ]+)?"
_AFTER_DATE = r"(?:,? +(?P<year>\d{4}))?(?: *\(?(?:星期|周|週)[一二三四五六日天]\)?)?"
_CLOCK = (
    "(?:%P *)?%H(?:[:.时時点點]?%M(?:[:.分]?%S(?:[.,]%f)?)?)?"
    "(?:[时時点點](?P<half>半)|[点點][整钟鐘]|[时時点點分秒])?(?: *%p)?"
)
_BARE_CLOCK = rf"(?=\D*\d\d?(?::\d\d|[时時点點])|\d\d? ?[ap]\.?m){_CLOCK}(?:Z|[+-][\d:]+)?"
_ZONE = r" *(?:(?:GMT|UTC)? ?%z(?: ?[(\[][^%]{1,50}[)\]]| [a-z]{3,4})?|%Z)"
_ZONES = {
    **dict.fromkeys(("Z", "UT", "UTC", "GMT"), 0),
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"CET": 1, "CEST": 2, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9},
}


class Written(NamedTuple):
    """A form with separators or words."""

    format: str
    has_clock: bool
    supplied: str = ""
    """Parts that the values lack, such as the year. It is put before them, and `format` begins with it."""
    offset: int | None = None
    first_hour: int | None = None
    """With "pm" or 晚上, the first of the twelve hours that the clock may mean."""


class Number(NamedTuple):
    """A form that is one number, known by its size."""

    low: float
    high: float
    format: str = ""
    """For a date in digits."""
    unit: float = 0
    """For a time since an epoch: the microseconds in one unit."""

    @property
    def has_clock(self) -> bool:
        return self.format != "%Y%m%d"


EXCEL_DAYS = Number(20_000, 80_000, unit=86_400e6)
_NUMBERS = (
    EXCEL_DAYS,
    Number(1900e4, 2200e4, "%Y%m%d"),
    Number(3e8, 2000e6, unit=1e6),
    Number(2000e6, 2100e6, "%Y%m%d%H"),  # As Unix times, these would be May 2033 to July 2036.
    Number(2100e6, 5e9, unit=1e6),
    Number(1900e8, 2200e8, "%Y%m%d%H%M"),
    Number(3e11, 5e12, unit=1e3),
    Number(1900e10, 2200e10, "%Y%m%d%H%M%S"),
    Number(3e14, 5e15, unit=1),
    Number(3e17, 5e18, unit=1e-3),
)


class NoYear(Exception):
    """The value is a date but for its year."""


def form_of(value: str, options: Options, order: Callable[[str], str]) -> Written | Number | None:
    """The form of a tidy value. `order` is asked for "dmy" or "mdy" where that matters."""
    if match := _match(value):
        return _written(match, options, order)
    return _number(value)


def time_type(value: str) -> str | None:
    """What a cell looks like, readable or not: a "moment", a "date", a "number" or a "clock"."""
    if len(value) > 100:
        return None
    value = re.sub(OTHER_WORDS[0], r"\1", unicodedata.normalize("NFKC", value).strip(PADDING))
    if number := _number(value):
        return "number" if number.has_clock else "date"
    if _compiled(_BARE_CLOCK).fullmatch(value):
        return "clock"
    if match := _match(value):
        return "moment" if match["H"] else "date"
    return None


def is_unix(value: str) -> bool:
    number = _number(value)
    return number is not None and not number.format and number != EXCEL_DAYS


def _match(value: str) -> re.Match[str] | None:
    # A decimal number is no date, and nor is a cell without digits; most cells stop here.
    if re.fullmatch(r"\d*\.?\d*", value) or not re.match(r"\D{0,25}\d", value):
        return None
    return next(filter(None, (_grammar(date).fullmatch(value) for date in _DATES.values())), None)


@cache
def _grammar(date: str) -> re.Pattern[str]:
    clock = rf"(?:(?:[T_:-]|,? +(?:at |- )?|(?<=\D)){_CLOCK}(?:{_ZONE})?(?: (?P<last>\d{{4}}))?)?"
    return _compiled(rf"{_BEFORE_DATE}{date}{_AFTER_DATE}{clock}\]?")


@cache
def _compiled(format: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"%\w", lambda code: _FIELDS[code[0]], format), re.IGNORECASE | re.ASCII)


def _number(value: str) -> Number | None:
    if not re.fullmatch(r"[0-9]{5,19}(?:\.[0-9]*)?", value):
        return None
    return next((form for form in _NUMBERS if form.low <= float(value) < form.high), None)


def _written(match: re.Match[str], options: Options, order: Callable[[str], str]) -> Written | None:
    year = options.year
    found = {name: text for name, text in match.groupdict().items() if text}
    codes = {name: f"%{name}" for name in "mdBAHMS" if name in found}
    years = [name for name in ("Y", "year", "last") if name in found]
    codes |= {name: "%Y" if len(found[name]) == 4 else "%y" for name in years}
    supplied: dict[str, object] = {"%M": "30" if "half" in found else "00"} if "H" in found and "M" not in found else {}
    if len(years) > 1:
        return None
    if not years:
        if year is None:
            raise NoYear
        supplied["%Y"] = year
    if "first" in found:
        first, short_year = int(found["first"]), codes.get("Y") == "%y"
        if short_year and year and first == year % 100 and not options.date_order:
            supplied["%Y"] = year
            codes |= {"second": "%m", "Y": "%d"}
        elif first == int(found["second"]) and not short_year:
            supplied |= {"%m": first, "%d": first}
        elif order(match[0]) == "dmy":
            codes |= {"first": "%d", "second": "%m"}
        else:
            codes |= {"first": "%m", "second": "%d"}

    format = _strftime(match, codes)
    offset = None
    if "sign" in found:
        offset = int(found["sign"] + "1") * (int(found["hours"]) * 3600 + int(found.get("minutes", 0)) * 60)
    elif (zone := found.get("zone", "").upper()) in _ZONES:
        offset = _ZONES[zone] * 3600
    elif zone == "CST":  # Chicago in RFC 2822; elsewhere as often China, so the time stays as written.
        offset = -6 * 3600 if "%d %B %Y" in format else None
    elif zone:
        return None
    part_of_day = found.get("before") or found.get("after", "")
    return Written(
        format="".join(f"{code}|" for code in supplied) + format,
        has_clock="H" in found,
        supplied="".join(f"{part}|" for part in supplied.values()),
        offset=offset,
        first_hour=FIRST_HOURS.get(part_of_day.lower().replace(".", "")),
    )


def _strftime(match: re.Match[str], codes: dict[str, str]) -> str:
    """The matched value with a code in place of each field."""
    edits = [(*match.span(name), code) for name, code in codes.items()]
    if fraction := match["f"]:
        start, end = match.span("f")
        if match[0][start - 1] == ".":
            edits.append((start - 1, end, f"%.{len(fraction)}f" if len(fraction) % 3 == 0 else "%.f"))
        else:
            edits.append((start, end, f"%{len(fraction)}f"))
    format = match[0]
    for start, end, code in sorted(edits, reverse=True):
        format = format[:start] + code + format[end:]
    return format
