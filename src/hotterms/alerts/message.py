"""An alert, and how it reads in a chat."""

import re
import unicodedata
import uuid
from collections.abc import Sequence
from typing import Any

from hotterms.model.findings import RankingData, Row
from hotterms.model.messages import Message
from hotterms.output.data import COLUMNS
from hotterms.support.han import has_han

Alert = dict[str, Any]

# Chats make a link of any name with a dot, unless its ending is no domain's.
_DOT_OF_LINK = re.compile(
    r"(?<=\w)\.(?!(?:js|ts|txt|csv|json|xlsx?|exe|dll|html?|ya?ml|toml)\b(?!\.))(?=[a-z]{2}|中国|公司|网络|рф)|:(?=//)",
    re.IGNORECASE,
)
_IP_ADDRESS = re.compile(r"(?<![0-9])[0-9]{1,3}(?:\.[0-9]{1,3}){3}")
# Feishu and WeCom read <at …>, <@…>, <a …>, [](…) and ** even in plain text. The full-width twins are inert.
_INERT = str.maketrans("<>@[]*~`", "＜＞＠［］＊～｀")
_INERT_IN_MARKDOWN = str.maketrans("_|#\\{}", "＿｜＃＼｛｝")
_WIDE = str.maketrans(".:", "．：")


def to_alert(row: Row, ranking: RankingData) -> Alert:
    """The story's row with its window, and an `id` that stays the same when its delivery is retried."""
    window = {name: moment.isoformat() for name, moment in ranking.window._asdict().items()}
    own = {name: getattr(row, name) for name in COLUMNS}
    return {"id": uuid.uuid4().hex, **own, "group": row.group, **window, "tz": ranking.reading.zone}


def to_text(alerts: Sequence[Alert]) -> str:
    """One chat message. It starts with "hotterms", for bots that demand a keyword.

    The lengths are such that the longest alert fits in the smallest service's message.
    """
    lang = "zh" if any(has_han(text) for alert in alerts for text in (alert["term"], *alert["examples"])) else "en"
    lines, window = [Message("alerts.title").render(lang)], None
    for alert in alerts:
        if window != (window := _window(alert)):
            lines.append(window)
        group = f"{plain(alert['group'], 30)}: " if alert["group"] else ""
        related = ", ".join(plain(term, 30) for term in alert["related"][:3])
        lines += ["", f"{group}{plain(alert.get('label') or alert['term'], 60)}" + f" ({related})" * bool(related)]
        lines.append(Message("alerts.figures", count=alert["count"], expected=alert["expected"]).render(lang))
        lines += [f"“{plain(example, 120)}”" for example in _quotes(alert)]
    return "\n".join(lines)


def _quotes(alert: Alert) -> list[str]:
    """An alert that 0.1.0 left unsent has no headline, and one that a service refused has lost its examples."""
    return [alert.get("headline") or example for example in alert["examples"][:1]]


def to_markdown(alerts: Sequence[Alert]) -> str:
    """The same, for a chat that has no plain text."""
    return to_text(alerts).translate(_INERT_IN_MARKDOWN)


def plain(text: str, longest: int) -> str:
    """Users' text on one line, with no mention, markup, link or invisible character."""
    words = " ".join(text[: 20 * longest].split())
    visible = "".join(char for char in words if unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    for pattern in (_DOT_OF_LINK, _IP_ADDRESS):
        visible = pattern.sub(lambda found: found[0].translate(_WIDE), visible)
    inert = visible.translate(_INERT)
    return inert if len(inert) <= longest else inert[: longest - 1] + "…"


def _window(alert: Alert) -> str:
    start, end = (alert[name][:16].replace("T", " ") for name in ("start", "end"))
    return f"{start} – {end} {alert['tz'] or ''}".strip()
