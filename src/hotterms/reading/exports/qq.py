"""The text export of QQ's message manager, of one chat or of all.

================================================================
消息对象:the chat
================================================================

2024-03-05 9:07:05 name(number)
the message, on any number of lines
"""

import re

import polars as pl

from hotterms.model.messages import Message
from hotterms.reading.decoding import TextFile
from hotterms.reading.exports.transcripts import Frames, as_table
from hotterms.reading.raw import Layout, RawTable

_TIME = r"\d{4}[-/]\d\d?[-/]\d\d?(?: (?:星期|周).)? +(?:[上下]午 ?)?\d\d?:\d\d:\d\d(?: [AaPp][Mm])?"
_ACCOUNT = r"(?:\((?P<number>\d{4,12})\)|<(?P<email>[^<>@\s]+@[^<>\s]+)>)"
_HEAD = rf"^(?P<time>{_TIME})(?: (?P<name>.{{0,100}}?){_ACCOUNT}? *)?$"
_WITH_ACCOUNT = rf"^{_TIME} .{{0,100}}{_ACCOUNT} *$"
_RULE = "=" * 32
_LABEL = "^(?:消息|訊息)(?:分组|分組|对象|對象)[:：]"
_CHAT = "^(?:消息|訊息)(?:对象|對象)[:：](.*)"
_SYSTEM_NAMES, _SYSTEM_NUMBERS = ("系统消息", "系統消息", "系統訊息"), ("10000", "1000000")
_PLACEHOLDER = r"\[(?:图片|圖片|表情|动画表情|语音|語音|视频|文件|闪照|戳一戳|emoji)\]"
_NOTICE = (
    r"(?s)^(?:\[(?:QQ红包|自动回复|群签到|转账)\]|(?:\[.{1,8}\])?请使用(?:最?新版本?)?手机QQ"
    r"|.{0,40}撤回了一条(?:成员)?消息(?:，.{0,20})?$|对方已?成功接收|你已?下载文件|[你您]发送了一个窗口抖动)"
)


def recognise(file: TextFile, start: bytes) -> RawTable | None:
    lines = start[:5_000].decode(errors="ignore").strip().splitlines()[:12]
    has_label = any(re.match(_LABEL, line) for line in lines)
    has_banner = has_label and lines[0].startswith(("消息", "訊息", "=", "Message"))
    begins_with_message = len(lines) > 1 and re.match(_WITH_ACCOUNT, lines[0]) and not re.match(_HEAD, lines[1])
    if not (has_banner or begins_with_message):
        return None
    line, before = pl.col("line").str, pl.col("before").str
    # A friend's name has no number after it, and is told from a line of a message by the blank line above.
    is_head = line.contains(_WITH_ACCOUNT) | (line.contains(_HEAD) & (before.strip_chars() == ""))
    is_label = line.contains(_LABEL) & before.contains(f"^(?:{_RULE}|消息)")
    layout = Layout(Message("exports.qq"), {"time": "time", "text": "text", "author": "sender"})
    return as_table(file, layout, is_head | is_label, _posts)


def _posts(batches: Frames) -> Frames:
    chat = pl.Series([None], dtype=pl.String)
    for entries in batches:
        first, body = entries["entry"].str.splitn("\n", 2).struct.unnest()
        head = first.str.extract_groups(_HEAD).struct.unnest()
        chat = pl.concat([chat[-1:], first.str.extract(_CHAT)]).forward_fill()
        name, account = head["name"].fill_null("").str.strip_chars(), head["number"].fill_null(head["email"])
        text = body.str.replace_all(rf"(?m)^{_RULE}.*\n?", "").str.replace_all(_PLACEHOLDER, " ").str.strip_chars()
        is_system = name.is_in(_SYSTEM_NAMES) | ((name == "") & account.is_in(_SYSTEM_NUMBERS))
        written = pl.when(is_system | text.str.contains(_NOTICE)).then(None).otherwise(text)
        posts = entries.select("number", head["time"], text=written, sender=account.fill_null(name), name=name)
        yield posts.with_columns(chat=chat[1:]).drop_nulls("time")
