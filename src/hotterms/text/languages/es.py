"""Spanish. It shares its letters with English, so its function words are those that English does not use."""

from hotterms.text.languages.base import Ending, Language, between_joints
from hotterms.text.languages.spaced import spaced_traits, zipf

_FUNCTION_WORDS = """
de del que qué por para pero como cómo cuando cuándo donde dónde desde hasta entre sobre tras según porque aunque
mientras también además más muy ya aún esta está estos están ese esa eso esto fue fueron será ser había han tiene
tienen puede pueden hace dijo dice todo toda otro otra nuestro nuestra cuál quién cuánto ayer hoy mañana ahora
siempre nunca así sí ante hacia durante después antes ellos ella
"""
_SHORT_WORDS = "el la los las un una unos unas al lo le les su sus se es en y o con ha hay mi tu este"
_UNLESS_NAMES = frozenset(_SHORT_WORDS.split())
"""El Salvador and La Plata are names."""
_JOINTS = frozenset(_FUNCTION_WORDS.split()) - {"de", "del"} | _UNLESS_NAMES - {"la", "el", "los", "las", "y"}
_MONTHS = "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"

# The s is gone by the English rule. What is left of -es is taken off only in long words, or plane would be plan.
_PLURALS = (
    *(Ending(consonant + "e", consonant, 4, final=True) for consonant in "nrld"),
    *(Ending(accented + "n", plain + "n", final=True) for accented, plain in zip("áéíó", "aeio", strict=True)),
    Ending("eye", "ey", 1, final=True),
)


def _traits(term: str) -> int:
    return spaced_traits(term, _JOINTS, _UNLESS_NAMES)


LANGUAGE = Language(
    code="es",
    script=r"\s\S",
    traits=_traits,
    frequencies=lambda term: [zipf(word, "es") for word in term.replace("-", " ").split()],
    pieces=lambda clause: between_joints(((word, word.lower() in _JOINTS) for word in clause.split()), " "),
    function_words=_FUNCTION_WORDS,
    calendar_words=f"{_MONTHS} lunes martes miércoles jueves viernes sábado domingo uno tres cuatro cinco",
    magnitudes="mil millones",
    units="años días horas pesos dólares",
    before_nouns="el la los las un una su del al de en con por para",
    before_predicates="se no que le lo ha han es fue muy",
    after_predicates="el la los las un una su que",
    endings=_PLURALS,
    notices="multimedia omitido|imagen omitida|video omitido|audio omitido|sticker omitido|se eliminó este mensaje",
    reply_headers=r"el .+escribió:|-+ ?mensaje original ?-+",
    sign_offs=r"(?:un saludo|saludos(?: cordiales)?|atentamente),|enviado desde mi .+",
)
