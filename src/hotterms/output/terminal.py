"""Findings in a terminal: results on standard output, notes on standard error."""

import errno
import json
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TextIO

import click

from hotterms.model.findings import Copies, ExplanationData, RankingData, Row, Span, TimelineData
from hotterms.output import data, labels
from hotterms.output.data import Findings

# What a terminal would obey and not show: control codes, and the marks that reverse the text's direction.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_PIPED_WIDTH = 120
_SPARK_PERIODS = 14
_NARROWEST_RELATED = 16
_RELATED_SHOWN = 5
_COPIES_SHOWN = 3


def show(findings: Findings, form: str) -> None:
    """Print findings as "table", "json" or "csv", or only their "notes"."""
    errors = _Screen.of(sys.stderr)
    if form == "table":
        screen = _Screen.of(sys.stdout)
        _print("\n".join(screen.results(findings)) + "\n")
        if screen.lost:
            click.echo(
                f"Note: {screen.encoding} lacks some characters, shown as ?. "
                "Set PYTHONUTF8=1, or write a file with -o.",
                err=True,
            )
    else:
        click.echo(errors.heading(findings), err=True)
        if form != "notes":
            text = _serialize(findings, form)
            _print((_CONTROLS.sub(" ", text) if sys.stdout.isatty() else text).encode())
    for line in errors.notes(findings):
        click.echo(line, err=True)


def to_text(findings: Findings) -> str:
    """The table and its notes, without colour."""
    screen = _Screen()
    return click.unstyle("\n".join([*screen.results(findings), *screen.notes(findings)]))


def _serialize(findings: Findings, form: str) -> str:
    if form == "json":
        return json.dumps(data.to_dict(findings), ensure_ascii=False, indent=2) + "\n"
    from hotterms.output.files import to_csv

    return to_csv(findings)


def _print(output: str | bytes) -> None:
    try:
        click.echo(output, nl=False)
    except OSError as error:
        if error.errno == errno.EINVAL:  # How Windows reports a closed pipe. On EPIPE, click ends quietly.
            raise BrokenPipeError(errno.EPIPE, error.strerror) from None
        raise


@dataclass
class _Screen:
    """Lays findings out as lines for one stream. A line too long for it wraps; no term is ever cut."""

    width: int = _PIPED_WIDTH
    encoding: str = "utf-8"
    lost: bool = False
    """Whether the encoding lacked a character."""

    @classmethod
    def of(cls, stream: TextIO) -> "_Screen":
        width = shutil.get_terminal_size().columns if stream.isatty() else _PIPED_WIDTH
        return cls(width, stream.encoding or "utf-8")

    def plain(self, text: str) -> str:
        """Users' text as one line that this stream can show and will not obey."""
        line = _CONTROLS.sub(" ", text).replace("\n", " ")
        shown = line.encode(self.encoding, "replace").decode(self.encoding)
        self.lost |= shown != line
        return shown

    def heading(self, findings: Findings) -> str:
        ranking = data.main_ranking(findings)
        settings, zone = ranking.settings, ranking.reading.zone
        if isinstance(findings, TimelineData):
            whole = Span(findings.rankings[0].window.start, ranking.window.end)
            when = f"Windows of {settings.window}, {labels.span(whole)} | history {settings.history}"
        else:
            when = f"Window {labels.span(ranking.window)} ({settings.window}) | history {labels.span(ranking.history)}"
        how = f"{f'zone {zone}' if zone else 'times as written'} | method {settings.method}"
        return self.plain(f"{when} | {how} | columns {labels.columns(ranking)}")

    def results(self, findings: Findings) -> Iterator[str]:
        yield self.heading(findings)
        if isinstance(findings, ExplanationData):
            yield from self._explanation(findings)
            return
        rankings = findings.rankings if isinstance(findings, TimelineData) else [findings]
        for ranking in rankings:
            for group, rows in labels.lists(ranking).items():
                yield ""
                title = [labels.span(ranking.window)] if isinstance(findings, TimelineData) else []
                if group is not None:
                    title.append(f"{ranking.reading.columns['by']}: {group or '(blank)'}")
                if title:
                    yield click.style(self.plain(" | ".join(title)), bold=True)
                yield from self._list(rows, ranking)
        if any(row.hot for ranking in rankings for row in ranking.rows):
            yield "\n" + click.style("* hot: more than chance and the term's usual swings explain", dim=True)

    def notes(self, findings: Findings) -> Iterator[str]:
        noted = findings.ranking if isinstance(findings, ExplanationData) else findings
        for note in noted.notes:
            yield f"Note: {self.plain(note.text)}"
        for group in labels.largest_copies(findings)[:_COPIES_SHOWN]:
            yield self._copies(group)

    def _copies(self, group: Copies) -> str:
        authors = f", {group.authors:,} author{'s' * (group.authors != 1)}" if group.authors else ""
        rows = f"{group.rows:,} row{'s' * (group.rows != 1)}"
        return f"Copies merged ({rows}{authors}): {self.plain(_excerpt(group.text, 60))}"

    def _list(self, rows: list[Row], ranking: RankingData) -> Iterator[str]:
        if not any(row.hot for row in rows):
            yield "Nothing stands out." + (" Chance or usual swings explain these rows:" if rows else "")
        if not rows:
            return
        table = {
            "#": [f"{'*' if row.hot else ' '} {row.rank:>2}" for row in rows],
            "term": [self.plain(row.term) for row in rows],
            "count": [labels.amount(row.count) for row in rows],
            "expected": [labels.amount(row.expected) for row in rows],
            "score": [labels.score(row.score, ranking.settings.method) for row in rows],
            "trend": [self._sparkline(labels.trend(row, ranking)[0][-_SPARK_PERIODS:]) for row in rows],
        }
        if rows[0].new is not None:
            table["story"] = ["new" if row.new else "continuing" for row in rows]
        header, *lines = _align(table, left=("term", "trend", "story"))
        room = self.width - _cells(header) - 3
        beside = room >= _NARROWEST_RELATED
        if beside and any(row.related for row in rows):
            header += "  related"
        yield click.style(header.rstrip(), underline=True)
        for row, line in zip(rows, lines, strict=True):
            related = _fit([self.plain(term) for term in row.related], room if beside else self.width - 9)
            if related:
                line = f"{line}  {related}" if beside else f"{line.rstrip()}\n        {related}"
            yield click.style(line.rstrip(), bold=True) if row.hot else click.style(line.rstrip(), dim=True)

    def _sparkline(self, counts: Sequence[float]) -> str:
        # Legacy Chinese consoles have the blocks, but draw them two cells wide.
        levels = "▁▂▃▄▅▆▇█" if self.encoding.lower().startswith("utf") else "_.:-=+*#"
        return "".join(levels[round(7 * count / max(1, *counts))] for count in counts)

    def _explanation(self, explanation: ExplanationData) -> Iterator[str]:
        row, ranking = explanation.row, explanation.ranking
        yield ""
        yield f"{click.style(self.plain(row.term), bold=True)}: {self.plain(explanation.reason.text)}"
        yield ""
        baselines = ", ".join(f"{name} {labels.amount(e)}" for name, e in explanation.baselines.items())
        facts = {
            "count": [f"{row.count:,} in the window, {row.history:,} in the history"],
            "expected": [f"{labels.amount(row.expected)}, from the {row.baseline} baseline ({baselines})"],
            "score": [explanation.formula],
            "hot": ["yes" if row.hot else "no", *(test.text for test in explanation.tests)],
            "first seen": [labels.moment(explanation.first_seen)] if explanation.first_seen else [],
            "related": [", ".join(row.related)] if row.related else [],
            "copies": [f"{explanation.merged:,} more rows were merged"] if explanation.merged else [],
            "examples": [_excerpt(text, 300) for text in row.examples],
        }
        for name, values in facts.items():
            for index, value in enumerate(values):
                yield f"{'' if index else name:<12}{self.plain(value)}"
        yield ""
        header, *lines = _align(
            {
                "period": [labels.span(period) for period in ranking.periods],
                "voices": [labels.amount(voices) for voices in ranking.voices],
                "expected": [labels.amount(usual) for usual in row.usual],
                "count": [labels.amount(count) for count in row.counts],
            },
            left=("period",),
        )
        yield click.style(header, underline=True)
        room, most = max(10, min(40, self.width - len(header) - 3)), max(1, *row.counts)
        for line, count in zip(lines, row.counts, strict=True):
            yield f"{line}  {self._sparkline([1]) * round(room * count / most)}".rstrip()


def _cells(text: str) -> int:
    """How wide a terminal draws the text: a Chinese character takes two cells."""
    from rich.cells import cell_len

    return cell_len(text)


def _align(table: dict[str, list[str]], left: Sequence[str]) -> list[str]:
    """The header and the rows of these columns, all of one width."""
    padded = []
    for name, values in table.items():
        cells = [name, *values]
        width = max(map(_cells, cells))
        gaps = [" " * (width - _cells(cell)) for cell in cells]
        padded.append([c + gap if name in left else gap + c for c, gap in zip(cells, gaps, strict=True)])
    return ["  ".join(cells) for cells in zip(*padded, strict=True)]


def _fit(terms: list[str], room: int) -> str:
    """As many whole terms as fit, at least one, and the number of the others."""
    text = ""
    for shown in range(min(len(terms), _RELATED_SHOWN), 0, -1):
        text = ", ".join(terms[:shown]) + (f" +{len(terms) - shown}" if shown < len(terms) else "")
        if _cells(text) <= room:
            break
    return text


def _excerpt(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most].rstrip() + "..."
