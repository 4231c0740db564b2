"""Tells text from scenery that reads like text, and from writing that the reader cannot read."""

from collections.abc import Sequence
from dataclasses import replace

from indexer.model import CRISP, GLIMPSE_SECONDS, Line, Motion
from indexer.writing import could_be_cyrillic, letters_of

# The confidence that a line needs, by its number of letters: scenery seldom spells more than one or two.
_OVERLAY_CONFIDENCE = {1: 0.88, 2: 0.85, 3: 0.75}
_SCENE_CONFIDENCE = {1: 0.997, 2: 0.995, 3: 0.93}
_LONG_CONFIDENCE = 0.72
_GLIMPSE_CONFIDENCE = 0.93
_LONE_CONTRAST = 120  # grey levels that a letter needs to stand alone


def is_credible(line: Line) -> bool:
    traits, letters = line.traits, len(letters_of(line.text))
    designed = (traits.overlaid or traits.on_page) and traits.motion is not Motion.WANDER
    if letters < 3 and traits.obscured:  # scenery goes piecemeal, or with its surroundings
        designed &= line.confidence > 0.96 and (traits.contrast >= CRISP or traits.on_plate)
    if letters == 1 and (traits.contrast < _LONE_CONTRAST or line.duration < GLIMPSE_SECONDS):
        return False
    if line.duration < GLIMPSE_SECONDS and (line.confidence < _GLIMPSE_CONFIDENCE or (letters < 4 and not designed)):
        return False
    return line.confidence >= (_OVERLAY_CONFIDENCE if designed else _SCENE_CONFIDENCE).get(letters, _LONG_CONFIDENCE)


def is_writing(line: Line) -> bool:
    """Whether a line that could not be read is surely text."""
    return _may_be_writing(line) and (line.traits.overlaid or line.traits.on_plate or line.traits.on_page)


def _may_be_writing(line: Line) -> bool:
    return line.foreign and line.box.width > 3 * line.box.height and line.duration >= 0.5


def count_unreadable(lines: list[Line]) -> int:
    """A stray line or two among many that were read is an emblem or a pattern, and no sign of another script."""
    count = sum(map(is_writing, lines))
    return count if count > 3 or count > 0.1 * sum(not line.foreign for line in lines) else 0


def without_slices(lines: Sequence[Line]) -> list[Line]:
    """A doubtful line that lies within one that was read well is a slice of it."""
    sure = [line for line in lines if not (line.doubts or line.foreign or line.route) and len(line.text) > 2]

    def is_slice(line: Line) -> bool:
        return any(
            min(whole.end, line.end) - max(whole.start, line.start) > line.duration / 2
            and line.box.covered_by(whole.box) > 0.7
            and line.box.thickness < 0.7 * whole.box.thickness
            for whole in sure
        )

    return [line for line in lines if not ((line.doubts or line.foreign) and is_slice(line))]


def with_look_alikes_marked(lines: list[Line]) -> list[Line]:
    """Short words of Cyrillic pass for Latin ones. Among unreadable lines, they are unreadable too."""
    places = {line.box.top // 8: line.box for line in lines if _may_be_writing(line)}.values()
    marked = list(lines)
    for place in places:
        row = [
            index
            for index, line in enumerate(lines)
            if line.box.shares_row(place) and line.box.intersection(place).area
        ]
        suspects = [i for i in row if lines[i].foreign or lines[i].doubts or could_be_cyrillic(lines[i].text)]
        unread = [lines[index] for index in row if lines[index].foreign]
        if len(unread) >= 0.25 * len(row) and (len(unread) > 2 or any(map(is_writing, unread))):
            for index in suspects:
                marked[index] = replace(lines[index], foreign=True, traits=replace(lines[index].traits, overlaid=True))
    return marked
