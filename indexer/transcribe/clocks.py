"""Running clocks, timecodes and counters, whose every value would flood an archive."""

import re
from itertools import pairwise

from indexer.model import Change, Piece, Reading
from indexer.track.tolerances import BRIEF_SECONDS, HIDDEN_SECONDS, is_same_row, overlap
from indexer.writing import letters_of

_TIME = re.compile(r"\d+(?: ?[:;] ?\d\d)+(?:\.\d+)?")
_NUMBER = re.compile(r"\d+")
_CLOCK = re.compile(r"(?:\d{1,3}(?:[:;.]\d{1,3}){1,3}|\d{1,2}h\d\d)(?:\s?[^\W\d]{1,5})?", re.IGNORECASE)
_TICK_SECONDS = 1.3  # a clock with seconds changes at least this often
_UNREAD_SECONDS = 5.0  # a running clock is read this often, in case more than its time has changed


def is_clock(text: str) -> bool:
    return bool(_CLOCK.fullmatch(text)) and bool(re.search("[:;h]", text))


def is_tick(before: Piece, after: Piece) -> bool:
    """Whether `after` is a later value of a time that keeps pace with the video, or of a number too quick to read."""
    numbers = [_NUMBER.findall(piece.text) for piece in (before, after)]
    words = {letters_of(_NUMBER.sub("", piece.text)) for piece in (before, after)}
    if not all(numbers) or numbers[0] == numbers[1] or len(words) > 1 or before.duration > _TICK_SECONDS:
        return False
    times = [_TIME.findall(piece.text) for piece in (before, after)]
    if not all(times):
        return before.duration <= BRIEF_SECONDS
    first, second = ([int(number) for number in _NUMBER.findall(found[-1])] for found in times)
    # The last field may be seconds, or the frames or fraction that follow the seconds.
    return any(
        abs(abs(_seconds(second[:end]) - _seconds(first[:end])) - (after.start - before.start)) <= _TICK_SECONDS
        for end in (None, -1)
        if len(first[:end]) > 1
    )


def says_more(clock: Piece, later: Piece) -> bool:
    """Whether a number beside the time has surely changed, as a score does."""
    beside = [_NUMBER.findall(_TIME.sub("", each.text)) for each in (clock, later) if _TIME.search(each.text)]
    is_sure = not (clock.reading.doubts or later.reading.doubts)
    return is_sure and len(beside) > 1 and beside[0] != beside[1] and len(beside[0]) == len(beside[1])


class Run:
    """Brief numbers that take each other's place. They are a clock once three in a row have advanced with time."""

    def __init__(self, first: Piece) -> None:
        self.pieces = [first]
        self.clock: Piece | None = None  # the first of those three
        self.read_at = first.start
        self._values = [first]

    def goes_on_with(self, piece: Piece) -> bool:
        last = self.pieces[-1]
        in_place = is_same_row(last.box, piece.box) and overlap(last.box, piece.box)
        if self.clock and says_more(self.clock, piece):
            return False
        return in_place and piece.duration <= _TICK_SECONDS and not self.is_over(piece.start)

    def is_over(self, time: float) -> bool:
        return time > self.pieces[-1].end + HIDDEN_SECONDS

    def add(self, piece: Piece) -> None:
        self.pieces.append(piece)
        if not self.clock and piece.text != self._values[-1].text:
            self._values = [*self._values[-2:], piece]
            if len(self._values) > 2 and all(is_tick(*pair) for pair in pairwise(self._values)):
                self.clock = self._values[0]


class ClockWatch:
    """Takes pieces in the order of their time, and gathers those that may be a clock's values."""

    def __init__(self) -> None:
        self._runs: list[Run] = []

    def add(self, piece: Piece) -> Run | None:
        """The run that the piece belongs to, if it is a brief number."""
        if piece.duration > _TICK_SECONDS or not _NUMBER.search(piece.text):
            return None
        self._runs = [run for run in self._runs if not run.is_over(piece.start)]
        if run := next((run for run in self._runs if run.goes_on_with(piece)), None):
            run.add(piece)
            run.read_at = piece.start
        else:
            self._runs.append(run := Run(piece))
        return run

    def reading_for(self, unread: Piece) -> Reading | None:
        """That of a running clock, if this piece is that clock with some digits changed."""
        for run in self._runs:
            is_due = unread.start - run.read_at > _UNREAD_SECONDS
            if run.clock and unread.came is Change.IN_PART and not is_due and run.goes_on_with(unread):
                run.add(unread)
                return run.clock.reading
        return None


def _seconds(fields: list[int]) -> int:
    return sum(field * 60**power for power, field in enumerate(reversed(fields)))
