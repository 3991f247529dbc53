"""WeChat as WeChatMsg (留痕) saves it: a table, in which a column of types tells text from pictures and notices."""

import polars as pl

from hotterms.model.messages import Message
from hotterms.reading.exports.tables import filtered
from hotterms.reading.headers import key
from hotterms.reading.raw import Layout, RawTable

_TEXT_TYPES = ("文本", "引用消息", "引用")
_LAYOUTS = (
    (("type", "strcontent"), {"text": "strcontent", "author": "sender"}),
    (("类型", "消息id", "发送人", "内容"), {"text": "内容", "author": "发送人", "id": "消息id"}),
)
"""The headers that tell each version, its types first, and those of its roles."""
_QUOTATION = r"(?s)\n引用[:：].*|\A「.*」\s*\n(?:- ){5,}-\s*\n"
"""The message that a reply quotes, after it or before it."""


def recognise(table: RawTable) -> RawTable | None:
    headers = {key(header): header for header in table.sample.columns}
    for marks, roles in _LAYOUTS:
        if headers.keys() >= {*marks}:
            present = {role: headers[name] for role, name in roles.items() if name in headers}
            return _texts(table, headers, headers[marks[0]], present)
    return None


def _texts(table: RawTable, headers: dict[str, str], types: str, roles: dict[str, str]) -> RawTable:
    needed, changes = [types, roles["text"]], [pl.col(roles["text"]).str.replace(_QUOTATION, "")]
    if headers.keys() >= {"createtime", "localid"} and "id" not in headers:
        parts = [headers["createtime"], headers["localid"]]  # `localId` starts again in each of WeChat's databases.
        needed += parts
        changes.append(pl.concat_str(parts, separator="/").alias("id"))
        roles["id"] = "id"
    kind = pl.col(types).str.normalize("NFKC").str.strip_chars().fill_null("")
    # A blank row, or the header again, is no notice.
    keep = kind.is_in([*_TEXT_TYPES, "", types]) | kind.cast(pl.Float64, strict=False).eq_missing(1)
    return filtered(table, Layout(Message("exports.wechat"), roles), needed, keep, changes)
