"""Word edges by ICU's dictionaries, for the scripts without spaces other than Chinese."""


def words(text: str) -> list[str]:
    return [word for word in (text[start:end] for start, end in segments(text)) if not word.isspace()] or [text]


def segments(text: str) -> list[tuple[int, int]]:
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(text, "root").segments())
