"""The objects that users get back. Each is its findings, with the methods that `output.views.Views` asks for."""

from hotterms.results.board import Board
from hotterms.results.comparison import Comparison
from hotterms.results.explanation import Explanation
from hotterms.results.ranking import Ranking
from hotterms.results.timeline import Timeline
from hotterms.results.track import Track

__all__ = ["Board", "Comparison", "Explanation", "Ranking", "Timeline", "Track"]
