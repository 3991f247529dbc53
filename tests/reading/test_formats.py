"""The same table in every form gives the same rows."""

import csv
import gzip
import io
import json
import os
import subprocess
import sys
from datetime import UTC, datetime, time

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt
from saved_tables import CHINESE, ENGLISH, ROWS, TIMES, as_csv, as_sqlite, as_xlsx, as_zip, read, rows_of, saved

from hotterms import Error
from hotterms.options import Options
from hotterms.reading import decoding, frames, limits, open_source, read_lines
from hotterms.reading.records import parse_rows

CLEAN, BODY = as_csv(), as_csv(header=None)
HEADER = ("time", "text")
RECORDS = [{"time": str(time), "text": text} for time, text in ROWS]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
FRAME = pl.DataFrame(ROWS, schema=HEADER, orient="row")
PANDAS = FRAME.to_pandas()
TRADITIONAL = rows_of(["今天的天氣很好，我們去公園散步", "這家店裏的服務太差了", "新出的手機值得買嗎？"])
JAPANESE = ["今日は天気がいいので公園を散歩しました", "この店のサービスはひどい", "新しいスマホは買うべき？"]
KOREAN = ["오늘은 날씨가 좋아서 공원을 산책했다", "이 가게는 서비스가 너무 나쁘다", "새 휴대폰을 사야 할까요?"]
RUSSIAN = ["Сегодня хорошая погода, идём в парк", "В этом магазине плохой сервис", "Стоит ли покупать телефон?"]


def as_xls():
    workbook, buffer = xlwt.Workbook(), io.BytesIO()
    sheet, style = workbook.add_sheet("数据"), xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm")
    for at, (when, text) in enumerate([HEADER, *ROWS]):
        sheet.write(at, 0, when, style)
        sheet.write(at, 1, text)
    workbook.save(buffer)
    return buffer.getvalue()


def as_parquet(frame):
    buffer = io.BytesIO()
    frame.write_parquet(buffer)
    return buffer.getvalue()


FILES = {
    "clean": CLEAN,
    "tabs": as_csv(delimiter="\t"),
    "semicolons": as_csv(delimiter=";"),
    "bars": as_csv(delimiter="|"),
    "hive": as_csv(header=None, delimiter="\x01"),
    "hive in gbk": as_csv(header=None, delimiter="\x01").encode("gbk"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "space after the comma": as_csv(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "crlf": as_csv(lineterminator="\r\n"),
    "cr": as_csv(lineterminator="\r"),
    "cr cr lf": as_csv(lineterminator="\r\r\n", quoting=csv.QUOTE_ALL),
    "some lone crs": as_csv(ROWS[:55]) + as_csv(ROWS[55:], None, lineterminator="\r"),
    "no last line end": CLEAN.rstrip(),
    "cut within a character": CLEAN.rstrip().encode() + "好".encode()[:2],
    "gbk cut within a character": CLEAN.rstrip().encode("gbk") + "好".encode("gbk")[:1],
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": as_csv(delimiter="\t").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "gbk": as_csv(header=("时间", "内容")).encode("gbk"),
    "gzip": gzip.compress(CLEAN.encode("gb18030")),
    "title": "三月评论\n\n" + CLEAN,
    "title with a date": "导出时间,2024-03-20\n来源,微博\n,\n" + CLEAN,
    "title with a date above the times": "2024-03-20,评论导出\n" + CLEAN,
    "title above unknown headers": "Report\nSource,shop\n\n" + as_csv(header=("a", "b")),
    "two rows of headers": "基本,信息\n" + CLEAN,
    "sep line": "sep=;\n" + as_csv(delimiter=";"),
    "no header": BODY,
    "no header, text first": as_csv([row[::-1] for row in ROWS], None),
    "padded headers": as_csv(header=(" TIME ", "Text\u3000")),
    "padded cells": as_csv([(f" {time}\t", f"  {text}\u3000") for time, text in ROWS]),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,\n  \n"),
    "many blank rows": "\n" * 300 + "time,text\n" + ",\n" * 3_000 + BODY,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": "time,text\n" + BODY.replace("\n", ",,\n"),
    "files joined end to end": as_csv(ROWS[:30]) + "\ufeff" + as_csv(ROWS[30:]),
    "pandas index": PANDAS.to_csv(),
    "date beside time": as_csv([(t.date(), t.time(), text) for t, text in ROWS], ("日期", "时间", "内容")),
    "json lines": LINES,
    "json lines with gaps": "\n" + LINES.replace("\n", "\r\n \r\n"),
    "json lines with NaN": LINES.replace("}", ', "likes": NaN}'),
    "json lines, gzip": gzip.compress(LINES.encode()),
    "json lines, nested": "\n".join(json.dumps({"id": 1, "post": record}) for record in RECORDS),
    "json": json.dumps(RECORDS, ensure_ascii=False).encode("utf-8-sig"),
    "json, utf-16": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "json, indented": json.dumps(RECORDS, ensure_ascii=False, indent=2).encode("gbk"),
    "json, wrapped": json.dumps({"code": 0, "data": {"list": RECORDS}}),
    "json by columns": pd.DataFrame(RECORDS).to_json(),
    "parquet": as_parquet(FRAME),
    "parquet, nanoseconds": as_parquet(FRAME.cast({"time": pl.Datetime("ns")})),
    "sqlite": as_sqlite(posts=ROWS),
    "zip": as_zip({"a/data.csv": CLEAN, "__MACOSX/a/._data.csv": "\0\5", "a/photo.jpg": "x"}),
    "zip of other formats": as_zip(
        {"a.xlsx": as_xlsx({"a": [HEADER, *ROWS[:30]]}), "b.parquet": as_parquet(FRAME[30:])}
    ),
    "zip of sqlite": as_zip({"posts.db": as_sqlite(posts=ROWS)}),
    "comments and totals": "# ---\n# Posts, by time\n# 20240301-20240315\n\n"
    + CLEAN
    + "Total,60\n# The end, at last, now\n",
    "a header after a hash": "# " + CLEAN,
    "more cells than headers after the times": as_csv([(text, time, 7) for time, text in ROWS], ("text", "time")),
    "xls": as_xls(),
    "xlsx": as_xlsx({"a": [HEADER, *ROWS]}),
    "xlsx of 1904": as_xlsx({"a": [HEADER, *ROWS]}, date_1904=True),
    "xlsx with no header": as_xlsx({"a": ROWS}),
    "xlsx with a title": as_xlsx({"a": [["评论"], [], *([None, *row] for row in [HEADER, *ROWS])]}),
    "xlsx with some dates as text": as_xlsx({"a": [HEADER, *ROWS[:9], *((str(t), x) for t, x in ROWS[9:])]}),
    "xlsx with date beside time": as_xlsx(
        {"a": [("Date", "Time", "Text"), *((t.date(), t.time(), text) for t, text in ROWS)]}
    ),
    "xlsx of 1904 with date beside time": as_xlsx(
        {"a": [("日期", "时间", "内容"), *((t.date(), t.time(), text) for t, text in ROWS)]}, date_1904=True
    ),
    "xlsx with a cover": as_xlsx({"说明": [["作者", "甲"], ["导出", TIMES[0]]], "a": [HEADER, *ROWS], "b": []}),
    "xlsx with a hidden sheet": as_xlsx({"a": [HEADER, *ROWS], "b": [HEADER, *ROWS]}, hidden=["b"]),
}
TABLES = {
    "polars": FRAME,
    "lazy": FRAME.lazy(),
    "polars categories": FRAME.cast(pl.String).cast(pl.Categorical),
    "polars struct": FRAME.select(post=pl.struct("time", "text")),
    "polars, odd names": FRAME.with_columns(pl.lit([1]).alias("^.*$"), pl.lit(1).alias("*")),
    "arrow": FRAME.to_arrow(),
    "arrow stream": pa.RecordBatchReader.from_stream(FRAME.to_arrow()),
    "pandas": PANDAS,
    "pandas, nanoseconds": PANDAS.astype({"time": "datetime64[ns]"}),
    "pandas, index": PANDAS.set_index("time"),
    "pandas, unnamed index": PANDAS.set_index("time").rename_axis(None),
    "pandas, periods": PANDAS.set_index("time").to_period("min"),
    "pandas, categories": PANDAS.astype("category"),
    "pandas, objects": PANDAS.astype(object),
    "pandas, mixed objects": PANDAS.assign(time=[*TIMES[:9], *map(str, TIMES[9:])], more=[{}, 1, "a"] * 20),
    "pandas, numbered columns": pd.DataFrame(ROWS),
    "dicts": RECORDS,
    "dicts of datetimes": FRAME.to_dicts(),
    "dict of lists": FRAME.to_dict(as_series=False),
}


@pytest.mark.parametrize("form", [*FILES, *TABLES])
def test_every_form_gives_the_same_rows(form, tmp_path):
    rows, reading = read(saved(tmp_path, FILES[form]) if form in FILES else TABLES[form])
    assert rows.rows() == ROWS
    assert rows.schema == FRAME.schema
    assert (reading.kind, reading.rows, reading.skipped) == ("text", len(ROWS), 0)


@pytest.mark.parametrize("form", FILES)
def test_every_form_can_be_piped(form, monkeypatch):
    content = FILES[form] if isinstance(FILES[form], bytes) else FILES[form].encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read("-")[0].rows() == ROWS


def test_a_pipe_is_read_at_two_places_at_once(monkeypatch):
    monkeypatch.setattr(decoding, "_BLOCK", 1_000)
    rows = [(time, text * 99) for time, text in ROWS]
    content = as_csv([(f"{time:%d/%m/%Y %H:%M}", text) for time, text in rows])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert read("-")[0].rows() == rows


@pytest.mark.parametrize("end", [subprocess.Popen.terminate, subprocess.Popen.kill])
def test_piped_input_does_not_outlive_the_process(end, tmp_path):
    command, env = [sys.executable, "-m", "hotterms", "rank", "-"], os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=env) as process:
        process.stdin.write(CLEAN.encode() * 500)  # More than a pipe holds, so the copy has begun.
        process.stdin.flush()
        end(process)
        process.wait()
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_by_products_in_an_expanded_glob_are_passed_over(tmp_path):
    table, hidden = saved(tmp_path, as_xlsx({"a": ROWS[:30]}), "a.xlsx"), saved(tmp_path, as_csv(ROWS[30:]), ".b.csv")
    others = [saved(tmp_path, b"\x05owner\0\0", name) for name in ("~$a.xlsx", "._a.xlsx", "_SUCCESS", "Thumbs.db")]
    assert read([table, *others, hidden])[0].rows() == ROWS


@pytest.mark.parametrize("nested", [False, True])
def test_int96_times_are_instants(nested, tmp_path):
    frame = pl.concat([FRAME, FRAME.head(1).with_columns(time=datetime(9999, 12, 31))])
    table = (frame.select(post=pl.struct("time", "text")) if nested else frame).to_arrow()
    pq.write_table(table, tmp_path / "a", use_deprecated_int96_timestamps=True, store_schema=False)
    assert read(tmp_path / "a")[0].rows() == [(time, 0, text) for time, text in ROWS]


@pytest.mark.parametrize("block", [1_500, 1_501, 2_048])
@pytest.mark.parametrize("form", FILES)
def test_blocks_may_end_anywhere(form, block, tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "_BLOCK", block)
    monkeypatch.setattr(decoding, "_SAMPLE", block)
    assert read(saved(tmp_path, FILES[form]))[0].rows() == ROWS


@pytest.mark.parametrize(
    ("rows", "encoding", "options"),
    [
        (TRADITIONAL, "cp950", {}),
        (TRADITIONAL, "gb18030", {}),
        (rows_of(JAPANESE), "shift_jis", {}),
        (rows_of(KOREAN), "euc_kr", {}),
        (rows_of(RUSSIAN), "cp1251", {}),
        (rows_of(ENGLISH), "cp1252", {}),
        (rows_of(ENGLISH), "utf-8", {}),
        (rows_of(["好⭐😊 charset=gbk"]), "utf-8", {}),
        (rows_of(["上😊"]), "utf-16", {}),
        (rows_of(["猛涨"]), "utf-8", {}),
        (rows_of(["女装"] * 59 + ["手机"]), "gbk", {}),
        (rows_of(["早安", "停电"])[:2], "gbk", {}),
        (ROWS, "utf-16-le", {"encoding": "UTF-16LE"}),
        (rows_of(["こんにちは"]), "shift_jis", {"encoding": "sjis"}),
        (rows_of(["女装"]), "gbk", {"encoding": "gbk"}),
    ],
)
def test_encodings_of_tables_and_word_lists(rows, encoding, options, tmp_path):
    assert read(saved(tmp_path, as_csv(rows).encode(encoding)), **options)[0].rows() == rows
    words = [text for _, text in rows]
    if not options:  # No option names a word list's encoding.
        assert read_lines(saved(tmp_path, "\r\n".join(words).encode(encoding)))[0] == words


def test_one_note_names_each_encoding_other_than_utf8(tmp_path):
    for name, encoding in zip("abcde", ["gbk", "utf-8", "utf-8-sig", "gbk", "utf-16"], strict=True):
        saved(tmp_path, as_csv([(time, text + name) for time, text in ROWS]).encode(encoding), f"{name}.csv")
    notes = [note.text for note in read(tmp_path)[1].notes if note.kind == "encoding"]
    assert notes == ["'a.csv', 'd.csv' were read as gb18030.", "e.csv was read as utf-16."]


@pytest.mark.parametrize("texts", [CHINESE, ENGLISH, JAPANESE, KOREAN, RUSSIAN], ids=["zh", "en", "ja", "ko", "ru"])
@pytest.mark.parametrize("rows", [5, 60])
@pytest.mark.parametrize("byte", [b"\xff", b"\xe9", b"\x92"])
def test_damaged_utf8_is_an_error(texts, rows, byte, tmp_path):
    content = as_csv(rows_of(texts)[:rows]).encode().replace(b" 2\n", byte + b" 2\n")
    with pytest.raises(Error, match="not utf-8 throughout: see line 4"):
        read(saved(tmp_path, content))


@pytest.mark.parametrize("damage_first", [True, False])
def test_damage_megabytes_from_any_other_sign_of_utf8_is_an_error(damage_first, tmp_path):
    damaged, ascii, sound = b"2024-03-01,caf\xe9\n", b"2024-03-01," + b"plain words " * 100 + b"\n", "2024-03-01,“so”\n"
    lines = [damaged, ascii * 8_000, sound.encode()][:: 1 if damage_first else -1]
    with pytest.raises(Error, match=f"not utf-8 throughout: see line {2 if damage_first else 8_003:,}"):
        read(saved(tmp_path, b"".join([b"time,text\n", *lines])))


def test_the_encoding_is_chosen_by_what_follows_megabytes_of_ascii(tmp_path):
    ascii = "time,text\n" + f"2024-03-01,{'plain words ' * 100}\n" * 8_000
    rows, _ = read(saved(tmp_path, (ascii + BODY).encode("gbk")))
    assert rows.tail(len(ROWS)).rows() == ROWS


def test_bytes_of_another_encoding_late_in_the_file_are_an_error(tmp_path):
    path = saved(tmp_path, (CLEAN + BODY * 2_999).encode() + BODY.encode("gbk"))
    with pytest.raises(Error, match=r"not utf-8 throughout: see line 180,002.*--encoding"):
        read(path)


@pytest.mark.parametrize("kind", ["csv", "jsonl", "xlsx", "pandas"])
def test_terms_and_ids_stay_as_written(kind, tmp_path):
    terms = ["007", "NA", "null", "1e5", "None", "nan", "1.50", "True", "C++", "x^"]
    records = [{"term": term, "time": "2024-03-01", "user": f"45000000000000000{at}"} for at, term in enumerate(terms)]
    cells = [list(records[0]), *(list(record.values()) for record in records)]
    source = {
        "csv": saved(tmp_path, as_csv(cells, None), "a"),
        "jsonl": saved(tmp_path, "\n".join(json.dumps(r | {"user": int(r["user"])}) for r in records), "b"),
        "xlsx": saved(tmp_path, as_xlsx({"a": cells}), "c"),
        "pandas": pd.DataFrame(records),
    }[kind]
    assert read(source)[0].select("term", "author").rows() == [(r["term"], r["user"]) for r in records]


def test_a_lone_row_needs_no_line_end(tmp_path):
    assert read(saved(tmp_path, as_csv(ROWS[:1]).rstrip()))[0].rows() == ROWS[:1]


def test_half_an_emoji_does_not_cost_the_text(tmp_path):
    records = [{"time": "2024-03-01", "text": text} for text in ("cut \ud83d here", "\ude0a too", "whole 😊")]
    lines = "\n".join(map(json.dumps, records))
    for source in (records, saved(tmp_path, lines), pd.DataFrame(records, dtype=object)):
        assert read(source)[0]["text"].to_list() == ["cut ? here", "? too", "whole 😊"]


@pytest.mark.parametrize("zone", ["Asia/Shanghai", "America/New_York", "+05:30", "+08:00", UTC])
@pytest.mark.parametrize("kind", ["pandas", "objects", "arrow", "parquet"])
def test_aware_times_give_their_wall_clock_and_offset(zone, kind, tmp_path):
    times = pd.to_datetime(["2024-01-05 09:07", "2024-07-05 09:07"]).tz_localize(zone)
    frame = pd.DataFrame({"time": times, "text": "a"})
    sources = {"pandas": frame, "objects": frame.astype(object), "arrow": pa.Table.from_pandas(frame)}
    rows, _ = read(sources[kind] if kind in sources else saved(tmp_path, frame.to_parquet()))
    expected = [(each.tz_localize(None), each.utcoffset().total_seconds()) for each in times]
    assert rows.select("time", "offset").rows() == expected


def test_mixed_objects_keep_each_value():
    times = [TIMES[0].date(), TIMES[1], TIMES[2].replace(tzinfo=UTC), pd.NaT]
    frame = pd.DataFrame({"time": times, "term": ["a", 7, 1.5, None], "user": [1.0, None, 3.0, None]})
    assert read(frame.to_dict("records"), allow_skipped=True)[0].equals(read(frame)[0])
    assert read(frame)[0].rows() == [
        (datetime(2024, 3, 1), None, "a", "1"),
        (TIMES[1], None, "7", None),
        (TIMES[2], 0, "1.5", "3"),
    ]


@pytest.mark.parametrize("kind", ["parquet", "frame", "csv"])
def test_batches_are_bounded_and_can_be_read_again(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BATCH", 2_000)
    monkeypatch.setattr(decoding, "_BLOCK", 1_000)
    monkeypatch.setattr(frames, "_SMALL_ROWS", 10)
    with open_source(FRAME if kind == "frame" else saved(tmp_path, FILES.get(kind, CLEAN)), Options()) as reader:
        for _ in range(2):
            batches = list(reader.batches())
            assert len(batches) > 1
            assert pl.concat(batches).rows() == ROWS
            assert reader.reading().rows == len(ROWS)


def test_a_lazy_frame_is_read_piece_by_piece(tmp_path):
    pl.concat([FRAME] * 10_000).write_parquet(tmp_path / "a", row_group_size=50_000)
    with open_source(pl.scan_parquet(tmp_path / "a"), Options()) as reader:
        sizes = [batch.height for batch in reader.batches()]
    assert sum(sizes) == 600_000
    assert max(sizes) < 200_000


@pytest.mark.parametrize("wrap", [lambda rows: rows, lambda rows: {"data": rows}, lambda rows: rows[0]])
def test_a_posted_body_reads_like_a_file(wrap, tmp_path):
    body = json.dumps(wrap([{"time": "2024-03-01", "text": "a", "user": {"id": 7}, "price": 1.5}])).encode()
    posted = read(parse_rows(body), others=True)[0]
    assert posted.equals(read(saved(tmp_path, body), others=True)[0])
    assert posted["author"].to_list() == ["7"]


@pytest.mark.parametrize(
    ("body", "message"),
    [(b"[{", "not valid JSON"), (b"\xff", "not valid JSON"), (b"7", "object"), (b'["a.csv"]', "object")],
)
def test_a_body_that_holds_no_rows_is_refused(body, message):
    with pytest.raises(Error, match=message):
        parse_rows(body)


TWO_SHEETS = as_xlsx({"一月": [HEADER, *ROWS[:30]], "二月": [HEADER, *ROWS[30:]]})


@pytest.mark.parametrize("sheet", ["二月", "2"])
def test_a_sheet_is_chosen_by_name_or_position(sheet, tmp_path):
    assert read(saved(tmp_path, TWO_SHEETS), sheet=sheet)[0].rows() == ROWS[30:]


REFUSED = {
    "empty": (b"", {}, "no rows"),
    "blank": (b"\n \n", {}, "no rows"),
    "header only": ("time,text\n", {}, "no rows"),
    "empty array": ("[]", {}, "no rows"),
    "empty sheet": (as_xlsx({"a": []}), {}, "no rows"),
    "empty parquet": (as_parquet(FRAME.clear()), {}, "no rows"),
    "one column": ("just\nsome words\n", {}, "one column only"),
    "two tables": (TWO_SHEETS, {}, "'一月', '二月'.*--sheet"),
    "no such sheet": (TWO_SHEETS, {"sheet": "三月"}, "Its sheets are '一月', '二月'"),
    "clocks in excel": (as_xlsx({"a": [HEADER, (time(9, 7), "a")]}), {}, "time of day with no date"),
    "a far corner": (as_xlsx({"a": [HEADER, *[[]] * 50_000, [None] * 9_999 + ["x"]]}), {}, "reaches to"),
    "cut workbook": (FILES["xlsx"][:900], {}, "unfinished zip file or workbook"),
    "cut parquet": (FILES["parquet"][:-20], {}, "Can't read"),
    "cut gzip": (FILES["gzip"][:-20], {}, "unfinished gzip"),
    "cut json": (json.dumps(RECORDS)[:-20], {}, "not valid JSON"),
    "json in a code fence": (f"```json\n{json.dumps(RECORDS)}\n```", {}, "not valid JSON .*line 1"),
    "deep json": ("[" * 100_000, {}, "not valid JSON"),
    "array of arrays": ('[["2024-03-01", "a"]]', {}, "Row 1 .* must be an object"),
    "web page": ("<html><table>", {}, "web page"),
    "picture": (b"\x89PNG\r\n" + bytes(range(256)) * 9, {}, "is a picture"),
    "utf-16 with no mark": (as_csv(rows_of(["plain"])).encode("utf-16-le"), {}, "--encoding"),
    "wrong encoding": (FILES["gbk"], {"encoding": "utf-8"}, "not utf-8 throughout: see line 1"),
    "unknown encoding": (CLEAN, {"encoding": "klingon"}, "'klingon' is unknown"),
    "no text encoding": (CLEAN, {"encoding": "zlib"}, "'zlib' is unknown"),
    "no file encoding": (CLEAN, {"encoding": "punycode"}, "'punycode' is unknown"),
    "too many columns": ("a," * 6_000 + "\n1,2\n", {}, "over 5,000 columns"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_the_cause(case, tmp_path):
    content, options, message = REFUSED[case]
    with pytest.raises(Error, match=message):
        read(saved(tmp_path, content), **options)


@pytest.mark.parametrize(
    ("limit", "content", "message"),
    [
        ("DOCUMENT", CLEAN + "2024-03-01," + "a" * 9_000, "text on line 62 .* is over"),
        ("LINE", "a," + "a" * 9_000, "has a line of over"),
        ("JSON_ARRAY", json.dumps(RECORDS * 9), "Save it as JSON Lines"),
        ("FREE_EXPANSION", gzip.compress(b"\n" * 900_000), "over 200 times its size"),
    ],
    ids=lambda value: str(value)[:14],
)
def test_limits(limit, content, message, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, limit, 8_000)
    with pytest.raises(Error, match=message):
        read(saved(tmp_path, content))


@pytest.mark.parametrize("line", ["长" * 20, 'a "line", and more\n'])
def test_a_document_of_five_megabytes_is_accepted(line, tmp_path):
    rows = [(TIMES[0], (line * (5_000_000 // len(line.encode()))).strip()), *ROWS] * 2
    assert read(saved(tmp_path, as_csv(rows).encode("gbk")))[0].rows() == rows


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (7, "type int is no source"),
        ([], "no rows"),
        (FRAME.with_columns(pl.col("text").str.split("，")), "holds lists"),
        (FRAME.lazy().select("missing"), "Can't read the frame"),
    ],
)
def test_refused_objects(source, message):
    with pytest.raises(Error, match=message):
        read(source)
