"""Finds what shows at a time without going through everything in a long video."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, Protocol, TypeVar


class Timed(Protocol):
    @property
    def start(self) -> float: ...

    @property
    def end(self) -> float: ...


T = TypeVar("T", bound=Timed)


class Timeline(Generic[T]):
    def __init__(self, items: Iterable[T]) -> None:
        self._by_second: dict[int, list[T]] = defaultdict(list)
        for item in items:
            for second in range(int(item.start), int(item.end) + 1):
                self._by_second[second].append(item)

    def near(self, time: float) -> list[T]:
        """What shows at some point of the second that holds this time."""
        return self._by_second.get(int(time), [])

    def at(self, time: float) -> Iterator[T]:
        return (item for item in self.near(time) if item.start <= time < item.end)
