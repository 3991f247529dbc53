"""WeChat as WeChatMsg (留痕) saves it: a table, in which a column of types tells text from pictures and notices."""

import polars as pl

from hotterms.model.messages import Message
from hotterms.reading.exports.tables import narrowed
from hotterms.reading.raw import Layout, RawTable

_TEXT_TYPES = ("1", "文本", "引用消息", "引用")
_QUOTATION = r"(?s)\n引用[:：].*|\A「.*」\s*\n(?:- ){5,}-\s*\n"
"""The message that a reply quotes, after it or before it."""


def recognise(table: RawTable) -> RawTable | None:
    headers = table.sample.columns
    if {"Type", "StrContent"} <= {*headers}:
        kind, roles = "Type", {"time": "StrTime", "text": "StrContent", "author": "Sender"}
    elif {"消息ID", "类型", "发送人", "时间", "内容"} <= {*headers}:
        kind, roles = "类型", {"time": "时间", "text": "内容", "author": "发送人", "id": "消息ID"}
    else:
        return None
    roles = {role: header for role, header in roles.items() if header in headers}
    needed, changes = [kind, roles["text"]], [pl.col(roles["text"]).str.replace(_QUOTATION, "")]
    if {"CreateTime", "localId"} <= {*headers} and "id" not in headers:
        # `localId` starts again in each of WeChat's databases.
        needed += ["CreateTime", "localId"]
        changes.append(pl.concat_str("CreateTime", "localId", separator="/").alias("id"))
        roles["id"] = "id"
    # A blank row, or the header again, is no notice.
    keep = pl.col(kind).str.strip_chars().fill_null("").is_in([*_TEXT_TYPES, "", kind])
    return narrowed(table, Layout(Message("exports.wechat"), roles), needed, keep, changes)
