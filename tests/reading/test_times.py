import time
from datetime import UTC, date, datetime

import polars as pl
import pytest
from saved_tables import TIMES, read, saved

from hotterms import Error
from hotterms.options import Options
from hotterms.reading import decoding, parse_moment

DAY, MINUTE, SECOND = datetime(2024, 3, 15), datetime(2024, 3, 15, 9, 7), datetime(2024, 3, 15, 9, 7, 5)
EVENING, FINE = MINUTE.replace(hour=21), SECOND.replace(microsecond=120_000)
HOUR = 3600

FORMS = {
    "2024-03-15": (DAY, None),
    "2024-03-15 09:07": (MINUTE, None),
    "2024-03-15T09:07:05": (SECOND, None),
    "2024-03-15 09:07:05.12": (FINE, None),
    "2024-03-15 09:07:05,120": (FINE, None),
    "2024-03-15 09:07:05.120000000": (FINE, None),
    "2024-03-15T09:07:05.120Z": (FINE, 0),
    "2024-03-15T09:07Z": (MINUTE, 0),
    "2024-03-15 09:07:05 UTC": (SECOND, 0),
    "2024-03-15 09:07:05+08": (SECOND, 8 * HOUR),
    "2024-03-15 09:07+08:00": (MINUTE, 8 * HOUR),
    "2024-03-15T09:07:05-0330": (SECOND, -3.5 * HOUR),
    "2024-03-15 09:07:05 +0800 CST": (SECOND, 8 * HOUR),
    "2024-03-15 09": (DAY.replace(hour=9), None),
    "2024/3/15 9:07": (MINUTE, None),
    "2024/3/15 下午9:07": (EVENING, None),
    "2024/3/15 上午12:07": (MINUTE.replace(hour=0), None),
    "2024.03.15": (DAY, None),
    "2024-3-15 9:7:5": (SECOND, None),
    "２０２４－０３－１５　０９：０７": (MINUTE, None),
    '="2024-03-15 09:07"': (MINUTE, None),
    "20240315": (DAY, None),
    "2024031509": (DAY.replace(hour=9), None),
    "202403150907": (MINUTE, None),
    "20240315090705": (SECOND, None),
    "20240315 09:07": (MINUTE, None),
    "20240315T090705Z": (SECOND, 0),
    "2024年3月15日": (DAY, None),
    "2024年03月15日 09:07": (MINUTE, None),
    "2024年3月15日9时07分05秒": (SECOND, None),
    "2024年3月15日 星期五 晚上9点07分": (EVENING, None),
    "24年3月15日": (DAY, None),
    "3/15/2024 9:07 PM": (EVENING, None),
    "3/15/2024, 12:07:00\u202fPM": (MINUTE.replace(hour=12), None),
    "3/15/24 9:07": (MINUTE, None),
    "March 15, 2024": (DAY, None),
    "Mar. 15th, 2024 at 9:07am": (MINUTE, None),
    "Friday, March 15, 2024 9 PM": (DAY.replace(hour=21), None),
    "Sept 5, 2024": (datetime(2024, 9, 5), None),
    "15 Mar 2024 09:07": (MINUTE, None),
    "15-MAR-24": (DAY, None),
    "15/Mar/2024:09:07:05 +0800": (SECOND, 8 * HOUR),
    "Fri Mar 15 09:07:05 +0800 2024": (SECOND, 8 * HOUR),
    "Fri Mar 15 09:07:05 CST 2024": (SECOND, None),
    "Tue Mar  5 09:07:05 2024": (SECOND.replace(day=5), None),
    "Fri Mar 15 2024 09:07:05 GMT+0800 (中国标准时间)": (SECOND, 8 * HOUR),
    "Fri, 15 Mar 2024 09:07:05 -0500": (SECOND, -5 * HOUR),
    "Fri, 15 Mar 2024 09:07:05 GMT": (SECOND, 0),
    "Fri, 15 Mar 2024 09:07:05 CST": (SECOND, -6 * HOUR),
    "45366": (DAY, None),
    "45366.379861": (MINUTE, None),
    "1710493625": (SECOND, 0),
    "1710493625.12": (FINE, 0),
    "1710493625120": (FINE, 0),
    "1710493625120000": (FINE, 0),
    "1710493625000000000": (SECOND, 0),
}
UNUSABLE = [
    *(
        "yesterday",
        "3天前",
        "昨天 09:07",
        "09:07",
        "0",
        "-1",
        "12345",
        "2024",
        "2024-03",
        "3/5",
        "1.70922E+12",
    ),
    *(
        "2024-02-30",
        "20240230",
        "2024-03-15 25:00",
        "0000-00-00 00:00:00",
        "0001-01-01",
        "9999-12-31",
        "%Y 1",
    ),
    *("2024-03-15 09:07 XYZ", "2024-03-15 09:07 and more", "2024-03-15 2024 09:07 2023"),
]


def times_of(values, **options):
    rows, _ = read(pl.DataFrame({"time": values, "text": "a"}), **options)
    return [(row["time"], row.get("offset")) for row in rows.iter_rows(named=True)]


@pytest.mark.parametrize("value", FORMS)
def test_each_form(value):
    assert times_of([value]) == [FORMS[value]]
    assert parse_moment(value, Options())[:2] == FORMS[value]


@pytest.mark.parametrize("first", FORMS)
def test_no_form_misreads_another_in_the_same_column(first):
    values = [first, *UNUSABLE, *FORMS]
    assert times_of(values, allow_skipped=True) == [FORMS[value] for value in values if value in FORMS]


@pytest.mark.parametrize("value", [45366, 45366.379861, 20240315, 1710493625, 1710493625.12, 1710493625120])
def test_numbers_are_read_like_their_digits(value):
    assert times_of([value]) == [FORMS[str(value)]]


@pytest.mark.parametrize(
    ("values", "options", "days"),
    [
        (["03/04/2024", "13/04/2024"], {}, ["04-03", "04-13"]),
        (["03/04/2024", "03/14/2024"], {}, ["03-04", "03-14"]),
        (["03.04.2024 09:07", "2024-01-02", "13.04.2024 09:07"], {}, ["04-03", "01-02", "04-13"]),
        (["03/03/2024", "04/04/2024"], {}, ["03-03", "04-04"]),
        (["03/04/2024"], {"date_order": "dmy"}, ["04-03"]),
        (["03/04/24"], {"date_order": "mdy"}, ["03-04"]),
        (["24-03-04 09:07"], {"year": 2024}, ["03-04"]),
        (["24/03/24", "25/03/24"], {"year": 2024, "date_order": "dmy"}, ["03-24", "03-25"]),
        (["3月4日 09:07", "Feb 29", "2024-01-02"], {"year": 2024}, ["03-04", "02-29", "01-02"]),
        (["03-04 09:07", "03-14 09:07"], {"year": 2024}, ["03-04", "03-14"]),
        (["03-04 09:07", "03-24 09:07"], {"year": 2003}, ["03-04", "03-24"]),
    ],
)
def test_order_and_year_come_from_proof_or_from_the_user(values, options, days):
    year = options.get("year", 2024)
    assert [str(each.date()) for each, _ in times_of(values, **options)] == [f"{year}-{day}" for day in days]


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (["03/04/2024", "05/04/2024"], {}, "'03/04/2024'.*--date-order"),
        (["03/03/2024", "03.04.2024"], {"allow_skipped": True}, "--date-order"),
        (["24/03/15"], {}, "--date-order.*--year"),
        (["13/04/2024"] * 99 + ["04/13/2024"], {}, "opposite orders"),
        (["04/13/2024"], {"date_order": "dmy"}, "'04/13/2024' is not a time"),
        (["2024-03-04"] * 99 + ["3月4日"], {}, "no year.*--year"),
        (["03-04", "03-14"], {}, "no year.*--year"),
        (["09:07", "10:08"], {"year": 2024, "allow_skipped": True}, "time of day with no date"),
        (["1.70922E+12"], {}, "lost its last digits"),
        ([MINUTE.time()], {}, "time of day with no date"),
        ([date(1, 1, 1)], {}, "is not a time"),
    ],
)
def test_nothing_is_guessed(values, options, message):
    with pytest.raises(Error, match=message):
        times_of(values, **options)


CLOCKS = {
    "凌晨12:30": "15 00:30", "凌晨0:30": "15 00:30", "清晨5:10": "15 05:10", "上午11:59": "15 11:59",
    "中午11:30": "15 11:30", "中午12:30": "15 12:30", "中午1:05": "15 13:05", "中午12点半": "15 12:30",
    "下午12:30": "15 12:30", "下午15:00": "15 15:00", "下午3点整": "15 15:00", "傍晚6:00": "15 18:00",
    "晚上5:30": "15 17:30", "晚上11:59": "15 23:59", "晚上21:07": "15 21:07", "晚8点": "15 20:00",
    "晚上12:30": "16 00:30", "晚上0:30": "16 00:30", "晚上1点": "16 01:00", "深夜11:00": "15 23:00",
    "夜里2点10分": "16 02:10", "半夜12:00": "16 00:00", "9:07:00 下午": "15 21:07", "오후 3:07": "15 15:07",
    "午後3時07分": "15 15:07", "12:30 a.m.": "15 00:30", "9 PM": "15 21:00",
}  # fmt: skip


@pytest.mark.parametrize("clock", CLOCKS)
def test_parts_of_the_day(clock):
    clocks = [clock, *CLOCKS]
    together = {"时间": [f"2024年3月15日 {each}" for each in clocks]}
    for columns in (together, {"日期": "2024-03-15", "时间": clocks}):
        rows, _ = read(pl.DataFrame(columns | {"内容": "a"}))
        assert rows["time"].dt.strftime("%d %H:%M").to_list() == [CLOCKS[each] for each in clocks]


def test_todays_date_plays_no_part(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: datetime(2035, 1, 1).timestamp())
    assert times_of(["2024030509"]) == [(datetime(2024, 3, 5, 9), None)]


def test_the_proof_may_come_late_or_from_another_file(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "_BLOCK", 100)

    def write(name, times, format):
        return saved(tmp_path, "time,text\n" + "".join(f"{each:{format}},{'a' * 999}\n" for each in times), name)

    early, late = write("a", TIMES[:9], "%d/%m/%Y %H:%M"), write("b", TIMES[9:], "%d/%m/%Y %H:%M")
    american = write("c", TIMES, "%m/%d/%Y %H:%M")
    assert read([early, late])[0]["time"].to_list() == TIMES
    assert read([late, american])[0]["time"].to_list() == TIMES[9:] + TIMES
    with pytest.raises(Error, match="can't be told apart"):
        read([early, late, american])


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (DAY.date(), (DAY, None, True)),
        (DAY, (DAY, None, False)),
        (MINUTE.replace(tzinfo=UTC), (MINUTE, 0, False)),
        ("2024-03-15", (DAY, None, True)),
        ("2024-03-15 00:00", (DAY, None, False)),
        ("20240315", (DAY, None, True)),
        ("15/3/2024", (DAY, None, True)),
        ("2024年3月15日 0:00", (DAY, None, False)),
    ],
)
def test_a_moment_tells_whether_it_is_a_bare_date(value, expected):
    assert parse_moment(value, Options()) == expected


@pytest.mark.parametrize("value", [*UNUSABLE, "", "03/04/2024", "3月4日"])
def test_an_unusable_moment_is_an_error(value):
    with pytest.raises(Error):
        parse_moment(value, Options())
