"""The board over HTTP and in Chromium, from real servers."""

import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import polars as pl
import pytest
from boards import Feed, usual
from browsers import chromium, visit
from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families
from servers import TOKEN, command, serving

SITE = "a-token-for-the-site-only"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def feed(tmp_path):
    feed = Feed(tmp_path / "store")
    feed.store.add(feed.rows(5, {"eclipse": 60, MARKUP: 40, "停电": 30}))
    return feed


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def labels(client):
    return [row["label"] for row in client.get("/api/board").raise_for_status().json()["rows"]]


def post(client, rows):
    return client.post("/api/documents", json=rows.cast(pl.String).to_dicts()).raise_for_status()


def test_a_site_reads_the_board_alone_and_the_example_shows_it(feed):
    with serving(feed.store.folder, "--window", "1h", "--board-token", SITE, token=TOKEN) as client:
        site = bearing(SITE)
        assert len(client.get("/api/board?top=2", headers=site).json()["rows"]) == 2
        others = [
            "/api/board?window=2h",
            "/api/board/queue",
            "/api/rank",
            "/api/decisions",
            "/metrics",
            "/view/en/board",
        ]
        assert {client.get(path, headers=site).status_code for path in others} == {403}
        writes = ["/api/documents", "/api/decisions", "/api/forget"]
        assert {client.post(path, headers=site, json={}).status_code for path in writes} == {403}
        assert {client.get(path).status_code for path in ["/api/board", *others]} == {401}
        example = [sys.executable, Path(__file__).parents[2] / "examples/board_page.py", str(client.base_url), "0"]
        environment = os.environ | {"HOTTERMS_BOARD_TOKEN": SITE, "no_proxy": "*"}
        with subprocess.Popen(example, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                page = httpx.get(process.stdout.readline().strip(), trust_env=False).text
            finally:
                process.kill()
    assert ("<li>eclipse" in page, "&lt;img" in page, "not up to date" in page) == (True, True, True)


def test_the_sites_token_needs_another_beside_it(feed):
    environment = os.environ | {"HOTTERMS_TOKEN": ""}
    arguments = command("serve", feed.store.folder, "--board-token", SITE, "--port", 0)
    result = subprocess.run(arguments, env=environment, capture_output=True, text=True, timeout=60)
    assert (result.returncode, "--token" in result.stderr) == (2, True)


def test_edits_and_forgetting_over_http(feed):
    with serving(feed.store.folder, "--window", "1h") as client:
        first = client.get("/api/board").json()["rows"][0]
        made = client.post("/api/decisions", json={"action": "rename", "term": first["id"], "label": "日食"}).json()
        assert (made["term"], labels(client)[0]) == ("eclipse", "日食")
        assert (
            client.post("/api/decisions", json={"action": "rename", "term": "eclipse", "label": "日食"}).json() == made
        )
        assert client.post("/api/decisions", json={"action": "undo", "id": made["id"]}).json()["undone"]
        assert len(client.get("/api/decisions").json()["rows"]) == 1
        answers = [client.post("/api/forget", json={"where": "term=eclipse", "dry_run": dry}) for dry in (True, False)]
        assert [each.json()["rows"] for each in answers] == [60, 60]
        assert labels(client) == [MARKUP, "停电"]
        assert not any(b"eclipse" in path.read_bytes() for path in feed.store.folder.glob("_hotterms/board/*"))
        bodies = [b"{", b"[]", b'{"auhtor": 1}', b'{"author": 1, "dry_run": "no"}', b"{}"]
        assert [client.post("/api/forget", content=body).status_code for body in bodies] == [422] * 4 + [400]


def test_files_have_a_board_and_no_editors(feed, tmp_path):
    pl.read_parquet(feed.store.files()).select("time", "term").write_parquet(tmp_path / "rows.parquet")
    with serving(tmp_path / "rows.parquet", "--window", "1h") as client:
        assert labels(client) == ["eclipse", MARKUP, "停电"]
        assert client.post("/api/decisions", json={"action": "block", "term": "x"}).status_code == 405
        assert "data-action" not in client.get("/view/en/board").raise_for_status().text


def test_health_and_metrics_tell_a_stale_feed_and_hold_no_term(tmp_path):
    now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
    with serving(tmp_path, "--window", "1h", "--tz", "UTC") as client:
        assert client.get("/healthz").json() == {"status": "ok", "newest_row": None, "lag_seconds": None, "stale": True}
        assert client.get("/api/board").json()["rows"] == []
        post(client, usual(now - timedelta(hours=9), now - timedelta(hours=2)))
        health = client.get("/healthz").json()
        assert (health["stale"], 7200 <= health["lag_seconds"] < 7500) == (True, True)
        assert client.get("/api/board").json()["stale"]
        post(client, usual(now - timedelta(hours=2), now))
        assert not client.get("/healthz").json()["stale"]
        client.get("/api/explain?term=usual 1")
        client.get("/usual")
        text = client.get("/metrics").text
        ends = []
        for _ in range(2):
            ends.append(client.get("/api/rank?at=now").json()["window"]["end"])
            time.sleep(1)
    samples = {
        (each.name, *each.labels.values()): each.value
        for family in text_string_to_metric_families(text)
        for each in family.samples
    }
    assert samples["hotterms_rows",] == samples["hotterms_posted_rows_total", "added"] == 9 * 240
    assert (samples["hotterms_feed_stale",], samples["hotterms_requests_total", "/api/board", "200"]) == (0, 2)
    assert "usual" not in text
    assert ends[0] < ends[1]


def test_an_editor_a_poster_a_forgetter_and_readers_at_once_and_then_a_kill(feed):
    rng, folder, ids, posted = random.Random(1), feed.store.folder, set(), []

    def edit():
        for action in ("block", "undo") * 2:
            subprocess.run(command("edit", folder, action, "停电"), check=True, capture_output=True)
            assert ("停电" in labels(client)) == (action == "undo")

    def forget():
        for number in range(8):
            assert client.post("/api/forget", json={"author": f"eclipse@2305-{number}"}).json()["rows"] == 1

    def keep_posting():
        while not all(each.done() for each in writers):
            post(client, rows := feed.rows(0.25))
            posted.append(rows.height)

    def keep_reading():
        while not all(each.done() for each in writers):
            ids.add(client.get("/api/board").raise_for_status().json()["rows"][0]["id"])
            client.get("/api/rank").raise_for_status()

    before = pl.read_parquet(feed.store.files()).height
    with serving(folder, "--window", "1h") as client, ThreadPoolExecutor(5) as pool:
        writers = [pool.submit(edit), pool.submit(forget)]
        for each in [*writers, *map(pool.submit, (keep_posting, keep_reading, keep_reading))]:
            each.result()
    assert (len(ids), pl.read_parquet(feed.store.files()).height) == (1, before + sum(posted) - 8)
    for _ in range(3):
        with serving(folder, "--window", "1h") as client, ThreadPoolExecutor(1) as pool:
            assert client.get("/api/board").json()["rows"][0]["id"] in ids
            pool.submit(lambda: (time.sleep(rng.uniform(0.1, 0.4)), client.process.kill()))
            with suppress(httpx.TransportError):
                while True:
                    post(client, feed.rows(0.25))
                    labels(client)


@pytest.mark.parametrize(
    ("lang", "words"),
    [("en", "Approve Rename Pin Unpin Block Undo stale"), ("zh", "通过 改名 置顶 取消置顶 屏蔽 撤销 停止更新")],
)
def test_an_editor_works_the_page(feed, lang, words):
    approve, rename, pin, unpin, block, undo, stale = words.split()
    with (
        serving(feed.store.folder, "--window", "1h", "--review", token=TOKEN) as client,
        chromium() as browser,
        visit(browser, f"{client.base_url}/board?lang={lang}", within=str(client.base_url), expected="400") as page,
    ):
        page.fill("#token", TOKEN)
        page.press("#token", "Enter")
        listed, waiting = page.locator(".place .label"), page.locator("#queue h3 bdi")
        expect(waiting).to_have_text(["eclipse", MARKUP, "停电"], timeout=20_000)
        expect(page.locator(".lagging")).to_contain_text(stale)
        for term in ("eclipse", MARKUP):
            page.get_by_role("button", name=f"{approve}: {term}").click()
        expect(listed).to_have_text(["eclipse", MARKUP])
        page.get_by_role("button", name=f"{rename}: eclipse").click()
        page.keyboard.type("日食\n")
        page.get_by_role("button", name=f"{pin}: {MARKUP}").click()
        expect(listed).to_have_text([MARKUP, "日食"])
        page.get_by_role("button", name=unpin).click()
        expect(listed).to_have_text(["日食", MARKUP])
        page.fill("[name=subject]", "img")
        page.locator("nav").get_by_role("button", name=block, exact=True).click()
        expect(listed).to_have_text(["日食"])
        page.get_by_role("button", name=undo).first.click()
        expect(listed).to_have_text(["日食", MARKUP])
        page.fill("[name=subject]", " ")
        page.press("[name=subject]", "Enter")
        expect(page.locator("#refused")).to_contain_text("200")
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
