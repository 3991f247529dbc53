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

_LINK = re.compile(r"(?:[a-z][a-z0-9+.-]{0,20}://|www\.)[!-~]*", re.IGNORECASE)
# Feishu and WeCom read <at …>, <@…>, <a …>, [](…) and ** even in plain text. The full-width twins are inert.
_INERT = str.maketrans("<>@[]*~`", "＜＞＠［］＊～｀")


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
        lines += ["", f"{group}{plain(alert['term'], 60)}" + f" ({related})" * bool(related)]
        lines.append(Message("alerts.figures", count=alert["count"], expected=alert["expected"]).render(lang))
        lines += [f"“{plain(example, 120)}”" for example in alert["examples"][:1]]
    return "\n".join(lines)


def plain(text: str, longest: int) -> str:
    """Users' text on one line, with no mention, markup, link or invisible character."""
    words = " ".join(text[: 20 * longest].split())
    visible = "".join(char for char in words if unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    inert = _LINK.sub(lambda link: link[0].replace(".", "．").replace(":", "："), visible).translate(_INERT)
    return inert if len(inert) <= longest else inert[: longest - 1] + "…"


def _window(alert: Alert) -> str:
    start, end = (alert[name][:16].replace("T", " ") for name in ("start", "end"))
    return f"{start} – {end} {alert['tz'] or ''}".strip()
