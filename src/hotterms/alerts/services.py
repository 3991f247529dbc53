"""What each kind of webhook expects: payload, signature, size, pace, and errors under status 200."""

import base64
import hmac
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlencode

from hotterms.alerts.message import Alert, to_text


class Post(NamedTuple):
    body: bytes
    query: str = ""
    headers: Mapping[str, str] = {}


@dataclass(frozen=True)
class Service:
    build: Callable[[Sequence[Alert], str | None, float], Post]
    """From alerts, the signing secret and the time."""
    most_bytes: int
    """Of a body that holds several alerts."""
    pause: float
    """Seconds between posts, to stay within the rate limit."""
    hosts: tuple[str, ...] = ()
    path: str | None = None
    """How its URLs' paths begin; it gives the service away behind a relay or on a private host."""
    code: str | None = None
    """The field of the answer that is 0 on success."""
    hints: Mapping[int, str] = field(default_factory=dict)
    """For each known code, its remedy's name in catalogue/alerts.toml."""
    signs: bool = True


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
        hints={
            11232: "too_fast",
            19021: "check_secret",
            19022: "allow_address",
            19024: "add_keyword",
        },
    ),
    # 20,000 bytes a request; 20 a minute, and a bot that sends more is silenced for ten minutes.
    "dingtalk": Service(
        _dingtalk,
        most_bytes=20_000,
        pause=3.2,
        hosts=("oapi.dingtalk.com", "oapi.dingtalk.io"),
        path="/robot/send",
        code="errcode",
        hints={
            310000: "check_security",
            130101: "too_fast",
            410100: "too_fast",
        },
    ),
    # 2,048 bytes of text; 20 a minute.
    "wecom": Service(
        _wecom,
        most_bytes=2048,
        pause=3.2,
        hosts=("qyapi.weixin.qq.com",),
        path="/cgi-bin/webhook/send",
        code="errcode",
        hints={45009: "too_fast", 93000: "no_bot"},
        signs=False,
    ),
    "json": Service(_plain, most_bytes=0, pause=0),
}


def recognise(host: str, path: str) -> str:
    for name, service in SERVICES.items():
        if host in service.hosts or (service.path and path.startswith(service.path)):
            return name
    return "json"
