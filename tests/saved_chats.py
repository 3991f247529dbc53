"""One made-up chat, as each program exports it, with a notice after every fifth message."""

import html
import json
from datetime import UTC, datetime, timedelta

from saved_tables import as_csv

TEXTS = ["see you at 10:30 - or later", "两行\n的消息", 'a, "b" & c: d', "first\n\n3/4 of it\nlast", "1 < 2"]
CHAT = [
    (datetime(2024, 3, 1, 0, 5) + timedelta(hours=7 * at, minutes=at), f"{TEXTS[at % 5]} {at}", f"100{at % 7:02}")
    for at in range(60)
]
NOTICES = len(CHAT) // 5


def with_notices(message, *notices, chat=CHAT):
    for at, (time, text, sender) in enumerate(chat):
        yield message(at, time, text, sender)
        if at % 5 == 4:
            yield notices[at // 5 % len(notices)](1_000 + at, time)


def unix(time):
    return int(time.replace(tzinfo=UTC).timestamp())


def android(stamp=lambda time: f"{time:%d/%m/%Y, %H:%M}", chat=CHAT):
    notices = [
        "Ann joined using this group's invite link",
        'Ann changed the subject from "a" to "b: c"',
        "Ann: <Medien ausgeschlossen>",
        "Ann: <省略影音内容>",
        "Ann: IMG-20240301-WA0001.jpg (archivo adjunto)",
        "Ann: This message was deleted",
    ]
    lines = with_notices(
        lambda at, time, text, sender: f"{stamp(time)} - {sender}: {text}{' <This message was edited>' * (at == 7)}\n",
        *(lambda _, time, each=each: f"{stamp(time)} - {each}\n" for each in notices),
        chat=chat,
    )
    return "".join(lines)


def iphone(stamp=lambda time: f"{time:%d.%m.%y, %H:%M:%S}"):
    lines = with_notices(
        lambda at, time, text, sender: f"[{stamp(time)}] ~\u202f{sender}: {text}\r\n",
        lambda _, time: f"[{stamp(time)}] Group: \u200eAnn hat Bo hinzugefügt.\r\n",
        lambda _, time: f"\u200e[{stamp(time)}] Ann: \u200e图像已忽略\r\n",
        lambda _, time: f"\u200e[{stamp(time)}] Ann: plan b.pdf • \u200e3 pages \u200edocument omitted\r\n",
        lambda _, time: f"\u200e[{stamp(time)}] Ann: \u200e<attached: 00000012-PHOTO-2024-03-01.jpg>\r\n",
    )
    return "".join(lines)


def qq(stamp=lambda time: f"{time:%Y-%m-%d} {time.hour}:{time:%M:%S}", name="【群主】甲({})"):
    def banner(chat):
        return "\n".join(["=" * 64, "消息分组:我的群", "=" * 64, f"消息对象:{chat}", "=" * 64, "\n"])

    blocks = with_notices(
        lambda at, time, text, sender: (
            banner("乙") * (at == 30) + f"{stamp(time)} {name.format(sender)}\n{'[图片]' * (at == 3)}{text}\n\n"
        ),
        lambda _, time: f"{stamp(time)} 系统消息(10000)\n丙加入本群。\n\n",
        lambda _, time: f"{stamp(time)} 丙(20000)\n[表情][图片]\n\n",
    )
    return "\ufeff消息记录（此消息记录为文本格式，不支持重新导入）\n\n" + banner("甲") + "".join(blocks)


WECHAT_HEADER = ["localId", "Type", "IsSender", "CreateTime", "StrContent", "StrTime", "NickName", "Sender"]
WECHAT = list(
    with_notices(
        lambda at, time, text, sender: (at, 1, 0, unix(time) - 8 * 3600, text, time, "甲", sender),
        lambda at, time: (at, 10000, 0, unix(time), "你邀请乙加入了群聊", time, "", ""),
        lambda at, time: (at, 3, 0, unix(time), '<?xml version="1.0"?>\n<msg/>', time, "甲", "1"),
        lambda at, time: (at, 49, 0, unix(time), "", time, "甲", "1"),
    )
)


def new_wechat():
    rows = with_notices(
        lambda at, time, text, sender: (at, "引用消息", sender, time, f"{text}\n引用：乙: 别的话"),
        lambda at, time: (at, "图片", "1", time, "【图片】"),
    )
    return as_csv(rows, ["消息ID", "类型", "发送人", "时间", "内容"])


TELEGRAM = list(
    with_notices(
        lambda at, time, text, sender: {
            "id": at,
            "type": "message",
            "date": time.isoformat(),
            "date_unixtime": str(unix(time) - 3600),
            "from": "Ann",
            "from_id": sender,
            "text": [text[:2], {"type": "bold", "text": text[2:]}] if at % 2 else text,
        },
        lambda at, time: {"id": at, "type": "service", "date": time.isoformat(), "action": "pin_message", "text": ""},
        lambda at, time: {"id": at, "type": "message", "date": time.isoformat(), "photo": "a.jpg", "text": ""},
    )
)


def telegram(messages=TELEGRAM):
    return json.dumps({"name": "甲", "type": "private_group", "id": 7, "messages": messages}, indent=1)


def telegram_account():
    return json.dumps(
        {
            "about": "Here is the data you requested. Remember: Telegram is ad free",
            "contacts": {"list": [{"first_name": "Ann", "date": "2020-01-01T00:00:00"}] * 200},
            "chats": {"list": [{"id": 1, "messages": []}, {"name": "甲", "id": 7, "messages": TELEGRAM[:36]}]},
            "left_chats": {"list": [{"name": "乙", "id": 8, "messages": TELEGRAM[36:]}]},
        }
    )


def slack():
    """Its files by path."""
    days = {}
    for message in with_notices(
        lambda at, time, text, sender: {
            "ts": f"{unix(time)}.000000",
            "user": sender,
            "text": f"<@U1> {html.escape(text, quote=False)} :tada:",
        },
        lambda _, time: {"ts": f"{unix(time)}.000100", "subtype": "channel_join", "text": "<@U1> has joined"},
        lambda _, time: {"ts": f"{unix(time)}.000100", "user": "U1", "text": "", "files": [{"id": "F1"}]},
    ):
        day = datetime.fromtimestamp(float(message["ts"]), UTC)
        days.setdefault(f"{'甲' if day.day > 9 else '乙'}/{day:%Y-%m-%d}.json", []).append(
            {"type": "message"} | message
        )
    others = {"channels.json": [{"id": "C1", "created": 1}], "users.json": [{"id": "U1"}], "乙/2024-02-01.json": []}
    return {name: json.dumps(content) for name, content in (days | others).items()}


def tweets(chat=CHAT):
    entries = [
        {
            "tweet": {
                "id_str": str(unix(time)),
                "created_at": f"{time:%a %b %d %X +0000 %Y}",
                "full_text": html.escape(text),
            }
        }
        for time, text, _ in chat
    ]
    return "window.YTD.tweets.part0 = " + json.dumps(entries, indent=2)


def danmaku(scale=1):
    lines = with_notices(
        lambda at, time, text, sender: (
            f'<d p="1.5,1,25,0,{unix(time) * scale},0,{sender},{at + 1}">\b{html.escape(text)}</d>'
        ),
        lambda at, time: f'<d p="1.5,7,25,0,{unix(time)},0,ab,{at}">[0,0,"1-1",4.5,"art"]</d>',
    )
    return f'<?xml version="1.0" encoding="UTF-8"?><i><chatid>7</chatid>{"".join(lines)}</i>'
