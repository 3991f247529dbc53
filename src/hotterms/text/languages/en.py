"""English. Other languages in Latin letters are read as English too, unless they have a module."""

import functools
import re
from collections.abc import Iterator

from hotterms.text.languages.base import Ending, Language, between_joints, whole_words
from hotterms.text.languages.spaced import spaced_traits, zipf
from hotterms.text.languages.traits import ACTION, CODE, FUNCTION_EDGE, NO_TERM, PARTICLE_END, VERB

ORDINAL_ENDINGS = "st nd rd th"
UNIT_ENDINGS = "k m am pm kg km cm mm ml bn mn"
"""Written onto the number: 5km."""

# Short on purpose: packaged stop-word lists hold words such as "fire", which are news on their day.
_FUNCTION_WORDS = """
an the this that these those some any each every all both no not nor and or but if so as than then because
while of in on at to for from by with without about into onto over under after before between through during
against via vs per up out off me my we our you your he him his she her its they them their there here what
which whose when where why how is are was were be been being has have had do does did would can could should
must might just also very too more most much many such only now still don't doesn't didn't isn't aren't wasn't
won't can't i'm i've i'll i'd you're we're they're im dont cant doesnt didnt get got say said tell told announce
announced according today yesterday tomorrow tonight rt http https
"""
_NEGATIONS = "no not can't cant won't doesn't doesnt isn't"
_PARTICLES = "in out up off"
_UNLESS_NAMES = frozenset(["it", "us", "who", "am", "will", "a", "i"])
_JOINTS = frozenset(_FUNCTION_WORDS.split()) - {"of", "the", "and"} | _UNLESS_NAMES
_MONTHS = """january february march april may june july august september october november december
jan feb mar apr jun jul aug sep sept oct nov dec"""
_DAYS = "monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri"

# Plurals only. A stemmer would also join "university" with "universe", and "Windows" with "windowing".
_PLURALS = (
    Ending("s"),
    Ending("ss", "ss", 0, final=True),
    Ending("ie", "y", 2),
    Ending("oe", "o"),
    *(Ending(sibilant + "e", sibilant, 2, final=True) for sibilant in ("ch", "sh", "ss", "x", "zz")),
    *whole_words("news aids mars windows julie marie humane finale morale locale locales:locale"),
    *whole_words("ads:ad ids:id dms:dm tvs:tv evs:ev pcs:pc prs:pr mps:mp buses:bus gases:gas quizzes:quiz"),
    *(Ending(stem + "ses", stem, 0, final=True) for stem in ("viru", "statu", "bonu", "campu", "len", "alia")),
    *whole_words("children:child women:woman men:man feet:foot teeth:tooth crises:crisi"),
    *whole_words("knives:knife wives:wife shelves:shelf thieves:thief wolves:wolf halves:half"),
)

_MODIFIER = re.compile(r"\w{3,}(?:ly|ous|ful|less|able|ible|ive|ical|ian|ese|ish|est)")
_VERB_GAP = 0.7
"""On the Zipf scale."""

_MEDIA = "media|image|video|audio|sticker|gif|document|contact card|video note|voice message"
_NOTICES = [
    *(f"{kind} omitted" for kind in _MEDIA.split("|")),
    *(f"* {went} the {where}" for went in ("joined", "left") for where in ("server", "channel", "group", "chat")),
    "this message was deleted|this message has been deleted|you deleted this message|this message was edited",
    "missed voice call|missed video call|missed group voice call|missed group video call",
    "* joined using this group's invite link|* joined using your invite|* joined the group by link",
    "* pinned a message|* pinned a message to this channel|* started a call|* started a thread|* unsent a message",
    "* changed the group description|* changed this group's icon",
]


def _traits(term: str) -> int:
    found = spaced_traits(term, _JOINTS, _UNLESS_NAMES)
    if found & (NO_TERM | FUNCTION_EDGE | CODE):
        return found
    words = term.casefold().split()
    if len(words) > 1 and words[-1] in _PARTICLES.split():
        return found | PARTICLE_END if _is_verb(words[-2]) else FUNCTION_EDGE
    is_action = bool(_MODIFIER.fullmatch(words[-1])) or _is_verb(words[-1])
    return found | ACTION * is_action | VERB * (len(words) > 2 and any(map(_is_verb, words[1:])) and not term.istitle())


def _pieces(clause: str) -> Iterator[str]:
    words = clause.split()
    yield from between_joints(((word, word.lower() in _JOINTS) for word in words), " ")
    yield from between_joints(((word, word.lower() in _JOINTS or _is_verb(word.casefold())) for word in words), " ")


@functools.lru_cache(maxsize=1 << 16)
def _is_verb(word: str) -> bool:
    """Word frequencies stand in for a dictionary: a verb's past is about as common as its plain form."""
    plain = re.sub("(?<=..)(?:ing|ed|es|s|e)$", "", word)
    past = max(zipf(form, "en") for form in (plain + "ed", plain + plain[-1:] + "ed", plain[:-1] + "ied"))
    return past > 0 and past > max(zipf(form, "en") for form in (word, plain, plain + "e")) - _VERB_GAP


LANGUAGE = Language(
    code="en",
    script=r"\s\S",
    traits=_traits,
    frequencies=lambda term: [zipf(word, "en") for word in term.replace("-", " ").split()],
    pieces=_pieces,
    function_words=_FUNCTION_WORDS,
    negations=_NEGATIONS,
    particles=_PARTICLES,
    calendar_words=f"{_MONTHS} {_DAYS} one two three four five six seven eight nine ten first second third",
    magnitudes="thousand million billion trillion mln bln bn",
    units=f"percent pct dollar dlr cent cts euro yuan usd rmb am pm a.m p.m {_MONTHS}",
    number_prefixes=f"usd rmb cny eur gbp hkd jpy {_MONTHS}",
    before_nouns="the a an my your our their his its this of in on at for with about from no new",
    before_predicates="to i you we they he she it who can will would not don't can't is are was be been very so please",
    after_predicates="the a an my your our their his its me you it us them to up out that",
    error_words="error exception failed failure fatal panic cannot unable",
    endings=_PLURALS,
    notices="|".join(_NOTICES),
    reply_headers=r"on .+(?:\n.*)?wrote:|-+ ?(?:original|forwarded) message ?-+"
    r"|from: .+\n(?:sent|date|to): .+",
    sign_offs=r"(?:best|kind|warm|with best) (?:regards|wishes),?|(?:regards|sincerely|yours \w+),|sent from my .+"
    r"|get outlook for .+",
)
