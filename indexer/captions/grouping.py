"""Lines that stand together, and come and go together, are one block. A block becomes one caption."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, cached_property, reduce
from itertools import pairwise

import regex

from indexer.captions.lines import Line
from indexer.captions.links import is_caption_over_sign
from indexer.captions.timeline import Timeline
from indexer.model import Box, Change, Motion
from indexer.track.tolerances import (
    BRIEF_SECONDS,
    GROWTH_SECONDS,
    HOLD_SECONDS,
    JITTER,
    MOST,
    PAGE,
    SLACK,
    is_long,
    overlap,
)
from indexer.transcribe.clocks import is_clock
from indexer.writing import is_right_to_left, is_unspaced

SUBTITLE_SECONDS = 10.0  # no subtitle stays longer
_TOGETHER = 0.3  # of the shorter one's time, by which two lines of a block may come or go apart
_WORD_GAP = 1.5  # line heights between two parts of one row, at the most
_LABEL_WORDS = 3  # a label or a role has no more
_MAX_LINES = 12
_KANA = regex.compile(r"[\p{scx=Hiragana}\p{scx=Katakana}\W]+")
_HAN = regex.compile(r"\p{Han}")


class Block:
    def __init__(self, lines: Iterable[Line]) -> None:
        self.lines = list(lines)
        self.start, self.end = min(line.start for line in self.lines), max(line.end for line in self.lines)
        self.main = max(self.lines, key=lambda line: (line.box.area, -line.start))  # its style stands for the block's

    @property
    def duration(self) -> float:
        return self.end - self.start

    @cached_property
    def moment(self) -> float:
        """When all of its lines are whole and clear, if there is such a time."""
        latest = max(line.moment for line in self.lines)
        return latest if latest < min(line.end for line in self.lines) else self.main.moment

    @cached_property
    def box(self) -> Box:
        return reduce(Box.union, (self._box_of(line) for line in self.lines))

    @cached_property
    def rows(self) -> list[list[Line]]:
        """In reading order."""
        if all(_is_column(line.box) for line in self.lines):
            return [[line] for line in sorted(self.lines, key=lambda line: -line.box.left)]
        rows: list[list[Line]] = []
        for line in sorted(self.lines, key=lambda line: self._box_of(line).center[1]):
            if rows and self._box_of(line).center[1] < self._box_of(rows[-1][0]).bottom - JITTER * line.box.height:
                rows[-1].append(line)
            else:
                rows.append([line])
        backwards = is_right_to_left("".join(line.text for line in self.lines))
        return [sorted(row, key=lambda line: line.box.left, reverse=backwards) for row in rows]

    @cached_property
    def text(self) -> str:
        return "\n".join(map(_row_text, self.rows))

    def _box_of(self, line: Line) -> Box:
        """Where one of its lines stands at its moment."""
        now, then = line.box_at(self.moment), line.box_at(line.moment)
        return line.box.shifted(now.left - then.left, now.top - then.top)


def group_lines(lines: list[Line]) -> list[Block]:
    lines = _with_staying_lines_cut(sorted(lines, key=lambda line: line.start))
    starts = [line.start for line in lines]
    pairs = [
        (index, other)
        for index, line in enumerate(lines)
        for other in range(index + 1, bisect_right(starts, line.start + GROWTH_SECONDS))
        if _go_together(line, lines[other])
    ]
    timeline = Timeline(lines)

    @cache
    def is_sparse(time: float) -> bool:
        return len(list(timeline.at(time))) <= 2 * _MAX_LINES

    group_of = [[index] for index in range(len(lines))]
    # Rows first, so that the limit on lines never parts a label from its value.
    belongs: Callable[[Line, Line], bool]
    for belongs in (lambda one, other: _side_by_side(one, other, is_sparse=is_sparse(one.moment)), _stacked):
        for index, other in pairs:
            group, joining = group_of[index], group_of[other]
            if group is not joining and len(group) + len(joining) <= _MAX_LINES and belongs(lines[index], lines[other]):
                group += joining
                for each in joining:
                    group_of[each] = group
    groups = ([lines[each] for each in group] for index, group in enumerate(group_of) if group[0] == index)
    blocks = (Block(line for line in group if not any(_is_ruby(line, base) for base in group)) for group in groups)
    return sorted(blocks, key=lambda block: (block.start, block.box.top, block.box.left))


def _with_staying_lines_cut(lines: list[Line]) -> list[Line]:
    """When one line of a subtitle changes and the other stays, cut the staying line, so that both subtitles have it."""
    brief = [line for line in lines if line.duration < SUBTITLE_SECONDS and line.motion is Motion.STILL]
    starts = [line.start for line in brief]
    result: list[Line] = []
    for line in lines:
        spans = []
        if line.duration < SUBTITLE_SECONDS and line.motion is Motion.STILL:
            nearby = brief[bisect_left(starts, line.start - SUBTITLE_SECONDS) : bisect_left(starts, line.end)]
            spans = [
                (max(other.start, line.start), min(other.end, line.end))
                for other in nearby
                if min(other.end, line.end) - max(other.start, line.start) > BRIEF_SECONDS
                and other is not line
                and _stacked(line, other)
                and line.box.thickness < 2 * other.box.thickness < 4 * line.box.thickness
                and abs(other.box.center[0] - line.box.center[0]) < line.box.thickness
            ]
        edges = [line.start, *(time for span in spans for time in span), line.end]
        if len(spans) > 1 and all(abs(a - b) < HOLD_SECONDS for a, b in zip(edges[::2], edges[1::2], strict=True)):
            result += [replace(line, start=start, end=end, moment=max(line.moment, start)) for start, end in spans]
        else:
            result.append(line)
    return sorted(result, key=lambda line: line.start)


def _go_together(one: Line, other: Line) -> bool:
    slack = min(GROWTH_SECONDS, _TOGETHER * min(one.duration, other.duration))
    apart = abs(one.start - other.start), abs(one.end - other.end)
    is_cut = any(line.came is line.went is Change.AT_ONCE for line in (one, other))
    if max(apart) > slack or (is_cut and min(apart) > 2 * HOLD_SECONDS):
        return False
    stand_alone = any(line.motion is Motion.SIDEWAYS or line.running for line in (one, other))
    stand_alone |= is_caption_over_sign(one, other) or (is_cut and one.motion is not other.motion)
    rolls = {line.motion is Motion.ROLL for line in (one, other)}
    return not stand_alone and len(rolls) == 1 and one.reading.foreign == other.reading.foreign


def _side_by_side(one: Line, other: Line, *, is_sparse: bool) -> bool:
    """Whether two lines are parts of one row. On a card or in credits, a label may stand far from what it names."""
    a, b = one.box_at(one.moment), other.box_at(one.moment)
    shared, size = a.intersection(b), max(a.thickness, b.thickness)
    if 2 * shared.height < size or overlap(a, b) or _is_column(a) or _is_column(b):
        return False
    label = min(one, other, key=lambda line: line.box.left)
    is_label = len(label.text.split()) <= _LABEL_WORDS and not is_clock(label.text)
    is_level = abs(one.start - other.start) < BRIEF_SECONDS and abs(a.center[1] - b.center[1]) < JITTER * size
    is_card = is_sparse and one.flat >= PAGE and -shared.width < one.frame.width / 2
    if one.motion is Motion.ROLL or (is_card and is_label and is_level):
        return True
    return -shared.width < _WORD_GAP * size and not (is_clock(one.text) or is_clock(other.text))


def _stacked(one: Line, other: Line) -> bool:
    a, b = one.box, other.box
    shared, size = a.intersection(b), max(a.thickness, b.thickness)
    if one.motion is Motion.ROLL or is_clock(one.text) or is_clock(other.text) or (overlap(a, b) and is_long(a)):
        return False
    along, across = (shared.height, shared.width) if _is_column(a) and _is_column(b) else (shared.width, shared.height)
    return (
        along > 0
        and -across < (SLACK if one.flat >= PAGE else MOST) * size
        and _TOGETHER * size < min(a.thickness, b.thickness)
    )


def _is_ruby(line: Line, base: Line) -> bool:
    """Small kana beside Japanese text only say how to pronounce it."""
    is_small = line.pitch < MOST * base.pitch
    is_beside = line.box.left > base.box.left if _is_column(base.box) else line.box.top < base.box.top
    return is_small and is_beside and bool(_KANA.fullmatch(line.text) and _HAN.search(base.text))


def _is_column(box: Box) -> bool:
    return box.thickness != box.height


def _row_text(row: list[Line]) -> str:
    text = row[0].text
    for before, line in pairwise(row):
        touching = line.box.left - before.box.right < JITTER * line.box.height
        text += ("" if touching and is_unspaced(text[-1:]) and is_unspaced(line.text[:1]) else " ") + line.text
    return text
