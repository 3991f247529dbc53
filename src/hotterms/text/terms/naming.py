"""How much each whole term says: which should name a story, and which is too weak to be one."""

import numpy as np

from hotterms.scoring.figures import Figures
from hotterms.stories.grouping import Terms
from hotterms.support.arrays import Flags, Ints
from hotterms.text.corpus import Window
from hotterms.text.languages import traits
from hotterms.text.terms.wholeness import Wholeness

# Shares of a term's documents.
_LOWER_CASE = 0.25
_IN_PASSING = 0.25
"""A term that leads fewer than this is mentioned in passing."""
_LABEL = 0.6
"""A term that stands before an amount in more than this is the label of a figure."""

# Shares of the history's periods that have the term.
_USUAL, _JARGON = 0.5, 0.3

# Times the expected count.
_RISING, _RISE_OF_JARGON, _SHARP_RISE = 2.5, 3.5, 5

_PROSE = 64
"""Symbols in the mean document, from which the window is prose and not headlines or comments."""
_SWEEPING = 0.03
"""The share of the window's documents from which a sharp rise is a story, however it is worded."""


def weigh(judged: Wholeness, chosen: Ints, figures: Figures, columns: Ints, counts: Ints, window: Window) -> Terms:
    """`chosen` says where the terms stand in `judged`, and `columns` where they do in the figures and counts."""
    usage, periods, counts = judged.usage, len(figures.plan.periods), counts[:, columns]
    documents, given = usage.documents[chosen], judged.given[chosen]

    def has(wanted: int) -> Flags:
        return judged.has(wanted)[chosen]

    lift, hot = figures.lift(columns), figures.hot(columns, counts)
    presence = (counts[:periods] > 0).sum(axis=0) / (figures.voices[:periods] > 0).sum()
    lead = usage.leads[chosen] / documents
    # There is no English dictionary here, but people seldom write a name in lower case.
    lower_case = has(traits.ONE_WORD) & (usage.lower_case()[chosen] >= _LOWER_CASE * documents)

    # A name says more than an everyday word or a sentence, a new term more than a fixture, a headline more than a body.
    everyday = (has(traits.PLAIN) | lower_case) & (presence > 0)
    sentence = judged.slogan[chosen] & has(traits.JOINT | traits.FUNCTION_EDGE)
    merit = np.where(everyday | sentence, 0.5, 1) * (1 - 0.3 * presence) * (1 + lead) / 2
    # Between equals, a word of the dictionary is the likelier filler, and a clause the likelier accident.
    merit *= np.where(has(traits.WORDY), 0.998, np.where(has(traits.ONE_WORD) & ~has(traits.PROPER), 0.999, 1))

    common = (has(traits.FREQUENT) & (presence > 0)) | ((lower_case | has(traits.JOINT)) & (presence >= _USUAL))
    in_passing = (lead < _IN_PASSING) & (lift < _SHARP_RISE)
    weak = (common & ~hot) | in_passing | has(traits.FUNCTION_EDGE)
    if window.symbols > _PROSE * window.documents:
        # Long documents repeat their trade's formulas: verb phrases, the labels of figures, jargon.
        quoted = 2 * usage.alone[chosen] >= documents
        formula = (has(traits.ACTION | traits.JOINT) & ~quoted) | (usage.labels[chosen] > _LABEL * documents)
        jargon = has(traits.ONE_WORD) & ~has(traits.PROPER | traits.ENGLISH) & (presence >= _JARGON)
        jargon |= has(traits.ORDINARY) & ~quoted
        sweeping = (lift >= _SHARP_RISE) & (documents >= _SWEEPING * window.documents)
        weak |= (formula & ~sweeping) | (jargon & (lift < _RISE_OF_JARGON))
    return Terms(
        names=[judged.names[i] for i in chosen.tolist()],
        documents=documents,
        merit=lift * np.where(given, 2, merit),
        weak=weak & ~given,
        hot=hot,
        rising=figures.count[columns] >= _RISING * figures.expected[columns],
        clause=has(traits.VERB | traits.WORDY | traits.LOOSE_END | traits.FUNCTION_EDGE),
    )
