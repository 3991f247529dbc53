"""Korean. Particles are written onto the word, and come off as endings."""

import re
from collections.abc import Collection
from os.path import commonprefix

from hotterms.text.languages.base import Ending, Language, between_joints
from hotterms.text.languages.spaced import spaced_traits, zipf
from hotterms.text.languages.traits import ACTION, FUNCTION_EDGE, NO_TERM

_FUNCTION_WORDS = """
그 이 저 그리고 그러나 하지만 그런데 그래서 그러면 또 또는 또한 및 등 더 안 못 잘 좀 수 것 것이 것은 것을 것도 때
때문 중 후 전 나는 내가 저는 제가 저의 저희 우리 그는 그것 이것 이런 그런 저런 어떤 무슨 왜 어떻게 모든 모두 다
정말 진짜 너무 매우 아주 많이 다시 계속 이미 아직 오늘 어제 내일 지금 요즘 현재 이번 지난 대한 대해 위한 위해
통해 관한 따라 있는 없는 있고 없이 같은 같이 하는 하고 한 할 된 되는 등을 등의
"""
_PARTICLES = """
이 가 은 는 을 를 의 에 도 만 과 와 로 으로 에서 에게 한테 께서 부터 까지 보다 처럼 마다 조차 라고 라는 란 들
입니다
"""
"""They stack, as in 학생들에게는, so they come off one after another. So do the last syllables of nouns that look like
one, in every form alike."""
_PREDICATE = re.compile(
    r"(?:니다|니까|세요|네요|어요|아요|해요|예요|에요|나요|지요|시오|[었았였했겠있없한된는이하]다"
    r"|..(?:하는|하고|하여|하며|하면|하지|하게|하기|해서|해야|되는|되어|되고|지만|는데|으며|다고|다는|다면))$"
)
_DATE_OR_AMOUNT = re.compile(r"[\d,.]+[천만억조]*(?:년|월|일|시|분|초|명|원|개|개월|살|세|번|차)?|[월화수목금토일]요일")
_ONE_PARTICLE = re.compile("(?<=..)(?:은|는|을|를|의|에|으로|에서|에게|부터|까지|입니다)$")
_JOINTS = frozenset(_FUNCTION_WORDS.split())


def _traits(term: str) -> int:
    words = term.split()
    if all(_DATE_OR_AMOUNT.fullmatch(word) or _PREDICATE.search(word) or len(word) < 2 for word in words):
        return NO_TERM
    if _PREDICATE.search(words[0]) or _PREDICATE.search(words[-1]):
        return FUNCTION_EDGE
    return spaced_traits(term, _JOINTS) | ACTION * term.endswith(("한", "할", "된", "해", "적", "적인", "게", "히"))


def _headword(commonest: str, spellings: Collection[str]) -> str:
    """The term without its particle: what its last word has in all its forms, or else what is left of the one."""
    *before, last = commonest.split()
    forms = {spelling.split()[-1] for spelling in spellings}
    stem = commonprefix(list(forms))  # noqa: RUF071 (of words, not paths)
    return " ".join([*before, stem if len(forms) > 1 and len(stem) > 1 else _ONE_PARTICLE.sub("", last)])


LANGUAGE = Language(
    code="ko",
    script="가-힣",
    traits=_traits,
    frequencies=lambda term: [zipf(word, "ko") for word in term.split()],
    headword=_headword,
    pieces=lambda clause: between_joints(((word, word in _JOINTS) for word in clause.split()), " "),
    function_words=_FUNCTION_WORDS,
    error_words="오류 에러",
    endings=tuple(Ending(particle, shortest_stem=2) for particle in _PARTICLES.split()),
    notices="* 들어왔습니다|* 나갔습니다|삭제된 메시지입니다|이모티콘|사진|동영상",
)
