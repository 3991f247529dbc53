"""Local stand-ins for the chat services, which enforce their documented rules."""

import base64
import hashlib
import hmac
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN, SECRET = "token-3f9a1c", "SEC-7be20d"
PATHS = {
    "feishu": f"/open-apis/bot/v2/hook/{TOKEN}",
    "dingtalk": f"/robot/send?access_token={TOKEN}",
    "wecom": f"/cgi-bin/webhook/send?key={TOKEN}",
    "slack": f"/services/T0001/B0001/{TOKEN}",
    "discord": f"/api/webhooks/123456789012345678/{TOKEN}",
    "teams": f"/powerautomate/automations/direct/workflows/0a1b/triggers/manual/paths/invoke?sig={TOKEN}",
    "json": f"/hooks/{TOKEN}",
}


def signed(key, message):
    return base64.b64encode(hmac.new(key.encode(), message.encode(), hashlib.sha256).digest()).decode()


def feishu(request, body, now):
    post = json.loads(body)
    if not request.path.endswith(TOKEN):
        return 200, {"code": 19001, "msg": "param invalid: incoming webhook access token invalid"}, None
    if len(body) > 20 * 1024 or post["msg_type"] != "text":
        return 400, {"code": 9499, "msg": "Bad Request"}, None
    stamp = post.get("timestamp", "0")
    if abs(int(stamp) - now) > 3600 or post["sign"] != signed(f"{stamp}\n{SECRET}", ""):
        return 200, {"code": 19021, "msg": "sign match fail"}, None
    return 200, {"code": 0, "msg": "success"}, post["content"]["text"]


def dingtalk(request, body, now):
    query = query_of(request)
    if query["access_token"] != TOKEN:
        return 200, {"errcode": 300005, "errmsg": "token is not exist"}, None
    stamp = query.get("timestamp", "0")
    if abs(int(stamp) / 1000 - now) > 3600 or query["sign"] != signed(SECRET, f"{stamp}\n{SECRET}"):
        return 200, {"errcode": 310000, "errmsg": "sign not match"}, None
    if len(body) > 20_000:
        return 200, {"errcode": 460101, "errmsg": "message too long"}, None
    return 200, {"errcode": 0, "errmsg": "ok"}, json.loads(body)["text"]["content"]


def wecom(request, body, now):
    text = json.loads(body)["text"]["content"]
    if query_of(request)["key"] != TOKEN:
        return 200, {"errcode": 93000, "errmsg": "invalid webhook url"}, None
    if len(text.encode()) > 2048:
        return 200, {"errcode": 40058, "errmsg": "exceed max length"}, None
    return 200, {"errcode": 0, "errmsg": "ok"}, text


def slack(request, body, now):
    """It reads &, < and > as markup, and cuts a long text without a word."""
    text = json.loads(body).get("text")
    if not request.path.endswith(TOKEN):
        return 403, "invalid_token", None
    if not text:
        return 400, "no_text", None
    assert not re.search("[<>]|&(?!amp;|lt;|gt;)", text)
    return 200, "ok", text[:4000].replace("&amp;", "&")


def discord(request, body, now):
    post = json.loads(body)
    if not urlsplit(request.path).path.endswith(TOKEN):
        return 401, {"code": 50027, "message": "Invalid Webhook Token"}, None
    if not 0 < len(post.get("content", "")) <= 2000:
        return 400, {"code": 50035, "message": "Invalid Form Body"}, None
    assert (post["allowed_mentions"], query_of(request)["wait"]) == ({"parse": []}, "true")
    return 200, {"id": "1", "content": post["content"]}, post["content"]


def teams(request, body, now):
    """A workflow accepts anything, and shows only an Adaptive Card of up to 28 KB."""
    if query_of(request)["sig"] != TOKEN:
        return 401, {"error": {"code": "AuthorizationFailed", "message": "The credentials are not valid."}}, None
    match json.loads(body):
        case {
            "type": "message",
            "attachments": [
                {
                    "contentType": "application/vnd.microsoft.card.adaptive",
                    "content": {"type": "AdaptiveCard", "version": "1.2", "body": blocks},
                }
            ],
        } if len(body) <= 28_000:
            return 202, "", "\n".join(block["text"] for block in blocks if block["type"] == "TextBlock")
    return 202, "", None


def plain(request, body, now):
    assert request.headers["X-Hotterms-Signature"] == "sha256=" + hmac.new(SECRET.encode(), body, "sha256").hexdigest()
    assert request.headers["Idempotency-Key"] == json.loads(body)["id"]
    return 200, {}, body.decode()


def query_of(request):
    return {name: value for name, (value,) in parse_qs(urlsplit(request.path).query).items()}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        mock.posts.append((mock.clock(), body.decode()))
        headers, key = {}, self.headers["Idempotency-Key"]
        if key and mock.keys.setdefault(key, body) != body:
            status, answer = 422, "The key was used with another body."
        elif mock.failures:
            status, headers, answer = mock.failures.pop(0)
        elif mock.forbidden and mock.forbidden in body.decode():
            status, answer = 400 if key else 200, {"errcode": 430102, "errmsg": "unsuitable text"}
        else:
            status, answer, text = mock.rules(self, body, mock.clock())
            mock.shown += [text] if text else []
        if status:
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((answer if isinstance(answer, str) else json.dumps(answer)).encode())

    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def serving(service, clock):
    """A mock with its `url`, all `posts`, the texts `shown`, and `failures` to answer with first."""
    with HTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.rules = plain if service == "json" else globals()[service]
        mock.keys = {}
        mock.clock, mock.posts, mock.shown, mock.failures, mock.forbidden = clock, [], [], [], None
        mock.url = f"http://127.0.0.1:{mock.server_port}{PATHS[service]}"
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield mock
        finally:
            mock.shutdown()
