"""Refusals of the store, the board, alerts and the server."""

import json

from remedies.inputs import (
    BEFORE,
    JSON_LINES,
    LAST_DAY,
    LOG,
    OTHER_TOKEN,
    RECORDS,
    ROWS,
    SHORT,
    TOKEN,
    Case,
    searches,
    table,
)

HOOK = "--webhook {hook}"
"""A mock on loopback, which the runner starts."""

STORE = [
    Case("store.no_store", "board s", "«hotterms (add) STORE SOURCE» s log && ... --window 1d", shows="outage"),
    Case(
        "store.no_rows",
        "rank store",
        "«hotterms (add) STORE SOURCE» store a && ...",
        {"a": table(searches(month=5))},
        "prune store --before 2024-04-01 --force",
    ),
    Case("store.is_a_file", "add a b", "add s a b && rank s", {"a": table(BEFORE), "b": table(LAST_DAY)}),
    Case("store.is_a_file", "add log s", "add s log && rank s"),
    Case("store.foreign_folder", "add d log", "add s log && rank s", {"d/a": ""}),
    Case("store.store_as_source", "add s store", "add s log && rank s"),
    Case(
        "store.source_inside",
        "add store store/a.csv",
        "mv store/a.csv a.csv && add store a.csv && rank store",
        {"store/a.csv": LOG},
    ),
    Case("store.file_missing", "rank store", "add store log && ...", first="rm store/day=2024-03-15/*"),
    Case(
        "store.file_missing",
        "rank store",
        "add store a «with (--restore)» && ...",
        {"a": JSON_LINES},
        "rm store/day=2024-03-15/*",
    ),
    Case(
        "store.file_damaged",
        "rank store",
        "add store a «with (--restore)» && ...",
        {"a": JSON_LINES, "b": "x"},
        "mv b store/day=2024-03-15/*",
    ),
    Case("store.damaged", "rank store", "add s log && rank s", {"b": "x"}, "mv b store/_hotterms/format.json"),
    Case("store.no_column", "rank store --by side", "rank store --by «columns ('\\w+')»", shows="who: u39"),
    Case(
        "store.read_already",
        "rank s --date-order dmy",
        "«hotterms (add)» t a «(--\\S+) can't» dmy && rank t",
        {"a": table(SHORT, time="%d/%m/%Y %H:%M")},
        "add s a --date-order mdy",
    ),
    Case(
        "store.other_kind",
        "add s b",
        "... «with (\\S+),» text && rank s",
        {"a": table(BEFORE), "b": table(LAST_DAY, "time text who channel")},
        "add s a",
    ),
    Case(
        "store.not_a_day",
        "prune store --before '2024-03-05 12:00'",
        "prune store --before «such as (\\S+)\\.» && rank store",
    ),
    Case("store.prunes_all", "prune store --before 2025-03-05", "... «give (--force)»", shows="removed: 1,090"),
    Case("store.forget_what", "forget store", "... --where term=weather", shows="Forgot 600 rows"),
    Case("store.forget_what", "forget s", "... --author u39", first="add s log --author who", shows="Forgot 16 rows"),
    Case(
        "store.no_authors",
        "forget store --author u39",
        "forget store «: (--where) 'COLUMN=ID'» who=u39",
        shows="Forgot 16 rows",
    ),
    Case("store.forgets_all", "forget store --where channel=a,b", "... «give (--force)»", shows="Forgot 1,090 rows"),
    Case(
        "board.no_authors",
        "edit store block --author u39",
        "add store log --author who && ... && board store --window 1d --queue",
        shows="39 in the window",
    ),
    Case("board.bad_decision", "edit store rename outage", "... Blackout && board store --window 1d", shows="Blackout"),
    Case(
        "board.later_state",
        "board store --window 1d",
        "rm «Error: (.*) was written» && ...",
        {"a": '{"format": 99}'},
        "board store --window 1d && mv a store/_hotterms/board/*.json",
        shows="outage",
    ),
]

ALERTS = [
    Case("alerts.no_webhook", "watch store --once --service slack", f"... {HOOK}", shows="outage"),
    Case(
        "alerts.no_webhook", "watch store --once --service slack", "export «set (\\w+)» {hook} && ...", shows="outage"
    ),
    Case(
        "alerts.bad_url",
        "watch store --once --service slack --webhook hook",
        f"watch store --once --service slack {HOOK}",
        shows="outage",
    ),
    Case(
        "alerts.unsigned",
        f"watch store --once --service slack {HOOK} --secret x",
        f"watch store --once --service slack {HOOK}",
        shows="outage",
    ),
    Case(
        "alerts.unsupported",
        f"watch store --once {HOOK}",
        "... «give (--service json)»",
        shows="outage",
        limits={"alerts.services._UNSUPPORTED": {"127.0.0.1/": "Pager"}},
    ),
    Case(
        "alerts.damaged_memory",
        "watch store --once --state d",
        "rm «Error: (.*) is damaged» && ...",
        {"a": "{"},
        "watch store --once --state d && mv a d/**/*.json",
        shows="outage",
    ),
    Case(
        "alerts.unwritable_memory",
        "watch store --once --state log/d",
        "watch store --once «with (--state)» d",
        shows="outage",
    ),
]

RANK = "| GET /api/rank"
BEARER = f"{RANK} Authorization:'Bearer {TOKEN}'"
SERVER = [
    Case("server.needs_token", "serve log --host 0.0.0.0", f"... --token {TOKEN} {BEARER}"),
    Case("server.needs_token", "serve log --host 0.0.0.0", f"export «Set (\\w+)» {TOKEN} && ... {BEARER}"),
    Case(
        "server.weak_token",
        "serve log --token short",
        f"serve log --token {TOKEN[:16]} {RANK} Authorization:'Bearer {TOKEN[:16]}'",
    ),
    Case("server.bad_board_token", f"serve store --board-token {OTHER_TOKEN}", f"... --token {TOKEN} {BEARER}"),
    Case("server.cannot_listen", "serve log --host 127.0.0.1 --port {taken}", f"serve log {RANK}"),
    Case("server.standard_input", "serve -", f"serve log {RANK}"),
    Case("server.wrong_token", f"serve log --token {TOKEN} {RANK}", f"... «header (\\w+:)»'«(Bearer) TOKEN» {TOKEN}'"),
    Case(
        "server.unknown_parameter", f"serve log {RANK}?tpo=1", "serve log | GET «; (\\S+) lists»", shows='"name":"top"'
    ),
    Case("server.long_value", f"serve log {RANK}?ignore={'a' * 9_000}", f"serve log {RANK}?ignore={'a' * 99}"),
    Case(
        "server.long_timeline",
        "serve log | GET /api/timeline?window=10m&start=2024-03-01",
        "serve log | GET /api/timeline?window=1h&«later `(\\w+)`»=2024-03-15",
        shows="outage",
    ),
    Case(
        "server.long_timeline",
        "serve a | GET /api/timeline?start=2024-01-01&history=9000d",
        "serve a | GET /api/timeline?start=2024-01-01&«shorter `(\\w+)`»=28d",
        {"a": table(searches(year=2014) + ROWS)},
    ),
    Case(
        "server.no_store",
        "serve log | POST /api/documents <a",
        "mkdir s && serve s | POST /api/documents <a && rank s",
        {"a": json.dumps(RECORDS)},
    ),
    Case(
        "server.no_store_to_edit",
        "serve log | POST /api/decisions <a",
        "serve store | POST /api/decisions <a",
        {"a": '{"action": "pin", "term": "outage"}'},
        shows='"pin"',
    ),
    Case(
        "store.key_reused",
        "serve s | POST /api/documents Idempotency-Key:1 <b",
        "serve s | POST /api/documents Idempotency-Key:2 <b && rank s",
        {"a": json.dumps(RECORDS[:-110]), "b": json.dumps(RECORDS[-110:])},
        "mkdir s && serve s | POST /api/documents Idempotency-Key:1 <a",
    ),
    Case(
        "times.ambiguous",
        "serve s | POST /api/documents <a",
        "serve s | POST /api/documents?«`(\\w+)`»=dmy <a && rank s",
        {"a": json.dumps([{"time": f"{t:%d/%m/%Y}", "term": w} for t, w, *_ in SHORT])},
        "mkdir s",
    ),
    Case("windows.try_at", f"serve log {RANK}?at=2030-01-01", f"serve log {RANK}?«rows for `(\\w+)`»=«'(\\S+)'»"),
]

CASES = [*STORE, *ALERTS, *SERVER]
