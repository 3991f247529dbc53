"""The same chat from every program gives the same rows."""

import gzip
import json
import tempfile
from datetime import datetime

import polars as pl
import pytest
import saved_chats as chats
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from saved_chats import CHAT, NOTICES
from saved_tables import ROWS, as_csv, as_xlsx, as_zip, read, saved

import hotterms
from hotterms import Error
from hotterms.options import Options
from hotterms.reading import decoding, limits, open_source
from hotterms.reading.exports import posts, transcripts
from hotterms.reading.exports.streams import Document
from hotterms.reading.paths import File

OTHER_TABLE = as_csv()


def twelve(time, am, pm):
    return f"{(time.hour - 1) % 12 + 1}:{time:%M}", pm if time.hour >= 12 else am


def part_of_day(time):
    return ["半夜", "凌晨", "清晨", "上午", "中午", "下午", "傍晚", "晚上"][
        sum(time.hour >= hour for hour in (1, 5, 8, 12, 13, 18, 19))
    ]


STAMPS = {
    "us": lambda t: "{}/{}/24, {}\u202f{}".format(t.month, t.day, *twelve(t, "AM", "PM")),
    "india": lambda t: "{:%d/%m/%y}, {} {}".format(t, *twelve(t, "am", "pm")),
    "mexico": lambda t: "{}/{}/2024 {} {}".format(t.day, t.month, *twelve(t, "a.\xa0m.", "p.\xa0m.")),
    "germany": lambda t: "{:%d.%m.%y}, {} {}".format(t, *twelve(t, "vorm.", "nachm.")),
    "france": lambda t: f"{t:%d/%m/%Y à %H:%M}",
    "netherlands": lambda t: f"{t:%d-%m-%Y %H:%M}",
    "finland": lambda t: f"{t.day}.{t.month}.2024 klo {t.hour}.{t:%M}",
    "indonesia": lambda t: f"{t:%d/%m/%y %H.%M}",
    "sweden": lambda t: f"{t:%Y-%m-%d %H:%M}",
    "china": lambda t: f"2024/{t.month}/{t.day} {part_of_day(t)}{twelve(t, '', '')[0]}",
    "year first in two digits": lambda t: f"24/{t.month}/{t.day} {t:%H:%M}",
    "korea": lambda t: "2024. {0}. {1}. {3} {2}".format(t.month, t.day, *twelve(t, "오전", "오후")),
    "egypt": lambda t: "{}\u200f/{}\u200f/2024، {} {}".format(t.day, t.month, *twelve(t, "ص", "م")).translate(
        str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")
    ),
}
FILES = {
    **{f"WhatsApp, Android, {name}": chats.android(stamp) for name, stamp in STAMPS.items()},
    **{f"WhatsApp, iPhone, {name}": chats.iphone(stamp) for name, stamp in STAMPS.items()},
    "WhatsApp, with seconds": chats.iphone(),
    "WhatsApp, utf-16": chats.iphone().encode("utf-16"),
    "WhatsApp, gzip": gzip.compress(chats.android().encode()),
    "WhatsApp, below a title": "Our chat\n\n" + chats.android(),
    "WhatsApp, Android's zip": as_zip({"Chat de WhatsApp con Ann.txt": chats.android(), "plan.csv": OTHER_TABLE}),
    "QQ": chats.qq(),
    "QQ, gbk": chats.qq()[1:].replace("\n", "\r\n").encode("gbk"),
    "QQ, friends": chats.qq(name="{}"),
    "QQ, 12 hours": chats.qq(lambda time: f"{time:%Y-%m-%d %I:%M:%S %p}"),
    "QQ, 下午": chats.qq(lambda t: "{0:%Y/%m/%d} {2} {1}:00".format(t, *twelve(t, "上午", "下午"))),
    "WeChat": as_csv(chats.WECHAT, chats.WECHAT_HEADER),
    "WeChat, through pandas": as_csv(
        [(at, float(kind), *rest) for at, kind, *rest in chats.WECHAT], [name.upper() for name in chats.WECHAT_HEADER]
    ),
    "WeChat, xlsx": as_xlsx({"a": [chats.WECHAT_HEADER, *chats.WECHAT]}),
    "WeChat, later versions": chats.new_wechat(),
    "Telegram": chats.telegram(),
    "Telegram, on one line": json.dumps(json.loads(chats.telegram()), ensure_ascii=False),
    "Telegram, an account": chats.telegram_account(),
    "Bilibili": chats.danmaku(),
    "Bilibili, a stream": chats.danmaku(1_000),
    "Bilibili, gbk": chats.danmaku().replace("UTF-8", "GBK").replace("\b", "").encode("gbk"),
}
FOLDERS = {
    "Slack": chats.slack(),
    "WhatsApp": {"_chat.txt": chats.iphone(), "00000003-plan.csv": OTHER_TABLE, "00000004-PHOTO.jpg": "x"},
    "Telegram": {"result.json": chats.telegram(), "files/plan.csv": OTHER_TABLE},
    "Bilibili": {"7.xml": chats.danmaku(), "7.mp4": "x"},
    "Twitter": {
        "data/tweets.js": chats.tweets(CHAT[:30]),
        "data/tweets-part1.js": chats.tweets(CHAT[30:]) + ";",
        "data/like.js": "window.YTD.like.part0 = []",
        "data/README.txt": "About this archive",
        "assets/a.json": "{}",
    },
}


def unpacked(folder, files):
    for name, content in files.items():
        saved(folder, content, name)
    return folder


def assert_is_the_chat(source, program):
    rows, reading = read(source)
    has_senders = program != "Twitter"
    assert rows.sort("time").select("time", "text", *["author"] * has_senders).rows() == [
        row[: 2 + has_senders] for row in CHAT
    ]
    assert (reading.rows, reading.skipped) == (len(CHAT), 0)
    (note,) = [note.text for note in reading.notes if note.kind == "layout"]
    assert program in note
    assert (f"without {NOTICES} notices" in note) == has_senders
    assert program in ("WhatsApp", "QQ") or rows["id"].n_unique() == len(CHAT)


@pytest.mark.parametrize("form", FILES)
def test_every_export_gives_the_same_rows(form, tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "_BLOCK", 1_500)
    monkeypatch.setattr(posts, "_BATCH_ROWS", 7)
    monkeypatch.setattr(transcripts, "_BATCH_LINES", 7)
    assert_is_the_chat(saved(tmp_path, FILES[form]), form.partition(",")[0])


@pytest.mark.parametrize("given", ["folder", "parent", "zip", "zip of the folder"])
@pytest.mark.parametrize("program", FOLDERS)
def test_an_export_is_read_from_its_folder_or_zip_file(program, given, tmp_path):
    files = FOLDERS[program]
    folder = unpacked(tmp_path / "parent" / "export", files)
    source = {
        "folder": folder,
        "parent": folder.parent,
        "zip": saved(tmp_path, as_zip(files), "a.zip"),
        "zip of the folder": saved(tmp_path, as_zip({f"export/{name}": files[name] for name in files}), "b.zip"),
    }
    assert_is_the_chat(source[given], program)


@pytest.mark.parametrize("pattern", ["*", "**/*.json"])
def test_a_glob_over_a_slack_folder_is_one_table(pattern, tmp_path):
    source = str(unpacked(tmp_path, chats.slack()) / pattern)
    assert_is_the_chat(source, "Slack")
    with open_source(source, Options()) as reader:
        assert len(reader) == 1


@pytest.mark.parametrize(
    ("content", "by"),
    [(chats.qq(), "chat"), (chats.telegram_account(), "chat"), (as_zip(chats.slack()), "channel")],
    ids=["QQ", "Telegram", "Slack"],
)
def test_the_chats_of_an_account_can_be_told_apart(content, by, tmp_path):
    assert set(read(saved(tmp_path, content), by=by)[0]["group"]) == {"甲", "乙"}


@pytest.mark.parametrize(
    ("content", "column"),
    [
        (chats.qq(), "chat"),
        (chats.telegram_account(), "chat"),
        (as_zip(chats.slack()), "channel"),
        (as_csv(chats.WECHAT, chats.WECHAT_HEADER), "NickName"),
    ],
    ids=["QQ", "Telegram", "Slack", "WeChat"],
)
def test_a_condition_may_test_any_column(content, column, tmp_path):
    path = saved(tmp_path, content)
    groups = read(path, by=column)[0]["group"]
    assert read(path, where=f"{column}={groups[0]}")[0][f"cell:{column}"].to_list() == groups.to_list()


@pytest.mark.parametrize("content", [chats.qq().encode(), as_zip(chats.slack())], ids=["QQ", "Slack"])
def test_a_nameless_file_is_read_like_a_named_one(content, tmp_path):
    with tempfile.TemporaryFile() as file:
        file.write(content)
        rows, reading = read([File.of_temporary("dropped", file)])
    named_rows, named = read(saved(tmp_path, content, "dropped"))
    assert rows.equals(named_rows)
    assert (reading.notes, reading.files) == (named.notes, [])


def test_an_exports_own_fields_can_be_named(tmp_path):
    rows, _ = read(saved(tmp_path, chats.telegram()), time="date_unixtime", author="from")
    assert rows.select("time", "author").row(0) == (datetime(2024, 2, 29, 23, 5), "Ann")


@pytest.mark.parametrize("program", ["Slack", "Telegram", "WhatsApp"])
def test_an_export_that_comes_again_adds_nothing(program, tmp_path):
    store = hotterms.Store(tmp_path / "store")
    done = store.add(unpacked(tmp_path / "export", FOLDERS[program]))
    assert done.added == len(CHAT)
    assert [f"without {NOTICES} " in note.text for note in done.notes if note.kind == "layout"] == [True]
    assert store.add(saved(tmp_path, as_zip(FOLDERS[program]))).added == 0


@pytest.mark.parametrize("stamp", ["us", "india", "year first in two digits"])
def test_days_that_follow_each_other_settle_their_order(stamp, tmp_path):
    rows, reading = read(saved(tmp_path, chats.android(STAMPS[stamp], CHAT[:30])))
    assert rows["time"].to_list() == [time for time, _, _ in CHAT[:30]]
    assert stamp.startswith("year") or "was read as 2024-03-09" in reading.notes[-1].text


def test_two_days_do_not_but_another_chat_may(tmp_path):
    short = saved(tmp_path, chats.android(STAMPS["india"], CHAT[:5]), "a")
    with pytest.raises(Error, match="--date-order"):
        read(short)
    assert read(short, date_order="dmy")[0]["time"].to_list() == [time for time, _, _ in CHAT[:5]]
    assert read([short, saved(tmp_path, "time,text\n15/03/2024,a\n", "b")])[0]["time"][0] == CHAT[0][0]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("15/03/2024, 09:07 - Ann: IMG-20240315-WA0001.jpg (file attached)\nour new sign", "our new sign"),
        ("\u200e[15/03/2024, 09:07:05] Ann: our new sign \u200eimage omitted", "our new sign"),
        ("15/03/2024, 09:07 - Ann: POLL:\nLunch?\nOPTION: rice (2 votes)\nOPTION: soup (1 vote)", "Lunch?\nrice\nsoup"),
        ("[15/03/2024, 09:07:05] Ann: \u200ePOLL:\nLunch?\n\u200eOPTION: rice (2 votes)", "Lunch?\nrice"),
        ('15/03/2024, 09:07 - Ann "A" (work): see example.com (the new one)', "see example.com (the new one)"),
        ("15/03/2024, 09:07 - Ann: use List<int>", "use List<int>"),
        ("15/03/2024, 09:07 - Ann: fwd\n[14/03/2024, 08:00] Bo: hi", "fwd\n[14/03/2024, 08:00] Bo: hi"),
        ("[09:07, 15/03/2024] Ann: copied from the web", "copied from the web"),
    ],
)
def test_what_a_sender_wrote_is_kept(line, text, tmp_path):
    assert read(saved(tmp_path, line))[0]["text"].to_list() == [text]


@pytest.mark.parametrize(
    "content",
    [
        as_csv([(time, f"a - b: {text}") for time, text in ROWS], None),
        as_csv([(time, chats.android()[:200]) for time, _ in ROWS]),
        json.dumps({"messages": [{"type": "message", "time": str(time), "text": text} for time, text in ROWS]}),
    ],
    ids=["no header", "pasted chats", "other messages"],
)
def test_a_table_that_resembles_an_export_is_a_table(content, tmp_path):
    reading = read(saved(tmp_path, content))[1]
    assert reading.rows == len(ROWS)
    assert "layout" not in [note.kind for note in reading.notes]


def test_stars_without_words_are_no_skipped_rows(tmp_path):
    header = ["Review Submit Date and Time", "Star Rating", "Review Title", "Review Text", "Developer Reply Text"]
    rows = [(time, 5, "", "" if at % 3 else text, "Thank you so much") for at, (time, text) in enumerate(ROWS)]
    found, reading = read(saved(tmp_path, as_csv(rows, header).encode("utf-16")))
    assert (found.rows(), reading.skipped) == (ROWS[::3], 0)


def test_a_bad_row_is_placed_by_its_line(tmp_path):
    chat = chats.android() + "45/45/2024, 09:07 - Ann: when\n"
    table = as_csv([*chats.WECHAT, (0, 1, 0, 0, "when", "never", "", "")], chats.WECHAT_HEADER)
    for content in (chat, table):
        assert f"line {content.count(chr(10))} of" in read(saved(tmp_path, content))[1].notes[-1].text


def test_half_an_emoji_does_not_cost_the_message(tmp_path):
    messages = [chats.TELEGRAM[0] | {"text": text} for text in ("cut \ud83d here", "\ude0a too", "whole 😊")]
    assert read(saved(tmp_path, chats.telegram(messages)))[0]["text"].to_list() == ["cut ? here", "? too", "whole 😊"]


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a好"\\]},', max_size=150),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=5,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(other=VALUES, items=st.lists(VALUES), block=st.integers(1, 300), indent=st.sampled_from([None, 2]))
def test_json_in_pieces_is_read_as_a_whole_document_is(other, items, block, indent, tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "_BLOCK", block)

    def fields(content):
        document = Document(decoding.TextFile(File("data", saved(tmp_path, content)), "utf-8"))
        return {key: list(document.objects()) if key == "b" else document.value() for key in document.fields()}

    content = json.dumps({"a": other, "b": items, "c": 12345}, indent=indent, ensure_ascii=bool(indent))
    assert fields(content) == {"a": other, "b": [each for each in items if isinstance(each, dict)], "c": 12345}
    with pytest.raises(Error, match="damaged or unfinished"):
        fields(content[: -min(block, len(content) - 1)])


LONG = [(CHAT[0][0], "many words\n" * 20_000, "1")]


@pytest.mark.parametrize(
    ("limit", "content", "message"),
    [
        ("DOCUMENT", chats.android(chat=CHAT + LONG), "message in data is over"),
        ("DOCUMENT", chats.tweets(LONG), "text on message .* is over"),
        ("LINE", chats.tweets(LONG), "message in data is over"),
        ("DOCUMENT", chats.tweets()[:-1] + "," + "[" * 1_000_000, "damaged"),
        ("LINE", f'<i><d p="1">{"a" * 3_000_000}</d></i>', "message in data is over"),
        ("FREE_EXPANSION", as_zip({"a.csv": "\n" * 900_000}), "over 200 times its size"),
    ],
    ids=lambda value: str(value)[:14],
)
def test_limits(limit, content, message, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, limit, 8_000)
    with pytest.raises(Error, match=message):
        read(saved(tmp_path, content))


def test_an_export_is_read_in_batches_and_can_be_read_again(tmp_path, monkeypatch):
    monkeypatch.setattr(posts, "_BATCH_CHARACTERS", 200)
    with open_source(saved(tmp_path, chats.telegram_account()), Options()) as reader:
        for _ in range(2):
            batches = list(reader.batches())
            assert (len(batches) > 3, pl.concat(batches).height) == (True, len(CHAT))
            assert f"without {NOTICES} " in reader.reading().notes[0].text
