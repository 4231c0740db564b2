"""What a search returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from indexer.model import Kind
from indexer.records.stored import StoredCaption


class Order(StrEnum):
    RELEVANCE = "relevance"
    TIME = "time"  # by path, then by start
    AIRED = "aired"  # the earliest first


class Span(NamedTuple):
    """`text[start:end]` matched the query."""

    start: int
    end: int


class Appearance(NamedTuple):
    caption_id: int
    start: float
    end: float  # of the whole hit, if that has other captions


class Excerpt(NamedTuple):
    caption: StoredCaption
    spans: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Hit:
    """A row of results: a caption, and when folded, every time that its video shows the same words."""

    caption: StoredCaption
    near: bool
    spans: tuple[Span, ...]
    appearances: tuple[Appearance, ...]  # in time order; the first is `caption`
    jump_times: tuple[float, ...] = ()  # one for each appearance
    others: tuple[Excerpt, ...] = ()  # the subtitles that a phrase runs into, or the rest of the words on a slide
    missing: bool = False  # its file is not there now

    @property
    def text(self) -> str:
        """The text of all its captions, a line for each."""
        return "\n".join(caption.text for caption, _ in self.excerpts)

    @property
    def excerpts(self) -> list[Excerpt]:
        """`caption` and `others` in reading order: subtitles by time, and a slide's captions from the top down."""

        def place(excerpt: Excerpt) -> tuple[float, ...]:
            box = excerpt.caption.box
            return (box.top, box.left) if box and self.caption.kind != Kind.SUBTITLE else (excerpt.caption.start,)

        return sorted([Excerpt(self.caption, self.spans), *self.others], key=place)


@dataclass(frozen=True, slots=True)
class Results:
    """One page of hits. The totals are those of all pages."""

    hits: tuple[Hit, ...]
    total: int  # rows
    total_appearances: int
    query: str = ""  # as it was searched: with a star, if its last word was completed


class Stream(NamedTuple):
    """`Results` whose hits are made as they are asked for."""

    hits: Iterator[Hit]
    total: int
    total_appearances: int
    query: str
