import pytest

from hotterms.stories.names import holds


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
