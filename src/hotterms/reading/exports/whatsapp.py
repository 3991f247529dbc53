"""WhatsApp's text export, in the language, date order and clock of the phone.

05/03/2024, 09:07 - sender: the message, on any number of lines        (Android)
[05/03/2024, 09:07:05] sender: the message                             (iPhone)
"""

import re
from functools import partial

import polars as pl

from hotterms.model.messages import Message
from hotterms.options import Options
from hotterms.reading.decoding import TextFile
from hotterms.reading.exports import stamps
from hotterms.reading.exports.transcripts import Frames, as_table, lines_of
from hotterms.reading.raw import Layout, RawTable

_MARK = "\u200e"
"""The left-to-right mark, which an iPhone puts before all that WhatsApp itself wrote."""
_LEAD = "^[\u200e\u200f\u202a-\u202e\ufeff]*"
_STAMP = rf"{stamps.DATE}{stamps.BETWEEN}{stamps.CLOCK}"
_ANDROID = rf"{_LEAD}{_STAMP}\s[-–]\s"
_HEADS = (
    _ANDROID,
    rf"{_LEAD}\[{_STAMP}\]\s",
    rf"{_LEAD}\[{stamps.CLOCK},\s{stamps.DATE}\]\s",  # Copied from WhatsApp Web.
    rf"{_LEAD}{_STAMP}:\s",  # iPhones until 2017.
)
_SENDER = r"(?P<sender>.{1,80}?)(?::\s|:$|：)"
_INVISIBLE = "[\u200e\u200f\u202a-\u202e\u2066-\u2069]"

_FILE = r".*\.(?i:jpe?g|png|webp|gif|mp[34]|m4a|opus|aac|vcf|pdf|docx?|xlsx?|pptx?|txt|csv|zip|apk)|.*-WA\d{4}\S*"
_ADDED = (
    rf"(?m)\A(?:{_FILE}) ?[(（][^()\n]{{1,30}}[)）]$"  # IMG-20240305-WA0001.jpg (file attached), above its caption
    r"|\A<[^<>\n]{1,100}>$"  # <Media omitted>
    r"|\A\w+ ?: https://maps\.google\.com/\S+\z"  # location: …
    r"|@\u2068[^\u2069\n]*\u2069"  # A mention.
)
_EDITED, _CODE = r"<[^\W\d][^<>\n]{1,100}>$", r"<(?:[a-z]+ [^<>]*=[^<>]*|[!-;=-~]*)>$"
"""A text may end in <This message was edited>, in any language; but List<int> and <a href=…> are the sender's."""
_POLL = rf"(?s)^{_MARK}?\w+ ?:(\n.*\(\W?\d+ ?\w+\))$"
_OPTION = rf"(?m)^{_MARK}?\w+ ?: (.*) \(\W?\d+ ?\w+\)$"
_UNMARKED = (
    r"(?i)^(?:null|this message was deleted|you deleted this message|waiting for this message.*|live location shared"
    r"|missed (?:group )?(?:voice|video) call|(?:image|video|audio|sticker|gif|document|contact card) omitted"
    r"|messages and calls are end-to-end encrypted.*"
    r"|(?:此|这条|這則|該|该)[消訊讯信]息已被?[删刪]除|[你您]已?[删刪]除了?(?:此|这条|這則)[消訊讯信]息|未接(?:语音|視訊|视频|語音)(?:通话|來電|来电|通話)"
    r"|se eliminó este mensaje|eliminaste este mensaje|este mensaje fue eliminado|(?:video)?llamada (?:de voz )?perdida"
    r"|mensagem apagada|(?:essa|esta) mensagem foi apagada|você apagou (?:esta|essa) mensagem|chamada de v\w+ perdida"
    r"|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|verpasster (?:sprach|video)anruf"
    r"|ce message a été supprimé|vous avez supprimé ce message|appel (?:vocal|vidéo) manqué"
    r"|questo messaggio è stato eliminato|hai eliminato questo messaggio|dit bericht is verwijderd"
    r"|pesan ini (?:telah )?dihapus|anda (?:telah )?menghapus pesan ini|bu mesaj silindi"
    r"|данное сообщение удалено|вы удалили данное сообщение)[.。]?$"
)
"""On Android these have a sender and no mark, so only their words tell them."""


def recognise(file: TextFile, start: bytes, options: Options) -> RawTable | None:
    # A chat's name may stand above it; a table's header may not.
    top = re.match(rb"\s*(?:[^\n,;|\t\d]{1,200}\n\s*){0,2}", start)
    text = start[top.end() if top else 0 :][:100_000].decode(errors="ignore")
    if not re.match(r"\W{0,4}\d\d?(?:\d\d)?\W{1,3}\d.{0,40}?(?:\s[-–]|\]|:)\s", text):
        return None
    lines = text.splitlines()
    head = next((head for head in map(re.compile, _HEADS) if head.match(lines[0])), None)
    rests = [line[match.end() :] for line in lines if (match := head.match(line))] if head else []
    if not head or 10 * sum(1 for rest in rests if re.match(_SENDER, rest)) < len(rests):
        return None
    layout = Layout(Message("exports.whatsapp"), {"time": "time", "text": "text", "author": "sender"})
    dates = (lines.str.extract_groups(head.pattern).struct["date"].drop_nulls() for lines in lines_of(file))
    distinct = (date for batch in dates for date in batch.unique(maintain_order=True))
    order, layout.notes = stamps.find_order(distinct, options, file.name)
    return as_table(file, layout, pl.col("line").str.contains(head.pattern), partial(_posts, head.pattern, order))


def _posts(head: str, order: str | None, batches: Frames) -> Frames:
    for entries in batches:
        parts = entries["entry"].str.extract_groups(f"{head}(?:{_SENDER})?").struct.unnest()
        sender = stamps.for_each_value(parts["sender"], _name)
        text = entries["entry"].str.replace(f"{head}(?:{_SENDER})?", "").str.strip_chars()
        posts = entries.with_columns(time=stamps.moments(parts, order), text=text, sender=sender)
        posts = posts.with_columns(text=_without_marks(has_marks=head != _ANDROID))
        yield posts.select("number", "time", _written(posts["text"]), "sender")


def _name(sender: str) -> str | None:
    """A notice has no sender. It may have a colon within quotes: … changed the subject to "a: b"."""
    return None if len(re.findall('["“”„«»「」]', sender)) % 2 else re.sub(_INVISIBLE, "", sender).lstrip("~\u202f ")


def _without_marks(*, has_marks: bool) -> pl.Expr:
    """Of a poll, the question and its options. Of an attachment, the caption. Of a notice, nothing."""
    text, is_attachment = pl.col("text"), pl.col("entry").str.starts_with(_MARK)
    # After a caption or a file's name: "image omitted".
    caption = text.str.replace_all(rf"^(?:{_FILE}|\S+\.\w{{1,5}})(?: •)? ?{_MARK}.*|{_MARK}.*", "")
    return pl.coalesce(
        pl.when(pl.col("sender").is_null()).then(pl.lit("")),
        text.str.extract(_POLL).str.replace_all(_OPTION, "$1"),
        pl.when(has_marks, is_attachment).then(caption).when(has_marks, text.str.starts_with(_MARK)).then(pl.lit("")),
        text,
    ).str.replace_all(_MARK, "")


def _written(text: pl.Series) -> pl.Series:
    """Without what WhatsApp puts in a message's place, or adds to it."""
    text = text.zip_with(text.str.contains(_CODE), text.str.replace(_EDITED, ""))
    text = text.str.replace_all(_ADDED, "").str.replace_all(_INVISIBLE, "").str.strip_chars()
    return text.str.replace(_UNMARKED, "")
