"""What reading an archive takes and gives. Standard library only."""

import math
import os
import shlex
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from indexer.errors import InputError
from indexer.model import Box, FileState, Kind, Source, TimeRange
from indexer.timecode import Timebase, is_timecode, media_time, time_within
from indexer.times import parse_time
from indexer.trends.periods import span_of

VideoName = int | str | os.PathLike[str]  # an id, a path, or the end of a path such as the bare file name
FIELD_PREFIX = "fields."  # before the name of a field, tells it from something else of that name
_BROWSER_SUFFIXES = (".mp4", ".m4v", ".webm", ".mp3", ".m4a", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp")


@dataclass(frozen=True, slots=True)
class Video:
    """A file that the archive knows. Its size is that of the picture as displayed."""

    id: int
    path: str
    state: FileState
    reason: str | None
    duration: float
    width: int
    height: int
    size: int  # bytes
    sampling: str
    captions: int
    unreadable: int  # captions in a script that the reader did not know; not among `captions`
    unread: tuple[TimeRange, ...]
    fields: Mapping[str, str] = field(default_factory=dict, hash=False)  # from the catalogue, without `aired`
    aired: datetime | None = None  # with a zone only if the catalogue gave one
    timebase: Timebase | None = None  # its frame rate and start timecode
    outdated: bool = False  # it was read by an older method

    @property
    def is_missing(self) -> bool:
        # Not through Path, which raises for a folder that may not be entered.
        return self.state == FileState.MISSING or not os.path.exists(self.path)  # noqa: PTH110

    def seconds(self, typed: str) -> float:
        """A player's time from a typed time, or from a timecode within this video."""
        return time_within(typed, self.timebase, self.duration)


@dataclass(frozen=True, slots=True)
class Overview:
    """The whole archive in figures."""

    states: dict[FileState, int]
    captions: int
    duration: float


@dataclass(frozen=True, slots=True)
class StoredCaption:
    """One appearance of some text in a video of the archive."""

    id: int
    video_id: int
    video: str
    start: float
    end: float
    text: str  # empty for writing that was seen but could not be read
    kind: Kind
    box: Box | None
    confidence: float
    source: Source
    moment: float  # when it is whole and clearest, and stands at `box`
    fields: Mapping[str, str] = field(default_factory=dict, hash=False)  # the video's
    aired: datetime | None = None  # the video's plus `start`
    timebase: Timebase | None = None  # the video's

    @property
    def jump_time(self) -> float:
        return jump_time(self.moment)

    @property
    def timecode_in(self) -> str | None:
        return self.timebase.timecode(self.start) if self.timebase else None

    @property
    def timecode_out(self) -> str | None:
        """Of the first frame without it."""
        return self.timebase.timecode(self.end) if self.timebase else None

    @property
    def link(self) -> str:
        """A file URL that opens the video at this caption."""
        return f"{_file_url(self.video)}#t={self.jump_time:.3f}".rstrip("0").rstrip(".")

    @property
    def link_plays(self) -> bool:
        """Whether browsers open `link`. They go by the end of the name, and download any other file."""
        return self.video.lower().endswith(_BROWSER_SUFFIXES)

    @property
    def command(self) -> str:
        """For a shell: opens the video at this caption, whatever its format."""
        quoted = f'"{self.video}"' if os.name == "nt" else shlex.quote(self.video)
        return f"capdex play {quoted} --at {self.jump_time:.3f}".rstrip("0").rstrip(".")


@dataclass(frozen=True, slots=True)
class Correction:
    """What someone changed in a caption."""

    id: int  # the caption's
    video_id: int
    video: str
    start: float
    end: float
    read_text: str
    read_kind: Kind
    text: str | None  # None where the reading stands
    kind: Kind | None
    hidden: bool
    matched: bool  # false while the video's latest reading has no such caption
    made_at: float  # Unix time


class UnmatchedRow(NamedTuple):
    line: int
    name: str
    rivals: int  # how many videos it could be; 0 if it names none


@dataclass(frozen=True, slots=True)
class Catalogued:
    """What a catalogue or a name pattern did."""

    videos: int  # how many got fields
    fields: tuple[str, ...]
    left_out: tuple[str, ...]  # the paths of the other videos
    unmatched: tuple[UnmatchedRow, ...] = ()
    encoding: str | None = None  # that the CSV file was read in


class Chapter(NamedTuple):
    """One showing of a slide."""

    start: float
    end: float
    title: str


def jump_time(moment: float) -> float:
    """In whole milliseconds; rounded up, or a player would show the frame before."""
    return -(-round(max(moment, 0) * 1e6) // 1000) / 1000


@lru_cache(maxsize=4096)
def _file_url(path: str) -> str:
    return Path(path).as_uri()


@dataclass(frozen=True, slots=True)
class Filters:
    """Which captions count. Each field narrows the choice; an empty one allows all."""

    videos: Collection[VideoName] = ()  # videos or folders
    kinds: Collection[Kind] = ()
    sources: Collection[Source] = ()
    start: float | str | None = None  # on screen at some moment from `start` to `end`: seconds, or as typed
    end: float | str | None = None
    min_confidence: float = 0
    where: Mapping[str, str | Collection[str]] = field(default_factory=dict, hash=False)  # each field's allowed values
    since: date | str | None = None  # on screen at some moment from `since` to the end of `until`, by `aired`
    until: date | str | None = None

    def __post_init__(self) -> None:
        for name in ("videos", "kinds", "sources"):
            if isinstance(value := getattr(self, name), str | int | os.PathLike):
                object.__setattr__(self, name, (value,))  # one value, not a collection of its letters
        for values, known in (self.kinds, Kind), (self.sources, Source):
            if unknown := set(values) - set(known):
                raise InputError(f"unknown {known.__name__.lower()} {min(unknown)!r}; choose from {', '.join(known)}")
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"a confidence is from 0 to 1, not {self.min_confidence:g}")
        for name in ("start", "end"):
            if isinstance(typed := getattr(self, name), str) and not is_timecode(typed):
                object.__setattr__(self, name, parse_time(typed))
        if not self.has_timecode and (span := self.times()).start > span.end:
            raise InputError(f"the time range ends ({span.end:g} s) before it starts ({span.start:g} s)")
        where = {name: (values,) if isinstance(values, str | int) else values for name, values in self.where.items()}
        object.__setattr__(self, "where", {name: tuple(map(str, values)) for name, values in where.items() if values})
        first, last = self.dates
        if first and last and (first > last if first.tzinfo and last.tzinfo else _clock(first) > _clock(last)):
            raise InputError(f"the dates end ({self.until}) before they start ({self.since})")

    @property
    def dates(self) -> tuple[datetime | None, datetime | None]:
        """The first moment of `since` and the last of `until`."""
        return span_of(self.since)[0] if self.since else None, span_of(self.until)[1] if self.until else None

    @property
    def has_timecode(self) -> bool:
        return isinstance(self.start, str) or isinstance(self.end, str)

    def times(self, timebase: Timebase | None = None, duration: float = 0.0) -> TimeRange:
        """From `start` to `end` in a video's seconds; infinite where there is no limit."""

        def seconds(limit: float | str | None, otherwise: float) -> float:
            if isinstance(limit, str):
                return media_time(limit, timebase, duration)
            return otherwise if limit is None else limit

        return TimeRange(seconds(self.start, -math.inf), seconds(self.end, math.inf))

    def times_in(self, videos: Iterable[Video]) -> dict[int, TimeRange]:
        """By video id. Those in which a timecode names no frame are left out; if all are, that is an error."""
        spans, problem = {}, None
        for video in videos:
            try:
                if (span := self.times(video.timebase, video.duration)).start > span.end:
                    raise InputError(f"the time range ends ({self.end}) before it starts ({self.start})")
                spans[video.id] = span
            except InputError as error:
                problem = error
        if problem and not spans:
            raise problem
        return spans


def _clock(moment: datetime) -> datetime:
    return moment.replace(tzinfo=None)


def where_from(pairs: Iterable[str]) -> dict[str, list[str]]:
    """`Filters.where` from texts such as "channel=CNN"."""
    where: dict[str, list[str]] = {}
    for pair in pairs:
        name, sign, value = pair.partition("=")
        if not sign or not name.strip():
            raise InputError(f"write a field and its value like channel=CNN, not {pair!r}")
        where.setdefault(name.strip().lower(), []).append(value)
    return where


@dataclass(frozen=True, slots=True)
class Fields:
    """What the catalogue offers to filter and group by."""

    values: dict[str, dict[str, int]]  # for each field, the number of videos with each value
    first_aired: date | None  # None if no video has a date
    last_aired: date | None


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
        """Of all its captions."""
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


class Grouping(StrEnum):
    VIDEO = "video"
    FOLDER = "folder"


@dataclass(frozen=True, slots=True)
class Stat:
    """How much a query is on screen in a video, folder or other group. Near hits are counted apart from exact ones."""

    path: str  # empty unless it is a video's or folder's
    video_id: int | None
    appearances: int
    seconds: float  # captions that overlap count once
    near_appearances: int
    near_seconds: float  # what near hits add to `seconds`
    indexed_seconds: float
    group: Mapping[str, str | None] = field(default_factory=dict, hash=False)  # None for no value, or no date
    query: str = ""

    @property
    def share(self) -> float | None:
        """Of the indexed time, from 0 to 1, in which an exact hit shows. None without any, as for a picture."""
        return self.seconds / self.indexed_seconds if self.indexed_seconds else None
