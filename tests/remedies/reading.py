"""Refusals of files, columns, times and databases."""

import gzip
import json

import saved_chats as chats
from saved_tables import as_sqlite, as_zip

from remedies.inputs import (
    BEFORE,
    COUNTS,
    JSON_LINES,
    LAST_DAY,
    LOG,
    OVERLAPPING,
    PAIRS,
    RECORDS,
    ROWS,
    SHEETS,
    SHORT,
    TELEGRAM,
    TWEETS,
    TWO_DAYS,
    Case,
    as_tar,
    database,
    table,
)

FILES = [
    Case("files.missing", "rank lgo", "rank «starts from (.*)\\.»/log"),
    Case("files.no_match", "rank 'lo*.csv'", "rank '«starts from (.*)\\.»/lo*'"),
    Case("files.no_tables", "rank d", "rank d/a.dat", {"d/a.dat": LOG}),
    Case("files.archive", "rank a", "unzip a gztar && rank a.csv", {"a": as_tar(LOG.encode())}),
    Case("files.no_tables_in_zip", "rank a", "unzip a zip && rank «holds \\[(\\S+)\\]»", {"a": as_zip({"b.dat": LOG})}),
    Case(
        "files.expansion",
        "rank a",
        "unzip a zip && rank b.csv",
        {"a": as_zip({"b.csv": LOG + " " * 5_000_000})},
        limits={"reading.limits.FREE_EXPANSION": 1},
    ),
    Case("files.unknown_encoding", "rank log --encoding chinese-ish", "rank log --encoding «Try (\\S+),»"),
    *(
        Case(
            "files.wide_text",
            "rank a",
            "... «Give (--encoding \\S+)\\.»",
            {"a": (LOG + "2024-03-02,停电\n").encode(each)},
        )
        for each in ("utf-16-le", "utf-16-be", "utf-32")
    ),
    Case(
        "files.undecodable",
        "rank a --encoding utf-8",
        "rank a --encoding gbk",
        {"a": LOG.replace("news", "新闻").encode("gbk")},
    ),
    Case(
        "files.no_encoding",
        "rank a",
        "... --encoding cp437",
        {"a": (LOG + "2024-03-02,menü à la Haÿ é\n" * 9).encode("cp437")},
    ),
    Case(
        "files.large_json",
        "rank a",
        "rank b",
        {"a": json.dumps(RECORDS), "b": JSON_LINES},
        limits={"reading.limits.JSON_ARRAY": 9_000},
    ),
    Case(
        "files.several_arrays",
        "rank a",
        "rank b",
        {"a": json.dumps({"a": RECORDS, "b": RECORDS}), "b": json.dumps({"a": RECORDS})},
    ),
    Case("files.no_object", "rank a", "rank b", {"a": '[["2024-03-01", "a"]]', "b": json.dumps(RECORDS)}),
    Case("files.one_column", "rank a", "rank b", {"a": LOG.replace(",", " "), "b": LOG.replace(",", "|")}),
    Case("files.several_sheets", "rank a", "... --sheet «sheets ('\\w+')»", {"a": SHEETS}),
    Case("files.no_sheet", "rank a --sheet c", "rank a --sheet «are ('\\w+')»", {"a": SHEETS}),
    Case(
        "files.archive",
        "rank a",
        "rank b --term text --query 'SELECT * FROM x'",
        {"a": gzip.compress(database("x")), "b": database("x")},
    ),
    Case(
        "exports.twitter_part",
        "rank like.js",
        "rank «Give (\\S+),»",
        {"like.js": "window.YTD.like.part0 = []", "tweets.js": TWEETS},
    ),
    Case("exports.telegram_pages", "rank a", "rank b", {"a": '<html><div class="page_body chat_page">', "b": TELEGRAM}),
    Case("words.unreadable", "rank log --ignore b.txt", "rank log --ignore a.txt", {"a.txt": "news"}),
    Case(
        "words.undecodable",
        "rank log --ignore a.txt",
        "rank log --ignore b.txt",
        {"a.txt": "新闻\n".encode() * 99 + b"\xff\n\x81\xff", "b.txt": "新闻"},
    ),
    Case("words.bad_pattern", "rank log --ignore '/new(/'", "rank log --ignore '/new(s)/'"),
    Case("words.lone_spelling", "rank log --merge outage", "rank log --merge 'outage, «group as (.*)\\.»'"),
]

COLUMNS = [
    Case("columns.missing", "rank log --term word", "rank log «Give one of them to (\\S+)\\.» term"),
    Case("columns.missing", "rank log --where 'side!=c'", "rank log «to (\\S+)\\.» 'channel!=c'"),
    Case(
        "columns.name_text",
        "rank a",
        "... --text «could be ('\\w+')»",
        {"a": table([(t, w, "so so") for t, w, *_ in ROWS], "time p q")},
    ),
    Case(
        "columns.name_text",
        "rank a",
        "... --term p",
        {"a": table([(t, {"outage": 404}.get(w, len(w))) for t, w, *_ in ROWS], "time p")},
        shows=r"404 +40\b",
    ),
    Case(
        "columns.name_it",
        "rank a",
        "... «with (\\S+)\\.» «could be ('\\w+')»",
        {"a": table([(t, ROWS[0][0], w) for t, w, *_ in ROWS], "p q term")},
    ),
    Case(
        "columns.not_found",
        "rank a",
        "... «with (\\S+)\\.» p",
        {"a": table(header="p term who channel", time="%Y-%m-%d %H:%M 上海")},
    ),
    Case("columns.several_counts", "rank a --window 1d", "... --count «could be ('\\w+')»", {"a": COUNTS}),
    Case(
        "columns.mixed_kinds",
        "rank a b",
        "rank a c --term text",
        {
            "a": table(BEFORE, "time text who channel"),
            "b": table(LAST_DAY),
            "c": table(LAST_DAY, "time text who channel"),
        },
    ),
    Case(
        "columns.mixed_kinds",
        "rank a b",
        "rank a c --text text",
        {
            "a": table(BEFORE, "time text who channel"),
            "b": table(LAST_DAY),
            "c": table(LAST_DAY, "time text who channel"),
        },
    ),
    Case(
        "columns.all_skipped",
        "rank a",
        "... --time sent --term term",
        {"a": table([(t, w, "?") for t, w, *_ in ROWS], "sent term published_at")},
    ),
    Case("columns.many_skipped", "rank a", "... «give (--allow-skipped)»", {"a": LOG + "never,a\n" * 200}),
    Case(
        "columns.many_skipped",
        "rank a",
        "... --time sent --term term",
        {"a": table([(t, w, t if w == "news" else "?") for t, w, *_ in ROWS], "sent term published_at")},
    ),
    Case("columns.rename_count", "rank a", "rank b", {"a": table(header="time term who count"), "b": LOG}),
    Case("columns.other_count", "rank log --count channel", "rank log"),
    Case("columns.holds_lists", "rank a", "rank log", {"a": table([(t, [w]) for t, w, *_ in ROWS], "time term")}),
    Case(
        "columns.not_as_before",
        "add s b",
        "... «to (\\S+)\\.» p && rank s",
        {"a": table(BEFORE), "b": table([row[:2] for row in LAST_DAY], "p term")},
        "add s a",
    ),
]

TIMES = [
    Case("times.ambiguous", "rank a", "... --date-order «as (\\w+)»", {"a": table(SHORT, time="%d/%m/%Y %H:%M")}),
    Case("times.ambiguous", "rank a", "... --date-order «as (\\w+)»", {"a": chats.android(chat=TWO_DAYS)}),
    Case("times.ambiguous_year", "rank a", "... --year 2024", {"a": table(SHORT, time="%y-%m-%d %H:%M")}),
    Case("times.ambiguous_year", "rank a", "... --date-order «or (mdy)»", {"a": table(SHORT, time="%m/%d/%y %H:%M")}),
    Case(
        "times.both_orders",
        "rank a",
        "... --date-order «as (\\w+)»",
        {"a": table(time="%d/%m/%Y %H:%M") + "03/15/2024,a\n"},
    ),
    Case("times.no_year", "rank a", "... --year 2024", {"a": table(time="%m月%d日 %H:%M 来自 网页")}),
    Case("times.unclear", "rank store --at 03/04/2024", "rank store --at 2024-03-15"),
    Case("times.unclear", "prune store --before 3月5日", "prune store --before «like (\\S+)\\.» && rank store"),
    Case(
        "times.unclear",
        "board store --where 'time>=3/5'",
        "board store --window 1d --where 'time>=«like (\\S+)\\.»'",
        shows="outage",
    ),
    Case("times.no_time", "rank log --split soon", "rank log --split '«such as (.*)\\.»'", shows=r"outage +40\b"),
    Case("tables.unknown_zone", "rank log --tz Beijing", "rank log --tz «as (\\S+),»"),
    Case("tables.unknown_zone", "rank log --tz Beijing", "rank log --tz «or (\\S+)\\.»"),
    Case(
        "tables.unclear_overlap",
        "explain news a b",
        "... «give (--overlap once)»",
        OVERLAPPING,
        shows="420 in the history",
    ),
    Case(
        "tables.unclear_overlap",
        "explain news a b",
        "... «give (--overlap add)»",
        OVERLAPPING,
        shows="540 in the history",
    ),
    Case(
        "tables.store_among_sources",
        "rank s b",
        "add s b && rank s",
        {"a": table(BEFORE), "b": table(LAST_DAY)},
        "add s a",
    ),
]

DATABASES = [
    *(
        Case("databases.several_tables", "rank a --term text", "... «as in (--query .*)\\.$»", {"a": database(name)})
        for name in ("posts", "评论", "my posts", "order")
    ),
    Case(
        "databases.bad_sqlite",
        "rank a --query 'SELECT * FROM b'",
        "rank a --query \"SELECT * FROM «, '(\\w+)'\\.»\"",
        {"a": database("posts")},
    ),
    Case(
        "databases.no_select", "rank a --query BEGIN", "rank a --query 'SELECT * FROM posts'", {"a": database("posts")}
    ),
    Case("databases.no_database", "rank log --query 'SELECT 1'", "rank log"),
    Case("databases.no_database", "rank store --query 'SELECT 1'", "rank store"),
    Case("databases.sqlite_url", "rank sqlite://a", "rank a", {"a": as_sqlite(posts=PAIRS)}),
    # In these, {server} is the URL of a server that has the table `your_table`.
    Case("databases.no_query", "rank {server}", "... «read: (--query .*)\\.»"),
    Case(
        "databases.bad_query",
        "rank {server} --query 'DELETE FROM your_table'",
        "rank {server} --query 'SELECT * FROM your_table'",
    ),
    Case(
        "databases.url_as_store",
        "add {server} s",
        "«hotterms (add)» s {server} «(--query) SQL» 'SELECT * FROM your_table' && rank s",
    ),
    Case(
        "databases.not_alone",
        "rank {server} log",
        "add s {server} --query 'SELECT * FROM your_table' && add s log && rank s",
    ),
]

CASES = [*FILES, *COLUMNS, *TIMES, *DATABASES]
