import json
import re
import time
from datetime import timedelta
from email.utils import formatdate
from itertools import pairwise
from types import SimpleNamespace

import polars as pl
import pytest
from click.testing import CliRunner
from stores import START, searches, surge
from webhooks import PATHS, SECRET, TOKEN, serving

from hotterms import Error, demo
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
    fake.time.advance = slept.append
    return fake.time


def store_with(folder, *terms):
    Store(folder).add(pl.concat([searches(per_day=10 * len(terms) + 200), *(surge(term, LATE) for term in terms)]))
    return folder


def watch(folder, url, *more, secret=SECRET):
    secret = None if any(PATHS[name][:12] in url for name in SERVICES if not SERVICES[name].signs) else secret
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
        assert [watch(tmp_path, mock.url).exit_code for _ in range(2)] == [0, 0]
    assert len(mock.posts) == len(mock.shown) > 1
    assert [" ".join(mock.shown).count(term) for term in terms] == [1] * len(terms)
    times = [when for when, _ in mock.posts]
    seconds = {"feishu": 60 / 100, "slack": 1, "discord": 2, "teams": 1 / 2, "json": 0}.get(service, 60 / 20)
    assert all(later - earlier >= seconds for earlier, later in pairwise(times))


@pytest.mark.parametrize(
    ("service", "failure", "message"),
    [
        ("feishu", (200, {}, {"code": 11232, "msg": f"slow {TOKEN}"}), "11232 (slow …). There were too many"),
        ("dingtalk", (200, {}, {"errcode": -1, "errmsg": "系统繁忙"}), "-1 (系统繁忙). That may pass"),
        ("wecom", (200, {}, {"errcode": 45009}), "45009. There were too many"),
        ("wecom", (200, {}, "<h1>Log in</h1>\x1b"), "200 (Log in). That is not how"),
        ("slack", (500, {}, "rollup_error"), "500 (rollup_error). That may pass"),
        ("discord", (429, {}, {"message": "Slow down.", "retry_after": 0.3}), "429 (Slow down.). There were too many"),
        ("teams", (200, {}, "Microsoft Teams endpoint returned HTTP error 429"), "429). There were too many"),
        ("json", (500, {}, f"no route /hooks/{TOKEN} for {SECRET}"), "500 (no route /hooks/… for …)"),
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


@pytest.mark.parametrize("after", [lambda: "90", lambda: formatdate(time.time() + 95, usegmt=True)])
def test_retry_after_is_honoured(tmp_path, clock, after):
    store_with(tmp_path, "eclipse")
    with serving("json", clock) as mock:
        mock.failures = [(429, {"Retry-After": after()}, ""), (503, {"Retry-After": "soon"}, "")]
        assert watch(tmp_path, mock.url).exit_code == 0
    assert 85 <= mock.posts[1][0] - mock.posts[0][0] < 100


def test_a_silenced_bot_is_left_alone_for_ten_minutes_and_no_run_waits_for_it(tmp_path, clock):
    store_with(tmp_path, "eclipse")
    with serving("dingtalk", clock) as mock:
        mock.failures = [(200, {}, {"errcode": 410100, "errmsg": "发送速度太快而限流"})]
        assert ["pause" in watch(tmp_path, mock.url).stderr for _ in range(2)] == [True, True]
        assert len(mock.posts) == 1
        clock.advance(500)
        assert watch(tmp_path, mock.url).exit_code == 0
    assert mock.posts[1][0] - mock.posts[0][0] >= 600


@pytest.mark.parametrize("service", sorted(SERVICES.keys() - {"json"}))
def test_a_wrong_token_is_named_and_not_tried_again_at_once(tmp_path, clock, service):
    with serving(service, clock) as mock:
        result = watch(store_with(tmp_path, "eclipse"), mock.url + "0")
    assert (result.exit_code, len(mock.posts)) == (1, 1)
    assert "token is wrong" in result.stderr


def test_a_busy_service_costs_no_alert_its_example(tmp_path, clock):
    Store(tmp_path).add(demo.comments())
    with serving("dingtalk", clock) as mock:
        mock.failures = [(200, {}, {"errcode": -1})] * 4
        assert [watch(tmp_path, mock.url).exit_code for _ in range(2)] == [1, 0]
    assert mock.shown[0].count("“") == 2


def test_an_alert_that_goes_without_its_examples_has_another_key(tmp_path, clock):
    Store(tmp_path).add(demo.comments())
    with serving("json", clock) as mock:
        mock.forbidden = "终于买到"
        assert [watch(tmp_path, mock.url).exit_code for _ in range(2)] == [1, 0]
    shown = {alert["term"]: bool(alert["examples"]) for alert in map(json.loads, mock.shown)}
    assert shown == {"云朵芋泥挞": False, "小程序闪退": True}


@pytest.mark.parametrize("service", SERVICES)
def test_no_personal_detail_reaches_a_webhook(tmp_path, clock, service):
    details = " AT&T 13812345678 li.lei@example.com example.com/p?a=1&timestamp=17&sign=abcdef"
    comments = demo.comments().with_columns(channel=pl.lit("13900001111"))
    Store(tmp_path).add(comments.with_columns(pl.col("text").str.replace("(.*闪退.*)", "${1}" + details)))
    with serving(service, clock) as mock:
        assert watch(tmp_path, mock.url, "--by", "channel", "--no-copies").exit_code == 0
    shown = " ".join(mock.shown)
    assert "AT&T 138" in shown
    assert not re.search("12345678|00001111|li.lei|abcdef", shown)


def test_a_post_goes_through_the_systems_proxy(tmp_path, clock, monkeypatch):
    with serving("json", clock) as proxy, serving("json", clock) as mock:
        monkeypatch.setenv("no_proxy", "example.com")
        monkeypatch.setenv("http_proxy", f"127.0.0.1:{proxy.server_port}")
        assert watch(store_with(tmp_path, "eclipse"), mock.url).exit_code == 0
    assert (len(proxy.shown), mock.posts) == (1, [])


@pytest.mark.parametrize("service", ["feishu", "dingtalk"])
def test_a_wrong_secret_is_named(tmp_path, clock, service):
    with serving(service, clock) as mock:
        assert "Check the secret" in watch(store_with(tmp_path, "eclipse"), mock.url, secret="wrong").stderr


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
        ("hooks.slack.com", "slack"),
        ("ptb.discord.com", "discord"),
        ("acme.webhook.office.com", "teams"),
        ("default1.2a.environment.api.powerplatform.com", "teams"),
        ("prod-05.westeurope.logic.azure.com", "teams"),
        ("notdiscord.com", "json"),
        ("open.feishu.cn.example.com", "json"),
    ],
)
def test_hosts_name_their_service(host, service):
    assert recognise(host, "/") == service


@pytest.mark.parametrize(
    ("host", "path", "name"),
    [
        ("api.telegram.org", "/bot1:abc/sendMessage", "Telegram"),
        ("chat.googleapis.com", "/v1/spaces/A/messages", "Google Chat"),
        ("hooks.slack.com", "/triggers/T1/2/abc", "Workflow Builder"),
    ],
)
def test_a_service_that_needs_another_message_is_refused(host, path, name):
    with pytest.raises(Error, match=name):
        recognise(host, path)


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
        ("见t.cn/x和evil.shop、例子.中国 10.0.0.1/a", "见t．cn/x和evil．shop、例子．中国 10．0．0．1/a"),
        ("a.js.org 3.14 U.S.", "a．js．org 3.14 U.S."),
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
