from made_findings import row

from hotterms.server.app.ignoring import entries_for


def lists(*stories):
    """Each story is listed under the first of its rows that is not ignored."""

    def rows_without(entries):
        firsts = (next((each for each in story if each.term not in entries), None) for story in stories)
        return [each for each in firsts if each]

    return rows_without


def test_only_the_terms_under_which_the_story_returns_are_ignored():
    final = [
        row("Cup final", related=["penalties", "London"]),
        row("penalties"),
        row("red card", examples=["A red card in the cup final"]),
        row("next in line"),
    ]
    assert entries_for("Cup final", lists(final, [row("London")])) == ["Cup final", "penalties", "red card"]


def test_a_timelines_story_goes_with_all_its_names():
    windows = [row("quake", story=1)], [row("North quake", story=1)], [row("flood", story=2)]
    assert entries_for("North quake", lists(*windows)) == ["North quake", "quake"]
