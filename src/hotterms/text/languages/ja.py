"""Japanese. Particles, endings and most function words are in hiragana, and names seldom start or end in them."""

import re

from hotterms.text.languages import icu
from hotterms.text.languages.base import Language, between_joints
from hotterms.text.languages.spaced import zipf
from hotterms.text.languages.traits import ACTION, FUNCTION_EDGE, JOINT, NO_TERM, ONE_WORD, SCRAP, WORDY

PARTICLES = "の を に は が で と し た る"

_HIRAGANA = re.compile("[ぁ-ゖー]+")
_TIME_OR_AMOUNT = re.compile(
    r"[月火水木金土日]曜日?|[今昨明来本][日年月週回]|(?:第?[\d一二三四五六七八九十百千万億]+(?:[年月日回つ個円人選分]|ヶ月|時間))+"
)
_KANA_WORDS = """
から まで より など だけ では には とは でも ので のに けど って という について として による ため こと もの
これ それ この その どう なぜ する した して され される です ます でした ました ない なる なっ ある いる いた
てい みた できる たい よう とき ところ やっ まとめ ください また もう まだ とても ちょっと やはり
"""
_FUNCTION_WORDS = frozenset(_KANA_WORDS.split())
_LONGEST_NAME = 5
"""In words."""


def _is_function(word: str) -> bool:
    return word in _FUNCTION_WORDS or (len(word) <= 2 and bool(_HIRAGANA.fullmatch(word)))


def _traits(term: str) -> int:
    words = icu.words(term)
    if all(map(_is_function, words)) or _TIME_OR_AMOUNT.fullmatch(term):
        return NO_TERM
    if _is_function(words[0]) or _is_function(words[-1]):
        return FUNCTION_EDGE
    inside = set(filter(_is_function, words))
    joint = bool(inside - {"の"})
    shape = ONE_WORD * (len(words) == 1) | ACTION * bool(_HIRAGANA.fullmatch(term[-1]) and term[-1] != "ー")
    return shape | WORDY * bool(inside) | JOINT * joint | SCRAP * (len(words) > _LONGEST_NAME - 2 * joint)


LANGUAGE = Language(
    code="ja",
    script="ぁ-ゖァ-ヺー-ヾｦ-ﾟ",
    traits=_traits,
    frequencies=lambda term: [zipf(word, "ja") for word in icu.words(term)],
    before_nouns="の",
    after_predicates="し す さ",
    pieces=lambda clause: between_joints((word, _is_function(word)) for word in icu.words(clause)),
    needs_icu=True,
    notices="* メッセージの送信を取り消しました",
)
