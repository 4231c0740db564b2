"""Finds where phrases stand in the index, as typed or nearly so."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum

import numpy as np

from indexer.search.forms import ANY_LANGUAGE
from indexer.search.near import MIN_GLUED_LINE, joinings, splits
from indexer.search.query import Phrase
from indexer.search.view import Numbers, View, is_in

_SURE = 0.95  # a reading with less confidence is doubtful; about one in twelve is
# A word is rare if it shows at most this many times, or this share of the searched word's times.
_RARE_TIMES, _RARE_SHARE = 2, 0.01


# Which near words count. EXACT: none. LIKELY: only those that are rare or were read with doubt. ANY: all.
Reach = Enum("Reach", "EXACT LIKELY ANY")


@dataclass(frozen=True, slots=True, eq=False)
class Run:
    """The places where a phrase of `width` words stands, as the ascending positions of its first word."""

    starts: Numbers
    width: int = 1
    near: bool = False


class PhraseFinder:
    """Finds phrases in a view, and caches what it looks up. Use one for each search."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._terms: dict[tuple[str, bool], Run] = {}
        self._words: dict[tuple[str, Reach], list[Run]] = {}
        self._pairs: dict[tuple[Run, Run], Run] = {}

    def find(self, phrase: Phrase, reach: Reach) -> list[Run]:
        words, near = phrase.words, reach != Reach.EXACT
        whole = words[:-1] if phrase.prefix else words
        reached: list[list[Run]] = [[] for _ in range(len(words) + 1)]  # by the number of words matched
        for done, word in enumerate(words):
            if not (so_far := _merged(reached[done])) and done:
                continue
            if done == len(whole):
                steps = [(1, self._term(word, prefix=True))]
            else:
                steps = [(1, run) for run in self._word(word, reach)]
                steps += [(count, self._near(glued)) for count, glued in joinings(whole[done:]) if near]
            for count, run in steps:
                reached[done + count] += [self._followed_by(before, run) for before in so_far] if done else [run]
        return _merged([*reached[-1], *(self._near(glued) for glued in phrase.glued if near)])

    def _word(self, word: str, reach: Reach) -> list[Run]:
        if (word, reach) not in self._words:
            near = self._near_runs(word, reach) if reach != Reach.EXACT else ()
            self._words[word, reach] = _merged([self._term(word), *near])
        return self._words[word, reach]

    def _near_runs(self, word: str, reach: Reach) -> Iterator[Run]:
        view, vocabulary, times = self._view, self._view.vocabulary, len(self._term(word).starts)
        forms, lookalikes = vocabulary.forms(word), set(vocabulary.lookalikes(word))
        slips = lookalikes | set(vocabulary.slips(word))
        for other in {*forms, *slips, *vocabulary.glued(word)} - {word}:
            run = self._near(other)
            rare = len(run.starts) <= max(_RARE_TIMES, _RARE_SHARE * times)
            likely = (
                (other in lookalikes and not other.isalpha())  # "l0nd0n" cannot be another real word
                or (rare and (other in slips or (other not in forms and self._stands_apart(word, other))))
                or forms.get(other) == ANY_LANGUAGE
            )
            if likely or ((reach == Reach.ANY or not times) and (other in slips or other not in forms)):
                yield run
            else:
                owners = view.owners(run.starts)
                fitting = (view["confidence"][owners] < _SURE) | (view["languages"][owners] & forms.get(other, 0) > 0)
                yield Run(run.starts[fitting], near=True)
        for halves in splits(word):
            yield Run(self._in_a_row(*halves), width=2, near=True)

    def _stands_apart(self, word: str, glued: str) -> bool:
        """Whether a glued word also shows with its space, as "thejury" does and "lighthouse" does not."""
        cut = len(word) if glued.startswith(word) else -len(word)
        return len(glued) >= MIN_GLUED_LINE or len(self._in_a_row(glued[:cut], glued[cut:])) > 0

    def _in_a_row(self, first: str, second: str) -> Numbers:
        if not len(rarer := self._term(max(first, second, key=len)).starts):
            return rarer
        return self._followed_by(self._term(first), self._term(second)).starts

    def _near(self, term: str) -> Run:
        return Run(self._term(term).starts, near=True)

    def _term(self, term: str, *, prefix: bool = False) -> Run:
        if (term, prefix) not in self._terms:
            self._terms[term, prefix] = Run(self._view.positions(term, prefix=prefix))
        return self._terms[term, prefix]

    def _followed_by(self, left: Run, right: Run) -> Run:
        if (left, right) not in self._pairs:
            fewer, more = sorted([left.starts + left.width, right.starts], key=len)
            starts = fewer[is_in(fewer, more)] - left.width
            self._pairs[left, right] = Run(starts, left.width + right.width, left.near or right.near)
        return self._pairs[left, right]


def _merged(runs: Iterable[Run]) -> list[Run]:
    alike = defaultdict(list)
    for run in runs:
        if len(run.starts):
            alike[run.width, run.near].append(run)
    return [
        Run(np.sort(np.concatenate([run.starts for run in some])), *kind) if some[1:] else some[0]
        for kind, some in alike.items()
    ]
