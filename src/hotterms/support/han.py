"""Which characters are Han: the one range that folding, reading and the choice of a language all use."""

import re

BLOCKS = ((0x3005, 0x3008), (0x3400, 0x4DC0), (0x4E00, 0xA000), (0xF900, 0xFB00), (0x20000, 0x32400))
"""Code points, each end excluded: 々〆〇, the unified ideographs, their extensions and their compatibility forms."""

CHARACTERS = "".join(f"{chr(start)}-{chr(end - 1)}" for start, end in BLOCKS)
"""For use between the brackets of a regular expression."""

_ANY = re.compile(f"[{CHARACTERS}]")


def has_han(text: str) -> bool:
    return bool(_ANY.search(text))
