"""Captions -> screens: the stretches of a video in which the text of a slide stays the same."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

from rapidfuzz import fuzz

from indexer.model import Box
from indexer.records.stored import StoredCaption
from indexer.writing import letters_of

_LEAST_SECONDS = 0.7  # text that shows for less is a misreading, or a slide that was skipped past
_LONGEST_FADE_SECONDS = 3.0
_SAME_LINE = 80  # likeness out of 100; ink and a pointer spoil a few letters


@dataclass(frozen=True)
class Line:
    text: str
    box: Box  # the caption's box, divided evenly among its lines
    caption: StoredCaption

    @cached_property
    def letters(self) -> str:
        return letters_of(self.text)

    def is_among(self, others: Iterable["Line"]) -> bool:
        """Whether another line has the same text, or stands in its place with a longer or shorter form of it."""
        return any(
            fuzz.ratio(self.letters, other.letters, score_cutoff=_SAME_LINE)
            or (self.shares_place(other) and fuzz.partial_ratio(self.letters, other.letters, score_cutoff=_SAME_LINE))
            for other in others
        )

    def shares_place(self, other: "Line") -> bool:
        return share_place(self.box, other.box)


@dataclass(frozen=True)
class Screen:
    start: float
    end: float
    lines: tuple[Line, ...]  # from the top down

    @cached_property
    def letters(self) -> int:
        return sum(len(line.letters) for line in self.lines)


def share_place(one: Box, other: Box) -> bool:
    common = one.intersection(other)
    return common.width > 0 and common.height > min(one.height, other.height) / 2


def lines_of(caption: StoredCaption) -> list[Line]:
    if (box := caption.box) is None:
        return []
    texts = caption.text.split("\n")
    edges = pairwise(box.top + round(box.height * row / len(texts)) for row in range(len(texts) + 1))
    return [
        Line(text, box._replace(top=top, bottom=bottom), caption)
        for text, (top, bottom) in zip(texts, edges, strict=True)
    ]


def screens_of(captions: Iterable[StoredCaption]) -> Iterator[Screen]:
    """The screens in time order, without the brief ones between two slides."""
    waiting = sorted((c for c in captions if c.end - c.start >= _LEAST_SECONDS), key=lambda c: -c.start)
    shown: list[Line] = []
    for start, end in pairwise(sorted({time for caption in waiting for time in (caption.start, caption.end)})):
        while waiting and waiting[-1].start <= start:
            shown += (line for line in lines_of(waiting.pop()) if line.letters)
        shown = [line for line in shown if line.caption.end > start]
        fading = end - start < _LONGEST_FADE_SECONDS and _one_fades_into_another(shown, start, end)
        if shown and end - start >= _LEAST_SECONDS and not fading:
            yield Screen(start, end, tuple(sorted(shown, key=lambda line: (line.box.top, line.box.left))))


def _one_fades_into_another(lines: Sequence[Line], start: float, end: float) -> bool:
    """Whether a line that has just come stands on one that is about to go."""
    going = [line for line in lines if line.caption.start < start and line.caption.end == end]
    come = [line for line in lines if line.caption.start == start and line.caption.end > end]
    return any(old.shares_place(new) for old, new in product(going, come))
