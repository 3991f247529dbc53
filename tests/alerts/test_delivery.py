import json
import time
from datetime import timedelta
from itertools import pairwise
from types import SimpleNamespace

import polars as pl
import pytest
from click.testing import CliRunner
from stores import START, searches, surge
from webhooks import PATHS, SECRET, TOKEN, serving

from hotterms.alerts import watcher
from hotterms.alerts.message import plain, to_text
from hotterms.alerts.services import SERVICES, recognise
from hotterms.cli import main
from hotterms.store import Store

LATE = START + timedelta(days=14, hours=20)


@pytest.fixture
def clock(monkeypatch):
    """The watcher's waits pass at once."""
    slept = []
    fake = SimpleNamespace(sleep=slept.append, time=lambda: time.time() + sum(slept))
    monkeypatch.setattr(watcher, "time", fake)
    monkeypatch.setenv("no_proxy", "*")
    return fake.time


def store_with(folder, *terms):
    Store(folder).add(pl.concat([searches(per_day=10 * len(terms) + 200), *(surge(term, LATE) for term in terms)]))
    return folder


def watch(folder, url, *more, secret=SECRET):
    secret = None if PATHS["wecom"] in url else secret
    environment = {"HOTTERMS_WEBHOOK": url, "HOTTERMS_WEBHOOK_SECRET": secret}
    result = CliRunner().invoke(main, ["watch", str(folder), "--once", *more], env=environment, catch_exceptions=False)
    saved = b"".join(str(path).encode() + path.read_bytes() for path in folder.rglob("*") if path.is_file())
    for hidden in (TOKEN, SECRET):
        assert hidden not in result.output
        assert hidden.encode() not in saved
    return result


@pytest.mark.parametrize("service", SERVICES)
def test_many_stories_arrive_once_within_the_limits(tmp_path, clock, service):
    terms = [f"{number:03}" + "长" * 57 for number in range(230)]
    store_with(tmp_path, *terms)
    with serving(service, clock) as mock:
        assert [watch(tmp_path, mock.url, "--top", "300").exit_code for _ in range(2)] == [0, 0]
    assert len(mock.posts) == len(mock.shown) > 1
    assert [" ".join(mock.shown).count(term) for term in terms] == [1] * len(terms)
    times = [when for when, _ in mock.posts]
    seconds = {"feishu": 60 / 100, "json": 0}.get(service, 60 / 20)
    assert all(later - earlier >= seconds for earlier, later in pairwise(times))


@pytest.mark.parametrize(
    ("service", "failure", "message"),
    [
        ("feishu", (200, {}, {"code": 11232, "msg": TOKEN}), "11232: too many"),
        ("dingtalk", (200, {}, {"errcode": 130101}), "130101: too many"),
        ("wecom", (200, {}, {"errcode": 45009}), "45009: too many"),
        ("wecom", (200, {}, "a login page"), "not one of wecom's"),
        ("json", (500, {}, TOKEN), "status 500"),
        ("json", (302, {"Location": "/moved"}, ""), "status 302"),
        ("json", (None, {}, ""), "no answer"),
    ],
)
def test_a_failed_delivery_is_retried_and_outlives_its_surge(tmp_path, clock, service, failure, message):
    store_with(tmp_path, "eclipse")
    with serving(service, clock) as mock:
        mock.failures = [failure] * 4
        failed = watch(tmp_path, mock.url)
        assert (failed.exit_code, mock.shown) == (1, [])
        assert message in failed.stderr
        Store(tmp_path).add(searches(days=5).with_columns(pl.col("time") + timedelta(days=15)))
        assert [watch(tmp_path, mock.url).exit_code for _ in range(2)] == [0, 0]
    assert ["eclipse" in text for text in mock.shown] == [True]
    assert len({body for _, body in mock.posts}) == 1 or service != "json"


def test_retry_after_is_honoured(tmp_path, clock):
    with serving("json", clock) as mock:
        mock.failures = [(429, {"Retry-After": "90"}, "")]
        assert watch(store_with(tmp_path, "eclipse"), mock.url).exit_code == 0
    assert mock.posts[1][0] - mock.posts[0][0] >= 90


def test_a_post_goes_through_the_systems_proxy(tmp_path, clock, monkeypatch):
    with serving("json", clock) as proxy, serving("json", clock) as mock:
        monkeypatch.setenv("no_proxy", "example.com")
        monkeypatch.setenv("http_proxy", f"127.0.0.1:{proxy.server_port}")
        assert watch(store_with(tmp_path, "eclipse"), mock.url).exit_code == 0
    assert (len(proxy.shown), mock.posts) == (1, [])


@pytest.mark.parametrize("service", ["feishu", "dingtalk"])
def test_a_wrong_secret_is_named(tmp_path, clock, service):
    with serving(service, clock) as mock:
        assert "check the secret" in watch(store_with(tmp_path, "eclipse"), mock.url, secret="wrong").stderr


def test_a_refused_story_does_not_hold_up_the_others(tmp_path, clock):
    store_with(tmp_path, "banned", "eclipse")
    with serving("dingtalk", clock) as mock:
        mock.forbidden = "banned"
        assert [watch(tmp_path, mock.url).exit_code for _ in range(2)] == [1, 1]
        assert ["eclipse" in text for text in mock.shown] == [True]
        mock.forbidden = None
        assert watch(tmp_path, mock.url).exit_code == 0
    assert ["banned" in text for text in mock.shown] == [False, True]


def test_each_destination_gets_every_story(tmp_path, clock):
    store_with(tmp_path, "eclipse")
    with serving("json", clock) as mock:
        for url in (mock.url, mock.url + "-other", mock.url):
            watch(tmp_path, url)
    assert [json.loads(text)["term"] for text in mock.shown] == ["eclipse", "eclipse"]


def test_the_service_can_be_named(tmp_path, clock):
    with serving("feishu", clock) as mock:
        watch(store_with(tmp_path, "eclipse"), mock.url.replace("open-apis", "relay"), "--service", "feishu")
    assert mock.shown[0].startswith("hotterms: newly hot\n2024-03-14 ")


@pytest.mark.parametrize(
    ("host", "service"),
    [
        ("open.feishu.cn", "feishu"),
        ("open.larksuite.com", "feishu"),
        ("oapi.dingtalk.com", "dingtalk"),
        ("qyapi.weixin.qq.com", "wecom"),
        ("open.feishu.cn.example.com", "json"),
    ],
)
def test_hosts_name_their_service(host, service):
    assert recognise(host, "/") == service


@pytest.mark.parametrize(
    "url",
    [
        "{}",
        "file:///{}",
        "http://127.0.0.1/ {}",
        "http://127.0.0.1:{}/",
        "http://me:{}@127.0.0.1/",
        "http://[{}/",
    ],
)
def test_a_bad_url_is_refused_and_not_quoted(tmp_path, url):
    result = watch(store_with(tmp_path), url.format(TOKEN))
    assert (result.exit_code, "no usable URL" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('<at user_id="all">所有人</at>', '＜at user_id="all"＞所有人＜/at＞'),
        ("<@all> @所有人", "＜＠all＞ ＠所有人"),
        ("[win](https://bad.example/a) **now**", "［win］(https：//bad．example/a) ＊＊now＊＊"),
        ("ht\u200btp://bad.example www.bad.example", "http：//bad．example www．bad．example"),
        ("one\n\nline\u2028\x1b\u202e", "one line "),
        ("C++ node.js AT&T 9:30", "C++ node.js AT&T 9:30"),
    ],
)
def test_posts_stay_text(text, shown):
    assert plain(text, 100) == shown


def test_the_longest_alert_is_inert_and_fits_every_service():
    text = "<@" + "😀" * 5000
    alert = {"term": text, "related": [text] * 9, "examples": [text] * 3, "group": text, "count": 10**12}
    alert |= {"expected": 1e12, "start": START.isoformat(), "end": LATE.isoformat(), "tz": "Asia/Shanghai"}
    assert len(to_text([alert]).encode()) <= 2048
    assert not {"<", "@"} & set(to_text([alert]))
