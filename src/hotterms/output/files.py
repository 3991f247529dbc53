"""A result as a file. The ending picks the format."""

import codecs
import io
import json
import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

import polars as pl

from hotterms.errors import Error
from hotterms.output.cells import flat
from hotterms.output.views import Views

ENDINGS = (".csv", ".xlsx", ".json", ".parquet", ".html")


def check_target(path: str | os.PathLike[str]) -> Path:
    """Refuse a path that can't be written, before any work is done."""
    target = Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)
    if target.suffix.lower() not in ENDINGS:
        raise Error("output.bad_ending", path=target, endings=", ".join(ENDINGS))
    try:
        if not target.parent.is_dir():
            raise Error("output.no_folder", folder=target.parent)
        if target.exists() and not target.is_file():
            raise Error("output.no_plain_file", path=target)
        if not os.access(target if target.exists() else target.parent, os.W_OK):
            raise Error("output.forbidden", path=target)
    except OSError as error:
        raise _failure(target, error) from None
    return target


def save(result: Views, path: str | os.PathLike[str], *, lang: str | None = None) -> None:
    """Write the whole file or nothing, and never over an input."""
    target = check_target(path)
    real = target.resolve()
    for source in result.reading.files:
        for each in (real, *real.parents):
            with suppress(OSError):  # What does not exist is no input.
                if each.samefile(source):
                    raise Error("output.over_input", path=target, source=source)
    written = content(result, target.suffix.lower(), lang)
    draft = real.with_name(f".hotterms-{uuid.uuid4().hex}")
    try:
        with draft.open("xb") as file:
            if real.exists():
                shutil.copymode(real, draft)
            file.write(written)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(real)
    except OSError as error:
        raise _failure(target, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def to_json(result: Views) -> str:
    return json.dumps(result.to_dict(), ensure_ascii=False, indent=2) + "\n"


def to_csv(result: Views) -> str:
    """A cell that a spreadsheet would run as a formula begins with an apostrophe."""
    cells = flat(result.to_polars(), between_examples=" | ")
    defused = cells.with_columns(pl.selectors.string().str.replace(r"^(\s*[=+\-@]|[\t\r])", "'$1"))
    return defused.write_csv(datetime_format="%Y-%m-%d %H:%M:%S")


def content(result: Views, ending: str, lang: str | None) -> bytes:
    if ending == ".csv":
        # Without the mark, Excel takes the file to be in the system's old code page.
        return codecs.BOM_UTF8 + to_csv(result).encode()
    if ending == ".xlsx":
        from hotterms.output.workbook import to_xlsx

        return to_xlsx(result, lang=lang)
    if ending == ".json":
        return to_json(result).encode(errors="replace")
    if ending == ".parquet":
        buffer = io.BytesIO()
        result.to_polars().write_parquet(buffer)
        return buffer.getvalue()
    from hotterms.output.report import to_html

    return to_html(result, lang=lang).encode(errors="replace")


def _failure(target: Path, error: OSError) -> Error:
    return Error("output.unwritable", path=target, cause=error.strerror)
