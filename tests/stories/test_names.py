import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotterms.stories.names import NameIndex, holds, same_story


@pytest.mark.parametrize(
    ("longer", "shorter", "held"),
    [
        ("Metal Gear Meta", "Meta", True),
        ("Metal Gear", "Meta", False),
        ("Meta", "Meta", True),
        ("Bären", "Bär", False),
        ("законопроект", "закон", False),
        ("北山地震", "地震", True),
        ("买iPhone了", "iPhone", True),
        ("C++", "", False),
    ],
)
def test_words_match_whole_wherever_they_stand(longer, shorter, held):
    assert holds(longer, shorter) == held


NAMES = st.lists(st.text("aA ß-茶水", min_size=1, max_size=4), min_size=1, max_size=5)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(NAMES, st.lists(st.tuples(NAMES, NAMES), max_size=6))
def test_the_index_misses_no_story(names, stories):
    alike = {
        at
        for at, (terms, related) in enumerate(stories)
        if any(term in names[1:] or same_story(names, [term, *related]) for term in terms)
    }
    assert alike <= {*NameIndex(stories).near(names[0], names[1:])}
