"""The judge, for the two sides of a comparison. It learned from events, whereas what sets a side apart are topics."""

import json

import numpy as np

from hotterms.stories.grouping import Story
from hotterms.support.arrays import Floats
from hotterms.text.terms.features import Features
from hotterms.text.terms.judge import WEIGHTS, Judge

_OVERLAP, _WITHIN = 0.3, 0.5
_LIKELY = 1 / 3
"""Of `min_confidence`. The judge marks down a term that the other side uses too, as it does nearly every topic."""


class TopicJudge(Judge):
    def __init__(self) -> None:
        super().__init__(json.loads(WEIGHTS.read_bytes()))

    def pairs(self, features: Features) -> Floats:
        """All complaints are alike, and would be one story. So two terms must also share their documents."""
        first, second, shares = features.first, features.second, features.shares
        nested = (features.pairs["nested"] > 0) & (np.maximum(shares, shares.T)[first, second] >= _WITHIN)
        close = np.sqrt(shares * shares.T)[first, second] >= _OVERLAP
        together: Floats = np.zeros(shares.shape)
        together[first, second] = np.where(nested, 1, super().pairs(features)[first, second] * close)
        return together + together.T


def likeliest(stories: list[Story], top: int, min_confidence: float) -> list[Story]:
    """Longer documents hold more of every word, so common words get only the places that the others leave."""
    preferred = sorted(stories, key=lambda story: story.confidence < _LIKELY * min_confidence)
    return sorted(preferred[:top], key=lambda story: story.name)
