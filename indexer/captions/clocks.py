"""Running clocks, timecodes and frame counters, whose every value would flood an archive."""

import re
from collections import deque

from indexer.model import Box, Line, Reading
from indexer.writing import letters_of

_RUNNING_TIME = re.compile(r"\d+ ?[:;] ?\d[\d:;.]*")
_NUMBER = re.compile(r"\d+")
_CLOCK = re.compile(r"(?:\d{1,3}(?:[:;.]\d{1,3}){1,3}|\d{1,2}h\d\d)(?:\s?[^\W\d]{1,5})?", re.IGNORECASE)
_TICK_SECONDS = 1.3  # a clock with seconds changes at least this often
_COUNTER_SECONDS = 0.35  # nobody is meant to read a number that shows for less


def is_clock(text: str) -> bool:
    return bool(_CLOCK.fullmatch(text)) and bool(re.search("[:;h]", text))


def is_tick(before: Line, after: Line) -> bool:
    """Whether `after` is the next value of a running clock that `before` showed."""
    if after.start - before.end > _TICK_SECONDS or before.box.covered_by(after.box) < 0.5:
        return False
    if _RUNNING_TIME.search(before.text) and _RUNNING_TIME.search(after.text):
        pattern, is_brief = _RUNNING_TIME, before.duration <= _TICK_SECONDS
    elif _NUMBER.search(before.text) and _NUMBER.search(after.text):
        # A counter that is followed for several of its values has skipped some.
        skipped = 1 < _value(after.text) - _value(before.text) < 50
        longest = _COUNTER_SECONDS * (2 if skipped else 1)
        pattern, is_brief = _NUMBER, before.duration == 0 or max(before.duration, after.duration) <= longest
    else:
        return False
    rest_before, rest_after = (letters_of(pattern.sub("", line.text)) for line in (before, after))
    return is_brief and rest_before == rest_after


def _value(text: str) -> int:
    return int("".join(_NUMBER.findall(text))[-9:])


class ClockWatch:
    """Spots a running clock from its first few values."""

    def __init__(self) -> None:
        self._recent: deque[tuple[Line, int]] = deque(maxlen=32)

    def running_part(self, line: Line, reading: Reading, columns: int) -> Box | None:
        """The digits that keep changing, once this line is their third value. Its picture was `columns` wide."""
        if line.duration > _TICK_SECONDS or not re.search(r"\d", line.text):
            return None
        earlier, ticks = next(((old, n + 1) for old, n in reversed(self._recent) if is_tick(old, line)), (line, 0))
        self._recent.append((line, ticks))
        changed = [
            word for word in reading.words if word.text not in earlier.text.split() and re.search(r"\d", word.text)
        ]
        if ticks < 2 or not changed:
            return None
        shown = line.box.grown(0.3 * line.box.height, 0)
        left, right = (round(shown.left + x * shown.width / columns) for x in (changed[0].left, changed[-1].right))
        return line.box._replace(left=left, right=right).grown(0.3 * line.box.height, 0)
