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


@pytest.mark.parametrize(("earlier", "story"), [(0, 2), (5, 2), (30, 1)])
def test_counts_tell_a_new_event_from_a_new_name(earlier, story):
    tracker = Tracker("text")
    follow(tracker, ["地震"])
    (match,) = tracker.follow([row("地震救援")], Span(START + DAY, START + 2 * DAY), lambda _, spans: [earlier])
    assert match.story == story


def test_a_story_is_kept_for_a_caller_that_comes_back():
    tracker = Tracker("text", lateness=3 * DAY)
    assert follow(tracker, ["地震", "", "停电"]) + follow(tracker, ["地震"]) == [1, 2, 1]


@pytest.mark.parametrize(("part", "stories"), [(0, [1, 2, 2]), (0.3, [1, 1, 1])])
def test_a_related_term_links_two_stories_only_if_they_share_documents(part, stories):
    tracker = Tracker("text", shared=lambda *_: part)
    assert follow(tracker, ["运动会 电影", "电影", "新电影"]) == stories
