"""A site's page that shows the board. The token stays on the site's server, and can read nothing else.

export HOTTERMS_TOKEN=... HOTTERMS_BOARD_TOKEN=...
hotterms serve live --window 1h
python examples/board_page.py http://127.0.0.1:8000 8080
"""

import json
import os
import sys
from html import escape
from urllib.request import Request, urlopen
from wsgiref.simple_server import make_server

SERVICE, PORT = sys.argv[1], int(sys.argv[2])
MARKS = {"new": "new", "rising": "↑", "steady": "", "cooling": "↓"}
PAGE = """<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="30"><title>Trending</title>
<style>body {{ max-width: 24em; margin: 3em auto; font: 18px/2 sans-serif }} small {{ color: #c8381a }}</style>
<h1>Trending</h1><ol>{rows}</ol><p>{footer}</p>"""


def page() -> str:
    headers = {"Authorization": f"Bearer {os.environ.get('HOTTERMS_BOARD_TOKEN', '')}"}
    with urlopen(Request(f"{SERVICE}/api/board", headers=headers), timeout=30) as answer:
        board = json.load(answer)
    rows = (
        # A label is made of what users wrote, so it is escaped.
        f"<li>{escape(row['label'])} <small>{'pinned' if row['pinned'] else MARKS[row['status']]}</small>"
        for row in board["rows"]
    )
    footer = f"As of {board['as_of']}" + " (not up to date)" * board["stale"] if board["as_of"] else "Nothing yet"
    return PAGE.format(rows="".join(rows), footer=footer)


def site(_, start_response):
    body = page().encode()
    start_response("200 OK", [("Content-Type", "text/html; charset=utf-8")])
    return [body]


with make_server("127.0.0.1", PORT, site) as server:
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
