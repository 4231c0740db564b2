"""Frozen records that pass between stages. Standard library only, so that searching starts fast."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

from indexer.writing import letters_of


class Box(NamedTuple):
    """Pixels of the picture as displayed. `right` and `bottom` are the first column and row outside."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def center(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def thickness(self) -> int:
        """The size of the letters in a line, whether it runs across or down."""
        return self.width if self.height > 2 * self.width else self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def grown(self, x: float, y: float) -> Self:
        dx, dy = round(x), round(y)
        return type(self)(self.left - dx, self.top - dy, self.right + dx, self.bottom + dy)

    def shifted(self, x: int, y: int) -> Self:
        return type(self)(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def scaled(self, factor: float) -> Self:
        return type(self)(*(round(edge * factor) for edge in self))

    def transposed(self) -> Self:
        return type(self)(self.top, self.left, self.bottom, self.right)

    def intersection(self, other: "Box") -> Self:
        """The common part; its `area` is 0 when there is none."""
        left, top, right, bottom = other
        return type(self)(max(self.left, left), max(self.top, top), min(self.right, right), min(self.bottom, bottom))

    def union(self, other: "Box") -> Self:
        left, top, right, bottom = other
        return type(self)(min(self.left, left), min(self.top, top), max(self.right, right), max(self.bottom, bottom))

    def shares_row(self, other: "Box") -> bool:
        return self.intersection(other).height > 0.6 * max(self.height, other.height)

    def covered_by(self, other: "Box") -> float:
        """The share of this box that lies inside `other`."""
        return self.intersection(other).area / max(self.area, 1)


class TimeRange(NamedTuple):
    """Seconds as a player shows them."""

    start: float
    end: float


class Kind(StrEnum):
    SUBTITLE = "subtitle"
    LOWER_THIRD = "lower_third"
    TICKER = "ticker"
    CREDITS = "credits"
    SLIDE = "slide"
    TITLE = "title"
    LOGO = "logo"
    CLOCK = "clock"
    SCENE = "scene"


class Source(StrEnum):
    """Where a caption's text came from."""

    SCREEN = "screen"
    TRACK = "track"
    CLOSED_CAPTION = "closed_caption"
    SIDECAR = "sidecar"


class FileState(StrEnum):
    INDEXED = "indexed"
    NO_TEXT = "no_text"
    PARTIAL = "partial"
    FAILED = "failed"
    MISSING = "missing"


@dataclass(frozen=True, slots=True)
class Caption:
    """One appearance of some text. Text that was never in the picture has no box and no picture.

    Writing that was seen but could not be read has an empty `text`.
    """

    start: float
    end: float
    text: str
    kind: Kind
    box: Box | None
    confidence: float
    source: Source = Source.SCREEN
    picture: bytes | None = None  # JPEG
    moment: float | None = None  # when it is whole and clearest, and stands at `box`; None means at `start`


@dataclass(frozen=True, slots=True)
class Word:
    """A word of a reading, with the columns that it spans in the line's picture."""

    text: str
    left: float
    right: float
    confidence: float
    doubts: str | None = None  # the letters that may be misread; None from a reader that knows only of words


@dataclass(frozen=True, slots=True)
class Reading:
    """What a reader made of one line, in logical order."""

    words: tuple[Word, ...] = ()
    foreign: bool = False  # the picture is writing, but in a script that this reader does not know
    rivals: tuple["Reading", ...] = ()  # readings in other scripts that fit the picture about as well

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def confidence(self) -> float:
        letters = sum(len(word.text) for word in self.words)
        return sum(word.confidence * len(word.text) for word in self.words) / max(letters, 1)

    @property
    def doubts(self) -> str:
        """The letters that are doubtful enough to be worth a second opinion."""
        doubts = (word.text * (word.confidence < 0.88) if word.doubts is None else word.doubts for word in self.words)
        return letters_of("".join(doubts))


class Motion(StrEnum):
    STILL = "still"
    SIDEWAYS = "sideways"  # steadily, as a ticker
    ROLL = "roll"  # steadily up or down, as credits
    WANDER = "wander"  # any other way, as a sign before a moving camera


class Change(StrEnum):
    """How a line came or went."""

    UNSEEN = "unseen"  # outside the segment, or further back than the tracker remembers
    CUT = "cut"  # together with the whole picture
    AT_ONCE = "at_once"  # by itself, from one frame to the next
    FADE = "fade"
    IN_PART = "in_part"  # some of its letters changed or were covered, and the others stayed
    GRADUAL = "gradual"  # bit by bit, as when it blurs, turns or moves away


Color = tuple[int, int, int]  # blue, green, red


class Style(NamedTuple):
    """How a line looks."""

    ink: Color
    ground: Color
    contrast: int  # grey levels between its strokes and what touches them
    plain: float  # the share of its length along which the ground, above it and below, has one tone
    slope: float  # rows that it rises or falls for each column


@dataclass(frozen=True, slots=True)
class Piece:
    """One line of text, for as long as one track followed it. It holds what was seen, and no judgement of it."""

    start: float
    end: float
    moment: float  # the first time at which it is whole and clear
    box: Box  # at `moment`
    frame: Box  # the whole picture
    style: Style
    came: Change = Change.UNSEEN
    went: Change = Change.UNSEEN
    motion: Motion = Motion.STILL
    route: tuple[Box, Box] | None = None  # where it was at its start and at its end, if it moved
    stir: int = 0  # grey levels by which its surroundings changed while it stood still
    flat: float = 0  # the share of the frame that has no texture at all, as a slide or a title card has
    sampled: bool = False  # its frames were too far apart to show movement
    reading: Reading = Reading()
    picture: bytes = b""  # JPEG

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def text(self) -> str:
        return self.reading.text

    def box_at(self, time: float) -> Box:
        """Where it stood at a time, or at the nearer of its ends."""
        if self.route is None:
            return self.box
        share = min(max((time - self.start) / (self.duration or 1), 0), 1)
        return Box(*(round(first + share * (last - first)) for first, last in zip(*self.route, strict=True)))


@dataclass(frozen=True, slots=True)
class SegmentResult:
    """What one segment of a video held. The results of all its segments make a video's captions."""

    span: TimeRange  # from the first decoded frame to the end of the last
    pieces: tuple[Piece, ...]
    unread: tuple[TimeRange, ...] = ()
    problems: tuple[str, ...] = ()  # why some of it is unread, where that is not damage to the file
