"""An export's folder holds its messages, and beside them lists of members, settings and attachments."""

import re
from collections.abc import Collection
from typing import NamedTuple

_DAY = r"[^/]+/\d{4}-\d\d-\d\d\.json"
_TWEETS = r"tweets?(?:-part\d+)?\.js"
_ANDROID = r"[^/]*(?i:whatsapp)[^/]*\.txt"
_TELEGRAM = "(?:chats|files|photos|stickers|video_files|(?:voice|round_video)_messages|profile_pictures|contacts)/.*"


class _Folder(NamedTuple):
    """Patterns of paths within it."""

    messages: str
    extras: str
    proof: str = ""
    """A file that must be there too, where the messages' own names say too little."""


_FOLDERS = (
    _Folder(_DAY, r"[^/]+\.json|[^/]+/canvas\w*\.json|__uploads/.*", proof=r"(?:channels|groups|dms|users)\.json"),
    _Folder(f"data/{_TWEETS}", r"(?:data|assets)/.*|[^/]+\.html"),
    _Folder(_TWEETS, r"[^/]+\.js|README\.txt|\w+_media/.*"),
    _Folder(r"result\.json", _TELEGRAM, proof=_TELEGRAM),
    _Folder(r"messages\d*\.html", f"(?:css|js|images)/.*|{_TELEGRAM}", proof=r"css/style\.css"),
    _Folder(r"_chat\.txt", r"\d{8}-[^/]+"),
    _Folder(_ANDROID, r"[^/]*-WA\d{4}[^/]*|[^/]+\.vcf"),
)
_ZIPPED = (*_FOLDERS, _Folder(_ANDROID, "[^/]+"))
"""Android leaves an attached document its own name, so only in the zip file is it sure to be an attachment."""


def classify(paths: Collection[str], *, zipped: bool = False) -> tuple[set[str], set[str]]:
    """Of paths with "/" between their parts: those of exports' messages, and those of the same exports' other files."""
    messages: set[str] = set()
    extras: set[str] = set()
    for folder in _ZIPPED if zipped else _FOLDERS:
        found = _roots(folder.messages, paths)
        roots = set(found.values())
        if roots and folder.proof:
            roots &= set(_roots(folder.proof, paths).values())
        if roots:
            messages |= {path for path, root in found.items() if root in roots}
            is_extra = re.compile(f"(?:{'|'.join(map(re.escape, roots))})(?:{folder.extras})").fullmatch
            extras.update(filter(is_extra, paths))
    return messages, extras - messages


def _roots(pattern: str, paths: Collection[str]) -> dict[str, str]:
    """For each path that ends in the pattern, what comes before that."""
    match = re.compile(f"((?:.*/)?)(?:{pattern})").fullmatch
    return {path: found[1] for path in paths if (found := match(path))}
