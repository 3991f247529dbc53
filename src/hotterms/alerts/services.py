"""What each kind of webhook expects: its address, payload, signature, size and pace, and what its errors mean."""

import base64
import hmac
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import urlencode

from hotterms.alerts.message import Alert, to_markdown, to_text
from hotterms.errors import Error


class Post(NamedTuple):
    body: bytes
    query: str = ""
    headers: Mapping[str, str] = {}


class Fault(NamedTuple):
    """What an error means."""

    lies_in: Literal["moment", "setup", "message"]
    """Waiting mends the first, and only the user the second. The third may spare other alerts."""
    remedy: str
    """Its name in catalogue/alerts.toml."""
    wait: float = 0


BUSY, TOO_FAST, REFUSED = Fault("moment", "busy"), Fault("moment", "too_fast"), Fault("message", "refused")
WRONG_URL = Fault("setup", "wrong_url")
_SILENCED = TOO_FAST._replace(wait=600)


@dataclass(frozen=True)
class Service:
    build: Callable[[Sequence[Alert], str | None, float], Post]
    """From alerts, the signing secret and the time."""
    most_bytes: int
    """Of a body that holds several alerts."""
    pause: float
    """Seconds between posts, to stay within the rate limit."""
    hosts: tuple[str, ...] = ()
    """With their subdomains."""
    path: str | None = None
    """A pattern for how its URLs' paths begin; it gives the service away behind a relay or on a private host."""
    code: str | None = None
    """The field of the answer that is 0 on success."""
    codes: Mapping[int, Fault] = field(default_factory=dict)
    phrases: Mapping[str, Fault] = field(default_factory=dict)
    """Words in an answer that tell of an error, whatever its status."""
    signs: bool = False


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def _base64_hmac(key: str, message: str) -> str:
    return base64.b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()


def _feishu(alerts: Sequence[Alert], secret: str | None, now: float) -> Post:
    seconds = str(int(now))
    signature = {"timestamp": seconds, "sign": _base64_hmac(f"{seconds}\n{secret}", "")} if secret else {}
    return Post(_json({**signature, "msg_type": "text", "content": {"text": to_text(alerts)}}))


def _dingtalk(alerts: Sequence[Alert], secret: str | None, now: float) -> Post:
    millis = int(now * 1000)
    signature = {"timestamp": millis, "sign": _base64_hmac(secret, f"{millis}\n{secret}")} if secret else {}
    return _wecom(alerts, None, now)._replace(query=urlencode(signature))


def _wecom(alerts: Sequence[Alert], secret: str | None, now: float) -> Post:
    return Post(_json({"msgtype": "text", "text": {"content": to_text(alerts)}}))


def _slack(alerts: Sequence[Alert], secret: str | None, now: float) -> Post:
    text = to_text(alerts).replace("&", "&amp;")
    return Post(_json({"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}))


def _discord(alerts: Sequence[Alert], secret: str | None, now: float) -> Post:
    """Without `wait`, Discord reports success even for a message that it fails to save."""
    return Post(_json({"content": to_markdown(alerts), "allowed_mentions": {"parse": []}}), "wait=true")


def _teams(alerts: Sequence[Alert], secret: str | None, now: float) -> Post:
    """A workflow answers 202 to any JSON, and shows only an Adaptive Card."""
    blocks = [
        {"type": "TextBlock", "text": line, "wrap": True, "spacing": "none" if number else "medium"}
        for paragraph in to_markdown(alerts).split("\n\n")
        for number, line in enumerate(paragraph.split("\n"))
    ]
    schema = "http://adaptivecards.io/schemas/adaptive-card.json"
    card = {"$schema": schema, "type": "AdaptiveCard", "version": "1.2", "body": blocks}
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": None, "content": card}
    return Post(_json({"type": "message", "attachments": [attachment]}))


def _plain(alerts: Sequence[Alert], secret: str | None, now: float) -> Post:
    (alert,) = alerts
    body, headers = _json(alert), {"Idempotency-Key": alert["id"]}
    if secret:
        headers["X-Hotterms-Signature"] = "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex()
    return Post(body, headers=headers)


SERVICES = {
    # 20 KB a request; 5 a second and 100 a minute.
    "feishu": Service(
        _feishu,
        most_bytes=20_000,
        pause=0.7,
        hosts=("open.feishu.cn", "open.larksuite.com", "open.larkoffice.com"),
        path="/open-apis/bot/v2/hook/",
        code="code",
        codes={
            11232: TOO_FAST,
            19001: WRONG_URL,
            19021: Fault("setup", "check_secret"),
            19022: Fault("setup", "allow_address"),
            19024: Fault("setup", "add_keyword"),
        },
        signs=True,
    ),
    # 20,000 bytes a request; 20 a minute, and a bot that sends more is silenced for ten minutes.
    "dingtalk": Service(
        _dingtalk,
        most_bytes=20_000,
        pause=3.2,
        hosts=("oapi.dingtalk.com", "oapi.dingtalk.io"),
        path="/robot/send",
        code="errcode",
        codes={-1: BUSY, 130101: _SILENCED, 410100: _SILENCED, 310000: Fault("setup", "check_security")}
        | dict.fromkeys((300001, 300005, 400013, 400101, 400102, 400106), WRONG_URL),
        signs=True,
    ),
    # 2,048 bytes of text; 20 a minute.
    "wecom": Service(
        _wecom,
        most_bytes=2048,
        pause=3.2,
        hosts=("qyapi.weixin.qq.com",),
        path="/cgi-bin/webhook/send",
        code="errcode",
        codes={-1: BUSY, 45009: TOO_FAST._replace(wait=60), 93000: WRONG_URL},
    ),
    # 4,000 characters of text are advised; 1 a second.
    "slack": Service(
        _slack,
        most_bytes=4000,
        pause=1.1,
        hosts=("hooks.slack.com", "hooks.slack-gov.com"),
        path=r"/services/T\w+/B\w+/|/api(/v\d+)?/webhooks/\d+/[\w-]+/slack",
        phrases=dict.fromkeys(("invalid_token", "no_service", "no_team", "_not_found", "is_archived"), WRONG_URL),
    ),
    # 2,000 characters; 30 a minute in one channel.
    "discord": Service(
        _discord,
        most_bytes=2000,
        pause=2.1,
        hosts=("discord.com", "discordapp.com"),
        path=r"/api(/v\d+)?/webhooks/\d{15,}/",
    ),
    # 28 KB; 4 a second and 60 in 30 seconds. The older connectors report their errors under status 200.
    "teams": Service(
        _teams,
        most_bytes=20_000,
        pause=0.6,
        hosts=("webhook.office.com", "outlook.office.com", "api.powerplatform.com", "logic.azure.com"),
        path=r"/webhookb2/|(/powerautomate/[\w/]+)?/workflows/\w+/triggers/manual/",
        phrases={"HTTP error 429": TOO_FAST, "HTTP error 413": REFUSED, "HTTP error": BUSY, "delivery failed": BUSY},
    ),
    "json": Service(_plain, most_bytes=0, pause=0, signs=True),
}

_UNSUPPORTED = {
    r"hooks\.slack\.com/(triggers|workflows)/": "Slack Workflow Builder",
    r"slack\.com/api/": "Slack Web API",
    r"api\.telegram\.org/": "Telegram",
    r"chat\.googleapis\.com/": "Google Chat",
    r"(notify-)?api\.line\.me/": "LINE",
    r"webexapis\.com/": "Webex",
    r"events(\.eu)?\.pagerduty\.com/(v2/enqueue|integration/\w+/enqueue)": "PagerDuty",
    r"api(\.eu)?\.opsgenie\.com/": "Opsgenie",
    r"api\.pushover\.net/": "Pushover",
    r"api\.day\.app/": "Bark",
    r"sctapi\.ftqq\.com/": "ServerChan",
    r"(www\.)?pushplus\.plus/": "PushPlus",
}
"""Services that need a payload of their own. Several would answer ours with success, and show nothing."""


def recognise(host: str, path: str) -> str:
    for pattern, name in _UNSUPPORTED.items():
        if re.match(pattern, host + (path or "/")):
            raise Error("alerts.unsupported", service=name, known=", ".join(SERVICES))
    by_path = (name for name, service in SERVICES.items() if service.path and re.match(service.path, path))
    by_host = (name for name, each in SERVICES.items() if f".{host}".endswith(tuple(f".{end}" for end in each.hosts)))
    return next(by_path, None) or next(by_host, "json")
