"""A zip file is read like a folder, without being unpacked."""

import zipfile
from contextlib import ExitStack, suppress
from pathlib import PurePosixPath

from hotterms.errors import Error
from hotterms.model.messages import Message, Note
from hotterms.reading.decoding import check_expansion
from hotterms.reading.non_tables import refuse_by_members
from hotterms.reading.paths import File, Member, TableFilter, is_ignored

_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def unzip(file: File, stack: ExitStack) -> tuple[list[File], list[Note]] | None:
    """The tables in a zip file, and notes on the rest. None for a workbook, which is a zip file too."""
    try:
        archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(file.open())))
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
        raise Error("files.damaged_zip", source=file.name) from None
    members = {_name_of(each): each for each in archive.infolist() if not each.is_dir()}
    refuse_by_members(file.name, members)
    if members.keys() & {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}:
        return None
    table_filter = TableFilter()
    names = [name for name in members if not any(map(is_ignored, name.split("/")))]
    if not (names := table_filter.tables(names, zipped=True)):
        raise Error("files.no_tables_in_zip", source=file.name, names=list(members))
    chosen = [members[name] for name in names]
    if any(each.flag_bits & _ENCRYPTED or each.compress_type not in _METHODS for each in chosen):
        raise Error("files.locked_zip", source=file.name)
    check_expansion(file.name, file.size(), sum(each.file_size for each in chosen))
    files = [
        File(
            Message("files.in_zip", source=file.name, name=name), file.path / PurePosixPath("./" + name), member=member
        )
        for name, member in zip(names, (Member(archive, each) for each in chosen), strict=True)
    ]
    return files, table_filter.notes()


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8, and Chinese Windows in GBK, without saying so."""
    name = member.filename
    for encoding in () if member.flag_bits & _UTF8_NAME else ("utf-8", "gbk"):
        with suppress(UnicodeError):
            name = member.filename.encode("cp437").decode(encoding)
            break
    return name.replace("\\", "/")
