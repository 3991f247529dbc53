from pathlib import Path

_LITTER = (".", "_", "Thumbs.db", "desktop.ini", "lost+found")


def is_empty(folder: Path) -> bool:
    """Whether it is a folder with nothing in it but what a file manager leaves, or a first add that is under way."""
    return folder.is_dir() and all(path.name.startswith(_LITTER) for path in folder.iterdir())
