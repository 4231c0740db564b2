"""Which videos and captions a search, an export or a trend looks at."""

import math
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from indexer.errors import InputError
from indexer.model import Kind, Source, TimeRange
from indexer.records.stored import Video
from indexer.times.periods import span_of, without_zone
from indexer.times.seconds import parse_time
from indexer.times.timecode import Timebase, is_timecode, media_time

VideoName = int | str | os.PathLike[str]  # an id, a path, or the end of a path such as the bare file name
FIELD_PREFIX = "fields."  # put before a catalogue field's name when that clashes with a built-in column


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
        if (
            first
            and last
            and (first > last if first.tzinfo and last.tzinfo else without_zone(first) > without_zone(last))
        ):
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
        """Each video's time range, by id. A video in which a timecode names no frame is left out.

        Raises InputError if that leaves none.
        """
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


def where_from(pairs: Iterable[str]) -> dict[str, list[str]]:
    """`Filters.where` from texts such as "channel=CNN"."""
    where: dict[str, list[str]] = {}
    for pair in pairs:
        name, sign, value = pair.partition("=")
        if not sign or not name.strip():
            raise InputError(f"write a field and its value like channel=CNN, not {pair!r}")
        where.setdefault(name.strip().lower(), []).append(value)
    return where
