"""SMPTE timecode: the labels that tapes and edit suites give to frames."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from indexer.errors import InputError
from indexer.times.seconds import parse_time

if TYPE_CHECKING:
    from timecode import Timecode

_LABEL = re.compile(r"(\d{1,2})[:;](\d\d)[:;](\d\d)[:;](\d{1,3})")
_DROP_FRAME_RATES = {30: "29.97", 60: "59.94"}  # keyed by the number of frames in a second of timecode
_EARLY_FRAMES = 0.1  # containers round their timestamps, so a frame's time may be this much early


@dataclass(frozen=True)
class Timebase:
    """How a video counts its frames. One without a timecode of its own counts from 00:00:00:00, as edit suites do."""

    rate: Fraction  # frames a second
    start: str | None = None  # the file's own timecode; a semicolon marks drop-frame
    start_time: float = 0.0  # when a player shows the frame of that timecode

    def __post_init__(self) -> None:
        if self.start is not None:
            self.count_of(self.start)

    def __str__(self) -> str:
        """As the archive stores it: `30000/1001 01:00:00;00 0.0`."""
        return f"{self.rate} {self.start or '-'} {self.start_time}"

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(stored: str | None) -> "Timebase | None":
        if not stored:
            return None
        rate, start, start_time = stored.split()
        return Timebase(Fraction(rate), None if start == "-" else start, float(start_time))

    @cached_property
    def drop_frame(self) -> bool:
        return ";" in (self.start or "") and round(self.rate) in _DROP_FRAME_RATES

    @cached_property
    def start_count(self) -> int:
        return self.count_of(self.start) if self.start else 0

    def timecode(self, seconds: float) -> str | None:
        """The timecode of the frame that shows at a player's time; None if the file has no timecode."""
        return self.label(self.count_at(seconds)) if self.start else None

    def count_at(self, seconds: float) -> int:
        """The number of the frame that shows at a player's time, counted from 00:00:00:00."""
        return self.start_count + math.floor((seconds - self.start_time) * float(self.rate) + _EARLY_FRAMES)

    def seconds(self, label: str, duration: float = 0.0) -> float:
        """The player's time of a timecode. In a video that runs past midnight, the nearer day is taken."""
        frames, length, day = self.count_of(label) - self.start_count, duration * float(self.rate), self._frames_a_day
        if self.start_count + length > day and frames < min(length - day, 0) / 2:
            frames += day
        # Rounded up to the millisecond, or a player could show the frame before.
        return math.ceil(round((self.start_time + frames / self.rate) * 1000, 3)) / 1000

    def label(self, count: int, *, past_midnight: bool = False) -> str:
        """The timecode of a frame number. With `past_midnight`, hours go on from 24 instead of wrapping."""
        hours, minutes, seconds, frames = self._counter.frames_to_tc(count + 1, past_midnight)
        return f"{hours:02}:{minutes:02}:{seconds:02}{';' if self.drop_frame else ':'}{frames:02}"

    def count_of(self, label: str) -> int:
        """The frame number of a timecode. The video decides whether frames are dropped, whether : or ; was typed."""
        match = _LABEL.fullmatch(label.strip())
        if not match:
            raise InputError(f"{label!r} is not a timecode; write it like 01:00:10:05")
        hours, minutes, seconds, frames = fields = tuple(map(int, match.groups()))
        if hours >= 24 or minutes >= 60 or seconds >= 60:
            raise InputError(f"{label!r} is not a timecode: hours stay under 24, and minutes and seconds under 60")
        if frames >= self._frames_a_second:
            raise InputError(f"{label!r} names no frame: this video counts {self._frames_a_second} frames a second")
        count = self._counter.tc_to_frames(":".join(map(str, fields))) - 1
        if self._counter.frames_to_tc(count + 1) != fields:
            raise InputError(f"{label!r} names no frame: this video's drop-frame timecode skips that number")
        return count

    @cached_property
    def _frames_a_second(self) -> int:
        return max(round(self.rate), 1)

    @cached_property
    def _frames_a_day(self) -> int:
        return self._counter.tc_to_frames("24:00:00:00") - 1

    @cached_property
    def _counter(self) -> "Timecode":
        from timecode import Timecode  # only files with a timecode need it

        if self.drop_frame:
            return Timecode(_DROP_FRAME_RATES[self._frames_a_second])
        return Timecode(self._frames_a_second, force_non_drop_frame=True)


def is_timecode(text: str) -> bool:
    return bool(_LABEL.fullmatch(text.strip()))


def media_time(text: str, timebase: Timebase | None, duration: float = 0.0) -> float:
    """A player's seconds from a typed time or timecode. Negative for a timecode before the video's start."""
    if not is_timecode(text):
        return parse_time(text)
    if timebase is None:
        raise InputError(f"{text!r} is a timecode, and this file's frame rate is not known; give a time like 1:23.5")
    return timebase.seconds(text, duration)


def time_within(text: str, timebase: Timebase | None, duration: float) -> float:
    """`media_time`, but a timecode outside the video is an error that gives the video's own range."""
    seconds = media_time(text, timebase, duration)
    if timebase and is_timecode(text) and not 0 <= seconds < (duration or math.inf):
        first, last = timebase.label(timebase.start_count), timebase.count_at(duration) - 1
        runs = f"runs from {first} to {timebase.label(last)}" if duration else f"starts at {first}"
        whose = "whose timecode" if timebase.start else "which has no timecode of its own, and so"
        raise InputError(f"{text.strip()} is outside the video, {whose} {runs}")
    return seconds
