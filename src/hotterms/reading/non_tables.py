"""A file that is no table is refused as what it is."""

import codecs
import re
from collections.abc import Collection

from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.reading.raw import Name

_ARCHIVE = re.compile(rb"(?s)Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|\x28\xb5\x2f\xfd|BZh[1-9]1AY|.{257}ustar[\0 ]")
_BY_MAGIC = {
    "files.pdf": rb"%PDF-",
    "files.picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|\0...ftyp(?:hei|avif)|BM....\0{4}",
    "files.recording": rb"\0...ftyp|ID3[\x02-\x04]|OggS\0|RIFF....(?:WAVE|AVI )|fLaC[\0\x80]|\x1aE\xdf\xa3",
    "files.program": rb"\x7fELF|MZ\x90\0|\xcf\xfa\xed\xfe",
    "files.document": rb"\{\\rtf",
    "files.pointer": rb"version https://git-lfs",
    "files.other_data": rb"ARROW1\0|Obj\x01|\x89HDF|\x80[\x04\x05]\x95|.{8}DUCK.\0|\0...Standard (?:Jet|ACE)|\$FL[23]@",
}
_DUMP = rb"PGDMP|(?:--\r?\n)?-- (?:MySQL|MariaDB|PostgreSQL database) dump|PRAGMA foreign_keys|/\*M?!\d{5}"
_BY_MEMBER = {
    "files.document": r"word/document\.xml|ppt/presentation\.xml|META-INF/container\.xml",
    "files.program": r"META-INF/MANIFEST\.MF|classes\.dex",
}
_IWORK = r"(?:.*/)?Index/Document\.iwa|.*\.(?:numbers|pages|key)/Index\.zip|QuickLook/Thumbnail\.jpg"
_OLD_OFFICE = [name.encode("utf-16-le") for name in ("WordDocument\0", "PowerPoint Document\0")]
_CONTROLS = rb"[\0\x04-\x08\x0e-\x19\x1c\x1d]"
"""A thirteenth of random bytes are these. Text has hardly any."""


def refuse_by_magic(name: Name, magic: bytes, encoding: str) -> None:
    if _ARCHIVE.match(magic):
        raise Error("files.archive", source=name)
    for kind, pattern in _BY_MAGIC.items():
        if re.match(pattern, magic, re.DOTALL):
            raise _no_table(name, kind)
    if re.match(_DUMP, magic):
        raise Error("databases.dump", source=name)
    if not encoding.startswith(("utf-16", "utf-32")):
        _refuse_binary(name, magic)


def _refuse_binary(name: Name, magic: bytes) -> None:
    if magic.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        raise Error("files.wide_text", source=name, encoding="utf-32")
    unpadded = magic.rstrip(b"\0") or magic
    is_binary = len(re.findall(_CONTROLS, unpadded)) > max(3, len(unpadded) // 25)
    if not is_binary or magic.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return
    for encoding in ("utf-16-le", "utf-16-be"):
        text = magic.decode(encoding, "ignore")
        if re.search("[ -~]{8}", text) and "\0" not in text:
            raise Error("files.wide_text", source=name, encoding=encoding)
    raise _no_table(name, "files.binary")


def refuse_by_members(name: Name, members: Collection[str]) -> None:
    """Of a zip file."""
    if any(map(re.compile(_IWORK).fullmatch, members)):
        raise Error("files.iwork", source=name)
    for kind, pattern in _BY_MEMBER.items():
        if any(map(re.compile(pattern).fullmatch, members)):
            raise _no_table(name, kind)


def no_workbook(name: Name, content: bytes) -> Error:
    """Documents of OpenDocument and of the old Office come in the same containers as their workbooks."""
    is_open_document = re.search(rb"opendocument\.(?:text|presentation|graphics)", content[:200])
    if is_open_document or any(stream in content for stream in _OLD_OFFICE):
        return _no_table(name, "files.document")
    return Error("files.no_workbook", source=name)


def refuse_markup(name: Name, start: bytes) -> None:
    if not re.match(rb"(?i)\s*<(?:!doctype|!--|html|\?xml|table|meta|head|[\w:]+[^<>]*>\s*<)", start):
        return
    if re.search(rb'class="(?:page_body chat_page|message default clearfix)', start):
        raise Error("exports.telegram_pages", source=name)
    # Many programs save a page with a table, or Excel's old XML, and call it .xls.
    if re.search(rb"(?i)<(?:ss:)?table[\s>]", start):
        raise Error("files.web_page", source=name)
    if re.search(rb"(?i)<(?:!doctype )?html", start[:2_000]):
        raise _no_table(name, "files.page")
    raise _no_table(name, "files.picture" if b"<svg" in start[:2_000] else "files.xml")


def _no_table(name: Name, kind: str) -> Error:
    return Error("files.no_table", source=name, kind=Message(kind))
