"""The text export of QQ's message manager, of one chat or of all.

================================================================
消息对象:the chat
================================================================

2024-03-05 9:07:05 name(number)
the message, on any number of lines
"""

import re
from collections.abc import Iterator

from hotterms.model.messages import Message
from hotterms.reading.decoding import TextFile
from hotterms.reading.exports.posts import LINE, Export, Post, entries
from hotterms.reading.raw import Layout

_TIME = r"\d{4}[-/]\d\d?[-/]\d\d?(?: (?:星期|周).)? +(?:[上下]午 ?)?\d\d?:\d\d:\d\d(?: [AaPp][Mm](?= |$))?"
_ACCOUNT = r"\((?P<number>\d{4,12})\)|<(?P<email>[^<>@\s]+@[^<>\s]+)>"
_HEAD = re.compile(rf"(?P<time>{_TIME})(?: (?P<name>.{{0,100}}?)(?:{_ACCOUNT})? *)?")
_RULE = "=" * 32
_LABEL = re.compile("(?:消息|訊息)(?:分组|分組|(?P<chat>对象|對象))[:：](?P<name>.*)")
_SYSTEM_NAMES, _SYSTEM_NUMBERS = ("系统消息", "系統消息", "系統訊息"), ("10000", "1000000")
_PLACEHOLDER = re.compile(r"\[(?:图片|圖片|表情|动画表情|语音|語音|视频|文件|闪照|戳一戳|emoji)\]")
_NOTICE = re.compile(
    r"\[(?:QQ红包|自动回复|群签到|转账)\].*|(?:\[.{1,8}\])?请使用(?:最?新版本?)?手机QQ.*|.{0,40}撤回了一条(?:成员)?消息(?:，.{0,20})?"
    r"|(?:对方已?成功接收了?|你已?下载文件|[你您]发送了一个窗口抖动).*",
    re.DOTALL,
)


def recognise(file: TextFile, start: bytes) -> Export | None:
    lines = start[:5_000].decode(errors="ignore").strip().splitlines()[:12]
    has_banner = any(map(_LABEL.fullmatch, lines)) and lines[0].startswith(("消息", "訊息", "=", "Message"))
    first = _HEAD.fullmatch(lines[0]) if len(lines) > 1 else None
    if not (has_banner or (first and _account(first) and not _HEAD.fullmatch(lines[1]))):
        return None
    roles = {"time": "time", "text": "text", "author": "sender"}
    return Export(file.name, Layout(Message("exports.qq"), roles), lambda: _posts(file))


def _account(head: re.Match[str]) -> str | None:
    return head["number"] or head["email"]


def _begins(line: str, before: str) -> re.Match[str] | None:
    """A friend's name has no number after it, and is told from a line of a message by the blank line above."""
    if head := _HEAD.fullmatch(line):
        return head if _account(head) or not before.strip() else None
    return _LABEL.fullmatch(line) if before.startswith((_RULE, "消息")) else None


def _posts(file: TextFile) -> Iterator[Post]:
    chat = None
    for line, head, body in entries(file, _begins):
        if head.re is _LABEL:
            chat = head["name"] if head["chat"] else chat
            continue
        name, account = (head["name"] or "").strip(), _account(head)
        text = _PLACEHOLDER.sub(" ", "\n".join(each for each in body if not each.startswith(_RULE))).strip()
        is_notice = name in _SYSTEM_NAMES or (not name and account in _SYSTEM_NUMBERS) or _NOTICE.fullmatch(text)
        text = "" if is_notice else text
        yield {"time": head["time"], "text": text, "sender": account or name, "name": name, "chat": chat, LINE: line}
