"""Where alerts go. A webhook's URL is a secret: no message quotes it."""

import json
import re
import sys
import time
from collections.abc import Sequence
from typing import Protocol
from urllib.parse import urlsplit

from hotterms.alerts import answers, client
from hotterms.alerts.message import Alert
from hotterms.alerts.services import BUSY, SERVICES, recognise
from hotterms.errors import Error
from hotterms.model.messages import Message


class Destination(Protocol):
    address: str
    """Tells destinations apart. Only its digest is ever stored."""
    pause: float
    masks: bool
    """Whether alerts leave the user's hands here, and so lose their personal details."""

    def fits(self, alerts: Sequence[Alert]) -> bool:
        """Whether these several alerts can go as one message."""

    def send(self, alerts: Sequence[Alert]) -> None: ...


class StandardOutput:
    address = "standard output"
    pause = 0.0
    masks = False

    def fits(self, alerts: Sequence[Alert]) -> bool:
        return False

    def send(self, alerts: Sequence[Alert]) -> None:
        for alert in alerts:
            sys.stdout.buffer.write(json.dumps(alert, ensure_ascii=False).encode() + b"\n")
        sys.stdout.buffer.flush()


class Webhook:
    masks = True

    def __init__(self, url: str, service: str | None, secret: str | None) -> None:
        self.address, self._secret = url.strip(), secret
        host = _host(self.address)
        self._name = service or recognise(host, urlsplit(self.address).path)
        self._service = SERVICES[self._name]
        self.pause = self._service.pause
        if secret and not self._service.signs:
            raise Error("alerts.unsigned", service=self._name)

    def fits(self, alerts: Sequence[Alert]) -> bool:
        most = self._service.most_bytes
        return most > 0 and len(self._service.build(alerts, self._secret, time.time()).body) <= most

    def send(self, alerts: Sequence[Alert]) -> None:
        post, parts = self._service.build(alerts, self._secret, time.time()), urlsplit(self.address)
        url = parts._replace(query="&".join(filter(None, (parts.query, post.query)))).geturl()
        try:
            answer = client.post(url, post.body, post.headers)
        except client.NoAnswer as error:
            raise answers.Undelivered(Message("alerts.no_answer", cause=str(error)), BUSY) from None
        answers.check(self._name, answer, [self._secret or "", *answers.secrets_in(url)])


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_plain = re.fullmatch(r"https?://[!-~]+", url) and "@" not in parts.netloc and parts.port != 0
        if is_plain and parts.hostname:
            return parts.hostname.encode("idna").decode()
    except ValueError:
        pass
    raise Error("alerts.bad_url")
