from datetime import timedelta

import pytest
from made_findings import DAY, START, row

from hotterms.model.findings import Span
from hotterms.stories.tracking import Tracker


def follow(tracker, days):
    """Each day is its rows, parted by commas; a row is its term and then its related terms."""
    found = []
    for day, text in enumerate(days):
        rows = [row(term, related=related) for term, *related in map(str.split, filter(None, text.split(",")))]
        found += [match.story for match in tracker.follow(rows, Span(START + day * DAY, START + (day + 1) * DAY))]
    return found


@pytest.mark.parametrize(
    ("days", "stories"),
    [
        (["地震", "地震,停电", "停电"], [1, 1, 2, 2]),
        (["地震", "北山地震", "救援 北山地震"], [1, 1, 1]),
        (["地震", "", "地震"], [1, 2]),
        (["地震,北山地震", "北山地震,地震"], [1, 2, 2, 1]),
        (["Meta", "Metal"], [1, 2]),
    ],
    ids=["goes on", "renamed twice", "ends", "the same name comes first", "words match whole"],
)
def test_stories_of_a_text(days, stories):
    assert follow(Tracker("text"), days) == stories


def test_the_terms_of_a_log_are_never_renamed():
    assert follow(Tracker("term"), ["地震", "北山地震,地震"]) == [1, 2, 1]


def test_patience_bridges_a_gap_and_no_number_is_used_again():
    assert follow(Tracker("text", timedelta(days=2)), ["地震", "", "地震", "", "", "地震"]) == [1, 1, 2]
