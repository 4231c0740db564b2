"""Estimates a total from a few of its parts."""

import math
import statistics
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, count

_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2  # the fractional parts of its multiples spread evenly, however many are taken
_MOST_DRAWS_A_PART = 20  # after this many draws, only parts of almost no weight are left


class Sample:
    """Draws parts in proportion to their weights, evenly over their order. So put similar parts next to each other."""

    def __init__(self, weights: Sequence[float]) -> None:
        self._weights = weights
        self._draws = Counter[int]()

    def __iter__(self) -> Iterator[int]:
        """The numbers of the parts, each once. Stop at any time."""
        ends = list(accumulate(self._weights))
        for draw in count():
            if len(self._draws) == len(ends) or draw > _MOST_DRAWS_A_PART * len(ends):
                break
            part = min(bisect_right(ends, (0.5 + draw * _GOLDEN_RATIO) % 1 * ends[-1]), len(ends) - 1)
            self._draws[part] += 1
            if self._draws[part] == 1:
                yield part

    def total(self, values: Mapping[int, float], sizes: Sequence[float] | None = None) -> tuple[float, float]:
        """The sum over all parts and its standard error, given the values of some drawn ones.

        The other parts count in proportion to `sizes`, or else to their weights.
        """
        sizes = sizes or self._weights
        shares = {part: self._draws[part] / self._weights[part] for part in values}
        if not (size := sum(shares[part] * sizes[part] for part in values)):
            return sum(values.values()), 0
        rate = sum(shares[part] * value for part, value in values.items()) / size
        rest = sum(each for part, each in enumerate(sizes) if part not in values)
        misses = [shares[part] * (value - rate * sizes[part]) / size for part, value in values.items()]
        error = statistics.stdev(misses) * math.sqrt(len(misses)) if len(misses) > 1 else rate
        return sum(values.values()) + rate * rest, error * math.sqrt(rest * sum(sizes))
