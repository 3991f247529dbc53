"""A story's most typical documents, and the line that says what happened."""

import html
import re
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np

from hotterms.support.arrays import Floats, Ints
from hotterms.text.documents import Documents
from hotterms.text.kernels import matching
from hotterms.text.kernels.characters import is_invisible
from hotterms.text.kernels.matching import Occurrences, Trie
from hotterms.text.terms.sampling import Sample
from hotterms.text.terms.usage import byte_ranges

EXAMPLES = 3
_LEAD, _SHORT = 32, 8
"""In symbols. A good example has the term near its start, and says something besides."""
_ALIKE = 0.7
"""From this cosine, an example says what an earlier one did."""
_AROUND, _LONGEST_EXAMPLE = 600, 6000
"""In bytes. Of the longest documents, only the part around the term is given."""
_LONGEST_HEADLINE = 140
_BARE = 6
"""In bytes."""

_UNBROKEN = r"[\d (+)-]*[!-~]*[\d (+)-]*"
"""A cut takes a word, a number or an address away whole, since half of one could not be masked."""
_LINK = re.compile(r"(?:https?://|www\.)[!-~]*")
# A full stop after a capital or a short word is mostly an abbreviation's. Lone line breaks may only wrap the text.
_SENTENCE_END = re.compile(r"(?:[。！？!?]+|(?<=[a-z0-9]{3})\.(?=\s))[”\"’)）]*|[】]|\n\s*\n|\n(?![ \t]*[a-z])")


class Example(NamedTuple):
    text: str
    id: str
    """Empty where the row has none."""
    headline: str
    time: datetime


def most_typical(sample: Sample, term: int, alike: Floats) -> Ints:
    """The fingerprints of a term's best examples. `alike` has the cosines of its documents."""
    mine = np.flatnonzero(sample.terms == term)
    alike = alike[: len(mine), : len(mine)]
    sizes = sample.openings.sizes[np.searchsorted(sample.documents, sample.fingerprints[mine])]
    merit = (alike.clip(max=_ALIKE).mean(axis=1) + 0.01) * np.where(sample.positions[mine] < _LEAD, 1, 0.3)
    merit *= (sizes / _SHORT).clip(max=1) ** 4
    chosen: list[int] = []
    for _ in range(min(EXAMPLES, len(mine))):
        chosen.append(best := int(merit.round(9).argmax()))
        merit *= np.where(alike[best] < _ALIKE, 1, 0.2)
        merit[chosen] = -1
    return sample.fingerprints[mine[chosen]]


@dataclass
class Quotes:
    """By term and fingerprint. Of rows that differ only in id, time or what is cleaned away, the least counts."""

    found: dict[tuple[int, int], Example]

    def merge(self, other: "Quotes") -> "Quotes":
        both = self.found.keys() & other.found.keys()
        return Quotes(self.found | other.found | {key: min(self.found[key], other.found[key]) for key in both})

    def of(self, term: int, fingerprints: Ints) -> list[Example]:
        examples = (self.found[term, fingerprint] for fingerprint in fingerprints.tolist())
        return list({example.text: example for example in examples}.values())


def quotes(documents: Documents, trie: Trie, wanted: list[Ints]) -> Quotes:
    """`wanted` has the fingerprints of each term's examples."""
    folded, keys = documents.folded, {(term, each) for term, some in enumerate(wanted) for each in some.tolist()}
    rows = documents.rows[np.isin(folded.fingerprints[documents.rows], np.concatenate(wanted))]
    written = folded.frame[rows].with_columns(time=folded.times[rows].astype("datetime64[us]")).with_row_index()
    written = written.sort(*folded.frame.columns, "time").unique("text", keep="first")
    rows = rows[written["index"].to_numpy()]
    some = Documents(folded, rows, np.arange(len(rows)), np.ones_like(rows), np.ones_like(rows))
    occurrences = matching.find(some, trie)
    texts, ids = written["text"], written["id"].fill_null("") if "id" in written else [""] * len(rows)
    found: dict[tuple[int, int], Example] = {}
    for document, term, start, end in zip(*_located(some, occurrences), strict=True):
        if (key := (term, folded.fingerprints.item(rows[document]))) in keys:
            first, last = folded.text.offsets[rows[document] : rows[document] + 2].tolist()
            cuts = (max(first, start - _AROUND), start), (start, end), (end, min(last, end + _AROUND))
            before, term_itself, after = (str(folded.text.data.data[a:b], "utf-8", "ignore") for a, b in cuts)
            text = (
                texts[document]
                if len(texts[document].encode()) <= _LONGEST_EXAMPLE
                else f"…{before}{term_itself}{after}…"
            )
            example = Example(text, ids[document], _headline(before, term_itself, after), written["time"][document])
            found[key] = min(example, found.get(key, example))
    return Quotes(found)


def _located(documents: Documents, found: Occurrences) -> list[list[int]]:
    return [column.tolist() for column in (found.documents, found.terms, *byte_ranges(documents, found))]


def _headline(before: str, term: str, after: str) -> str:
    """The sentence or the title that holds the term, without links, on one line."""
    before, after = (html.unescape(_LINK.sub("", part)) for part in (before, after))
    before = before[max((end.end() for end in _SENTENCE_END.finditer(before)), default=0) :]
    # A sentence that is hardly more than the term says nothing, so the next one on its line is taken too.
    end = _SENTENCE_END.search(term + after, len(term))
    if end and "\n" not in end[0] and len((before + after[: end.start() - len(term)]).strip().encode()) < _BARE:
        end = _SENTENCE_END.search(term + after, end.end())
    after = after[: end.end() - len(term)] if end else after
    if len(before) > (room := max(_LONGEST_HEADLINE // 2, _LONGEST_HEADLINE - len(term + after))):
        before = "…" + re.sub(f"^{_UNBROKEN}", "", before[-room:])
    if len(after) > (room := max(0, _LONGEST_HEADLINE - len(before + term))):
        after = re.sub(f"{_UNBROKEN}$", "", after[:room]).rstrip() + "…"
    line = "".join(character for character in before + html.unescape(term) + after if not is_invisible(character))
    line = " ".join(line.split())
    return line.removeprefix("【").removesuffix("】") if line.count("【") <= 1 and line.endswith("】") else line
