"""Whatever a user gives as a source is opened for a `Reader`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.options import Options
from hotterms.reading.columns import Remembered
from hotterms.reading.databases import open_url
from hotterms.reading.filenames import wants_file_names, with_file_names
from hotterms.reading.formats import open_files
from hotterms.reading.frames import open_frame
from hotterms.reading.paths import File, as_paths, find_files, is_url
from hotterms.reading.raw import reading_errors
from hotterms.reading.reader import Reader
from hotterms.reading.records import open_records


@contextmanager
def open_source(
    source: Any, options: Options, *, others: bool = False, remembered: Remembered | None = None
) -> Iterator[Reader]:
    """With `others`, batches also hold each column that has no role, as text, named "other:<header>".

    Besides what users pass, the source may be a list of `File`s.
    """
    if isinstance(source, Iterator) and not hasattr(source, "__arrow_c_stream__"):
        source = list(source)
    are_files = isinstance(source, list) and bool(source) and all(isinstance(each, File) for each in source)
    paths = [] if are_files else as_paths(source)
    if paths is None:
        if options.query is not None:
            raise Error("databases.no_database", source=Message("files.the_frame"))
        with reading_errors(Message("files.the_frame")):
            table = open_records(source) if isinstance(source, list | tuple) else open_frame(source)
        yield Reader(table.name, [table], options, others, remembered=remembered)
        return
    with ExitStack() as stack:
        if any(map(is_url, paths)):
            if len(paths) > 1:
                raise Error("databases.not_alone")
            table = open_url(paths[0], options, stack)
            yield Reader(table.name, [table], options, others, remembered=remembered)
            return
        with reading_errors(Message("files.the_source")):
            files, notes = (source, []) if are_files else find_files(paths, stack)
        tables, more_notes = open_files(files, options, stack)
        name = files[0].name if len(files) == 1 else Message("files.the_files", count=len(files))
        by_file = wants_file_names(tables, options)
        tables = with_file_names(tables) if by_file else tables
        reader = Reader(name, tables, options, others, notes + more_notes, remembered)
        reader.by_file = by_file
        reader.files = [str(file.path.absolute()) for file in files if not file.is_copy]
        yield reader
