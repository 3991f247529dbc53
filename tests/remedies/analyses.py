"""Refusals of windows, options, conditions and output files."""

from remedies.inputs import (
    A_YEAR_APART,
    BEFORE,
    LAST_DAY,
    LOG,
    POSTS,
    ROWS,
    SIDES,
    Case,
    searches,
    table,
)

WINDOWS = [
    Case("windows.bad_length", "rank log --window 5", "rank log --window «1h, (\\w+),»"),
    Case("windows.try_at", "rank log --at 2030-01-01", "rank log «rows for (--at .*)\\.»"),
    Case("windows.try_at", "rank log --at 2024-03-17", "... --window 7d"),
    Case(
        "windows.try_at",
        "explain outage store --at 2020-01-01 --window 1h",
        "explain outage store --window 1h «rows for (--at .*)\\.»",
        shows="outage",
    ),
    Case("windows.try_window", "rank log --window month", "rank log «; (--window \\S+) works»"),
    Case(
        "windows.try_window", "timeline store --window year", "timeline store «; (--window \\S+) works»", shows="outage"
    ),
    Case("windows.try_history", "rank a --window 1d", "... «which (--history \\S+) reaches»", {"a": A_YEAR_APART}),
    Case("windows.try_latest", "rank a --at 2024-03-01", "rank a", {"a": table(time="%F")}),
    Case(
        "windows.try_range",
        "timeline log --start 2020-01-01 --end 2020-01-09",
        "timeline log --start «runs from (\\S+)» --end «:30 to (\\S+)»",
        shows="outage",
    ),
    Case("windows.try_split", "rank log --split 2030-01-01", "rank log --split 2024-03-14"),
    Case(
        "windows.try_more_data", "rank a", "rank a b", {"a": table(LAST_DAY, time="%F"), "b": table(BEFORE, time="%F")}
    ),
    Case(
        "windows.backwards",
        "track log --terms outage --start 2024-03-15 --end 2024-03-02",
        "track log --terms outage --start 2024-03-02 --end 2024-03-15",
    ),
    Case(
        "windows.too_many_periods",
        "rank a --history 9000d",
        "rank a --history 90d",
        {"a": table(searches(year=2004) + ROWS)},
    ),
    Case(
        "windows.too_many_periods",
        "rank a --history 9000d",
        "... --window 7d",
        {"a": table(searches(year=2004)[:-40] + ROWS)},
    ),
    Case(
        "windows.too_many_windows",
        "timeline log --window 1m --start 2024-03-01",
        "timeline log --window 1d --start 2024-03-01",
        shows="outage",
    ),
    Case("track.bad_terms", "track log --terms ,", "track log «: (--terms \\S+)\\.»,outage"),
    Case(
        "track.outside",
        "track log --terms outage --start 2025-01-01",
        "track log --terms outage --start «from (\\S+)» --end «to (\\S+)»",
    ),
    Case(
        "track.too_large",
        "track log --terms outage --by channel",
        "... --window 7d",
        shows=r"outage.* 20\b",
        limits={"pipeline.tracks._MOST_CELLS": 20},
    ),
    Case(
        "track.too_large",
        "track log --terms outage --by channel",
        "... --where channel=a",
        shows=r"outage.* 20\b",
        limits={"pipeline.tracks._MOST_CELLS": 20},
    ),
    Case("text.no_symbols", "explain '!!' a", "explain outage a", {"a": POSTS}, shows="40 in the window"),
]

OPTIONS = [
    Case("options.top", "rank log --top 0", "rank log --top «must be (\\d)»"),
    Case("server.bad_value", "serve log | GET /api/rank?top=all", "serve log | GET /api/rank?«`(\\w+)`»=200"),
    Case("conditions.unmet", "rank log --where 'time>=2030-01-01'", "rank log --where 'time>=2024-03-02'"),
    Case("options.prior_weight", "rank log --prior-weight -1", "rank log --prior-weight «such as (\\d)»"),
    Case("judge.min_confidence", "rank log --min-confidence 37", "rank log --min-confidence «from (\\d)»"),
    Case("ranking.no_prior", "rank log --prior-weight 0", "rank log --prior-weight 0.5"),
    Case("options.text_and_term", "rank log --text term --term term", "rank log --term term"),
    Case("options.split_and_window", "rank log --split 2024-03-14 --window 1d", "rank log --split 2024-03-14"),
    Case(
        "options.split_and_window",
        "rank log --split 2024-03-14 --at 2024-03-15 --history 7d",
        "rank log --at 2024-03-15 --history 7d",
    ),
    Case("options.on_and_off", "rank log --author who --no-author", "rank log --no-author"),
    Case(
        "conditions.malformed",
        "rank a --where stars",
        "rank a --where «such as ('.*?')»",
        {"a": table([(*row[:2], 1) for row in ROWS], "time term stars")},
    ),
    Case(
        "conditions.joined",
        "rank log --where 'channel!=c and who!=x'",
        "rank log --where 'channel!=c' --where 'who!=x'",
    ),
    Case("conditions.joined", "rank log --where 'channel=a or channel=b'", "rank log --where channel=a,b"),
    Case("conditions.joined", "rank log --where 'who!=x and y=z'", "rank log --where 'who!=\"x and y=z\"'"),
    Case("conditions.no_order", "rank log --where 'channel<c'", "rank log --where 'channel«or (\\S+)\\.»c'"),
    Case(
        "conditions.values",
        "rank log --where channel=c",
        "rank log --where channel=«values are ('\\w+')»",
        shows=r"outage +20\b",
    ),
    Case("conditions.unmet_together", "rank log --where channel=a --where channel=b", "rank log --where channel=a,b"),
    Case(
        "conditions.one_side",
        "compare a --this channel=a --against channel=a",
        "compare a --this channel=a --against channel=a,b",
        {"a": SIDES},
    ),
    Case(
        "compare.no_side",
        "compare a",
        "... --this «such as ('.*')»",
        {"a": table([(t, w, 1 + 4 * (w != "outage")) for t, w, *_ in ROWS], "time term stars")},
    ),
    Case(
        "compare.one_side",
        "compare log --this 'time>=2024-03-15' --start 2024-03-02 --end 2024-03-10",
        "compare log --this 'time>=2024-03-15' --start 2024-03-01 --end 2024-03-15",
    ),
    Case(
        "compare.one_side_in_each",
        "compare a --this channel=a --by channel",
        "compare a --this channel=a",
        {"a": SIDES},
    ),
    *(
        Case("output.bad_ending", "rank log -o a.xls", f"rank log -o a«({ending})»", shows=f"Wrote a{ending}")
        for ending in (".csv", ".xlsx", ".json", ".parquet", ".html")
    ),
    Case("output.no_folder", "rank log -o d/a.csv", "mkdir «no folder (.*)\\. Create» && ...", shows="Wrote"),
    Case("output.over_input", "rank a.csv -o a.csv", "rank a.csv -o b.csv", {"a.csv": LOG}, shows="Wrote"),
]

CASES = [*WINDOWS, *OPTIONS]
