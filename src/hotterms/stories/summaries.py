"""From the rows of many windows to one row for each story."""

from collections import Counter
from collections.abc import Iterable

from hotterms.model.findings import Row, Span, Story
from hotterms.stories.grouping import MOST_RELATED
from hotterms.stories.names import skeleton


def stories_of(rows: Iterable[tuple[Span, Row]]) -> list[Story]:
    """Those that were ever hot, the largest first. `rows` come oldest first."""
    by_story: dict[int, list[tuple[Span, Row]]] = {}
    for window, row in rows:
        assert row.story is not None
        by_story.setdefault(row.story, []).append((window, row))
    found = [_summary(story, own) for story, own in by_story.items() if any(row.hot for _, row in own)]
    return sorted(found, key=lambda story: (str(story.group), -story.total, story.story))


def _summary(story: int, rows: list[tuple[Span, Row]]) -> Story:
    """Where a window has two rows of the story, their documents overlap, so the larger stands for both."""
    largest: dict[Span, Row] = {}
    names: Counter[str] = Counter()
    for window, row in rows:
        largest[window] = max(largest.get(window, row), row, key=lambda each: each.count)
        names[row.term] += row.count
    peak = max(largest, key=lambda window: largest[window].count)
    top, spellings = largest[peak], dict[str, str]()
    for name in [*dict(names.most_common()), *top.related]:
        spellings.setdefault(skeleton(name), name)
    term, *related = spellings.values()
    told = max((row for _, row in rows if row.term == term), key=lambda row: row.count)
    return Story(
        story=story,
        term=term,
        began=rows[0][0].start,
        peak=peak.start,
        ended=rows[-1][0].start,
        peak_count=top.count,
        total=sum(row.count for row in largest.values()),
        related=related[:MOST_RELATED],
        headline=told.headline,
        examples=told.examples,
        counts={window.start: row.count for window, row in largest.items()},
        group=top.group,
    )
