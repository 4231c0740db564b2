"""Turns CEA-608 closed captions into cues, by simulating a television's screen (47 CFR 79.101).

The tables of codes and letters are ttconv's. Its decoder is not used: like FFmpeg's, it has one channel and no text
services.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from ttconv.scc.codes.control_codes import SccControlCode as Control
from ttconv.scc.codes.extended_characters import SccExtendedCharacter
from ttconv.scc.codes.mid_row_codes import SccMidRowCode
from ttconv.scc.codes.preambles_address_codes import SccPreambleAddressCode
from ttconv.scc.codes.special_characters import SccSpecialCharacter
from ttconv.scc.word import SccWord

from indexer.subtitles.cues import Cue

_REPEAT_SECONDS = 0.15  # a code is sent twice, in frames that follow one another
_PAUSE_SECONDS = 1.0  # rows that are painted with less than this between them are one caption
_MOST_COLUMNS = 128  # a screen has 32, but files that run past them are common
_BASE_ROW = 15
_ROLLING_ROWS = {Control.RU2: 2, Control.RU3: 3, Control.RU4: 4}
_TABS = {Control.TO1: 1, Control.TO2: 2, Control.TO3: 3}
_word = cache(SccWord.from_bytes)


class Pair(NamedTuple):
    """Two bytes of a field, without their parity. Field 0 has the channels CC1 and CC2, and field 1 CC3 and CC4."""

    time: float
    field: int
    first: int
    second: int


def pairs_of(frames: Iterable[tuple[float, bytes]]) -> Iterator[Pair]:
    """The CEA-608 pairs among the triples of ATSC A/53. A byte with wrong parity is dropped, and so is its code."""
    for time, triples in frames:
        for flags, first, second in zip(triples[::3], triples[1::3], triples[2::3], strict=False):
            if flags & 0b110 == 0b100:  # valid, and not CEA-708
                first, second = (byte & 0x7F if byte.bit_count() % 2 else -1 for byte in (first, second))
                if first >= 0 and (second >= 0 or first >= 0x20):
                    yield Pair(time, flags & 1, first, max(second, 0))


def closed_caption_cues(pairs: Iterable[Pair], end: float) -> list[Cue]:
    """The cues of all four channels. What is never erased shows until `end`."""
    screens = [[_Screen(), _Screen()], [_Screen(), _Screen()]]
    addressed: list[_Screen | None] = [None, None]  # letters go to the channel of the last code in their field
    previous: list[Pair | None] = [None, None]
    for pair in pairs:
        time, number, first, second = pair
        if not (first or second):
            continue
        before, previous[number] = previous[number], pair
        if 0 < first < 0x10:  # programme data (XDS) follows
            addressed[number] = None
        elif not 0 < first < 0x20:
            if screen := addressed[number]:
                screen.write(_word(first, second if second >= 0x20 else 0).to_text(), time)
        elif before and before[1:] == pair[1:] and time - before.time < _REPEAT_SECONDS:
            previous[number] = None
        else:
            addressed[number] = screen = screens[number][first >> 3 & 1]
            screen.obey(_word(first, second).get_code(), time)
    return [cue for both in screens for screen in both for cue in screen.finish(end)]


@dataclass(slots=True)
class _Row:
    shown: float  # when it appeared
    written: float  # when its last letter came
    cells: list[str] = field(default_factory=list)
    left: bool = False  # the cursor has moved away since, so a change to it makes a new caption


class _Screen:
    """One channel: the rows that show, and those that wait to pop on."""

    def __init__(self) -> None:
        self._cues: list[Cue] = []
        self._shown: dict[int, _Row] = {}
        self._waiting: dict[int, _Row] = {}
        self._row, self._column = _BASE_ROW, 0
        self._loading = False  # letters go to the rows that wait
        self._rolling_rows = 2  # 0 unless captions roll up; a recording may begin after the code that says so
        self._in_text_service = False

    def obey(self, code: object, time: float) -> None:
        if isinstance(code, Control):
            self._control(code, time)
        elif self._in_text_service:
            return
        elif isinstance(code, SccPreambleAddressCode):
            for row in self._shown.values():
                row.left = True
            self._row, self._column = _BASE_ROW if self._rolling_rows else code.get_row(), code.get_indent() or 0
        elif isinstance(code, SccMidRowCode):
            self.write(" ", time)
        elif isinstance(code, SccSpecialCharacter | SccExtendedCharacter):
            # It replaces the plain letter that was sent before it for old televisions.
            if isinstance(code, SccExtendedCharacter):
                self._column = max(self._column - 1, 0)
            self.write(code.get_unicode_value(), time)

    def write(self, letters: str, time: float) -> None:
        for letter in "" if self._in_text_service else letters:
            self._change(slice(self._column, self._column + 1), letter, time)
            self._column = min(self._column + 1, _MOST_COLUMNS)

    def finish(self, end: float) -> list[Cue]:
        self._erase(list(self._shown), end)
        return self._cues

    def _control(self, code: Control, time: float) -> None:
        if code in (Control.TR, Control.RTD):
            self._in_text_service = True
        elif code in _ROLLING_ROWS:
            if not self._rolling_rows:
                self._erase(list(self._shown), time)
                self._waiting, self._row, self._column = {}, _BASE_ROW, 0
            self._in_text_service, self._loading, self._rolling_rows = False, False, _ROLLING_ROWS[code]
        elif code in (Control.RCL, Control.RDC, Control.EOC):
            self._in_text_service, self._loading, self._rolling_rows = False, code is not Control.RDC, 0
            if code is Control.EOC:
                hidden = dict(self._shown)
                self._erase(list(hidden), time)
                self._shown = {number: _Row(time, time, row.cells, left=True) for number, row in self._waiting.items()}
                self._waiting = hidden
        elif code is Control.EDM:
            self._erase(list(self._shown), time)
        elif code is Control.ENM:
            self._waiting = {}
        elif not self._in_text_service:
            self._edit(code, time)

    def _edit(self, code: Control, time: float) -> None:
        if code is Control.CR and self._rolling_rows:
            self._erase([number for number in self._shown if number <= _BASE_ROW - self._rolling_rows + 1], time)
            self._shown, self._column = {number - 1: row for number, row in self._shown.items()}, 0
        elif code is Control.BS and self._column:
            self._column -= 1
            self._change(slice(self._column, self._column + 1), " ", time)
        elif code is Control.DER:
            self._change(slice(self._column, None), "", time)
        elif code in _TABS:
            self._column = min(self._column + _TABS[code], _MOST_COLUMNS)

    def _change(self, columns: slice, letter: str, time: float) -> None:
        rows = self._waiting if self._loading else self._shown
        row = rows.setdefault(self._row, _Row(time, time))
        if row.left and not self._loading and "".join(row.cells[columns]).strip() not in ("", letter):
            self._erase([self._row], time)
            row = rows[self._row] = _Row(time, time, row.cells)
        if not "".join(row.cells).strip():
            row.shown = time
        row.cells += " " * (columns.start - len(row.cells))
        row.cells[columns], row.written = letter, time

    def _erase(self, numbers: list[int], time: float) -> None:
        above = None
        for row in map(self._shown.pop, sorted(numbers)):
            if text := " ".join("".join(row.cells).split()):
                start = row.shown
                if above and not self._rolling_rows and above.shown <= start <= above.written + _PAUSE_SECONDS:
                    start, _, earlier, _ = self._cues.pop()
                    text = f"{earlier}\n{text}"
                self._cues.append(Cue(start, time, text))
                above = row
