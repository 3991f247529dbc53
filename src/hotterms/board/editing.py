"""What the decisions that stand say of a story, which they know by any name that it has had."""

import functools
from collections.abc import Iterable, Sequence

from hotterms.store.decisions import Decision, normalised


class Edits:
    def __init__(self, decisions: Iterable[Decision]) -> None:
        by_action: dict[str, list[Decision]] = {"block": [], "pin": [], "rename": [], "approve": []}
        for decision in decisions:
            if decision.term and not decision.undone:
                by_action[decision.action].append(decision)
        self._by_name = {
            action: {normalised(str(each.term)): each for each in made} for action, made in by_action.items()
        }
        self._blocked = tuple(word for word, each in self._by_name["block"].items() if not each.hides_term)
        self._hidden = tuple(each for each in by_action["block"] if each.hides_term)

    @property
    def pinned(self) -> list[str]:
        """The earliest first."""
        return [str(each.term) for each in self._by_name["pin"].values()]

    def blocks(self, *names: str) -> bool:
        return any(
            _holds_any(name, self._blocked) or _holds_hidden(name, self._hidden) for name in map(normalised, names)
        )

    def about(self, action: str, names: Sequence[str]) -> Decision | None:
        """The latest decision of this kind on any of these names."""
        made = self._by_name[action]
        return max((made[name] for name in map(normalised, names) if name in made), default=None)


def same_name(ours: str, theirs: str) -> bool:
    return normalised(ours) == normalised(theirs)


@functools.lru_cache(4096)
def _holds_hidden(name: str, blocks: tuple[Decision, ...]) -> bool:
    """A digest can't be folded, so a forgotten word is found only as it was written."""
    return any(_holds(name, word) for each in blocks if (word := each.hidden_term_in(name)))


@functools.lru_cache(4096)
def _holds_any(name: str, words: tuple[str, ...]) -> bool:
    """As written, or folded as text is: in traditional characters, as a plural, or with marks between."""
    if not words:
        return False
    folded = _folded((name,))[0]
    return any(_holds(name, word) for word in words) or any(word in folded for word in _folded(words) if word.strip())


def _holds(name: str, word: str) -> bool:
    """GPT is in GPT-4 and iPhone in iPhone17, but ass is not in class, nor 64 in 1964."""
    start = name.find(word)
    while start >= 0:
        end = start + len(word)
        if not (_runs_on(name[start - 1 : start], word[0]) or _runs_on(name[end : end + 1], word[-1])):
            return True
        start = name.find(word, start + 1)
    return False


def _runs_on(neighbour: str, edge: str) -> bool:
    return (neighbour.islower() and edge.islower()) or (neighbour.isdigit() and edge.isdigit())


@functools.lru_cache(64)
def _folded(names: tuple[str, ...]) -> list[str]:
    """Each name's symbols as numbers between spaces."""
    from hotterms.text.kernels.symbols import BREAK, fold_terms  # Only a store with blocks waits for Numba.

    return [f" {' '.join(str(each) for each in symbols if each != BREAK)} " for symbols in fold_terms(names)]
