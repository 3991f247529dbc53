"""Decides which requests reach the routes."""

import hmac
import ipaddress
import re
from dataclasses import dataclass

from starlette.datastructures import Headers, QueryParams
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.server.wording import error_response

TOKEN = re.compile("[!-~]{16,}")

_PUBLIC = ("/", "/board", "/healthz")
"""Paths that hold no data. An empty page must load before it can ask for the token."""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    local: bool
    """On loopback, the user's own browser is the way in: a web page could call us or rebind a name to us."""
    token: str | None
    board_token: str | None = None
    """It opens the board as the server's options make it, and nothing else."""

    def __post_init__(self) -> None:
        has_other_token = self.token not in (None, "", self.board_token)
        if self.board_token and not (has_other_token and TOKEN.fullmatch(self.board_token)):
            raise Error("server.bad_board_token")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        path, headers = scope["path"], Headers(scope=scope)
        host = headers.get("host", "")
        if self.local and not is_loopback(re.sub(r":\d+$", "", host).strip("[]")):
            return error_response(path, Message("server.foreign_host"), 403)
        if self.local and headers.get("origin") not in (None, f"http://{host}"):
            return error_response(path, Message("server.foreign_origin"), 403)
        is_admitted = not self.token or path in _PUBLIC or _bears(headers, self.token)
        if is_admitted:
            return None
        if self.board_token and _bears(headers, self.board_token):
            reads_board = path == "/api/board" and set(QueryParams(scope["query_string"])) <= {"top"}
            return None if reads_board else error_response(path, Message("server.board_only"), 403)
        return error_response(path, Message("server.wrong_token"), 401, {"WWW-Authenticate": "Bearer"})


def _bears(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), token.encode())
