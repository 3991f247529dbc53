"""Thai, and with it Lao, Khmer and Burmese, which have no spaces either. Only Thai has function words here."""

from hotterms.text.languages import icu
from hotterms.text.languages.base import Language, between_joints
from hotterms.text.languages.traits import FUNCTION_EDGE, JOINT, NO_TERM, ONE_WORD, SCRAP, WORDY

_FUNCTION_WORDS = frozenset(
    """ที่ และ หรือ แต่ ของ ใน กับ จาก ให้ ได้ ไป มา เป็น คือ มี ไม่ จะ ก็ ว่า นี้ นั้น แล้ว ยัง อยู่ อีก มาก เลย ด้วย เพราะ ถ้า เมื่อ โดย
    เพื่อ ต้อง ครับ ค่ะ คะ นะ จ้า ๆ เรา ผม ฉัน เขา คุณ อะไร ทำไม ยังไง วันนี้ ตอนนี้ พรุ่งนี้ เมื่อวาน""".split()  # noqa: SIM905
)
_LONGEST_NAME = 5
"""In words."""


def _traits(term: str) -> int:
    words = icu.words(term)
    if _FUNCTION_WORDS.issuperset(words):
        return NO_TERM
    if words[0] in _FUNCTION_WORDS or words[-1] in _FUNCTION_WORDS:
        return FUNCTION_EDGE
    joint = not _FUNCTION_WORDS.isdisjoint(words)
    return ONE_WORD * (len(words) == 1) | (JOINT | WORDY) * joint | SCRAP * (len(words) > _LONGEST_NAME - 2 * joint)


LANGUAGE = Language(
    code="th",
    script="\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff",
    traits=_traits,
    frequencies=lambda term: [0],
    pieces=lambda clause: between_joints((word, word in _FUNCTION_WORDS) for word in icu.words(clause)),
    needs_icu=True,
)
