"""WhatsApp's text export, in the language, date order and clock of the phone.

05/03/2024, 09:07 - sender: the message, on any number of lines        (Android)
[05/03/2024, 09:07:05] sender: the message                             (iPhone)
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from hotterms.model.messages import Message
from hotterms.options import Options
from hotterms.reading.decoding import TextFile
from hotterms.reading.exports import stamps
from hotterms.reading.exports.posts import LINE, Export, Post, entries, lines_of
from hotterms.reading.raw import Layout

_MARK = "\u200e"
"""The left-to-right mark, which an iPhone puts before all that WhatsApp itself wrote."""
_LEAD = "[\u200e\u200f\u202a-\u202e\ufeff]*"
_STAMP = rf"{stamps.DATE}{stamps.BETWEEN}{stamps.CLOCK}"
_ANDROID = rf"{_LEAD}{_STAMP}\s[-–]\s"
_HEADS = (
    _ANDROID,
    rf"{_LEAD}\[{_STAMP}\]\s",
    rf"{_LEAD}\[{stamps.CLOCK},\s{stamps.DATE}\]\s",  # Copied from WhatsApp Web.
    rf"{_LEAD}{_STAMP}:\s",  # iPhones until 2017.
)
_SENDER = re.compile(r"(.{1,80}?)(?::\s|:$|：)")
_INVISIBLE = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")

_FILE = r".*\.(?i:jpe?g|png|webp|gif|mp[34]|m4a|opus|aac|vcf|pdf|docx?|xlsx?|pptx?|txt|csv|zip|apk)|.*-WA\d{4}\S*"
_ADDED = re.compile(
    rf"\A(?:{_FILE}) ?[(（][^()\n]{{1,30}}[)）]$"  # IMG-20240305-WA0001.jpg (file attached), above its caption
    r"|\A<[^<>\n]{1,100}>$"  # <Media omitted>
    r"|<(?![a-z]+ [^<>]*=|[!-~]*>)[^\W\d][^<>\n]{1,100}>\Z"  # <This message was edited>
    r"|\A\w+ ?: https://maps\.google\.com/\S+\Z"  # location: …
    r"|@\u2068[^\u2069\n]*\u2069",  # A mention.
    re.MULTILINE,
)
_POLL = re.compile(rf"(?m)\A{_MARK}?\w+ ?:$(?=(?s:.*)\(\W?\d+ ?\w+\)\Z)")
_OPTION = re.compile(rf"(?m)^{_MARK}?\w+ ?: (.*) \(\W?\d+ ?\w+\)$")
_UNMARKED = re.compile(
    r"(?:null|this message was deleted|you deleted this message|waiting for this message.*|live location shared"
    r"|missed (?:group )?(?:voice|video) call|(?:image|video|audio|sticker|gif|document|contact card) omitted"
    r"|messages and calls are end-to-end encrypted.*"
    r"|(?:此|这条|這則|該|该)[消訊讯信]息已被?[删刪]除|[你您]已?[删刪]除了?(?:此|这条|這則)[消訊讯信]息|未接(?:语音|視訊|视频|語音)(?:通话|來電|来电|通話)"
    r"|se eliminó este mensaje|eliminaste este mensaje|este mensaje fue eliminado|(?:video)?llamada (?:de voz )?perdida"
    r"|mensagem apagada|(?:essa|esta) mensagem foi apagada|você apagou (?:esta|essa) mensagem|chamada de v\w+ perdida"
    r"|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|verpasster (?:sprach|video)anruf"
    r"|ce message a été supprimé|vous avez supprimé ce message|appel (?:vocal|vidéo) manqué"
    r"|questo messaggio è stato eliminato|hai eliminato questo messaggio|dit bericht is verwijderd"
    r"|pesan ini (?:telah )?dihapus|anda (?:telah )?menghapus pesan ini|bu mesaj silindi"
    r"|данное сообщение удалено|вы удалили данное сообщение)[.。]?",
    re.IGNORECASE,
)
"""On Android these have a sender and no mark, so only their words tell them."""


def recognise(file: TextFile, start: bytes, options: Options) -> Export | None:
    # A chat's name may stand above it; a table's header may not.
    top = re.match(rb"\s*(?:[^\n,;|\t\d]{1,200}\n\s*){0,2}", start)
    text = start[top.end() if top else 0 :][:100_000].decode(errors="ignore")
    if not re.match(r"\W{0,4}\d\d?(?:\d\d)?\W{1,3}\d.{0,40}?(?:\s[-–]|\]|:)\s", text):
        return None
    lines = text.splitlines()
    head = next((head for head in map(re.compile, _HEADS) if head.match(lines[0])), None)
    rests = [line[match.end() :] for line in lines if (match := head.match(line))] if head else []
    if not head or 10 * sum(1 for rest in rests if _SENDER.match(rest)) < len(rests):
        return None
    layout = Layout(Message("exports.whatsapp"), {"time": "time", "text": "text", "author": "sender"})
    dates = (match["date"] for line in lines_of(file) if (match := head.match(line)))
    order, layout.notes = stamps.find_order(dates, options, file.name)
    return Export(file.name, layout, lambda: _posts(file, head, order))


def _posts(file: TextFile, head: re.Pattern[str], order: str | None) -> Iterator[Post]:
    day, has_marks = cache(lambda date: stamps.day(date, order)), head.pattern != _ANDROID
    for line, match, body in entries(file, lambda line, _: head.match(line)):
        rest = match.string[match.end() :]
        sender = _SENDER.match(rest)
        if not sender or (name := _name(sender[1])) is None:
            yield {}
            continue
        text = "\n".join([rest[sender.end() :], *body]).strip()
        yield {
            "time": f"{day(match['date'])} {stamps.clock(match)}",
            "text": _written(text, has_marks, is_attachment=match.string.startswith(_MARK)),
            "sender": name,
            LINE: line,
        }


@lru_cache(10_000)
def _name(sender: str) -> str | None:
    """A notice has no sender. It may have a colon within quotes: … changed the subject to "a: b"."""
    return None if len(re.findall('["“”„«»「」]', sender)) % 2 else _INVISIBLE.sub("", sender).lstrip("~\u202f ")


def _written(text: str, has_marks: bool, is_attachment: bool) -> str:
    """What the sender wrote, of all that stands after the name."""
    if _POLL.match(text):
        text = _OPTION.sub(r"\1", _POLL.sub("", text))
    elif has_marks and text.startswith(_MARK) and not is_attachment:
        return ""
    elif has_marks and is_attachment and _MARK in text:  # After a caption or a file's name: "image omitted".
        text = re.sub(rf"\A(?:{_FILE}|\S+\.\w{{1,5}})(?: •)? ?(?={_MARK})|{_MARK}.*", "", text)
    text = _INVISIBLE.sub("", _ADDED.sub("", text.replace(_MARK, ""))).strip()
    return "" if _UNMARKED.fullmatch(text) else text
