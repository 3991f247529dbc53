"""Russian. Nouns and adjectives lose their case endings; verbs are left alone."""

from hotterms.text.languages.base import Ending, Language, between_joints
from hotterms.text.languages.spaced import spaced_traits, zipf

_FUNCTION_WORDS = """
в во на с со к ко о об у по за из от до для при про без над под через перед между около из-за и а но или да что
чтобы как если когда потому поэтому хотя так также тоже ещё еще уже только даже очень не ни нет ли же бы вот я ты
он она оно они мы вы меня мне мной тебя тебе его ему им её ее ей их ими нас нам вас вам себя него неё нее них ним
мой моя моё мои наш ваш свой это эта этот эти этом этого этой этих тот та то те того том той весь вся всё все
всех всем кто где куда почему зачем какой который там тут здесь быть был была было были будет будут есть может
можно нужно надо сегодня вчера завтра сейчас теперь опять снова всегда никогда просто заявил заявила сообщил
сообщила рассказал
"""
_UNLESS_NAMES = frozenset(["после"])
"""Without its ending it would be посол's stem."""
_JOINTS = frozenset(_FUNCTION_WORDS.split()) - {"и"}
_MONTHS = "январь февраль март апрель май мая июнь июль август сентябрь октябрь ноябрь декабрь"
_CASES = "а я о е ё ы и у ю ь й ом ем ём ам ям ах ях ов ев ым им ых их ого его"
"""Longer endings are several of these: -ами is -ам and -и."""


def _traits(term: str) -> int:
    return spaced_traits(term, _JOINTS, _UNLESS_NAMES)


LANGUAGE = Language(
    code="ru",
    script="Ѐ-ӿ",
    traits=_traits,
    frequencies=lambda term: [zipf(word, "ru") for word in term.replace("-", " ").split()],
    pieces=lambda clause: between_joints(((word, word.lower() in _JOINTS) for word in clause.split()), " "),
    function_words=_FUNCTION_WORDS,
    negations="не",
    calendar_words=f"{_MONTHS} понедельник вторник среда четверг пятница суббота воскресенье год один два три",
    magnitudes="тысяч тыс млн млрд миллион миллиард",
    units=f"год лет дней час минут рубль руб доллар процент {_MONTHS}",
    error_words="ошибка",
    endings=tuple(map(Ending, _CASES.split())),
    notices="без медиафайлов|сообщение удалено|данное сообщение удалено",
    reply_headers=r".+(?:написал\(а\)|пишет):|-+ ?исходное сообщение ?-+",
    sign_offs=r"с уважением,.*|отправлено с .+",
)
